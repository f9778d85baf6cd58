"""Argon2 is slow by design: call these between transactions, or SQLite makes all writers wait."""

from threading import BoundedSemaphore

from pwdlib import PasswordHash

_hasher = PasswordHash.recommended()
# Each run takes 64 MiB, and anyone can ask for one.
_turn = BoundedSemaphore(2)


def hash_password(password: str) -> str:
    with _turn:
        return _hasher.hash(password)


def is_password(password: str, password_hash: str | None) -> bool:
    if password_hash is None:
        # Takes as long as a real check, so that timing does not reveal which accounts exist.
        hash_password(password)
        return False
    with _turn:
        return _hasher.verify(password, password_hash)

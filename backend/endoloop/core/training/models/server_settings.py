"""The settings that workers take from the server, so that all of them make the same features."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

from sqlalchemy import select, update

from endoloop.core.training.models.service import ENCODER_FILES
from endoloop.kit import keys
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.identity import RELEASE, InstallationRow
from endoloop.kit.settings import Precision, Settings
from endoloop.kit.storage import Storage


def publish(installation: Installation) -> None:
    settings = installation.settings
    shared = {
        "encoder": _within_reach(installation.storage, settings.encoder),
        "precision": settings.precision,
        "reserve_bytes": settings.reserve_bytes,
    }
    with installation.transaction() as db:
        db.execute(update(InstallationRow).values(server_release=RELEASE, server_settings=shared))


def settle_precision(db: Transaction, quickest: Precision) -> None:
    """The first model worker decides what `auto` is, because features of two kinds do not mix."""
    undecided = InstallationRow.auto_precision.is_(None)
    db.execute(update(InstallationRow).where(undecided).values(auto_precision=quickest))


def followed(db: Transaction) -> Settings:
    """This process's settings, with the server's encoder and precision."""
    row = db.scalars(select(InstallationRow)).one()
    shared = dict(row.server_settings)
    if shared.get("encoder", "").startswith(f"{keys.ENCODERS}/"):
        shared["encoder"] = str(db.storage.path(shared["encoder"]))
    if shared.get("precision", db.settings.precision) == "auto":
        shared["precision"] = row.auto_precision or "auto"
    if "reserve_bytes" in db.settings.model_fields_set:
        shared.pop("reserve_bytes", None)
    return db.settings.model_copy(update=shared)


def follow(installation: Installation) -> None:
    with installation.transaction(read_only=True) as db:
        settings = installation.settings = followed(db)
    installation.storage = replace(installation.storage, reserve_bytes=settings.reserve_bytes)


def _within_reach(storage: Storage, encoder: str) -> str:
    """Other machines cannot see a folder of weights, so it is copied into the data folder."""
    folder = Path(encoder).expanduser().resolve()
    if not all((folder / name).is_file() for name in ENCODER_FILES):
        return encoder
    digest = hashlib.sha256()
    for name in ENCODER_FILES:
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    key = keys.encoder_copy(digest.hexdigest()[:12], folder.name)
    for name in ENCODER_FILES:
        if not storage.exists(f"{key}/{name}"):
            with storage.writing(f"{key}/{name}") as draft:
                shutil.copyfile(folder / name, draft)
    return key

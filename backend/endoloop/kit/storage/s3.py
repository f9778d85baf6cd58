"""A bucket of an S3-compatible server, with its failures put into words."""

import logging
import os
import ssl
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from obstore import exceptions
from obstore.store import S3Store

from endoloop.kit.errors import InputError, NoSpaceError, StorageUnavailableError
from endoloop.kit.settings import Settings
from endoloop.kit.storage.files import StoredFile, Version

if TYPE_CHECKING:
    from obstore import ObjectMeta
    from obstore.store import ClientConfig

_PART_BYTES, _MOST_PARTS, _PARTS_AT_ONCE = 2**23, 9000, 4
# A request that waits for the store holds a thread and a connection to the database.
_READ_PATIENCE, _WRITE_PATIENCE = timedelta(seconds=15), timedelta(minutes=2)
_FULL_CODES = ("XMinioStorageFull", "QuotaExceeded", "InsufficientStorage")
_REFUSALS = ("AccessDenied", "InvalidAccessKeyId", "SignatureDoesNotMatch", "403 Forbidden")

logger = logging.getLogger(__name__)
logger.addHandler(logging.NullHandler())  # A command that keeps no log prints only the error.


class Bucket:
    def __init__(self, settings: Settings) -> None:
        self.url = str(settings.storage_url).rstrip("/")
        self._reader = _connect(settings, _READ_PATIENCE)
        self._writer = _connect(settings, _WRITE_PATIENCE)

    def version(self, key: str) -> Version | None:
        try:
            with _explaining_failures():
                return _version_of(self._reader.head(key))
        except FileNotFoundError:
            return None

    def read_bytes(self, key: str) -> bytes:
        with _explaining_failures():
            return bytes(self._reader.get(key).bytes())

    def open(self, key: str, version: Version) -> StoredFile:
        def read_at(start: int, length: int) -> bytes:
            with _explaining_failures():
                span = (start, start + length)
                found = self._reader.get(key, options={"range": span, "if_match": version.tag})
                return bytes(found.bytes())

        return StoredFile(version, read_at)

    def all_below(self, folder_key: str) -> dict[str, Version]:
        with _explaining_failures():
            listed = self._reader.list(folder_key or None).collect()
        return {each["path"]: _version_of(each) for each in listed}

    def keys_in(self, folder_key: str) -> list[str]:
        with _explaining_failures():
            listed = self._reader.list_with_delimiter(folder_key)
        return [*listed["common_prefixes"], *(each["path"] for each in listed["objects"])]

    def delete(self, keys: Sequence[str]) -> None:
        with _explaining_failures():
            self._writer.delete(keys)

    def keeps_old_versions(self, key_to_try: str) -> bool:
        with _explaining_failures():
            version_id = self._writer.put(key_to_try, b"")["version"]
            self._writer.delete(key_to_try)
        return version_id not in {None, "null"}

    def upload(self, key: str, path: Path, before_end: Callable[[], None] = lambda: None) -> None:
        """If `before_end` raises, the parts that were sent are dropped."""
        with StoredFile.at(path) as file, _explaining_failures():
            part_bytes = max(_PART_BYTES, ceil(file.version.size / _MOST_PARTS))

            def parts() -> Iterator[bytes]:
                yield from file.blocks(size=part_bytes)
                before_end()

            if file.version.size <= part_bytes:
                self._writer.put(key, b"".join(parts()), use_multipart=False)
            else:
                self._writer.put(
                    key, parts(), chunk_size=part_bytes, max_concurrency=_PARTS_AT_ONCE
                )

    @contextmanager
    def uploading(self, key: str, path: Path) -> Iterator[Callable[[], None]]:
        """Sends all but the end. Yields the function that sends that, and makes the key exist.

        S3 cannot rename, but the parts of an upload are unseen until it is completed.
        """
        if path.stat().st_size <= _PART_BYTES:  # Too small to be worth a thread.
            yield partial(self.upload, key, path)
            return
        is_sent = threading.Event()
        is_wanted: Future[None] = Future()
        outcome: Future[None] = Future()

        def wait_until_wanted() -> None:
            is_sent.set()
            is_wanted.result()

        def send() -> None:
            try:
                self.upload(key, path, wait_until_wanted)
                outcome.set_result(None)
            except Exception as error:
                outcome.set_exception(error)
            is_sent.set()

        def complete() -> None:
            is_wanted.set_result(None)
            outcome.result()

        threading.Thread(target=send, daemon=True).start()
        try:
            is_sent.wait()
            if outcome.done():
                outcome.result()
            yield complete
        finally:
            is_wanted.cancel()
            if is_sent.is_set():
                outcome.exception()  # Waits until unwanted parts have been dropped.


def _version_of(found: "ObjectMeta") -> Version:
    return Version(found["size"], str(found["e_tag"]))


def _connect(settings: Settings, patience: timedelta) -> S3Store:
    endpoint, access_key = settings.storage_endpoint, settings.storage_access_key
    secret_key = settings.storage_secret_key
    if not (endpoint and access_key and secret_key):
        given = {"ENDPOINT": endpoint, "ACCESS_KEY": access_key, "SECRET_KEY": secret_key}
        lacking = [f"ENDOLOOP_STORAGE_{name}" for name, value in given.items() if not value]
        raise InputError(f"ENDOLOOP_STORAGE_URL also needs {' and '.join(lacking)}.")
    options: ClientConfig = {
        "allow_http": endpoint.startswith("http:"),
        "read_timeout": patience,
        "timeout": timedelta(minutes=10),
    }
    if settings.ca_file:
        options["root_certificate"] = _read_certificates(settings.ca_file)
    place = urlsplit(str(settings.storage_url))
    with _ignoring_the_environment():
        return S3Store(
            place.netloc,
            prefix=place.path.strip("/") or None,
            endpoint=endpoint.rstrip("/"),
            region=settings.storage_region,
            access_key_id=access_key,
            secret_access_key=secret_key.get_secret_value(),
            client_options=options,
            retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
        )


def _read_certificates(path: Path) -> str:
    try:
        ssl.create_default_context(cafile=path)
        return path.read_text(errors="replace")
    except OSError as error:
        cause = "It holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(f"ENDOLOOP_CA_FILE: {path}: {cause}.") from error


@contextmanager
def _ignoring_the_environment() -> Iterator[None]:
    """The client would take another program's endpoint or keys, or send footage to a web proxy."""
    strays = [
        name
        for name in os.environ
        if name.upper().startswith("AWS_") or name.upper().endswith("_PROXY")
    ]
    hidden = {name: os.environ.pop(name) for name in strays}
    try:
        yield
    finally:
        os.environ.update(hidden)


@contextmanager
def _explaining_failures() -> Iterator[None]:
    """The store's own words are never passed on: they may quote a key or a signature."""
    try:
        yield
    except (exceptions.BaseError, FileNotFoundError) as error:
        words = str(error)
        is_gone = isinstance(error, FileNotFoundError | exceptions.PreconditionError)
        if is_gone and "NoSuchBucket" not in words:
            raise FileNotFoundError("The bucket does not hold this file.") from None
        if any(code in words for code in _FULL_CODES):
            raise NoSpaceError("The bucket is full. Free some space and try again.") from None
        cause = _cause_in(words)
        logger.warning("The storage failed", extra={"cause": cause})
        raise StorageUnavailableError(cause) from None


def _cause_in(words: str) -> str:
    if "NoSuchBucket" in words:
        return "The storage server has no such bucket. Create it, or check ENDOLOOP_STORAGE_URL."
    if any(code in words for code in _REFUSALS):
        return (
            "The storage server refuses Endoloop. Check its keys, what they may do, "
            "ENDOLOOP_STORAGE_REGION and this machine's clock."
        )
    if "certificate" in words.lower():
        return "The storage server's certificate is not trusted. Check ENDOLOOP_CA_FILE."
    return "The storage server is not answering. Try again in a moment."

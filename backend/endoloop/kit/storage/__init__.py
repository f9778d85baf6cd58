"""Every stored file goes through here, by key, and is written whole or not at all."""

from endoloop.kit.settings import Settings
from endoloop.kit.storage.files import StoredFile, Version, flush_to_disk
from endoloop.kit.storage.folder import Storage

__all__ = ["Storage", "StoredFile", "Version", "flush_to_disk", "open_storage"]


def open_storage(settings: Settings) -> Storage:
    if settings.storage_url is None:
        return Storage(settings.data_dir, settings.reserve_bytes)
    # Only now, so that an installation without a bucket never loads its client.
    from endoloop.kit.storage.bucket import BucketStorage

    return BucketStorage.of(settings)

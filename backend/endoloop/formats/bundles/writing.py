"""Writing a bundle. `files` are the paths of its weights, by their names in it."""

import hashlib
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from endoloop.formats.bundles.card import as_markdown, with_notes
from endoloop.formats.bundles.manifest import FORMAT, MANIFEST, README, Checksum, Contents, Manifest
from endoloop.methods.encoders import EncoderSpec

BLOCK_BYTES = 2**20


def checksum(path: Path) -> Checksum:
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        return Checksum(size=file.tell(), sha256=sha256)


def describe(contents: Contents, encoder: EncoderSpec, files: Mapping[str, Path]) -> dict[str, str]:
    """The bundle's two texts, by name."""
    manifest = Manifest(
        **dict(contents) | {"card": with_notes(contents, encoder.name)},
        format=FORMAT,
        release=version("endoloop"),
        encoder=encoder,
        files={name: checksum(path) for name, path in files.items()},
    )
    return {README: as_markdown(manifest), MANIFEST: manifest.model_dump_json(indent=2) + "\n"}


def stream_zip(texts: Mapping[str, str], files: Mapping[str, Path]) -> Iterator[bytes]:
    """Holds one block at a time."""
    pipe = _Pipe()
    # Weights do not shrink, but some programs read a streamed zip only if it is deflated.
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=0) as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
        for name, path in files.items():
            is_large = path.stat().st_size > ZIP64_LIMIT // 2
            with path.open("rb") as file, archive.open(name, "w", force_zip64=is_large) as entry:
                while block := file.read(BLOCK_BYTES):
                    entry.write(block)
                    yield pipe.drain()
    yield pipe.drain()


class _Pipe(BytesIO):
    def tell(self) -> int:
        raise OSError  # By this ZipFile knows that it cannot go back to an entry's header.

    def drain(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written

"""Other machines cannot see the server's own files, so weights are copied into the data folder."""

import os
from pathlib import Path
from typing import Literal, get_args

from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.kit import keys
from endoloop.kit.errors import InputError
from endoloop.kit.storage import Storage

EncoderFile = Literal["config.json", "model.safetensors"]
ENCODER_FILES: tuple[EncoderFile, ...] = get_args(EncoderFile)
_WEIGHTS_SUFFIXES = (".pth", ".pt", ".ckpt", ".bin", ".safetensors")


def is_local(name: str) -> bool:
    try:
        return Path(name).expanduser().exists()
    except (OSError, RuntimeError):  # Too long for a path, closed, or in nobody's home.
        return False


def copy_weights(storage: Storage, row: EncoderRow) -> str:
    """Returns their key. Only an admin's or the server's own setting may have named them."""
    source = Path(row.spec["name"]).expanduser()
    key = keys.encoder_copy(row.project_id, row.id)
    if source.is_dir():
        files = {f"{key}/{name}": source / name for name in ENCODER_FILES}
    elif source.suffix in _WEIGHTS_SUFFIXES:
        key = f"{key}/{source.name}"  # Its name may be all that says how to normalise pictures.
        files = {key: source}
    else:
        raise InputError(f"{source}: a file of weights ends in {', '.join(_WEIGHTS_SUFFIXES)}.")
    for file in files.values():
        if not (os.access(file, os.R_OK) and file.is_file()):
            raise InputError(f"{file}: the encoder needs this file, and the server cannot read it.")
    storage.require_space(sum(file.stat().st_size for file in files.values()))
    for target, file in files.items():
        storage.copy_in(target, file)
    return key

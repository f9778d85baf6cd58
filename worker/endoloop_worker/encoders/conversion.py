"""PyTorch networks as OpenVINO models. Converting takes seconds, so the latest are kept on disk."""

import hashlib
import os
import shutil
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import timm
import torch
from torch import nn

from endoloop.kit.folders import cache_folder
from endoloop.kit.storage import flush_to_disk
from endoloop.media.pictures import Size

_KEPT = 8
_MODEL = "model.xml"


@cache
def openvino() -> Any:
    # On import it reports to Intel, unless the package that does so is missing.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    return openvino


def convert(network: nn.Module, size: Size) -> Any:
    """For one picture of bytes at a time."""
    example = torch.zeros(1, size.height, size.width, 3, dtype=torch.uint8)
    shape = [(list(example.shape), openvino().Type.u8)]
    with warnings.catch_warnings(action="ignore"):  # Tracing warns of every fixed shape.
        return openvino().convert_model(network, example_input=example, input=shape)


def converted(key: str, network: Callable[[], nn.Module], size: Size) -> Any:
    """`key` names all that the network depends on. A cache that fails only costs time."""
    digest = hashlib.sha256(f"{key} {size} {timm.__version__} {openvino().__version__}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    entry = cache_folder() / "networks" / digest.hexdigest()[:32]
    with suppress(OSError, RuntimeError):
        os.utime(entry)
        return openvino().Core().read_model(entry / _MODEL)
    model = convert(network(), size)
    with suppress(OSError, RuntimeError):
        _keep(model, entry)
    return model


def _keep(model: Any, entry: Path) -> None:
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    by_use = sorted(entry.parent.iterdir(), key=lambda each: each.stat().st_mtime, reverse=True)
    for unwanted in [entry, *by_use[_KEPT - 1 :]]:
        shutil.rmtree(unwanted, ignore_errors=True)
    with TemporaryDirectory(dir=entry.parent, prefix="unfinished-") as draft:
        openvino().save_model(model, Path(draft, _MODEL), compress_to_fp16=False)
        for file in Path(draft).iterdir():
            flush_to_disk(file)
        Path(draft).rename(entry)

"""Finding an encoder's pretrained weights. Nothing here ever settles for random ones."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import timm
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import SafetensorError
from timm.models import save_for_hf
from torch import nn

from endoloop.kit.errors import EndoloopError, InputError
from endoloop.kit.storage import flush_to_disk
from endoloop.methods.encoders import EncoderSpec

CONFIG, WEIGHTS = "config.json", "model.safetensors"


def load_pretrained(name: str) -> Any:
    """A timm model by name or from a folder, classifier included.

    Asked for a model without its classifier, timm stops checking that every weight is there.
    """
    folder = Path(name).expanduser()
    return _from_folder(folder) if folder.is_dir() else _from_hub(name)


def save_encoder(spec: EncoderSpec, folder: Path) -> EncoderSpec:
    """Writes its weights as a timm folder, which needs no network and gives the same version."""
    write_folder(load_pretrained(spec.name), folder)
    return spec.but(name=str(folder), architecture=None)


def write_folder(timm_model: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix="unfinished-") as draft:
        save_for_hf(timm_model, draft, safe_serialization=True)
        for name in (CONFIG, WEIGHTS):
            flush_to_disk(Path(draft, name))
            Path(draft, name).replace(folder / name)


def _from_folder(folder: Path) -> nn.Module:
    if missing := [file for file in (CONFIG, WEIGHTS) if not (folder / file).is_file()]:
        raise InputError(f"{folder}: the encoder's folder lacks {' and '.join(missing)}.")
    try:
        return timm.create_model(f"local-dir:{folder.resolve()}", pretrained=True)
    except (KeyError, RuntimeError, SafetensorError, ValueError) as error:
        raise InputError(f"{folder}: not a usable timm model ({_first_line(error)}).") from error


def _from_hub(name: str) -> nn.Module:
    weights = _weights_file(_repository(name))
    return timm.create_model(name, pretrained=True, pretrained_cfg_overlay={"file": weights})


def _repository(name: str) -> str:
    try:
        published = timm.get_pretrained_cfg(name, allow_unregistered=False)
    except RuntimeError:
        published = None
    if published is None or not published.hf_hub_id:
        raise InputError(f"The encoder {name} is neither a folder nor a pretrained timm model.")
    return published.hf_hub_id


def _weights_file(repository: str) -> str:
    # The cache comes first: behind a firewall that drops packets, asking the hub takes minutes.
    if isinstance(cached := try_to_load_from_cache(repository, WEIGHTS), str):
        return cached
    try:
        return hf_hub_download(repository, WEIGHTS)
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        raise EndoloopError(
            f"Could not download the encoder {repository} ({type(error).__name__}). On a machine "
            f"with internet access, save {CONFIG} and {WEIGHTS} from "
            f"https://huggingface.co/{repository} in a folder, copy it here, and point "
            "ENDOLOOP_ENCODER or --encoder at it."
        ) from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(":.")

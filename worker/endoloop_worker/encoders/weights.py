"""Finding an encoder's pretrained weights. Nothing here ever settles for random ones."""

import json
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import timm
import torch
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.models import save_for_hf

from endoloop.kit.errors import EndoloopError, InputError
from endoloop.kit.storage import flush_to_disk
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders import checkpoints

CONFIG, WEIGHTS = "config.json", "model.safetensors"

_HUB_NAME = re.compile(r"hf[-_]hub:([\w.-]+/[\w.-]+)(?:@([\w.-]+))?(?:/(.+))?")
_IMAGENET = {"mean": IMAGENET_DEFAULT_MEAN, "std": IMAGENET_DEFAULT_STD}
_ENDOVIT = {"mean": (0.3464, 0.2280, 0.2228), "std": (0.2520, 0.2128, 0.2093)}


def load_pretrained(name: str, architecture: str | None = None) -> Any:
    """A timm model without its classifier, in eval mode. The arguments are an `EncoderSpec`'s."""
    path = Path(name).expanduser()
    if on_hub := _HUB_NAME.fullmatch(name):
        model = _from_hub(name, architecture, *on_hub.groups())
    elif path.is_dir():
        if missing := [file for file in (CONFIG, WEIGHTS) if not (path / file).is_file()]:
            raise InputError(f"{path}: the encoder's folder lacks {' and '.join(missing)}.")
        model = _from_folder(path, path / WEIGHTS)
    elif path.is_file():
        model = _from_file(name, architecture, path)
    else:
        model = _from_timm(name)
    return model.eval()


def save_encoder(spec: EncoderSpec, folder: Path) -> EncoderSpec:
    """Writes its weights as a timm folder, which needs no network and gives the same version."""
    write_folder(load_pretrained(spec.name, spec.architecture), folder)
    return spec.but(name=str(folder), architecture=None)


def write_folder(timm_model: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    own = {key: timm_model.pretrained_cfg[key] for key in ("input_size", "mean", "std")}
    timm_model.to(memory_format=torch.contiguous_format)
    with TemporaryDirectory(dir=folder, prefix="unfinished-") as draft:
        save_for_hf(timm_model, draft, safe_serialization=True, data_config=own)
        for name in (CONFIG, WEIGHTS):
            flush_to_disk(Path(draft, name))
            Path(draft, name).replace(folder / name)


def _from_folder(folder: Path, weights: Path) -> Any:
    try:
        model = _without_classifier(f"local-dir:{folder.resolve()}")
    except (AssertionError, AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
        problem = str(error).partition("\n")[0].rstrip(":.")
        raise InputError(f"{folder}: not a usable timm model ({problem}).") from error
    checkpoints.fill(model, checkpoints.read_weights(weights), str(folder))
    return model


def _from_file(name: str, architecture: str | None, file: Path) -> Any:
    weights = checkpoints.backbone_of(checkpoints.read_weights(file))
    if not (architecture := architecture or checkpoints.recognise(weights)):
        raise InputError(f"{name}: say which timm architecture these weights belong to.")
    # A file does not say how pictures were normalised. An architecture's tag does.
    normalisation = _ENDOVIT if "endovit" in Path(name).name.lower() else _IMAGENET
    overlay = {} if "." in architecture else normalisation
    if not timm.is_model(architecture):
        raise InputError(f"{architecture} is not a timm architecture.")
    model = _without_classifier(architecture, pretrained_cfg_overlay=overlay)
    checkpoints.match_grid(model, weights)
    checkpoints.fill(model, weights, name)
    return model


def _from_hub(
    name: str, architecture: str | None, repository: str, revision: str | None, file: str | None
) -> Any:
    names = [file] if file else [WEIGHTS, "pytorch_model.bin"]
    weights = next(filter(None, (_download(repository, each, revision) for each in names)), None)
    if weights is None:
        raise InputError(
            f"{repository} has no {' or '.join(names)}. Name its file: hf-hub:{repository}/FILE."
        )
    config = None if file else _download(repository, CONFIG, revision)
    if config and "architecture" in json.loads(config.read_bytes()):
        return _from_folder(config.parent, weights)
    return _from_file(name, architecture, weights)


def _from_timm(name: str) -> Any:
    try:
        published = timm.get_pretrained_cfg(name, allow_unregistered=False)
    except RuntimeError:
        published = None
    if not (
        published and published.hf_hub_id and (file := _download(published.hf_hub_id, WEIGHTS))
    ):
        raise InputError(
            f"The encoder {name} is neither a folder nor a file nor a pretrained timm model."
        )
    return _without_classifier(name, pretrained=True, pretrained_cfg_overlay={"file": str(file)})


def _without_classifier(name: str, **options: Any) -> Any:
    """Removed afterwards: asked for no classifier, timm stops checking the weights it loads."""
    model: Any = timm.create_model(name, **options)
    model.reset_classifier(0)
    return model


def _download(repository: str, file: str, revision: str | None = None) -> Path | None:
    """None if the repository has no such file."""
    try:
        # The cache comes first: behind a firewall that drops packets, asking the hub takes minutes.
        if (cached := try_to_load_from_cache(repository, file, revision=revision)) is not None:
            return Path(cached) if isinstance(cached, str) else None
        constants.HF_HUB_DISABLE_TELEMETRY = True
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # For its downloader, which is not Python.
        # Else it would send the token of whoever has signed in to the hub on this machine.
        token = os.environ.get("ENDOLOOP_HF_TOKEN") or False
        return Path(hf_hub_download(repository, file, revision=revision, token=token))
    except RemoteEntryNotFoundError:
        return None
    except RepositoryNotFoundError as error:
        raise InputError(
            f"Hugging Face has no open repository {repository}. If it is private or gated, give "
            "the workers a token in ENDOLOOP_HF_TOKEN."
        ) from error
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        files, kind = (f"{CONFIG} and {file}", "folder") if file == WEIGHTS else (file, "file")
        raise EndoloopError(
            f"Could not download the encoder {repository} ({type(error).__name__}). On a machine "
            f"with internet access, save {files} from https://huggingface.co/{repository} in a "
            f"folder, copy it here, and name that {kind} as the encoder: in the project's "
            "Settings, or with --encoder."
        ) from error

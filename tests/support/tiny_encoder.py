"""An encoder that costs next to nothing and needs no download."""

import json
from pathlib import Path

import timm
import torch
from safetensors.torch import save_file

_RESNET = {"channels": [8, 16, 32, 64], "stem_width": 8, "num_classes": 2}
_VIT = {"img_size": 32, "patch_size": 4, "embed_dim": 32, "depth": 4, "num_heads": 2}


def write_tiny_encoder(folder: Path, seed: int = 0) -> Path:
    """A narrow random ResNet on 32×32 pictures. Its 64 features tell colours apart."""
    return _write(folder, "resnet10t", _RESNET, seed)


def write_tiny_vit(folder: Path, seed: int = 0) -> Path:
    """DINOv2's architecture, random, in four blocks of 32 channels on patches of 4×4 pixels."""
    shape = _VIT | {"num_classes": 0, "init_values": 1.0}
    return _write(folder, "vit_small_patch14_reg4_dinov2", shape, seed)


def _write(folder: Path, architecture: str, shape: dict, seed: int) -> Path:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = timm.create_model(architecture, **shape)
    config = {
        "architecture": architecture,
        "num_classes": shape["num_classes"],
        "model_args": shape,
        "pretrained_cfg": {"input_size": [3, 32, 32], "mean": [0.5] * 3, "std": [0.25] * 3},
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    save_file(network.state_dict(), folder / "model.safetensors")
    return folder

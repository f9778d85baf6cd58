"""Files of weights as research groups publish them, fitted to timm's architectures."""

import pickle
import re
import sys
from argparse import Namespace
from collections.abc import Collection
from math import isqrt
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from timm.models import build_model_with_cfg, generate_default_cfgs, metaformer, register_model
from torch import Tensor, nn

from endoloop.kit.errors import InputError

Weights = dict[str, Tensor]

_WRAPPERS = ("teacher", "model", "state_dict", "model_state_dict")
_PREFIXES = ("module.", "_orig_mod.", "model.", "teacher.", "backbone.", "encoder_q.", "encoder.")
_ONLY_FOR_PRETRAINING = re.compile(r"(\w*head\w*|fc|classifier)\.|decoder[._]")
_VIT_SIZES = {384: "small", 768: "base", 1024: "large"}


def read_weights(file: Path) -> Weights:
    """Runs none of the code that a pickle may hold."""
    try:
        if file.suffix == ".safetensors":
            return load_file(file)
        with torch.serialization.safe_globals([Namespace]):
            content = torch.load(file, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        held = re.search(r"GLOBAL (\S+)", str(error))
        problem = f"it holds {held[1]}, which is not safe to load" if held else "it is damaged"
        raise InputError(f"{file}: not a file of weights alone: {problem}.") from error
    except (EOFError, IndexError, KeyError, OSError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{file}: not a readable file of weights.") from error
    for wrapper in _WRAPPERS:
        if isinstance(content, dict) and isinstance(content.get(wrapper), dict):
            content = content[wrapper]
    items = content.items() if isinstance(content, dict) else []
    return {str(key): value for key, value in items if isinstance(value, Tensor)}


def backbone_of(weights: Weights) -> Weights:
    """Without the names of the modules that it was trained inside, and their other parts."""
    for prefix in _PREFIXES:
        if inside := {
            key[len(prefix) :]: weights[key] for key in weights if key.startswith(prefix)
        }:
            return backbone_of(inside)
    # DINOv2 trains its blocks in chunks.
    return {re.sub(r"^blocks\.\d+\.(?=\d)", "blocks.", key): weights[key] for key in weights}


def recognise(weights: Weights) -> str | None:
    """The architectures of the published endoscopy encoders. `fill` checks the guess."""
    if "cls_token" in weights and "patch_embed.proj.weight" in weights:
        width, *_, patch = weights["patch_embed.proj.weight"].shape
        registers = "_reg4" if {"register_tokens", "reg_token"} & weights.keys() else ""
        family = {14: f"patch14{registers}_dinov2", 16: "patch16_224"}.get(patch)
        return f"vit_{_VIT_SIZES[width]}_{family}" if family and width in _VIT_SIZES else None
    telling = {
        "layer4.2.conv3.weight": "resnet50",
        "stages.0.0.mlp.act.scale": "caformer_s18",
        "downsample_layers.0.post_norm.weight": "caformer_s18_relu",
        "stages.0.0.grn.gamma": "convnextv2_tiny",
        "patch_embed1.proj.weight": "pvt_v2_b2",
    }
    return next((name for key, name in telling.items() if key in weights), None)


def match_grid(timm_model: Any, weights: Weights) -> None:
    """A ViT takes the size that the weights were trained at, so they are resampled only once."""
    if "pos_embed" in weights and hasattr(timm_model, "has_class_token"):
        side = isqrt(weights["pos_embed"].shape[1]) * timm_model.patch_embed.patch_size[0]
        timm_model.set_input_size(img_size=(side, side))
        timm_model.pretrained_cfg["input_size"] = (3, side, side)


def fill(timm_model: Any, weights: Weights, source: str) -> None:
    """Every weight of the model, or an error that names the keys which do not fit."""
    wanted = timm_model.state_dict()
    weights = {
        key: weights[key]
        for key in weights
        if key in wanted or not _ONLY_FOR_PRETRAINING.match(key)
    }
    if weights.keys() != wanted.keys() or any(weights[k].shape != wanted[k].shape for k in wanted):
        weights = _renamed(timm_model, weights)
    counters = {key for key in wanted if key.endswith("num_batches_tracked")}
    misfits = {
        "Missing": wanted.keys() - weights.keys() - counters,
        "Unexpected": weights.keys() - wanted.keys(),
        "Of another shape": {
            key for key in wanted.keys() & weights.keys() if wanted[key].shape != weights[key].shape
        },
    }
    if problems := [f"{kind}: {_listed(keys)}." for kind, keys in misfits.items() if keys]:
        architecture = timm_model.pretrained_cfg["architecture"]
        raise InputError(f"{source}: the weights do not fit {architecture}. {' '.join(problems)}")
    timm_model.load_state_dict(weights, strict=False)


def _renamed(timm_model: Any, weights: Weights) -> Weights:
    """timm knows the names that each architecture's authors used."""
    rename = getattr(sys.modules[type(timm_model).__module__], "checkpoint_filter_fn", None)
    try:
        return dict(rename(dict(weights), timm_model)) if rename else weights
    except (AssertionError, KeyError, RuntimeError, ValueError):
        return weights


def _listed(keys: Collection[str], most: int = 6) -> str:
    more = f" and {len(keys) - most} more" if len(keys) > most else ""
    return ", ".join(sorted(keys)[:most]) + more


class _RectifiedConvolution(metaformer.SepConv):
    def __init__(self, dim: int, **options: Any) -> None:
        super().__init__(dim, act1_layer=nn.ReLU, **options)


default_cfgs = generate_default_cfgs({"caformer_s18_relu": {}})  # where timm looks for it


@register_model
def caformer_s18_relu(pretrained: bool = False, **options: Any) -> nn.Module:
    """SurgeNet's CAFormer, which has ReLU in place of StarReLU."""
    shape: dict[str, Any] = {
        "depths": [3, 3, 9, 3],
        "dims": [64, 128, 320, 512],
        "token_mixers": [_RectifiedConvolution] * 2 + [metaformer.Attention] * 2,
        "norm_layers": [metaformer.LayerNorm2dNoBias] * 2 + [metaformer.LayerNormNoBias] * 2,
        "mlp_act": nn.ReLU,
    }
    model: nn.Module = build_model_with_cfg(
        metaformer.MetaFormer, "caformer_s18_relu", pretrained, **shape | options
    )
    return model

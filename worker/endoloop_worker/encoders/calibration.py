"""How large a network's activations get on a project's own frames, which int8 must know."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from endoloop.media.packs import Pack
from endoloop.media.pictures import Picture, Size, decode_picture
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders.network import Network, resized
from endoloop_worker.encoders.quantisation import choose_code, integer_layers, quantised

Calibration = dict[str, NDArray[np.float32]]
"""`safetensors.numpy` saves and loads one."""

_MEASURED, _CHECKED = 12, 3
_LEAST_COSINES = (0.99, 0.95)  # of the vector and of the patches
_LEAST_CONTRAST = 8  # of 255


def needs_calibration(spec: EncoderSpec) -> bool:
    return spec.precision in ("auto", "int8")


@torch.no_grad()
def calibrate(spec: EncoderSpec, stills: Path) -> Calibration:
    """From a pack of stills. For `auto` it is empty where int8 would gain nothing, or stray."""
    if not needs_calibration(spec):
        return {}
    network = Network(spec)
    if spec.precision == "auto" and not network.is_worth_compiling:
        return {}
    with Pack(stills) as pack:
        measured, checked = (_spread_over(pack, count) for count in (_MEASURED, _CHECKED))
    size = network.size_for(measured[0])
    exact = network.at(size)
    codes = _measure(exact, resized([*measured, *_drawn(size)], size))
    if spec.precision == "auto" and not _is_faithful(exact, codes, resized(checked, size)):
        return {}
    return {name: code.numpy() for name, code in codes.items()}


def _is_faithful(exact: nn.Module, codes: dict[str, Tensor], pictures: Tensor) -> bool:
    """Blank pictures prove nothing of the videos to come."""
    if pictures.float().std((1, 2)).max() < _LEAST_CONTRAST:
        return False
    outputs = exact(pictures), quantised(exact, codes, weight_bits=8)(pictures)
    return all(
        torch.cosine_similarity(first, second, dim=-1).mean() > least
        for first, second, least in zip(*outputs, _LEAST_COSINES, strict=True)
    )


def _spread_over(pack: Pack, count: int) -> list[Picture]:
    places = (np.arange(count) + 0.5) / count * len(pack)
    return [decode_picture(pack[int(place)]) for place in places]


def _drawn(size: Size) -> Sequence[Picture]:
    """Blotches of all sizes and colours, in case the first video is dark or shows one thing."""
    random, pictures = np.random.default_rng(0), []
    for interpolation in (cv2.INTER_NEAREST, cv2.INTER_CUBIC):
        picture = np.full((size.height, size.width, 3), 110.0)
        for across in 2 ** np.arange(1, 8):
            tint, shade = (random.normal(size=(across, across, depth)) for depth in (3, 1))
            blotches = cv2.resize(tint / 2 + shade, size, interpolation=interpolation)
            picture += blotches * (60 / across**0.4)
        pictures.append(picture.clip(0, 255).astype(np.uint8))
    return pictures


def _measure(network: nn.Module, pictures: Tensor) -> dict[str, Tensor]:
    layers = integer_layers(network)
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def record(name: str, layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        values = inputs[0].movedim(1 if isinstance(layer, nn.Conv2d) else -1, -1).flatten(0, -2)
        moments = values.amin(0), values.amax(0), values.mean(0), values.square().mean(0)
        seen[name].append(torch.stack(moments))

    hooks = [each.register_forward_pre_hook(partial(record, name)) for name, each in layers.items()]
    for picture in pictures:
        network(picture[None])
    for hook in hooks:
        hook.remove()
    codes = {}
    for name, moments in seen.items():
        low, high, means, squares = torch.stack(moments, dim=1)
        spread = (squares.mean(0) - means.mean(0) ** 2).clamp(min=0).sqrt()
        codes[name] = choose_code(layers[name], low.amin(0), high.amax(0), means.mean(0), spread)
    return codes

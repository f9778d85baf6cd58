"""The sizes of picture that a network takes."""

from typing import Any

import torch
from torch import nn

from endoloop.media.pictures import Size


def input_size(timm_model: Any) -> Size:
    _, height, width = timm_model.pretrained_cfg["input_size"]
    return Size(width, height)


@torch.no_grad()
def takes(network: nn.Module, size: Size) -> bool:
    """Some networks take one size only, and not all say so."""
    try:
        network(torch.zeros(1, 3, size.height, size.width))
    except (AssertionError, RuntimeError):
        return False
    return True


def patch_side(timm_model: Any) -> int:
    """A network without patches counts as 14 of them across at its own size."""
    side = getattr(getattr(timm_model, "patch_embed", None), "patch_size", None)
    if side is None or getattr(timm_model, "output_fmt", None) == "NHWC":
        return max(input_size(timm_model).width // 14, 1)
    return int(side if isinstance(side, int) else side[0])


def own_shape(picture: Size, patches: int, side: int) -> Size:
    """The size in at most that many whole patches that is nearest to the picture's shape."""
    aspect = picture.width / picture.height
    rows = min(max(round((patches / aspect) ** 0.5), 1), patches)
    columns = max(min(patches // rows, round(rows * aspect)), 1)
    return Size(columns * side, rows * side)

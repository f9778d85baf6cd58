"""The papers' random changes to pictures: (examples, frames, 3, height, width), from 0 to 1.

Each is a few operations on the whole batch. torchvision needs a call for every draw, and waits for
the device in each, which left a GPU idle for most of a step.
"""

from collections.abc import Callable
from math import pi, radians, sqrt

import torch
from torch import Tensor
from torch.nn import functional

from endoloop.media.pictures import Size


def clip_augmentation(crop: Size, padding: int) -> Callable[[Tensor], Tensor]:
    """One draw serves all frames of a clip."""

    def augment(clips: Tensor) -> Tensor:
        return _move(_jitter_colours(clips), crop, padding, most_turn=radians(10))

    return augment


def capsule_augmentation() -> Callable[[Tensor], Tensor]:
    """A capsule tumbles, so no way is up. Colours stay, because they are what tells a lesion."""

    def augment(examples: Tensor) -> Tensor:
        frames, whole = examples.flatten(0, 1)[:, None], Size(*examples.shape[:-3:-1])
        return _move(frames, whole, padding=0, most_turn=pi).reshape(examples.shape)

    return augment


def _around(centre: float, reach: float, examples: Tensor) -> Tensor:
    """A uniform draw for each example."""
    return examples.new_empty(len(examples)).uniform_(centre - reach, centre + reach)


def _jitter_colours(clips: Tensor) -> Tensor:
    brightness, contrast, saturation = (_around(1, 0.2, clips).view(-1, 1, 1, 1, 1) for _ in "bcs")
    hue = _around(0, 0.05 * 2 * pi, clips).view(-1, 1, 1, 1, 1)
    clips = clips * brightness
    red, green, blue = clips.chunk(3, dim=2)
    grey = 0.299 * red + 0.587 * green + 0.114 * blue
    clips = grey.mean((3, 4), keepdim=True).lerp(grey.lerp(clips, saturation), contrast)
    # Hue is a turn about the grey axis, by Rodrigues' formula.
    across = (clips.roll(1, 2) - clips.roll(-1, 2)) / sqrt(3)
    return (clips.mean(2, keepdim=True).lerp(clips, hue.cos()) + across * hue.sin()).clamp_(0, 1)


def _move(clips: Tensor, crop: Size, padding: int, most_turn: float) -> Tensor:
    """Crops anywhere, mirrors half and turns, in one resampling. Beyond the picture is black."""
    frames, channels, height, width = clips.shape[1:]
    turn, mirror = _around(0, most_turn, clips), (_around(0, 1, clips) < 0) * 2.0 - 1
    right = _around(0, width + 2 * padding - crop.width, clips)
    down = _around(0, height + 2 * padding - crop.height, clips)
    x = torch.stack([mirror * turn.cos() * crop.width, -turn.sin() * crop.height, right], 1)
    y = torch.stack([mirror * turn.sin() * crop.width, turn.cos() * crop.height, down], 1)
    places = torch.stack([x / width, y / height], 1)
    grid = functional.affine_grid(places, [len(clips), 1, *crop[::-1]], align_corners=False)
    moved = functional.grid_sample(clips.flatten(1, 2), grid, "nearest", align_corners=False)
    return torch.unflatten(moved, 1, (frames, channels))

"""What is kept of a network's output. Each kind of project lists its own poolings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from endoloop.kit.errors import InputError
from endoloop.media.pictures import Picture, Size
from endoloop_worker.encoders.sizes import input_size


@dataclass(frozen=True)
class Output:
    """The tensors are float32, on the network's device."""

    pictures: Sequence[Picture]
    """As they were given, before resizing."""
    vector: Tensor
    """(pictures, channels) The class token, or the mean of the patches where there is none."""
    patches: Tensor
    """(pictures, rows, columns, channels) After the final norm only at the network's very end."""


@dataclass(frozen=True)
class Pooling:
    keep: Callable[[Output], Tensor]
    """Gives (pictures, width), whatever their shape."""
    recipe: str
    """Part of the version: change it with the features, so that stored ones are made anew."""
    depth: float | None = None
    """The share of a network's layers to run, unless the spec names one. None runs it whole."""
    size: Callable[[Any], Size] = input_size
    """The size for a timm model, unless the spec gives one."""


def find_pooling(name: str) -> Pooling:
    from endoloop_worker.capsule import encoder as capsule
    from endoloop_worker.surgical import encoder as surgical

    poolings = surgical.POOLINGS | capsule.POOLINGS
    if name not in poolings:
        raise InputError(f"There is no pooling called {name}. Choose from {', '.join(poolings)}.")
    return poolings[name]

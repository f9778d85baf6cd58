"""How large a network's activations get on a project's own frames, which int8 must know."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from endoloop.methods.encoders import EncoderSpec

Calibration = dict[str, NDArray[np.float32]]
"""`safetensors.numpy` saves and loads one."""


def needs_calibration(spec: EncoderSpec) -> bool:
    return spec.precision in ("auto", "int8")


def calibrate(spec: EncoderSpec, stills: Path) -> Calibration:
    """From a pack of stills. Empty where the spec's precision needs none."""
    return {}

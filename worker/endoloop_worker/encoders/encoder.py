"""A frozen pretrained network, prepared for fast inference."""

import logging
import threading
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray

from endoloop.kit.errors import InputError
from endoloop.media.pictures import Picture, Size
from endoloop.methods.encoders import LAST_LAYER, EncoderSpec
from endoloop_worker.encoders import hardware
from endoloop_worker.encoders.attention import rearranged
from endoloop_worker.encoders.calibration import Calibration
from endoloop_worker.encoders.conversion import converted
from endoloop_worker.encoders.network import Network, resized
from endoloop_worker.encoders.poolings import Output
from endoloop_worker.encoders.quantisation import quantised
from endoloop_worker.encoders.runtimes import Compiled, InTorch, Run

logger = logging.getLogger(__name__)


class Encoder:
    """`version` names the weights, preprocessing and precision, and is safe as a file name.

    A machine without kernels for the precision computes in a finer one, under the same version.
    """

    def __init__(self, spec: EncoderSpec, calibration: Calibration | None = None) -> None:
        self._device = hardware.best_device()
        wanted = "int8" if calibration and spec.precision == "auto" else spec.precision
        self.spec = spec.but(precision=hardware.choose_precision(wanted, self._device))
        self.calibration = dict(calibration or {}) if wanted == "int8" else {}
        if wanted == "int8" and not calibration:
            raise InputError("An encoder in int8 needs a calibration on the project's frames.")
        self._network = Network(spec)
        digest = self._network.digest()
        for name in sorted(self.calibration):
            digest.update(self.calibration[name].tobytes())
        self.version = (
            f"{self._network.architecture}-{digest.hexdigest()[:12]}-{self.spec.precision}"
        )
        self.width = self._network.width()
        self._runs: dict[tuple[Size, bool], Run] = {}
        self._preparing = threading.Lock()

    @torch.inference_mode()
    def encode(self, pictures: Sequence[Picture]) -> NDArray[np.float16]:
        """RGB pictures of any size, each (rows, columns, 3) -> (pictures, width)."""
        if not len(pictures):
            return np.empty((0, self.width), np.float16)
        alike = (list(run) for _, run in groupby(pictures, self._network.size_for))
        outputs = (self.output(each, self.spec.pooling == LAST_LAYER) for each in alike)
        features = torch.cat([self._network.pooling.keep(each) for each in outputs])
        return features.to(torch.float16).cpu().numpy()

    @torch.inference_mode()
    def output(self, pictures: Sequence[Picture], vector_only: bool = False) -> Output:
        """Before pooling, for pictures of one shape."""
        size = self._network.size_for(pictures[0])
        with self._preparing:
            if (size, vector_only) not in self._runs:
                self._runs[size, vector_only] = self._prepare(size, vector_only)
        return Output(pictures, *self._runs[size, vector_only](resized(pictures, size)))

    @torch.inference_mode(False)
    @torch.no_grad()
    def _prepare(self, size: Size, vector_only: bool) -> Run:
        network, precision = self._network.at(size), self.spec.precision
        is_native = precision in hardware.native_precisions(self._device)
        float_type = torch.bfloat16 if precision == "bfloat16" and is_native else torch.float32
        if self._device.type == "cuda":
            return InTorch(network, self._device, torch.float16 if self.calibration else float_type)
        if not (self._network.is_worth_compiling or self.calibration):
            return InTorch(network, self._device, float_type)
        codes = {name: torch.tensor(code) for name, code in self.calibration.items() if is_native}
        bits = hardware.weight_bits()
        key = f"{self.version} {vector_only} {is_native} {bits} {network}"
        try:
            model = converted(
                key, lambda: quantised(*rearranged(network, codes, vector_only), bits), size
            )
            return Compiled(model, float_type)
        except Exception:  # Any timm model may be named, and the converter's errors are many.
            logger.warning("The encoder is slow, as it did not compile", exc_info=True)
            return InTorch(network, self._device, float_type)

"""A frozen pretrained network, prepared for fast inference."""

import hashlib
from collections.abc import Sequence
from typing import Any, Self

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import fx, nn

from endoloop.kit.errors import InputError
from endoloop.kit.settings import Precision
from endoloop.media.pictures import Size
from endoloop_worker.encoders.blocking import block_steps, is_blocking_quicker
from endoloop_worker.encoders.calibration import calibrate, calibration_pictures
from endoloop_worker.encoders.fusion import can_fuse, fuse_steps
from endoloop_worker.encoders.hardware import best_device, choose_precision
from endoloop_worker.encoders.int8 import quantise_steps
from endoloop_worker.encoders.sizes import input_size
from endoloop_worker.encoders.steps import as_steps
from endoloop_worker.encoders.weights import load_pretrained

DEFAULT_ENCODER = "resnet50.a1_in1k"


class Encoder:
    """The network's last layer before its classifier.

    `version` names the weights, preprocessing and precision, and is safe as a file name.
    """

    # Part of the version: change it with the features, so that cached ones are made anew.
    _RECIPE = "whole picture, area resize"

    @torch.no_grad()
    def __init__(self, timm_model: Any, precision: Precision = "auto") -> None:
        timm_model.reset_classifier(0)
        config = timm_model.pretrained_cfg
        self._device = best_device()
        precision = choose_precision(precision, self._device)
        self._float_type = torch.bfloat16 if precision == "bfloat16" else torch.float32
        self._size = self._input_size(timm_model.eval())
        self._mean = torch.tensor(config["mean"], device=self._device)
        self._deviation = torch.tensor(config["std"], device=self._device)

        preprocessing = (self._RECIPE, *map(tuple, (self._size, config["mean"], config["std"])))
        digest = _digest(timm_model, repr(preprocessing))

        self._network = as_steps(self._part_to_run(timm_model).eval(), self._device)
        self._network.to(self._device, self._float_type, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.width: int = self.encode([np.zeros((1, 1, 3), np.uint8)]).shape[1]
        if precision == "int8":
            digest.update(self._quantise(config["architecture"]))
        elif can_fuse(self._device, self._float_type):
            (block_steps if is_blocking_quicker(self._float_type) else fuse_steps)(self._network)
        self.version = f"{config['architecture']}-{digest.hexdigest()[:12]}-{precision}"

    @classmethod
    def load(cls, name: str, precision: Precision = "auto") -> Self:
        """`name` is a timm model's, or a folder with its config.json and model.safetensors."""
        return cls(load_pretrained(name), precision)

    @torch.inference_mode()
    def encode(self, pictures: Sequence[NDArray[np.uint8]]) -> NDArray[np.float16]:
        """RGB pictures of any size, each (rows, columns, 3) -> (pictures, width)."""
        if not len(pictures):
            return np.empty((0, self.width), np.float16)
        return self._features(pictures).to(torch.float16).cpu().numpy()

    def _quantise(self, architecture: str) -> bytes:
        """Returns what was measured for it: a machine that disagrees gets another version."""
        if not isinstance(self._network, fx.GraphModule):
            raise InputError(
                f"int8 is for networks built like a ResNet, and {architecture} is not. "
                "Set ENDOLOOP_PRECISION to auto."
            )
        codes = calibrate(self._network, self._prepare(calibration_pictures(*self._size)))
        quantise_steps(self._network, codes)
        return b"".join(code.reach.numpy().tobytes() for code in codes.values())

    def _input_size(self, timm_model: Any) -> Size:
        return input_size(timm_model)

    def _part_to_run(self, timm_model: nn.Module) -> nn.Module:
        return timm_model

    def _features(self, pictures: Sequence[NDArray[np.uint8]]) -> torch.Tensor:
        features: torch.Tensor = self._network(self._prepare(pictures))
        return features

    def _prepare(self, pictures: Sequence[NDArray[np.uint8]]) -> torch.Tensor:
        """No crop: instruments enter from the edges, and a lesion may lie at the rim."""
        resized = [cv2.resize(each, self._size, interpolation=cv2.INTER_AREA) for each in pictures]
        batch = torch.from_numpy(np.stack(resized)).to(self._device)
        normalised = (batch / 255 - self._mean) / self._deviation
        return normalised.to(self._float_type).permute(0, 3, 1, 2)


def _digest(network: nn.Module, preprocessing: str) -> "hashlib._Hash":
    digest = hashlib.sha256(preprocessing.encode())
    for name, tensor in sorted(network.state_dict().items()):
        digest.update(name.encode())
        digest.update(tensor.contiguous().numpy().data)
    return digest

"""A frozen pretrained network, prepared for fast inference."""

import hashlib
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from endoloop.media.pictures import Picture, Size
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders.backbone import Backbone, choose_layer
from endoloop_worker.encoders.calibration import Calibration
from endoloop_worker.encoders.hardware import best_device, choose_precision
from endoloop_worker.encoders.poolings import Output, find_pooling
from endoloop_worker.encoders.sizes import own_shape, patch_side
from endoloop_worker.encoders.weights import load_pretrained


class Encoder:
    """`version` names the weights, preprocessing and precision, and is safe as a file name."""

    @torch.no_grad()
    def __init__(self, spec: EncoderSpec, calibration: Calibration | None = None) -> None:
        self.calibration, self._pooling = calibration or {}, find_pooling(spec.pooling)
        model: Any = load_pretrained(spec.name).eval()
        model.reset_classifier(0)
        config = model.pretrained_cfg
        self._device = best_device()
        precision = choose_precision(spec.precision, self._device)
        self.spec = spec.but(precision=precision)
        self._float_type = torch.bfloat16 if precision == "bfloat16" else torch.float32
        self._size = Size(*spec.size) if spec.size else self._pooling.size(model)
        mean, std = spec.mean or config["mean"], spec.std or config["std"]
        self._mean, self._std = (torch.tensor(each, device=self._device) for each in (mean, std))
        layer = choose_layer(model, spec.layer, self._pooling.depth)
        self._backbone = Backbone(model, layer)
        self._networks: dict[Size, Backbone] = {}

        recipe: list[object] = [self._pooling.recipe, *map(tuple, (self._size, mean, std))]
        if spec.patches or spec.layer:
            recipe += [spec.patches, layer]
        digest = _digest(model, repr(tuple(recipe)))
        self.version = f"{config['architecture']}-{digest}-{precision}"
        self._backbone.to(self._device)
        self.width: int = self.encode([np.zeros((1, 1, 3), np.uint8)]).shape[1]

    @torch.inference_mode()
    def encode(self, pictures: Sequence[Picture]) -> NDArray[np.float16]:
        """RGB pictures of any size, each (rows, columns, 3) -> (pictures, width)."""
        if not len(pictures):
            return np.empty((0, self.width), np.float16)
        alike = (list(run) for _, run in groupby(pictures, self.size_for))
        features = torch.cat([self._pooling.keep(self.output(each)) for each in alike])
        return features.to(torch.float16).cpu().numpy()

    def size_for(self, picture: Picture) -> Size:
        """No crop: instruments enter from the edges, and a lesion may lie at the rim."""
        if self.spec.patches is None:
            return self._size
        shape = Size(picture.shape[1], picture.shape[0])
        return own_shape(shape, self.spec.patches, patch_side(self._backbone.model))

    @torch.inference_mode()
    def output(self, pictures: Sequence[Picture]) -> Output:
        """Before pooling, for pictures of one shape."""
        size = self.size_for(pictures[0])
        if size not in self._networks:
            self._networks[size] = self._backbone.at(size)
        resized = [cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in pictures]
        batch = torch.from_numpy(np.stack(resized)).to(self._device)
        normalised = ((batch / 255 - self._mean) / self._std).permute(0, 3, 1, 2)
        mixed = self._float_type != torch.float32
        with torch.autocast(self._device.type, torch.bfloat16, enabled=mixed):
            vector, patches = self._networks[size](normalised)
        return Output(pictures, vector.float(), patches.float())


def _digest(network: nn.Module, preprocessing: str) -> str:
    digest = hashlib.sha256(preprocessing.encode())
    for name, tensor in sorted(network.state_dict().items()):
        digest.update(name.encode())
        digest.update(tensor.contiguous().numpy().data)
    return digest.hexdigest()[:12]

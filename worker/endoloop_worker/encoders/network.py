"""A spec's network in plain PyTorch: what training, calibration and every runtime start from."""

import hashlib
import re
from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from endoloop.kit.errors import InputError
from endoloop.media.pictures import Picture, Size
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders.backbone import Backbone, choose_layer
from endoloop_worker.encoders.poolings import Output, find_pooling
from endoloop_worker.encoders.sizes import own_shape, patch_side
from endoloop_worker.encoders.weights import load_pretrained

_FEWEST_WEIGHTS_TO_COMPILE = 10**6


class Network:
    def __init__(self, spec: EncoderSpec) -> None:
        self.spec, self.pooling = spec, find_pooling(spec.pooling)
        self.model = load_pretrained(spec.name, spec.architecture).requires_grad_(False)
        config = self.model.pretrained_cfg
        # It names files, and a hub's repository may say anything.
        self.architecture = re.sub(r"[^\w.-]", "_", str(config["architecture"]))
        self.mean, self.std = tuple(spec.mean or config["mean"]), tuple(spec.std or config["std"])
        self.layer = choose_layer(self.model, spec.layer, self.pooling.depth)
        self._size = Size(*spec.size) if spec.size else self.pooling.size(self.model)

    @property
    def is_worth_compiling(self) -> bool:
        return sum(map(torch.numel, self.model.parameters())) >= _FEWEST_WEIGHTS_TO_COMPILE

    def digest(self) -> "hashlib._Hash":
        recipe: list[object] = [self.pooling.recipe, tuple(self._size), self.mean, self.std]
        if self.spec.patches or self.spec.layer:
            recipe += [self.spec.patches, self.layer]
        digest = hashlib.sha256(repr(tuple(recipe)).encode())
        for name, tensor in sorted(self.model.state_dict().items()):
            digest.update(name.encode())
            digest.update(tensor.contiguous().numpy().data)
        return digest

    def size_for(self, picture: Picture) -> Size:
        """No crop: instruments enter from the edges, and a lesion may lie at the rim."""
        if self.spec.patches is None:
            return self._size
        shape = Size(picture.shape[1], picture.shape[0])
        return own_shape(shape, self.spec.patches, patch_side(self.model))

    @torch.no_grad()
    def width(self) -> int:
        picture = np.zeros((1, 1, 3), np.uint8)
        size = self.size_for(picture)
        try:
            outputs = self.at(size)(resized([picture], size))
        except (AssertionError, RuntimeError) as error:
            raise InputError(
                f"{self.architecture} does not take pictures of {size.width}×{size.height}."
            ) from error
        return self.pooling.keep(Output([picture], *outputs)).shape[1]

    def at(self, size: Size) -> nn.Module:
        """Bytes (pictures, height, width, 3) -> an `Output`'s vector and patches."""
        backbone = Backbone(self.model, self.layer).at(size)
        return nn.Sequential(_Normalise(self.mean, self.std), backbone).eval()


def resized(pictures: Sequence[Picture], size: Size) -> Tensor:
    each = [cv2.resize(picture, size, interpolation=cv2.INTER_AREA) for picture in pictures]
    return torch.from_numpy(np.stack(each))


class _Normalise(nn.Module):
    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.mean, self.std = (nn.Buffer(255 * torch.tensor(each)) for each in (mean, std))

    def forward(self, pictures: Tensor) -> Tensor:
        return ((pictures.float() - self.mean) / self.std).permute(0, 3, 1, 2)

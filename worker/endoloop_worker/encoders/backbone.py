"""A timm model of any family behind one interface, perhaps stopped at a middle layer."""

from copy import deepcopy
from math import ceil
from typing import Any, Self, TypeVar

import torch
from torch import Tensor, nn

from endoloop.kit.errors import InputError
from endoloop.media.pictures import Size

Module = TypeVar("Module", bound=nn.Module)


class Backbone(nn.Module):
    """Normalised (pictures, 3, height, width) -> an `Output`'s vector and patches."""

    def __init__(self, timm_model: Any, layer: int | None = None) -> None:
        super().__init__()
        self.model, self.layer = timm_model, layer

    def at(self, size: Size) -> Self:
        """With the same weights, and a position embedding resampled once for that size."""
        if not hasattr(self.model, "set_input_size"):
            return self
        sized = sharing_weights(self)
        sized.model.set_input_size(img_size=(size.height, size.width))
        return sized

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        if self.layer is not None:
            return self._to_layer(pictures, self.layer)
        features = self.model.forward_features(pictures)
        vector = self.model.forward_head(features)
        if not isinstance(features, Tensor) or features.ndim == 2:
            return vector, vector[:, None, None]
        if features.ndim == 3:
            return vector, self._as_grid(features, pictures)
        channels_last = getattr(self.model, "output_fmt", "NCHW") == "NHWC"
        return vector, features if channels_last else features.permute(0, 2, 3, 1)

    def _to_layer(self, pictures: Tensor, layer: int) -> tuple[Tensor, Tensor]:
        has_token = getattr(self.model, "has_class_token", False)
        options = {"return_prefix_tokens": True} if has_token else {}
        (output,) = self.model.forward_intermediates(
            pictures, indices=[layer - 1], stop_early=True, intermediates_only=True, **options
        )
        maps = output[0] if has_token else output
        return output[1][:, 0] if has_token else maps.mean((2, 3)), maps.permute(0, 2, 3, 1)

    def _as_grid(self, tokens: Tensor, pictures: Tensor) -> Tensor:
        patches = tokens[:, getattr(self.model, "num_prefix_tokens", 0) :]
        height, width = map(int, pictures.shape[2:])
        rows = round((int(patches.shape[1]) * height / width) ** 0.5)
        if rows <= 1 or patches.shape[1] % rows:
            return patches[:, None]
        return torch.unflatten(patches, 1, (rows, -1))


def sharing_weights(network: Module) -> Module:
    """A copy whose layers can be replaced."""
    return deepcopy(network, {id(each): each for each in network.parameters()})


def choose_layer(timm_model: Any, wanted: int | None, depth: float | None) -> int | None:
    if wanted is None and depth is None:
        return None
    name = timm_model.pretrained_cfg["architecture"]
    if not hasattr(timm_model, "forward_intermediates"):
        raise InputError(f"{name} cannot stop at a middle layer.")
    layers = len(timm_model.feature_info)
    if wanted is not None and wanted > layers:
        raise InputError(f"{name} has {layers} layers, so it cannot stop at layer {wanted}.")
    return wanted or ceil((depth or 1) * layers)

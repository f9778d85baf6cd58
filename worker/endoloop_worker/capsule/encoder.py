"""What a capsule model sees of a frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from endoloop.media.pictures import Size
from endoloop_worker.encoders.colours import colour_profile
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.textures import MiddleStage, strongest_textures, texture_size


class CapsuleEncoder(Encoder):
    """The colour profile, then the network's middle-stage textures."""

    _RECIPE = "colour profile, strongest middle-stage textures"

    def _input_size(self, timm_model: Any) -> Size:
        return texture_size(timm_model)

    def _part_to_run(self, timm_model: nn.Module) -> nn.Module:
        return MiddleStage(timm_model)

    def _features(self, pictures: Sequence[NDArray[np.uint8]]) -> torch.Tensor:
        textures = strongest_textures(super()._features(pictures)).cpu()
        colours = np.stack([colour_profile(picture) for picture in pictures])
        return torch.cat([torch.from_numpy(colours).float(), textures], dim=1)

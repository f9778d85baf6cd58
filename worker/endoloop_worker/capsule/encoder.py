"""What a capsule model sees of a frame."""

import numpy as np
import torch

from endoloop.methods.encoders import COLOURS_AND_TEXTURES, RESNET_50, EncoderSpec
from endoloop_worker.encoders.colours import colour_profile
from endoloop_worker.encoders.poolings import Output, Pooling
from endoloop_worker.encoders.textures import strongest_textures, texture_size

DEFAULT_SPEC = EncoderSpec(name=RESNET_50, pooling=COLOURS_AND_TEXTURES)


def _colours_and_textures(output: Output) -> torch.Tensor:
    textures = strongest_textures(output.patches.permute(0, 3, 1, 2))
    colours = np.stack([colour_profile(picture) for picture in output.pictures])
    return torch.cat([torch.from_numpy(colours).to(textures), textures], dim=1)


POOLINGS = {
    COLOURS_AND_TEXTURES: Pooling(
        _colours_and_textures, "colour profile, strongest middle-stage textures", 0.5, texture_size
    ),
}

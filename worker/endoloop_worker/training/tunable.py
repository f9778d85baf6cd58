"""A spec's network on its way into fine-tuning, and out into a folder."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from endoloop.media.packs import Pack
from endoloop.media.pictures import Size, decode_picture
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders.backbone import Backbone
from endoloop_worker.encoders.network import Network
from endoloop_worker.encoders.poolings import Output
from endoloop_worker.encoders.sizes import takes
from endoloop_worker.encoders.weights import write_folder


class Tunable(nn.Module):
    """Normalised (pictures, 3, height, width) of `size` -> (pictures, width).

    The pictures in `stills` give the size its shape. `keep` replaces the spec's pooling where
    that needs the pictures themselves or has no gradient.
    """

    def __init__(
        self, spec: EncoderSpec, stills: Path, keep: Callable[[Output], Tensor] | None = None
    ) -> None:
        super().__init__()
        self._network = Network(spec)
        self._keep = keep or self._network.pooling.keep
        with Pack(stills) as pack:
            self.size = self._network.size_for(decode_picture(pack[0]))
        model = self._network.model
        model.pretrained_cfg.update(mean=self._network.mean, std=self._network.std)
        self.backbone = Backbone(model, self._network.layer).at(self.size)
        # A position embedding that was resampled for this size stays frozen, as it is not saved.
        model.requires_grad_(True)
        with torch.no_grad():
            self.width = int(self(torch.zeros(1, 3, self.size.height, self.size.width)).shape[1])

    @property
    def timm_model(self) -> nn.Module:
        model: nn.Module = self._network.model
        return model

    def forward(self, pictures: Tensor) -> Tensor:
        vector, patches = self.backbone(pictures)
        return self._keep(Output([], vector.float(), patches.float()))

    def may_grow_to(self, size: Size) -> bool:
        """Whether the tuned encoder can see pictures at that size, with its spec unchanged."""
        spec = self._network.spec
        return not (spec.size or spec.patches) and takes(self.timm_model, size)

    def write(self, out: Path, size: Size | None = None) -> None:
        """The same spec describes it, with `out` as its name. `size` is one that it may grow to."""
        if size and size != self.size:
            self._network.model.pretrained_cfg["input_size"] = (3, size.height, size.width)
        write_folder(self.timm_model.cpu(), out)

"""What is measured of a video's samples, from their thumbnails."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.packs import Pack
from endoloop.media.pictures import decode_picture
from endoloop.methods.encoders import LAST_LAYER, EncoderSpec
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import batch_size
from endoloop_worker.encoders.streams import in_streams
from endoloop_worker.screening.colour import colour_shares

_PATCHES = 40  # A room is told from a liver at 112×70 pixels.

_Measured = tuple[NDArray[np.float32], NDArray[np.float16]]


def screening_encoder(spec: EncoderSpec) -> Encoder:
    """Its weights on small pictures. Float32 needs no calibration on frames yet to be masked."""
    small = spec if spec.size else spec.but(patches=_PATCHES)
    return Encoder(small.but(pooling=LAST_LAYER, layer=None, precision="float32"))


@dataclass(frozen=True)
class Looks:
    samples: NDArray[np.intp]
    """Ascending."""
    colours: NDArray[np.float32]
    features: NDArray[np.float16]
    """(samples, width). Without an encoder the width is 0."""

    def joined(self, other: Self) -> "Looks":
        samples, order = np.unique(np.append(self.samples, other.samples), return_index=True)
        colours = np.concatenate([self.colours, other.colours])
        features = np.concatenate([self.features, other.features])
        return Looks(samples, colours[order], features[order])


def measure(
    thumbnails: Path,
    samples: NDArray[np.intp],
    encoder: Encoder | None,
    report: Progress = ignore_progress,
) -> Looks:
    size = batch_size()
    with Pack(thumbnails) as pack:

        def measure_batch(start: int) -> _Measured:
            pictures = [decode_picture(pack[sample]) for sample in samples[start : start + size]]
            colours = np.stack([colour_shares(picture) for picture in pictures])
            if encoder is None:
                return colours, np.empty((len(pictures), 0), np.float16)
            return colours, encoder.encode(pictures)

        measured: list[_Measured] = []
        with closing(in_streams(measure_batch, range(0, len(samples), size))) as batches:
            for batch in batches:
                measured.append(batch)
                report(min(len(measured) * size / len(samples), 1))
    colours, features = map(np.concatenate, zip(*measured, strict=True))
    return Looks(samples, colours, features)

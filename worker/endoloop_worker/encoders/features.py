"""A pack of stills in, a feature file out."""

from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.packs import Pack
from endoloop.media.pictures import decode_picture
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.hardware import best_device
from endoloop_worker.encoders.streams import in_streams

# Every core decodes a batch of its own, and one this large keeps a GPU's launches few.
_BATCH_SIZES = {"cpu": 4, "cuda": 32}


def batch_size() -> int:
    return _BATCH_SIZES[best_device().type]


def encode_stills(
    encoder: Encoder,
    stills: Path,
    out: Path,
    report: Progress = ignore_progress,
    samples: range | None = None,
) -> None:
    """Write `out` as an .npy of (samples, width) float16, holding a few batches at a time.

    `samples` picks a stretch of the pack; what lies past its end is left out.
    """
    size = batch_size()
    with Pack(stills) as pack, out.open("wb") as file:
        wanted = range(len(pack))
        if samples is not None:
            wanted = wanted[samples.start : samples.stop : samples.step]
        write_features_header(file, len(wanted), encoder.width)

        def encode(start: int) -> NDArray[np.float16]:
            batch = wanted[start : start + size]
            return encoder.encode([decode_picture(pack[sample]) for sample in batch])

        done = 0
        with closing(in_streams(encode, range(0, len(wanted), size))) as batches:
            for features in batches:
                file.write(features.tobytes())
                report((done := done + len(features)) / len(wanted))


def write_features_header(file: BinaryIO, samples: int, width: int) -> None:
    header = {"descr": "<f2", "fortran_order": False, "shape": (samples, width)}
    np.lib.format.write_array_header_1_0(file, header)

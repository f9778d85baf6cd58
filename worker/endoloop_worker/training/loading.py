"""Batches read from packs of stills. Each depends on its step alone, so a run can resume."""

import gc
import io
import logging
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from endoloop.media.packs import Pack
from endoloop.media.pictures import Picture, Size, resize_picture

logger = logging.getLogger(__name__)

_MOST_WORKERS = 16
_BATCHES_AHEAD = 2  # of each worker


class Batch(NamedTuple):
    pictures: Tensor
    """(examples, frames, height, width, 3) bytes."""
    targets: Tensor
    """(examples, ...)"""


class Draw(NamedTuple):
    packs: NDArray[np.int64]
    samples: NDArray[np.int64]
    """Both are (examples, frames)."""
    targets: NDArray[np.int64]


class Batches(Dataset[Batch], ABC):
    def __init__(self, packs: Sequence[Path], size: Size, seed: int) -> None:
        self.packs, self.size, self.seed = packs, size, seed

    @abstractmethod
    def draw(self, step: int) -> Draw:
        """Which pictures that step trains on."""

    @abstractmethod
    def labels(self) -> list[NDArray[np.int64]]:
        """All that draws are made from, by which a checkpoint is recognised."""

    def __getitem__(self, step: int) -> Batch:
        packs, samples, targets = self.draw(step)
        pictures = np.empty((*samples.shape, self.size.height, self.size.width, 3), np.uint8)
        for number in np.unique(packs):
            with Pack(self.packs[number]) as pack:
                for place in map(tuple, np.argwhere(packs == number)):
                    pictures[place] = _decode(pack[samples[place]], self.size)
        return Batch(torch.from_numpy(pictures), torch.from_numpy(targets))


def load(
    batches: Batches, steps: range, device: torch.device, workers: int | None = None
) -> Generator[Batch, None, None]:
    """For a GPU, other processes decode ahead. A CPU's cores are all busy training."""
    on_gpu = device.type == "cuda"
    if workers is None:
        workers = _workers_for(batches) if on_gpu else 0
    loader = DataLoader(
        batches,
        batch_size=None,
        sampler=steps,
        num_workers=workers,
        pin_memory=on_gpu,
        prefetch_factor=_BATCHES_AHEAD if workers else None,
        multiprocessing_context="fork" if workers else None,
    )
    if workers:
        gc.collect()  # A forked process that collected a CUDA tensor would crash.
    # A forked process has none of OpenCV's threads, and could wait for them forever.
    threads = cv2.getNumThreads()
    cv2.setNumThreads(0)
    try:
        started = iter(loader)
    finally:
        cv2.setNumThreads(threads)
    yield from started


def _workers_for(batches: Batches) -> int:
    """Batches cross through shared memory, of which a container may have very little."""
    batch_bytes = batches.draw(0).samples.size * batches.size.width * batches.size.height * 3
    room = shutil.disk_usage("/dev/shm").free // (2 * _BATCHES_AHEAD * batch_bytes)
    wanted = min(len(os.sched_getaffinity(0)) * 3 // 4, _MOST_WORKERS)
    if room < wanted:
        logger.warning("/dev/shm has room for only %d of %d loading processes", room, wanted)
    return min(wanted, room)


def _decode(still: bytes, size: Size) -> Picture:
    with Image.open(io.BytesIO(still)) as image:
        # Decodes a large JPEG at a half, a quarter or an eighth. Accepting a little too few pixels
        # lets 480 lines be read as 240 for a size of 250, in under a third of the time.
        image.draft("RGB", size.shrunk(0.95))
        return resize_picture(np.asarray(image.convert("RGB")), size)

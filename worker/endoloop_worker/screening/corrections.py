"""Learning from the masks with which a project's earlier videos were released."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from endoloop.media.masking import Mask
from endoloop.media.pictures import Size
from endoloop.methods.ranges import Box
from endoloop.methods.screening import spread
from endoloop.methods.segments import frames_in
from endoloop_worker.screening.novelty import BATCH, unit_vectors
from endoloop_worker.screening.outside import OUTSIDE

MOST_VIDEOS = 20

_EXAMPLES_OF_A_SORT = 32
_MARGIN = 0.5
_REACH, _EXCUSES_WITHIN = 0.25, 0.2  # cosine distances
_RIDGE = 0.1
_LATEST, _A_HABIT = 3, 2
_COVERED = 0.7


@dataclass(frozen=True)
class Record:
    """What screening made of a video before any correction, which its final mask is held to."""

    frames: NDArray[np.int64]
    """(samples,) Those that it looked at."""
    scores: NDArray[np.float32]
    features: NDArray[np.float16]
    encoder_version: str
    """Empty if there was no encoder."""
    size: Size
    text: Sequence[Box]

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, **vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(
                saved["frames"],
                saved["scores"],
                saved["features"],
                str(saved["encoder_version"]),
                Size(*saved["size"].tolist()),
                [*map(tuple, saved["text"].tolist())],
            )


class Lesson(NamedTuple):
    """A released video's, in a size that does not grow with it."""

    examples: NDArray[np.float32]
    """(examples, width) Unit vectors."""
    errors: NDArray[np.float32]
    """(examples,) What each score lacked, to be clearly on the right side."""
    encoder_version: str
    size: Size
    kept: Sequence[Box]
    added: Sequence[Box]
    """Those of them in which no text was found."""


def lesson_from(record: Record, mask: Mask) -> Lesson:
    is_blank = frames_in(mask.blanks, record.frames[-1] + 1)[record.frames]
    scores, was_right = record.scores, (record.scores >= OUTSIDE) == is_blank
    wanted = np.where(
        is_blank, scores.clip(min=OUTSIDE + _MARGIN), scores.clip(max=OUTSIDE - _MARGIN)
    )
    sorts = (
        is_blank & was_right,
        is_blank & ~was_right,
        ~is_blank & was_right,
        ~is_blank & ~was_right,
    )
    chosen = np.concatenate([spread(np.flatnonzero(each), _EXAMPLES_OF_A_SORT) for each in sorts])
    return Lesson(
        unit_vectors(record.features[chosen]),
        (wanted - scores)[chosen],
        record.encoder_version,
        record.size,
        mask.regions,
        [region for region in mask.regions if not _is_covered(region, record.text)],
    )


def corrected(
    scores: NDArray[np.float32], features: NDArray[np.float16], lessons: Sequence[Lesson]
) -> NDArray[np.float32]:
    """Kernel ridge regression of the errors, so a sample unlike every example keeps its score.

    Blurred pictures are all somewhat alike, so a score falls only right beside one that should.
    """
    if not (lessons and features.size):
        return scores
    examples = np.concatenate([each.examples for each in lessons])
    errors = np.concatenate([each.errors for each in lessons])
    kernel = np.exp((examples @ examples.T - 1) / _REACH)
    weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel), dtype=np.float32), errors)
    changes = []
    for start in range(0, len(features), BATCH):
        distances = 1 - unit_vectors(features[start : start + BATCH]) @ examples.T
        change = np.exp(-distances / _REACH) @ weights
        may_fall = (distances[:, errors < 0] <= _EXCUSES_WITHIN).any(1)
        changes.append(np.where(may_fall, change, change.clip(min=0)))
    return np.asarray(scores + np.concatenate(changes), np.float32)


def with_habitual_regions(text: Sequence[Box], size: Size, lessons: Sequence[Lesson]) -> list[Box]:
    """Adds what people had to draw on most of the latest videos of this size: one recorder's.

    Text is never unlearned, since a name may stand where there was a logo.
    """
    latest = [each for each in lessons if each.size == size][:_LATEST]
    regions = list(text)
    for region in (region for each in latest for region in each.added):
        is_habit = sum(_is_covered(region, each.kept) for each in latest) >= _A_HABIT
        if is_habit and not _is_covered(region, regions, 0.99):
            regions.append(region)
    return regions


def _is_covered(region: Box, others: Iterable[Box], least: float = _COVERED) -> bool:
    def overlap(other: Box) -> float:
        width, height = (
            max(min(region[side + 2], other[side + 2]) - max(region[side], other[side]), 0)
            for side in (0, 1)
        )
        return width * height

    return any(overlap(other) >= least * overlap(region) for other in others)

"""Which labels of an overlapping track a round can learn."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from endoloop.methods.presence import ABSENT, PRESENT

FEWEST_SAMPLES = 3


def count_examples(operations: Iterable[NDArray[np.int8]]) -> NDArray[np.int64]:
    """(2, labels) how often each is present, and absent, in each operation's (samples, labels)."""
    counts = [[(each == state).sum(0) for state in (PRESENT, ABSENT)] for each in operations]
    return np.sum(counts, axis=0) if counts else np.zeros((2, 0), np.int64)


def learnable_among(examples: NDArray[np.int64]) -> list[int]:
    """The places of those seen both present and absent."""
    return np.flatnonzero(examples.min(0) >= FEWEST_SAMPLES).tolist()


def learnable_labels(operations: Iterable[NDArray[np.int8]]) -> list[int]:
    return learnable_among(count_examples(operations))

"""The choices that make up a segment classifier."""

from dataclasses import dataclass
from typing import Literal

Aggregation = Literal["lstm", "gru", "mean", "max"]
Edges = Literal["cosine", "correlation", "euclidean", "nearest"]
Labels = Literal["frames", "segments"]
Readout = Literal["attention", "mean", "sum", "max"]


@dataclass(frozen=True)
class Architecture:
    width: int = 32
    layers: int = 2  # 0 is no graph: each frame goes to the readout on its own.
    edges: Edges = "cosine"
    aggregation: Aggregation = "lstm"
    readout: Readout = "attention"
    labels: Labels = "frames"  # "segments" is the paper's: it is never told which frame.
    dropout: float = 0.2
    patient_shift: float = 1.0  # in training only, in standard deviations of normal frames

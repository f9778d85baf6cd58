"""From labels that may overlap, within a file or between files, to one phase for each frame."""

from collections.abc import Iterator, Sequence

import numpy as np

from endoloop.core.exchange.placing import Placed
from endoloop.core.exchange.schemas import OverlapRule
from endoloop.methods import UNKNOWN
from endoloop.methods.runs import runs_of


def clashes(labels: Sequence[Placed], frames: int) -> Iterator[tuple[Placed, Placed]]:
    """Pairs of a frame's last label so far, and a later one that gives it another phase."""
    holders, phases = np.zeros(frames, np.int64), np.full(frames, UNKNOWN)
    for place, label in enumerate(labels):
        covered = slice(label.start, label.end)
        differs = (phases[covered] != UNKNOWN) & (phases[covered] != label.target)
        if differs.any():
            yield labels[holders[covered][differs.argmax()]], label
        holders[covered], phases[covered] = place, label.target


def resolve(labels: Sequence[Placed], frames: int, rule: OverlapRule) -> list[Placed]:
    """In order of time, and without overlaps. A tied vote leaves its frames unlabelled."""
    examples = list({label.target: label for label in labels}.values())
    places = {label.target: place for place, label in enumerate(examples)}
    edges = np.unique([0, frames, *(edge for label in labels for edge in label[:2])])
    phases = np.full(len(edges) - 1, UNKNOWN)
    # With a row to spare, so that there is always a runner-up.
    votes = np.zeros((len(places) + 1, len(phases)), np.int64)
    for label in labels:
        covered = slice(*edges.searchsorted(label[:2]))
        phases[covered] = places[label.target]
        votes[places[label.target], covered] += 1
    if labels and rule != "later":
        runner_up, winner = np.sort(votes, axis=0)[-2:]
        is_settled = (winner > runner_up) & ((rule == "majority") | (runner_up == 0))
        phases = np.where(is_settled, votes.argmax(0), UNKNOWN)
    return [
        examples[run.phase]._replace(start=int(edges[run.start]), end=int(edges[run.end]))
        for run in runs_of(phases)
    ]

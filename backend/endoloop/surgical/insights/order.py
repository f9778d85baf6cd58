"""The usual order of phases, and how an operation departs from it.

With dozens of steps no two operations are alike, so the commonest sequence would say nothing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from endoloop.surgical.insights.schemas import Departure, TimedRun


def usual_order(operations: Sequence[Sequence[TimedRun]]) -> list[int]:
    """The phases that most have, by Copeland's rule: first the one that usually precedes most."""
    orders = Counter(tuple(dict.fromkeys([run.phase_id for run in runs])) for runs in operations)
    counts, precedes = Counter[int](), Counter[tuple[int, int]]()
    for order, times in orders.items():
        counts.update(dict.fromkeys(order, times))
        precedes.update(dict.fromkeys(combinations(order, 2), times))
    common = [phase for phase, count in counts.items() if 2 * count > len(operations)]

    def standing(phase: int) -> tuple[int, int]:
        leads = [precedes[phase, other] - precedes[other, phase] for other in common]
        return sum((lead > 0) - (lead < 0) for lead in leads), sum(leads)

    return sorted(common, key=standing, reverse=True)


def departures(runs: Sequence[TimedRun], usual: Sequence[int]) -> list[Departure]:
    """The fewest that explain it, in the order of time. A gap within a phase is no repetition."""
    visits = [run for at, run in enumerate(runs) if not at or run.phase_id != runs[at - 1].phase_id]
    ranks = {phase: rank for rank, phase in enumerate(usual)}
    in_order = {run.phase_id: run for run in _longest_in_order(visits, ranks)}
    found, seen = [], set[int]()
    for run in visits:
        if in_order.get(run.phase_id) is not run:
            first_time = "out_of_order" if run.phase_id in ranks else "added"
            found.append(Departure.of(run, kind="repeated" if run.phase_id in seen else first_time))
        seen.add(run.phase_id)
    found += reversed([*_skipped(usual, seen, in_order, visits[-1].start_s if visits else 0)])
    return sorted(found, key=lambda departure: departure.start_s)


def _longest_in_order(visits: Sequence[TimedRun], ranks: dict[int, int]) -> list[TimedRun]:
    """Among equally many runs, the earliest: it is the later visit that repeats."""
    chains: list[list[TimedRun]] = [[] for _ in range(len(ranks) + 1)]  # By the ranks they may use.
    for run in visits:
        if (rank := ranks.get(run.phase_id)) is not None:
            chain = [*chains[rank], run]
            for later in range(rank + 1, len(chains)):
                if len(chains[later]) >= len(chain):
                    break
                chains[later] = chain
    return chains[-1]


def _skipped(
    usual: Sequence[int], seen: set[int], in_order: dict[int, TimedRun], last_s: float
) -> Iterator[Departure]:
    """The last first."""
    due_s = last_s
    for phase in reversed(usual):
        if phase in in_order:
            due_s = in_order[phase].start_s
        elif phase not in seen:
            yield Departure(kind="skipped", phase_id=phase, start_s=due_s)

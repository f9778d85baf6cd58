"""How far two opinions agree beyond chance."""

from collections import Counter
from collections.abc import Sequence


def cohens_kappa(pairs: Sequence[tuple[int, int]]) -> float | None:
    """None where it is undefined: with no pairs, or when every answer is the same phase."""
    firsts, seconds = Counter(first for first, _ in pairs), Counter(second for _, second in pairs)
    by_chance = sum(count * seconds[phase] for phase, count in firsts.items())
    observed, total = sum(first == second for first, second in pairs), len(pairs)
    if by_chance == total**2:
        return None
    return (observed * total - by_chance) / (total**2 - by_chance)

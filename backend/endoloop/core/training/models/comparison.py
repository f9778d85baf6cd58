"""Whether a round's model beats the active one, and whether more rounds are worth their answers."""

from collections.abc import Sequence
from statistics import fmean

from scipy.stats import wilcoxon

from endoloop.core.training.models.schemas import Comparison
from endoloop.core.training.models.tables import ModelRow

SIGNIFICANCE = 0.05
# With fewer, even a gain on every video cannot reach that level: 1 / 2**4 is 0.06.
FEWEST_VIDEOS = 5


def compare(
    active: ModelRow,
    by_video: Sequence[tuple[float, float]],
    overall: tuple[float, float] | None = None,
) -> Comparison:
    """A one-sided Wilcoxon signed-rank test on scores (before, after).

    `overall` defaults to their mean.
    """
    gains = [after - before for before, after in by_video]
    p_value = None
    if len(gains) >= FEWEST_VIDEOS:
        p_value = float(wilcoxon(gains, alternative="greater").pvalue) if any(gains) else 1.0
    before, after = overall or map(fmean, zip(*by_video, strict=True))
    return Comparison(
        against_version=active.version,
        before=before,
        after=after,
        videos=len(gains),
        p_value=p_value,
        advice="too_few" if p_value is None else "continue" if p_value <= SIGNIFICANCE else "stop",
    )

import pytest

from endoloop.core.training.models.comparison import compare
from endoloop.core.training.models.tables import ModelRow

BEFORE = [0.5, 0.6, 0.7, 0.55, 0.65]


@pytest.mark.parametrize(
    ("gains", "p_value", "advice"),
    [
        ([0.01, 0.02, 0.03, 0.04], None, "too_few"),
        ([0.01, 0.02, 0.03, 0.04, 0.05], 1 / 32, "continue"),
        ([-0.01, 0.02, 0.03, 0.04, 0.05], 2 / 32, "stop"),
        ([0, 0, 0, 0, 0], 1, "stop"),
    ],
)
def test_rounds_are_worth_continuing_only_after_a_significant_gain(gains, p_value, advice):
    by_video = [(score, score + gain) for score, gain in zip(BEFORE, gains, strict=False)]
    comparison = compare(ModelRow(version=1), by_video)
    assert (comparison.p_value, comparison.advice) == (pytest.approx(p_value), advice)

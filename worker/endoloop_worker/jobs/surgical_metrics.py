"""A surgical model's record on the validation operations. Mappings are by video id."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from endoloop.core.training.models.comparison import compare
from endoloop.core.training.models.schemas import (
    Comparison,
    Confusion,
    PhaseOverlap,
    SurgicalMetrics,
)
from endoloop.core.training.models.tables import ModelRow
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Phases
from endoloop.methods.metrics.phases import Summary, score_video, summarise
from endoloop.surgical.labels.predictions import Predictions
from endoloop_worker.surgical.predictor import Prediction


def measure(
    truth: Mapping[int, Phases], predicted: Mapping[int, Prediction], phase_ids: Sequence[int]
) -> SurgicalMetrics | None:
    if not truth:
        return None

    def summary(track: Callable[[Prediction], NDArray[np.integer]]) -> Summary:
        return summarise([score_video(truth[each], track(predicted[each])) for each in truth])

    online = summary(lambda prediction: prediction.online)
    confusion: Counter[tuple[int, int]] = Counter()
    for each, phases in truth.items():
        confusion.update(zip(phases.tolist(), predicted[each].online.tolist(), strict=True))
    return SurgicalMetrics.of(
        online,
        kind="surgical",
        whole_video_accuracy=summary(lambda prediction: prediction.whole_video).accuracy,
        elapsed_time_accuracy=summary(lambda prediction: prediction.by_elapsed_time).accuracy,
        phases=[
            PhaseOverlap.of(scores, phase_id=phase_ids[place])
            for place, scores in sorted(online.phases.items())
        ],
        confusion=[
            Confusion(
                true_phase_id=phase_ids[true], predicted_phase_id=phase_ids[said], samples=count
            )
            for (true, said), count in sorted(confusion.items())
            if true != UNKNOWN
        ],
    )


def compare_with(
    active: ModelRow | None,
    truth: Mapping[int, Phases],
    before: Mapping[int, Predictions | None],
    after: Mapping[int, Prediction],
) -> Comparison | None:
    """The active model is scored anew, because validation labels may have changed since."""
    shared = {each: earlier for each, earlier in before.items() if earlier}
    if active is None or not shared:
        return None
    accuracies = [
        (
            score_video(truth[each], earlier.online).accuracy,
            score_video(truth[each], after[each].online).accuracy,
        )
        for each, earlier in shared.items()
    ]
    return compare(active, accuracies)

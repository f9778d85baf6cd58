"""Features of made-up operations, as many and as wide as Cholec80's. They only serve for timing."""

import numpy as np

from endoloop_worker.surgical.training import LabelledOperation

OPERATIONS, SAMPLES, PHASES = 40, 2150, 7
_SCENE = 10  # samples


def generated_operation(seed: int, width: int) -> LabelledOperation:
    """Each phase, operation and scene has a look. Like ResNet's, the features are sparse."""
    looks = np.random.default_rng(0).standard_normal((PHASES, width), np.float32)
    random = np.random.default_rng(seed + 1)
    phases = np.sort(random.choice(PHASES, SAMPLES, p=random.dirichlet([4] * PHASES)))
    noise = random.standard_normal((SAMPLES, width), np.float32)
    scenes = noise[np.arange(SAMPLES) // _SCENE]
    features = 0.2 * looks[phases] + noise[-1] + scenes + noise - 1
    return LabelledOperation(features.clip(min=0).astype(np.float16), phases)

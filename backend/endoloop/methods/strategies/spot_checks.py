"""What the probes between like answers say about the stretches that nobody has looked at."""

from collections.abc import Sequence

import numpy as np

from endoloop.methods.spreading.evidence import Answer
from endoloop.methods.spreading.posterior import Posterior

_RECENT_CHECKS = 5


def spot_checks_pass(answers: Sequence[Answer], posterior: Posterior) -> bool:
    """Whether none of the latest spot checks found a phase that its neighbours had not shown.

    Phases are taken as they are now believed, so a slip that was put right is no failure.
    """
    checks = [index for index, answer in enumerate(answers) if answer.is_spot_check]
    if len(checks) < _RECENT_CHECKS:
        return False
    knots = posterior.knots
    asked_at = knots.samples.searchsorted([answer.sample for answer in answers])
    phases = posterior.chances.argmax(1)
    for check in checks[-_RECENT_CHECKS:]:
        was_labelled = knots.is_labelled
        was_labelled[asked_at[check:]] = False
        was_labelled[asked_at[:check]] = True
        labelled = np.flatnonzero(was_labelled)
        place = int(labelled.searchsorted(asked_at[check]))
        if phases[asked_at[check]] not in phases[labelled[max(place - 1, 0) : place + 1]]:
            return False
    return True

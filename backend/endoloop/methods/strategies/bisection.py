"""Where to ask between two unlike answers: where the change is as likely before as after."""

import numpy as np

from endoloop.methods.spreading.evidence import Evidence
from endoloop.methods.strategies.base import Gap

_LOOKS = 100  # that a whole operation's predictions are worth
_DOUBT = 0.02
_ANYWHERE = 0.3  # the chance that the model is no help here


def median_change(evidence: Evidence, gap: Gap) -> int | None:
    """The median by the model's predictions, if there are any and all of the gap can be asked."""
    inside = slice(gap.left + 1, gap.right)
    is_hidden = evidence.blanked is not None and evidence.blanked[inside].any()
    is_skipped = any(gap.left < sample < gap.right for sample in evidence.skipped)
    if evidence.predictions is None or is_hidden or is_skipped:
        return None
    sides = evidence.predictions[:, [gap.phase_before, gap.phase_after]]
    before, after = np.log(np.nan_to_num(sides) + _DOUBT).T
    fits = np.append(0, np.cumsum(before - after)) * min(_LOOKS / evidence.samples, 1)
    # Over the whole operation, so that a model whose change lies outside the gap loses its say.
    everywhere = np.exp(fits - fits.max())
    foreseen = (1 - _ANYWHERE) * everywhere[gap.left + 1 : gap.right + 1] / everywhere.sum()
    chances = foreseen + _ANYWHERE * max(1 / len(fits), foreseen.mean() / (1 - _ANYWHERE))
    chances /= chances.sum()
    return inside.start + int(np.abs(chances.cumsum()[:-1] - 0.5).argmin())

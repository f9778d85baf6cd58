"""How much of a picture has the body's colours. Blood absorbs green, and bile blue."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from endoloop.media.pictures import Picture
from endoloop.methods.ranges import ranges_where

_DARK = 24  # of 255. Below it lie the black border, and colours that are only noise.
_LEVELS = 40
_RED = round(0.2 * _LEVELS)  # On any camera, tissue reflects a fifth less green than red.
_BILE, _CAVITY = _LEVELS, _LEVELS + 1

_FILLS = 0.5
_THROUGH_A_TROCAR = 0.05
_THROUGHOUT = 0.75
_SHORTEST_STAY = 3  # samples. A glove or a swab in passing is red too.


class Tissue(NamedTuple):
    lack: NDArray[np.float32]
    """(samples,) 0 with as much tissue in view as is usual in this recording, and 1 with none."""
    is_reference: NDArray[np.bool_]
    """(samples,) Those that are inside, by colour and time."""
    is_guess: bool = False
    """The recording never has the colour that is expected of it."""


def colour_shares(picture: Picture) -> NDArray[np.float32]:
    """Pixels of at least each redness, of bile's colour, and of a cavity's, for each lit one."""
    red, green, blue = picture[::2, ::2].reshape(-1, 3).T.astype(np.float32)
    brightest = np.maximum(np.maximum(red, green), blue).clip(min=1)
    is_lit = brightest > _DARK
    redness, yellowness = (red - green) / brightest, (green - blue) / brightest
    # From purple to orange. Iodine, gloves and gauze are yellower, and gowns bluer.
    is_red = (yellowness < redness) & (blue - red < red - green)
    levels = np.where(is_red, redness * _LEVELS, 0).clip(0, _LEVELS - 1).astype(int)
    at_least = np.bincount(levels[is_lit], minlength=_LEVELS)[::-1].cumsum()[::-1]
    is_bile = is_lit & ((levels >= _RED) | ((blue < 0.6 * brightest) & (red > 0.8 * green)))
    # A trocar's wall takes the light, and leaves what lies beyond it a dim, deep red.
    is_dim = (brightest > _DARK / 2) & (brightest < 4 * _DARK)
    is_cavity = is_dim & (levels >= 2 * _RED) & (3 * yellowness < redness)
    counts = np.append(at_least, [is_bile.sum(), is_cavity.sum()])
    return np.asarray(counts / max(is_lit.sum(), 1), np.float32)


def find_tissue(colours: NDArray[np.float32], in_gut: bool) -> Tissue:
    """From the `colour_shares` of a recording's samples."""
    red, bile, cavity = colours[:, [_RED, _BILE, _CAVITY]].T
    if in_gut:
        return _relative(bile, _stays(bile >= _FILLS))
    if np.mean(red >= _FILLS) < 1 - _THROUGHOUT:
        for shares, least in ((bile, _FILLS), (cavity, _THROUGH_A_TROCAR)):
            if np.mean(shares >= least) >= _THROUGHOUT:
                return _relative(shares, shares >= least)._replace(is_guess=True)
    if (is_reference := _stays(red >= _FILLS)).any():
        # White balance differs, so tissue is whatever is half as red as this recording's own.
        usual_level = np.median((colours[is_reference, :_LEVELS] >= _FILLS).sum(1) - 1)
        red = colours[:, round(usual_level / 2)]
    return _relative(red, is_reference)


def _stays(is_coloured: NDArray[np.bool_]) -> NDArray[np.bool_]:
    stays = np.zeros_like(is_coloured)
    for start, end in ranges_where(is_coloured):
        stays[start:end] = end - start >= min(_SHORTEST_STAY, len(stays))
    return stays


def _relative(shares: NDArray[np.float32], is_reference: NDArray[np.bool_]) -> Tissue:
    if not is_reference.any():
        return Tissue(np.ones_like(shares), is_reference)
    return Tissue((1 - shares / np.median(shares[is_reference])).clip(min=0), is_reference)

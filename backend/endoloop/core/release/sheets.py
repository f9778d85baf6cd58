"""The pictures that let a person judge a proposal at a glance."""

import numpy as np
from numpy.typing import NDArray

from endoloop.core.masking.schemas import MaskedRegion, blanks_of
from endoloop.core.release.schemas import ContactSheet, SheetTile
from endoloop.core.release.tables import screening_of
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.media.index import FrameIndex
from endoloop.methods.ranges import Range, ranges_where
from endoloop.methods.screening import Proposal, spread
from endoloop.methods.segments import frames_in

_PICTURES_OF_A_RANGE = 3
_OVERVIEW, _OVERVIEW_IF_UNSCREENED = 12, 60


def contact_sheet(db: Transaction, video: VideoRow) -> ContactSheet:
    if not video.is_held_for_release:
        raise ConflictError(f"“{video.name}” is not waiting to be released.")
    screening, index = screening_of(db, video), frame_index(db.storage, video)
    proposal, mask = screening.proposal or Proposal(), screening.mask

    is_rest = ~frames_in(proposal.blanks, index.frames)[index.samples]
    # A proposal is likeliest to miss just before a range and just after it.
    edges = np.flatnonzero(np.diff(is_rest))
    beside = np.where(is_rest[edges], edges, edges + 1)
    doubtful = np.union1d(_samples_at(index, np.array(proposal.doubtful, np.int64)), beside)
    is_rest[doubtful] = False
    count = _OVERVIEW if screening.proposal else _OVERVIEW_IF_UNSCREENED
    doubts, overview = (
        [_tile(index, _around(index, sample), [sample]) for sample in samples]
        for samples in (doubtful.tolist(), spread(np.flatnonzero(is_rest), count).tolist())
    )
    tiled = [*proposal.blanks, *((x.start_frame, x.end_frame) for x in (*doubts, *overview))]
    is_untiled = ~frames_in(tiled, index.frames)
    drawn = [(start, end) for start, end in mask.blanks if is_untiled[start:end].any()]
    # One that has only been lengthened leaves the proposed part to its own tile.
    is_drawn = frames_in(drawn, index.frames) & ~frames_in(proposal.blanks, index.frames)
    return ContactSheet(
        is_screened=screening.proposal is not None,
        by_colour_alone=proposal.by_colour_alone,
        revision=screening.revision,
        blanks=blanks_of(mask.blanks),
        regions=[*map(MaskedRegion.at, mask.regions)],
        proposed_regions=[*map(MaskedRegion.at, proposal.regions)],
        proposed=[_range_tile(index, each) for each in proposal.blanks],
        drawn=[_range_tile(index, each) for each in ranges_where(is_drawn)],
        doubtful=doubts,
        overview=overview,
    )


def _samples_at(index: FrameIndex, frames: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.maximum(index.samples.searchsorted(frames, "right") - 1, 0)


def _around(index: FrameIndex, sample: int) -> Range:
    """Up to its neighbours on both sides, because nobody has seen the frames between."""
    start = int(index.samples[sample - 1]) + 1 if sample else 0
    is_last = sample + 1 == len(index.samples)
    return start, index.frames if is_last else int(index.samples[sample + 1])


def _range_tile(index: FrameIndex, frames: Range) -> SheetTile:
    within = np.arange(*index.samples.searchsorted(frames))
    shown = within if len(within) else _samples_at(index, np.array(frames[:1]))
    return _tile(index, frames, spread(shown, _PICTURES_OF_A_RANGE).tolist())


def _tile(index: FrameIndex, frames: Range, samples: list[int]) -> SheetTile:
    start, end = frames
    end_s = index.times_s[end] if end < index.frames else index.duration_s
    return SheetTile(
        start_frame=start, end_frame=end, start_s=index.times_s[start], end_s=end_s, samples=samples
    )

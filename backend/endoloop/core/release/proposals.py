"""What the `screen` job reads and stores."""

from dataclasses import replace

from sqlalchemy import select

from endoloop.core.masking.schemas import MAX_BLANKS, MAX_REGIONS
from endoloop.core.masking.service import merged
from endoloop.core.release.tables import ScreeningRow, screening_of
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.media.masking import Mask
from endoloop.methods.screening import Correction, Proposal, bridged, enclosed


def store_proposal(db: Transaction, video: VideoRow, proposal: Proposal) -> None:
    """It joins whatever a person has drawn while the job ran."""
    db.lock(video)
    screening = screening_of(db, video)
    proposed = _within_limits(video, Mask(proposal.regions, proposal.blanks))
    doubtful = sorted({int(frame) for frame in proposal.doubtful if not proposed.is_blank(frame)})
    screening.proposal = replace(
        proposal, blanks=proposed.blanks, regions=proposed.regions, doubtful=doubtful
    )
    drawn = screening.mask
    both = Mask([*drawn.regions, *proposed.regions], [*drawn.blanks, *proposed.blanks])
    screening.mask = _within_limits(video, both)
    screening.revision += 1


def list_corrections(db: Transaction, project_id: int, most: int) -> list[Correction]:
    """The latest first. Test videos shape nothing."""
    rows = (
        select(ScreeningRow, VideoRow)
        .join(VideoRow)
        .where(VideoRow.project_id == project_id, VideoRow.split != "test")
        .where(~VideoRow.awaits_release, ScreeningRow.proposed.is_not(None))
        .order_by(VideoRow.id.desc())
    )
    return [
        Correction(video.id, proposal, video.mask.blanks, video.mask.regions)
        for screening, video in db.execute(rows.limit(most))
        if (proposal := screening.proposal)
    ]


def _within_limits(video: VideoRow, mask: Mask) -> Mask:
    """Never by hiding less."""
    boxes = [(float(a), float(b), float(c), float(d)) for a, b, c, d in mask.regions]
    return Mask(enclosed(boxes, MAX_REGIONS), bridged(merged(video, mask.blanks), MAX_BLANKS))

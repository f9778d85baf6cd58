"""What becomes of a study's readings and reports when it is decoded or masked."""

from endoloop.capsule.reader import readings
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.reviews import find_review, reviewer_of
from endoloop.capsule.reports.service import list_versions
from endoloop.core.kinds import Casework
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction


def prepare(db: Transaction, video: VideoRow) -> None:
    """A study has nothing to show until it has been cut into segments."""


def apply_mask(db: Transaction, video: VideoRow) -> None:
    StudyLabels(db, video).settle_signature()
    readings.forget(db, video)


def casework(db: Transaction, video: VideoRow) -> Casework:
    review, versions = find_review(db, video), list_versions(db, video)
    return Casework(
        reader=reviewer_of(video, review) if review and not review.is_signed else None,
        signed_versions=[each.version for each in versions],
        withheld_versions=[each.version for each in versions if each.is_withheld],
    )

"""What becomes of an operation's questions when it is decoded or masked."""

from endoloop.core.kinds import Casework
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.surgical.queue.follow_ups import avoid_blanks
from endoloop.surgical.queue.openings import queue_openings


def prepare(db: Transaction, video: VideoRow) -> None:
    queue_openings(db, {video: None}, video.project.opening_clips, seed=video.id)


def apply_mask(db: Transaction, video: VideoRow) -> None:
    avoid_blanks(db, video)


def casework(db: Transaction, video: VideoRow) -> Casework:
    return Casework()

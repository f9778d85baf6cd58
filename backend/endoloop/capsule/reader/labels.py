"""A study's standing verdicts, loaded for `methods.verdicts`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from sqlalchemy import select

from endoloop.capsule.reader import readings
from endoloop.capsule.reader.reviews import find_reviews
from endoloop.capsule.reader.tables import ReviewRow, VerdictRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction, now
from endoloop.methods.ranges import Range, ranges_where
from endoloop.methods.segments import frames_in
from endoloop.methods.verdicts import FrameLabels, Verdict, resolve, undecided_flags, vouched_for


class Studies:
    """The verdicts and reviews of any number of studies, in two statements."""

    def __init__(self, db: Transaction, videos: Sequence[VideoRow]) -> None:
        self._db, self._videos, self.reviews = db, videos, find_reviews(db, videos)
        own = among(VerdictRow.video_id, [video.id for video in videos])
        standing = select(VerdictRow).where(own, VerdictRow.retracted_at.is_(None))
        self.verdicts: dict[int, list[VerdictRow]] = defaultdict(list)
        for verdict in db.scalars(standing.order_by(VerdictRow.start_frame, VerdictRow.id)):
            self.verdicts[verdict.video_id].append(verdict)

    def __iter__(self) -> Iterator["StudyLabels"]:
        return (StudyLabels(self._db, video, self) for video in self._videos)


class StudyLabels:
    def __init__(self, db: Transaction, video: VideoRow, loaded: Studies | None = None) -> None:
        loaded = loaded or Studies(db, [video])
        self._db, self.video, self.frames = db, video, video.frames or 0
        self.verdicts, self.review = loaded.verdicts[video.id], loaded.reviews.get(video.id)
        self.findings = [verdict for verdict in self.verdicts if verdict.kind == "finding"]
        self.lesions = [finding for finding in self.findings if finding.meaning == "lesion"]
        bookmarks = self.review.bookmarks if self.review else []
        self._bookmarked = [(frame, frame + 1) for frame in bookmarks]

    @property
    def is_finished(self) -> bool:
        """Whether it can measure a model: a review that is half done cannot."""
        return any(verdict.source != "reviewed" for verdict in self.verdicts)

    @cached_property
    def stated(self) -> list[Verdict]:
        given = [_plain(row) for row in self.verdicts if row.source != "signed"]
        return given + [Verdict(*frames, "normal", "signed") for frames in self._signed_frames()]

    def resolved(self) -> FrameLabels:
        video = self.video
        return resolve(self.stated, self.frames, video.blanks, video.breaks, self._bookmarked)

    def vouched_for(self, review: ReviewRow, *, wholly_normal: bool) -> list[Range]:
        """The frames that a signature of this review calls normal."""
        displayed = [(0, self.frames)] if wholly_normal else review.seen
        return vouched_for(self.resolved(), displayed, self._left_open(review) + self._bookmarked)

    def settle_signature(self) -> None:
        """Store it as it is read. Call before a signed review can lose the reading that it had."""
        if not (stored := self._signature):
            return
        same = ("video_id", "kind", "source", "author_id", "key")
        origin = {name: getattr(stored[0], name) for name in same}
        for start, end in self._signed_frames():
            self._db.add(VerdictRow(start_frame=start, end_frame=end, **origin))
        for row in stored:
            row.retracted_at = now()

    @property
    def _signature(self) -> list[VerdictRow]:
        return [row for row in self.verdicts if row.source == "signed"]

    def _signed_frames(self) -> list[Range]:
        """Earlier releases stored signatures that also cover the flags left undecided."""
        if not (signed := [(row.start_frame, row.end_frame) for row in self._signature]):
            return []
        assert self.review, "It was signed."
        left_open = frames_in(self._left_open(self.review), self.frames)
        return ranges_where(frames_in(signed, self.frames) & ~left_open)

    def _left_open(self, review: ReviewRow) -> list[Range]:
        if review.is_blind or not (review.reading and review.reading.flagged):
            return []
        found = readings.load(self._db, review.reading)
        flags = found.flags(review.reading.model)
        return undecided_flags(list(map(_plain, self.verdicts)), found, flags)


def _plain(row: VerdictRow) -> Verdict:
    finding = row.type_name if row.kind == "finding" else ""
    return Verdict(row.start_frame, row.end_frame, row.meaning, row.source, finding)

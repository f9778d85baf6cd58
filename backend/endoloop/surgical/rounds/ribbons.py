"""Truth against prediction, along each validation operation."""

from functools import partial

from sqlalchemy import select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.paging import Page
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.blindness import being_rated_by
from endoloop.surgical.labels.service import OperationLabels, TrackLabels
from endoloop.surgical.labels.spans import spans_of
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.rounds.schemas import Ribbon


def list_ribbons(db: Transaction, model: ModelRow, user: UserRow, page: Page) -> list[Ribbon]:
    """Of an exclusive track. Erased videos are left out, and those that the user is rating."""
    track = db.get_one(TrackRow, model.track_id) if model.track_id else None
    if track is None or track.kind != "exclusive":
        return page.slice([])
    shown = select(VideoRow).where(
        among(VideoRow.id, model.validation_video_ids), VideoRow.id.not_in(being_rated_by(user.id))
    )
    videos = page.rows(db, shown.order_by(VideoRow.id))
    labels = TrackLabels(db, track, videos)
    return [_ribbon(db, labels.of(Tier(video, track)), model) for video in videos]


def _ribbon(db: Transaction, labels: OperationLabels, model: ModelRow) -> Ribbon:
    tier, video = labels.tier, labels.tier.video
    index, predicted = frame_index(db.storage, video), predictions.load(db, video, model)
    track = partial(spans_of, tier.track, index)
    return Ribbon(
        video_id=video.id,
        video_name=video.name,
        frames=index.frames,
        is_masked_since=predicted is None,
        truth=track(labels.resolved.definite),
        online=track(predicted.online) if predicted else [],
        whole_video=track(predicted.whole_video) if predicted else [],
    )

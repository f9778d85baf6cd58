"""Truth against prediction, along each validation operation."""

from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.spans import for_every_frame, spans_of
from endoloop.surgical.rounds.schemas import Ribbon


def list_ribbons(db: Transaction, model: ModelRow) -> list[Ribbon]:
    ribbons = []
    for video_id in model.validation_video_ids:
        video = db.get(VideoRow, video_id)
        if video is None or (predicted := predictions.load(db, video, model)) is None:
            continue
        index = frame_index(db.storage, video)
        truth, online, whole_video = (
            spans_of(video.project, for_every_frame(index, phases))
            for phases in (
                OperationLabels(db, video).known(),
                predicted.online,
                predicted.whole_video,
            )
        )
        ribbons.append(
            Ribbon(
                video_id=video.id,
                video_name=video.name,
                frames=index.frames,
                truth=truth,
                online=online,
                whole_video=whole_video,
            )
        )
    return ribbons

"""Which patients are held back for validation. One patient's videos always stay together."""

from sqlalchemy import select

from endoloop.core.videos.tables import Split, VideoRow
from endoloop.kit.db import Transaction

PATIENTS_PER_VALIDATION_PATIENT = 5


def place(db: Transaction, video: VideoRow, split: Split | None) -> None:
    """Move the video and its patient's others to `split` or, without one, to where they belong."""
    with db.no_autoflush:
        videos = db.scalars(select(VideoRow).where(VideoRow.project_id == video.project_id))
        others = [other for other in videos if other is not video]
    patient = video.patient_code.casefold()
    splits = {other.patient_code.casefold(): other.split for other in others}
    video.split = split or splits.get(patient) or video.split or _next_split(list(splits.values()))
    for other in others:
        if other.patient_code.casefold() == patient:
            other.split = video.split


def _next_split(earlier_patients: list[Split]) -> Split:
    due = (len(earlier_patients) + 1) // PATIENTS_PER_VALIDATION_PATIENT
    return "validation" if earlier_patients.count("validation") < due else "train"

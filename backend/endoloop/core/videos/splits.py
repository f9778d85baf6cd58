"""Which patients are held back from training. One patient's videos always stay together."""

from collections.abc import Iterable, Sequence

from endoloop.core.videos.tables import Split, VideoRow

PATIENTS_PER_VALIDATION_PATIENT = 5


def split_of_patient(patient_code: str, videos: Sequence[VideoRow]) -> Split | None:
    return next((video.split for video in videos_of_patient(patient_code, videos)), None)


def videos_of_patient(patient_code: str, videos: Sequence[VideoRow]) -> list[VideoRow]:
    return [video for video in videos if video.patient_code.casefold() == patient_code.casefold()]


def split_for_new_patient(codes_and_splits: Iterable[tuple[str, Split]]) -> Split:
    """Never `test`, which is only ever chosen. Test patients do not count towards the share."""
    splits = {code.casefold(): split for code, split in codes_and_splits}
    patients = [split for split in splits.values() if split != "test"]
    due = (len(patients) + 1) // PATIENTS_PER_VALIDATION_PATIENT
    return "validation" if patients.count("validation") < due else "train"

"""Which validation videos can judge a model. One that it has learned would flatter it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class HeldOut:
    """Ids of validation videos. Each set lies within the one before."""

    validation: frozenset[int]
    measured: frozenset[int]
    """The new model may be scored and calibrated on these."""
    compared: frozenset[int]
    """The active model may be scored on these too."""


def hold_out(
    validation: Collection[int],
    patient_codes: Mapping[int, str],
    learned_by_new: Collection[int],
    learned_by_active: Collection[int],
) -> HeldOut:
    """Learning one of a patient's videos spoils all of them. Erased videos have no code."""
    patients = {video: code.casefold() for video, code in patient_codes.items()}

    def unspoiled(videos: Collection[int], learned: Collection[int]) -> frozenset[int]:
        spoiled = {patients.get(video) for video in learned}
        return frozenset(video for video in videos if patients[video] not in spoiled)

    measured = unspoiled(validation, learned_by_new)
    return HeldOut(frozenset(validation), measured, unspoiled(measured, learned_by_active))

"""How much work fine-tuning is. The worker counts its steps from here, so estimates hold."""

from math import ceil

CLIPS_PER_STEP = 10
CAPSULE_FRAMES_PER_STEP = 32

_SURGICAL_STAGES = 2
# Nearly all segments are normal and their frames alike, so an epoch does not show every frame.
_FRAMES_PER_SEGMENT = 4
# Whatever the project's size, so that two cores finish within the hour.
_MOST_CAPSULE_STEPS = 800


def surgical_steps(clips: int, epochs: int, clips_per_step: int = CLIPS_PER_STEP) -> int:
    """Of both stages together."""
    return _SURGICAL_STAGES * epochs * ceil(clips / clips_per_step)


def capsule_steps(segments: int, epochs: int) -> int:
    per_epoch = ceil(segments * _FRAMES_PER_SEGMENT / CAPSULE_FRAMES_PER_STEP)
    return min(epochs * per_epoch, _MOST_CAPSULE_STEPS)


def most_capsule_segments(epochs: int) -> int:
    """Any more would add no step."""
    return ceil(_MOST_CAPSULE_STEPS / epochs) * CAPSULE_FRAMES_PER_STEP // _FRAMES_PER_SEGMENT

"""How long fine-tuning runs."""

from dataclasses import dataclass

from endoloop.methods.workload import CLIPS_PER_STEP


@dataclass(frozen=True)
class Schedule:
    seed: int = 0
    epochs: int = 25
    """In each stage."""
    most_steps: int | None = None
    """Caps the whole run. Its stages and the decay of its rates shrink with it."""
    clips_per_step: int = CLIPS_PER_STEP
    checkpoint_seconds: float = 120

    def capped(self, steps: int) -> int:
        return steps if self.most_steps is None else min(steps, self.most_steps)

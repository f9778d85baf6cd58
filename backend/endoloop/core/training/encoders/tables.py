from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders.known import label_of
from endoloop.kit.db import Row, reference


class EncoderRow(Row):
    """The first worker to load it fills in `spec` and `version`, which then never change."""

    __tablename__ = "encoders"

    project_id: Mapped[int] = reference(ProjectRow, index=True)
    spec: Mapped[dict[str, Any]] = mapped_column(JSON)
    """Fields of an `EncoderSpec`. Those that it lacks come from the default of its kind."""
    weights: Mapped[str | None]
    """The key of its folder or file, if it has one. The name in `spec` is then only a label."""
    version: Mapped[str | None]
    """Names its features."""
    calibrated_on_id: Mapped[int | None]
    """The video that its int8 calibration was made from. No foreign key: that may be erased."""
    is_fine_tuned: Mapped[bool] = mapped_column(default=False)
    tuned_from_id: Mapped[int | None] = mapped_column(ForeignKey("encoders.id"))
    job_id: Mapped[int | None] = reference(JobRow)
    """Tries an encoder that an admin has asked for, and chooses it if it works."""
    chosen_at: Mapped[datetime | None]
    """The project's encoder is the one chosen last."""
    encoded_samples: Mapped[int] = mapped_column(default=0)
    encoding_s: Mapped[float] = mapped_column(default=0)

    project: Mapped[ProjectRow] = relationship()
    tuned_from: Mapped["EncoderRow | None"] = relationship(remote_side="EncoderRow.id")
    job: Mapped[JobRow | None] = relationship()

    @property
    def label(self) -> str:
        name = label_of(self.spec["name"])
        return f"{name}, fine-tuned" if self.is_fine_tuned else name

    @property
    def pooling(self) -> str:
        """Once a worker has loaded it."""
        return str(self.spec["pooling"])

    @property
    def samples_per_s(self) -> float | None:
        return self.encoded_samples / self.encoding_s if self.encoding_s else None

from sqlalchemy import JSON, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.training.rounds.tables import RoundRow
from endoloop.kit.db import Row, reference


class PredictionImportRow(Row):
    """What was asked for. Its round's job measures the predictions and makes a model of them."""

    __tablename__ = "prediction_imports"

    round_id: Mapped[int] = reference(RoundRow, index=True)
    digest: Mapped[str]
    """Of all that was stored, to tell a repeat."""
    phase_ids: Mapped[list[int]] = mapped_column(JSON)
    learned_video_ids: Mapped[list[int]] = mapped_column(JSON)
    """Those that its makers say it was trained on."""
    is_stored: Mapped[bool] = mapped_column(server_default=true())
    """Whether every video's file has been written."""

    round: Mapped[RoundRow] = relationship()

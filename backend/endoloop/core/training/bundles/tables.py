from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.training.rounds.tables import RoundRow
from endoloop.kit.db import Row, reference


class ModelImportRow(Row):
    """What an admin asked for. Its round's job makes the model."""

    __tablename__ = "model_imports"

    round_id: Mapped[int] = reference(RoundRow, index=True)
    upload_id: Mapped[str]
    digest: Mapped[str]
    """Of the bundle's manifest, which holds those of its files."""
    phase_ids: Mapped[list[int]] = mapped_column(JSON)

    round: Mapped[RoundRow] = relationship()

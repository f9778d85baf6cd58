"""Keep what an import's job is to do"""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column("imports", sa.Column("order", sa.JSON(none_as_null=True), nullable=True))
    op.add_column(
        "prediction_imports",
        sa.Column("is_stored", sa.Boolean(), server_default=sa.true(), nullable=False),
    )

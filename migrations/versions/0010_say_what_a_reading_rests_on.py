"""Say whether a reading is by suspected blood, and how far its model had got"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column(
        "readings",
        sa.Column("by_suspected_blood", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.add_column("readings", sa.Column("frames_read", sa.Integer(), nullable=True))

"""Record what a comparison left out, and count a job's lost attempts apart from its starts"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("unmeasured_video_ids", "uncompared_video_ids"):
        op.add_column("models", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
    op.add_column(
        "jobs", sa.Column("lost_attempts", sa.Integer(), nullable=False, server_default="0")
    )

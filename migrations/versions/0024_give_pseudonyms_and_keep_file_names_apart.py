"""Give pseudonyms, and keep file names apart"""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.create_table(
        "given_numbers",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_given_numbers")),
    )
    op.add_column("videos", sa.Column("original_name", sa.String(), nullable=True))
    op.add_column("videos", sa.Column("key_sha256", sa.String(), nullable=True))
    op.add_column("encoders", sa.Column("calibrated_on_id", sa.Integer(), nullable=True))
    op.add_column("jobs", sa.Column("named_failure", sa.String(), nullable=True))
    # The reason why a video is held for damage never named a file.
    op.execute(
        "UPDATE jobs SET named_failure = failure, "
        "failure = 'An admin can see why.' "
        "WHERE kind IN ('decode', 'export') AND failure IS NOT NULL "
        "AND NOT EXISTS (SELECT 1 FROM videos WHERE job_id = jobs.id AND held_for = 'damage')"
    )

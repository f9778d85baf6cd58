"""Count the revisions of findings, landmarks and report text

A study's assignee is now its holder, so one that a colleague was reading is assigned to them.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_REVIEWER = "(SELECT reviewer_id FROM reviews WHERE video_id = videos.id AND NOT is_signed)"


def upgrade() -> None:
    for table, name in [
        ("verdicts", "revision"),
        ("reviews", "landmarks_revision"),
        ("reviews", "assessment_revision"),
    ]:
        op.add_column(table, sa.Column(name, sa.Integer(), server_default="0", nullable=False))
    op.execute(f"UPDATE videos SET assignee_id = {_REVIEWER} WHERE assignee_id <> {_REVIEWER}")

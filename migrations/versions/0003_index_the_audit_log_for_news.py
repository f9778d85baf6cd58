"""Index the audit log for news"""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    columns = ["project_id", "created_at"]
    op.create_index("ix_audit_entries_project_id_created_at", "audit_entries", columns)

"""Keep what long lists need in rows"""

import sqlalchemy as sa
from alembic import op

from endoloop.core.videos.search_text import lines_of, search_text

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    op.create_table(
        "exported_footage",
        sa.Column("export_id", sa.Integer(), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("mask_revision", sa.Integer(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["export_id"],
            ["dataset_exports.id"],
            name="fk_exported_footage_export_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_id"], ["videos.id"], name="fk_exported_footage_video_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("export_id", "video_id", name="pk_exported_footage"),
    )
    op.create_index("ix_exported_footage_video_id", "exported_footage", ["video_id"])
    op.add_column(
        "dataset_exports",
        sa.Column("is_itemised", sa.Boolean(), server_default=sa.false(), nullable=False),
    )

    op.drop_index("ix_snapshot_videos_snapshot_id", "snapshot_videos")
    counted = ["snapshot_id", "split", "patient"]
    op.create_index("ix_snapshot_videos_snapshot_id_split_patient", "snapshot_videos", counted)

    op.drop_index("ix_jobs_project_id", "jobs")
    op.create_index("ix_jobs_project_id_finished_at", "jobs", ["project_id", "finished_at"])
    op.create_index("ix_jobs_project_id_state_sent_at", "jobs", ["project_id", "state", "sent_at"])

    for name in ("search_text", "original_search_text"):
        op.add_column("videos", sa.Column(name, sa.String(), server_default="", nullable=False))
    op.add_column("videos", sa.Column("encoded_by", sa.JSON(none_as_null=True), nullable=True))
    op.create_index("ix_videos_job_id", "videos", ["job_id"])
    op.create_index("ix_videos_project_id_id", "videos", ["project_id", "id"])
    _make_searchable(op.get_bind())


def _make_searchable(connection: sa.Connection) -> None:
    videos = sa.Table("videos", sa.MetaData(), autoload_with=connection, resolve_fks=False)
    for row in connection.execute(videos.select()).all():
        texts = {
            "search_text": search_text(row.name, row.patient_code, row.recorded_on, row.device),
            "original_search_text": lines_of(row.original_name, *row.source_names),
        }
        connection.execute(videos.update().where(videos.c.id == row.id).values(texts))

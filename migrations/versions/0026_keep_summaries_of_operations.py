"""Keep summaries of operations"""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"

_STATEMENTS = "labels", "marks", "video_values"


def upgrade() -> None:
    # Both tables start empty: a summary is made when it is first read.
    op.add_column(
        "videos", sa.Column("label_revision", sa.Integer, server_default="0", nullable=False)
    )
    counts = "label_revision", "mask_revision", "answers", "to_recheck", "learnable_samples"
    op.create_table(
        "summaries",
        sa.Column("video_id", sa.Integer, _cascading("videos"), primary_key=True),
        sa.Column("track_id", sa.Integer, sa.ForeignKey("tracks.id"), primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in counts),
        sa.Column("settings", sa.String, nullable=False),
        sa.Column("priors", sa.String),
        sa.Column("labelled_share", sa.Double, nullable=False),
        sa.Column("covered_share", sa.Double, nullable=False),
        sa.Column("is_confirmed", sa.Boolean, nullable=False),
        sa.Column("is_vouched_for", sa.Boolean, nullable=False),
        *(
            sa.Column(name, sa.JSON, nullable=False)
            for name in ("runs", "used", "worked", "paired")
        ),
        *(sa.Column(name, sa.JSON) for name in ("examples", "rated", "reference")),
    )
    stamp = "label_revision", "mask_revision", "settings", "priors", "learnable_samples"
    op.create_index("ix_summaries_stamp", "summaries", ["track_id", "video_id", *stamp])
    op.create_table(
        "disputes",
        sa.Column("clip_id", sa.Integer, _cascading("clips"), primary_key=True),
        sa.Column("video_id", sa.Integer, _cascading("videos"), nullable=False),
        sa.Column("track_id", sa.Integer, sa.ForeignKey("tracks.id"), nullable=False),
        sa.Column("since", sa.Integer, nullable=False),
        sa.Column("is_settled", sa.Boolean, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("timing", sa.JSON, nullable=False),
        sa.Column("opinions", sa.JSON, nullable=False),
        sa.Column("decision", sa.JSON),
        sa.Column("decided_at", sa.DateTime),
    )
    for table, *columns in (
        ("disputes", "video_id"),
        ("disputes", "track_id", "is_settled", "since", "video_id"),
        ("finished_operations", "track_id", "video_id"),
        *((name, "video_id", "track_id", "rating_id") for name in _STATEMENTS),
        ("clips", "track_id", "state", "video_id", "rank", "id"),
        ("clips", "track_id", "state", "reason"),
        ("clips", "track_id", "state", "holder_id"),
        ("clips", "track_id", "state", "lease_ends_at"),
    ):
        op.create_index("_".join(["ix", table, *columns]), table, columns)


def _cascading(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")

"""Give each project and each model its encoder, which was the installation's"""

import re
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_Row = sa.Row[*tuple[Any, ...]]

_POOLINGS = {"surgical": "last-layer", "capsule": "colours-and-textures"}
# The server's copy of a folder. Models name it by the path that their worker had mounted.
_COPY = re.compile(r"(?:^|/)(encoders/[0-9a-f]{12}/[^/]+)$")
_KEEPING_IDS = {"sqlite_autoincrement": True}


def upgrade() -> None:
    encoders = op.create_table(
        "encoders",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("project_id", sa.Integer, nullable=False),
        sa.Column("spec", sa.JSON, nullable=False),
        sa.Column("weights", sa.String),
        sa.Column("version", sa.String),
        sa.Column("is_fine_tuned", sa.Boolean, nullable=False),
        sa.Column("tuned_from_id", sa.Integer),
        sa.Column("job_id", sa.Integer),
        sa.Column("chosen_at", sa.DateTime),
        sa.Column("encoded_samples", sa.Integer, nullable=False),
        sa.Column("encoding_s", sa.Double, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_encoders_project_id"),
        sa.ForeignKeyConstraint(
            ["tuned_from_id"], ["encoders.id"], name="fk_encoders_tuned_from_id"
        ),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_encoders_job_id"),
        sa.PrimaryKeyConstraint("id", name="pk_encoders"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_encoders_project_id", "encoders", ["project_id"])
    op.add_column("models", sa.Column("encoder_id", sa.Integer))
    op.add_column("models", sa.Column("origin", sa.JSON(none_as_null=True)))
    op.add_column("rounds", sa.Column("encoder_id", sa.Integer))
    op.add_column("installation", sa.Column("server_reserve_bytes", sa.BigInteger))

    served = _served()
    _run("UPDATE installation SET server_reserve_bytes = :size", size=served.get("reserve_bytes"))
    for project in _run("SELECT id, kind FROM projects ORDER BY id").all():
        _carry_over(encoders, project, served)

    with op.batch_alter_table("models", table_kwargs=_KEEPING_IDS) as models:
        models.alter_column("encoder_id", nullable=False)
        models.create_foreign_key("fk_models_encoder_id", "encoders", ["encoder_id"], ["id"])
        for column in ("encoder", "tuned_encoder", "encoder_version"):
            models.drop_column(column)
    with op.batch_alter_table("rounds", table_kwargs=_KEEPING_IDS) as rounds:
        rounds.create_foreign_key("fk_rounds_encoder_id", "encoders", ["encoder_id"], ["id"])
    op.execute("DELETE FROM chunks")  # A job lists those that it lacks each time it starts.
    with op.batch_alter_table("chunks", table_kwargs=_KEEPING_IDS) as chunks:
        chunks.drop_column("tuned_encoder")
        chunks.add_column(sa.Column("encoder_id", sa.Integer, nullable=False))
        chunks.create_foreign_key(
            "fk_chunks_encoder_id", "encoders", ["encoder_id"], ["id"], ondelete="CASCADE"
        )
    op.drop_column("installation", "server_settings")
    op.drop_column("installation", "auto_precision")
    op.drop_column("jobs", "encoded_samples")


def _run(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _served() -> dict[str, Any]:
    """The settings of the server's last start. There are none if `serve` never ran."""
    columns = sa.column("server_settings", sa.JSON), sa.column("auto_precision", sa.String)
    row = op.get_bind().execute(sa.table("installation", *columns).select()).first()
    served = dict(row.server_settings) if row else {}
    if row and served.get("precision") == "auto":
        served["precision"] = row.auto_precision or "auto"
    return served


def _carry_over(encoders: sa.Table, project: _Row, served: dict[str, Any]) -> None:
    moment = datetime.now(UTC).replace(tzinfo=None)

    def add(name: str, precision: str, version: str | None, **columns: object) -> int:
        spec = {"name": name, "precision": precision, "pooling": _POOLINGS[project.kind]}
        if version and precision == "int8":
            # That arithmetic is gone. It approximated float32, which now stands in for it.
            spec["precision"] = "float32"
        row = {
            "project_id": project.id,
            "spec": spec,
            "weights": name if _COPY.match(name) else None,
            "version": version,
            "is_fine_tuned": False,
            "encoded_samples": 0,
            "encoding_s": 0,
            "created_at": moment,
        }
        inserted = encoders.insert().values(row | columns).returning(encoders.c.id)
        return int(op.get_bind().execute(inserted).scalar_one())

    models = _run("SELECT * FROM models WHERE project_id = :id ORDER BY id", id=project.id).all()
    # What its next round would have used.
    own = _source_of(models[-1]) if models else ("resnet50.a1_in1k", "auto")
    if "encoder" in served:
        own = served["encoder"], served["precision"]
    alike = [each for each in models if not each.tuned_encoder and _source_of(each) == own]
    version = alike[-1].encoder_version if alike else None
    speed = _run(
        "SELECT coalesce(sum(encoded_samples), 0) AS encoded_samples, "
        "coalesce(sum(encoding_s), 0) AS encoding_s FROM jobs WHERE project_id = :id",
        id=project.id,
    ).one()
    own_id = add(*own, version, chosen_at=moment, **speed._asdict())
    _run("UPDATE rounds SET encoder_id = :own WHERE project_id = :id", own=own_id, id=project.id)

    ids: dict[tuple[str | None, str | None], int] = {(None, version): own_id}
    for model in models:
        key = model.tuned_encoder, model.encoder_version
        if key not in ids:
            tuning = {"weights": key[0], "is_fine_tuned": True, "tuned_from_id": own_id}
            ids[key] = add(*_source_of(model), key[1], **(tuning if key[0] else {}))
        _run("UPDATE models SET encoder_id = :own WHERE id = :id", own=ids[key], id=model.id)


def _source_of(model: _Row) -> tuple[str, str]:
    """Its name and its precision."""
    copy = _COPY.search(model.encoder)
    return copy[1] if copy else model.encoder, model.encoder_version.rpartition("-")[2]

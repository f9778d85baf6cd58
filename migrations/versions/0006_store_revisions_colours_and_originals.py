"""Store revisions, each phase's colour, and the video that a duplicate repeats"""

import re
from collections import Counter
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_Row = sa.Row[*tuple[Any, ...]]

_REASON = re.compile(r"(?P<source>.*?) repeats footage of (?P<original>.*)\.")
_ORIGINAL = re.compile(r"“(?P<name>.*)” \(patient (?P<code>.*)\)")


def upgrade() -> None:
    for table in ("users", "projects", "phases", "finding_types", "videos"):
        op.add_column(table, sa.Column("revision", sa.Integer, server_default="0", nullable=False))
    op.add_column("phases", sa.Column("colour", sa.Integer))
    op.add_column("videos", sa.Column("original_id", sa.Integer))
    op.add_column("videos", sa.Column("repeated_source", sa.String))
    _keep_colours()
    _find_originals()


def _run(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _keep_colours() -> None:
    """They went by the phase's place in the list."""
    places: Counter[int] = Counter()
    for phase in _run(
        "SELECT id, project_id FROM phases WHERE kind = 'phase' AND merged_into_id IS NULL "
        "ORDER BY position, id"
    ).all():
        colour = places[phase.project_id]
        _run("UPDATE phases SET colour = :colour WHERE id = :id", colour=colour, id=phase.id)
        places[phase.project_id] += 1


def _find_originals() -> None:
    """Only the job's failure named one. A name that erasure could no longer find is dropped."""
    for job in _run(
        "SELECT jobs.id, jobs.project_id, jobs.created_at, failure, videos.id AS held_id FROM jobs "
        "LEFT JOIN videos ON videos.job_id = jobs.id AND is_duplicate "
        "WHERE kind = 'decode' AND failure IS NOT NULL"
    ).all():
        if not (reason := _REASON.fullmatch(job.failure)):
            continue
        named = _ORIGINAL.fullmatch(reason["original"])
        original = _original_of(job, named["name"], named["code"]) if named else None
        if job.held_id:
            _run(
                "UPDATE videos SET original_id = :original, repeated_source = :source "
                "WHERE id = :id",
                original=original and original.id,
                source=reason["source"],
                id=job.held_id,
            )
        if named:
            words = "another video"
            if job.held_id and original:
                words = f"“{original.name}” (patient {original.patient_code})"
            failure = f"{reason['source']} repeats footage of {words}."
            _run("UPDATE jobs SET failure = :failure WHERE id = :id", failure=failure, id=job.id)


def _original_of(job: _Row, name: str, code: str) -> _Row | None:
    """The video with that name and code or, failing that, the one that was renamed since."""
    videos = _run(
        "SELECT id, name, patient_code, EXISTS ("
        "  SELECT 1 FROM audit_entries"
        "  WHERE video_id = videos.id AND action = 'change_video' AND created_at > :since"
        "  AND (detail LIKE 'name%' OR detail LIKE 'patient code%')"
        ") AS is_renamed FROM videos WHERE project_id = :project AND NOT is_duplicate",
        since=job.created_at,
        project=job.project_id,
    ).all()
    renamed = [video for video in videos if video.is_renamed]
    for candidates in (
        [video for video in videos if (video.name, video.patient_code) == (name, code)],
        [video for video in renamed if video.name == name or video.patient_code == code],
        renamed,
    ):
        if len(candidates) == 1:
            return candidates[0]
    return None

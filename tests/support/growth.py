"""The rehearsal at any size, and what each request costs there."""

import shutil
import sqlite3
import threading
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial, wraps
from unittest.mock import patch
from uuid import uuid4

from sqlalchemy import delete, event, update

from endoloop.capsule.reader.tables import ReviewRow, VerdictRow
from endoloop.core.audit.views import view_log
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Installation
from endoloop.surgical.queue.tables import ClipRow
from tests.app.test_access import RULES
from tests.support.copies import copy_videos
from tests.support.rehearsal import forget_changes
from tests.support.servers import fresh_database

_CALLERS = {name: allowed[0] for name, allowed in RULES}
_FILE_CHECKS = ("path", "open", "size", "exists", "keys_in", "read_bytes")
_MAKE_SUMMARIES = {
    "summarise_labelling",
    "get_agreement",
    "get_insights",
    "get_round_estimate",
    "list_disputes",
}
_OTHER_OPTIONS = {
    # With so many, a few segments already make the longest fine-tuning.
    "get_round_estimate": {"params": {"epochs": 1000}},
}


def requests_of(rehearsal):
    """By route and project: who asks, and what makes the call. A new route is among them."""
    projects = {
        "surgical": rehearsal.surgical,
        "capsule": rehearsal.capsule,
        "rated": rehearsal.rated[0],
    }

    def call_to(name, kind):
        call = rehearsal.call_to(name, by=_CALLERS[name])
        options = call.options | _OTHER_OPTIONS.get(name, {})
        if name == "export_labels":
            options = {"params": {"to": "findings" if kind == "capsule" else "csv"}}
        ids = call.ids | ({"project_id": projects[kind]["id"]} if kind else {})
        return replace(call, ids=ids, options=options)

    requests = {}
    for path, methods in rehearsal.app.openapi()["paths"].items():
        for method, operation in methods.items():
            name = operation["operationId"]
            is_for_any = method == "get" or name in {"search_videos", "take_snapshot"}
            for kind in projects if is_for_any and "{project_id}" in path else [""]:
                requests[name, kind] = _CALLERS[name], partial(call_to, name, kind)
    return requests


@contextmanager
def forked(rehearsal, folder):
    """A copy of its installation as it stands, which keeps its changes."""
    original = rehearsal.app.state.installation
    view_log(original).flush()
    url = original.engine.url
    shutil.copytree(original.settings.data_dir, folder, ignore=shutil.ignore_patterns("*.db*"))
    if original.engine.name == "sqlite":
        source, target = map(sqlite3.connect, (url.database, folder / "endoloop.db"))
        with closing(source), closing(target):
            source.backup(target)
    original.engine.dispose()
    with fresh_database(original.engine.name, f"TEMPLATE {url.database}") as database_url:
        changes = {"data_dir": folder, "database_url": database_url}
        installation = Installation(original.settings.model_copy(update=changes))
        yield installation
        view_log(installation).flush()
        installation.engine.dispose()


def grow(rehearsal, installation, videos):
    """To so many in each project. Changes are forgotten from then on."""
    with serving(rehearsal, installation):
        for (name, _), (caller, make_call) in requests_of(rehearsal).items():
            if name in _MAKE_SUMMARIES:
                rehearsal.send(make_call(), caller)
    operations = [rehearsal.operation["id"], rehearsal.rated[1]["id"]]
    first, *_ = copy_videos(installation, operations, videos - 1)
    studies = [rehearsal.study["id"], _normal_copy(installation, rehearsal.study["id"])]
    copy_videos(installation, studies, videos // 2 - 1)
    with installation.transaction() as db:
        # Nobody holds a clip of every operation, and not all videos are the same recording.
        unheld = {"holder_id": None, "lease_ends_at": None}
        is_held = ClipRow.holder_id.is_not(None)
        db.execute(update(ClipRow).where(ClipRow.video_id >= first, is_held).values(unheld))
        db.execute(update(VideoRow).where(VideoRow.id >= first).values(fingerprints=["0" * 64]))
    if installation.engine.name == "postgresql":
        with installation.engine.begin() as connection:
            connection.exec_driver_sql("ANALYZE")  # As it does by itself within minutes.
    forget_changes(installation)


def _normal_copy(installation, study_id):
    """So that a round has both kinds of segment to learn from."""
    (copy_id,) = copy_videos(installation, [study_id], 1)
    with installation.transaction() as db:
        db.execute(delete(VerdictRow).filter_by(video_id=copy_id))
        whole = {"start_frame": 0, "end_frame": db.get(VideoRow, copy_id).frames}
        db.add(VerdictRow(video_id=copy_id, kind="normal", source="imported", key=uuid4(), **whole))
        db.execute(update(ReviewRow).filter_by(video_id=copy_id).values(bookmarks=[]))
    return copy_id


@contextmanager
def serving(rehearsal, installation):
    state = rehearsal.app.state
    original, state.installation = state.installation, installation
    try:
        yield
    finally:
        state.installation = original


@contextmanager
def counting(installation):
    """Its `statements`, and its looks at `files`."""
    counts, storage = Counter(statements=0, files=0), type(installation.storage)

    def note_statement(*_):
        # Views are logged once in a while, by a thread of their own.
        counts["statements"] += not threading.current_thread().name.startswith("audit")

    def noting(method):
        @wraps(method)
        def noted(*arguments, **options):
            counts["files"] += 1
            return method(*arguments, **options)

        return noted

    with ExitStack() as stack:
        for name in _FILE_CHECKS:
            stack.enter_context(patch.object(storage, name, noting(getattr(storage, name))))
        event.listen(installation.engine, "before_cursor_execute", note_statement)
        stack.callback(event.remove, installation.engine, "before_cursor_execute", note_statement)
        yield counts

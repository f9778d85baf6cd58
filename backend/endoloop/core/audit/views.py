"""Views are recorded once in a while, by a thread of their own.

A reader asks for hundreds of stills a minute, and none may wait for the database's one writer.
"""

import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import cache
from threading import Lock

from endoloop.core.audit.service import store
from endoloop.core.audit.tables import EntryRow
from endoloop.kit.db import Installation

ONCE_IN = timedelta(minutes=10)

logger = logging.getLogger(__name__)


class ViewLog:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._lock = Lock()
        self._recorded_at: dict[tuple[object, ...], datetime] = {}
        self._unwritten: list[EntryRow] = []
        self._is_write_due = False
        # Python lets an executor finish its work before it exits.
        self._writer = ThreadPoolExecutor(1, "audit")

    def add(self, entries: Iterable[EntryRow]) -> None:
        with self._lock:
            self._unwritten += filter(self._is_news, entries)
            if self._unwritten and not self._is_write_due:
                self._is_write_due = True
                self._writer.submit(self._write)

    def flush(self) -> None:
        self._writer.submit(self._write).result()

    def _is_news(self, entry: EntryRow) -> bool:
        who = (entry.actor_id, entry.actor_name, entry.address)
        view = (*who, entry.action, entry.project_id, entry.video_id, entry.account_id)
        last = self._recorded_at.get(view)
        if last and abs(entry.created_at - last) < ONCE_IN:
            return False
        self._recorded_at[view] = entry.created_at
        return True

    def _write(self) -> None:
        with self._lock:
            entries, self._unwritten, self._is_write_due = self._unwritten, [], False
        if not entries:
            return
        try:
            store(self._installation, entries)
        except Exception as error:
            logger.warning("Views will be recorded with the next one: %s", type(error).__name__)
            with self._lock:
                self._unwritten[:0] = entries


@cache
def view_log(installation: Installation) -> ViewLog:
    return ViewLog(installation)

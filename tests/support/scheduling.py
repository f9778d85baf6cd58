"""Which database each test runs on, and how tests are dealt out to processes."""

import os
from collections import defaultdict
from zlib import crc32

import pytest

from tests.support.servers import BACKENDS

# So that no core is left alone with one of them at the end.
LONGEST_FIRST = [
    "site-sqlite",
    "faults-postgresql",
    "faults-sqlite",
    "rehearsal",
    "app-postgresql",
    "app-sqlite",
    "site-postgresql",
    "test_wheel.py",
    "test_compose.py",
]


@pytest.hookimpl(trylast=True)  # After `-k`, so that `-k sqlite` runs every test on SQLite.
def pytest_collection_modifyitems(config, items):
    if not os.environ.get("ENDOLOOP_TEST_BOTH_DATABASES"):
        repeats = set(_repeats(items))
        config.hook.pytest_deselected(items=list(repeats))
        items[:] = [item for item in items if item not in repeats]
    for item in items:
        if not item.get_closest_marker("xdist_group"):  # Its module's fixtures are made once.
            item.add_marker(pytest.mark.xdist_group(item.path.name))
    items.sort(key=_place)


def _repeats(items):
    """Of each test that can run on both databases and need not, the run to leave out."""
    runs = defaultdict(dict)
    for item in items:
        params = item.callspec.params if hasattr(item, "callspec") else {}
        backend = params.get("app") or params.get("site")
        if backend in BACKENDS and not item.get_closest_marker("both_databases"):
            name = item.originalname + item.callspec.id.replace(backend, "")
            runs[item.path, name][backend] = item
    for (_, name), twins in runs.items():
        if len(twins) > 1:
            del twins[_backend_for(name, twins["sqlite"])]
            yield from twins.values()


def _backend_for(name, item):
    if not os.environ.get("ENDOLOOP_TEST_POSTGRES_URL"):
        return "sqlite"
    if item.get_closest_marker("loop"):  # Every other test in the browser has SQLite.
        return "postgresql"
    return BACKENDS[crc32(name.encode()) % len(BACKENDS)]


def _place(item):
    (group,) = item.get_closest_marker("xdist_group").args
    return LONGEST_FIRST.index(group) if group in LONGEST_FIRST else len(LONGEST_FIRST)

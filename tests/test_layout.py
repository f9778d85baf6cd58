"""Shared code never asks which kind of project it serves."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHARED = {
    "backend/endoloop": ["admin", "core", "kit", "methods", "formats", "media"],
    "worker/endoloop_worker": ["runtime", "jobs", "encoders", "training"],
    "frontend/src": ["app", "shared", "features/admin", "features/accounts"],
}
KIND = r"""["'](surgical|capsule)["']"""
ASKING = re.compile(rf"(==|!=|\bcase)\s*{KIND}|{KIND}\s*(==|!=|\bin\b)")


def test_no_shared_file_compares_a_kind():
    files = [
        path
        for package, folders in SHARED.items()
        for folder in folders
        for path in (ROOT / package / folder).rglob("*")
        if path.suffix in {".py", ".ts", ".tsx"}
    ]
    assert len(files) > 100
    assert [path for path in files if ASKING.search(path.read_text())] == []
    assert ASKING.search('project.kind === "capsule"')

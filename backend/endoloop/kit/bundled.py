"""Folders that a wheel carries inside the package and a checkout keeps beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL = (_PACKAGE / "_migrations").is_dir()

MIGRATIONS = _PACKAGE / "_migrations" if _IN_WHEEL else _PACKAGE.parents[1] / "migrations"
FRONTEND = _PACKAGE / "_frontend" if _IN_WHEEL else _PACKAGE.parents[1] / "frontend" / "dist"

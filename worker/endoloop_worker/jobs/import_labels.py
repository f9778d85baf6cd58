"""Applying a large import, or undoing it."""

from endoloop.core.exchange.jobs import run

__all__ = ["run"]

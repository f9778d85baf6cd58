"""One log format for every process, which patient data has no way into.

Exception messages, SQL and a message's arguments can all quote a name, so none is written.
Text that is known to be safe goes in `extra`, and becomes a field.
"""

import errno
import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real

import structlog
from structlog.typing import EventDict, Processor

from endoloop.kit.settings import Settings

_OURS = ("endoloop", "endoloop_worker")
# Their templates are fixed. Libraries that read files may build a message from what they read.
_QUOTABLE = (*_OURS, "celery", "kombu", "uvicorn")
_MOST_CAUSES = 5

logger = logging.getLogger(__name__)
_add_extra = structlog.stdlib.ExtraAdder()


def configure_logs(settings: Settings) -> None:
    on_terminal = sys.stderr.isatty()
    handler = logging.StreamHandler()
    handler.setFormatter(_formatter(settings.log_format or ("text" if on_terminal else "json")))
    handler.addFilter(_drop_data)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # Else a line that cannot be written is reported with its arguments.
    logging.raiseExceptions = False
    # On a terminal, a line for each request would bury the address and the one-time link.
    level = settings.log_level or ("warning" if on_terminal else "info")
    for package in _OURS:
        logging.getLogger(package).setLevel(level.upper())

    sys.excepthook = lambda _kind, error, _traceback: _log_uncaught(error)
    sys.unraisablehook = lambda lost: _log_uncaught(lost.exc_value)
    threading.excepthook = lambda lost: _log_uncaught(lost.exc_value)
    warnings.showwarning = lambda _message, category, file, line, *_: logger.warning(
        "A library gave a warning", extra={"category": category.__name__, "at": f"{file}:{line}"}
    )


@contextmanager
def logged_process(settings: Settings, **fields: object) -> Iterator[None]:
    """For a child process, which would print its last exception past every hook."""
    configure_logs(settings)
    structlog.contextvars.bind_contextvars(**fields)
    try:
        yield
    except Exception as error:
        _log_uncaught(error)
        sys.exit(1)


def _formatter(log_format: str) -> logging.Formatter:
    render: Processor = structlog.processors.JSONRenderer()
    if log_format == "text":
        render = structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty())
    return structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.stdlib.add_log_level,
            structlog.stdlib.add_logger_name,
            structlog.contextvars.merge_contextvars,
            _add_fields,
        ],
        processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, render],
    )


def _log_uncaught(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit):
        logger.error("Uncaught exception", exc_info=error)


def _drop_data(record: logging.LogRecord) -> bool:
    if record.name.partition(".")[0] not in _QUOTABLE or not isinstance(record.msg, str):
        record.msg, record.args = f"Message withheld, from {record.pathname}:{record.lineno}", ()
    elif isinstance(record.args, Mapping):
        record.args = {name: _harmless(value) for name, value in record.args.items()}
    else:
        record.args = tuple(map(_harmless, record.args or ()))
    return True


def _harmless(value: object) -> object:
    if isinstance(value, BaseException):
        return _kind_of(value)
    return value if isinstance(value, Real) else "…"


def _kind_of(error: BaseException) -> str:
    """Its class, with the code that the system or the database gave."""
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
    if isinstance(error, OSError) and error.errno:
        code = errno.errorcode.get(error.errno)
    return f"{type(error).__name__} ({code})" if code else type(error).__name__


def _add_fields(source: logging.Logger, level: str, event: EventDict) -> EventDict:
    if event["logger"].partition(".")[0] in _OURS:
        _add_extra(source, level, event)
    if (raised := event.pop("exc_info", None)) and raised[1]:
        event["exception"] = "\n".join(_trace(raised[1]))
    return event


def _trace(error: BaseException | None) -> Iterator[str]:
    for depth in range(_MOST_CAUSES):
        if error is None:
            return
        yield f"{'caused by ' if depth else ''}{_kind_of(error)}"
        for frame, line in traceback.walk_tb(error.__traceback__):
            yield f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
        grouped = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = grouped or error.__cause__ or error.__context__

"""What the server that jobs are forked from imports, so that no job has to."""

from typing import get_args

from endoloop.core.jobs.broker import celery_app
from endoloop.core.jobs.tables import QUEUE_OF, Queue
from endoloop.core.projects.tables import ProjectKind
from endoloop.kit.db import Installation
from endoloop_worker.runtime.execution import module_of


def modules_to_preload(installation: Installation, queue: Queue) -> list[str]:
    dialect = installation.engine.dialect
    broker = celery_app(installation.settings.broker).connection_for_write()
    return [
        f"{__package__}.pause_collector",
        *(module_of(kind) for kind, its_queue in QUEUE_OF.items() if its_queue == queue),
        "endoloop.cli.main",  # A child imports the command's script again.
        # All of these are otherwise loaded on first use.
        *(f"endoloop.{kind}.kind" for kind in get_args(ProjectKind)),
        type(dialect).__module__,
        dialect.loaded_dbapi.__name__,
        broker.get_transport_cls().__module__,
        "celery.app.amqp",
        "celery.result",
        type(installation.storage).__module__,
        f"{__package__}.warm_up",
    ]

"""Waking workers. A message is a job id and nothing else, so losing or repeating one is safe."""

import logging
import os
import ssl
from functools import cache

from celery import Celery
from sqlalchemy import delete

from endoloop.core.jobs.tables import Queue

RUN_JOB = "endoloop.run_job"

# Else a request that starts a job would wait for as long as Redis hangs.
_REDIS_OPTIONS = {"socket_connect_timeout": 5, "socket_timeout": 5, "socket_keepalive": True}
# Without options, Celery accepts any certificate.
_CHECKED_TLS = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}

logger = logging.getLogger(__name__)


@cache
def celery_app(broker_url: str) -> Celery:
    # Celery lets these overrule it, and another application on this machine may have set them.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    app = Celery("endoloop", broker=broker_url, set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_transport_options={} if _is_embedded(broker_url) else _REDIS_OPTIONS,
        broker_use_ssl=_CHECKED_TLS if broker_url.startswith("rediss") else None,
    )
    return app


def wake_worker(broker_url: str, job_id: int, queue: Queue) -> None:
    app = celery_app(broker_url)
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            app.send_task(RUN_JOB, args=[job_id], queue=queue, connection=connection)
    except Exception as error:
        # The job is already stored, so whatever the broker's trouble, the request has succeeded.
        logger.warning("Job %d will be sent again, as the broker failed: %s", job_id, error)


def find_fault(broker_url: str) -> str | None:
    """Why it cannot be used, if so. The library's own words might quote its password."""
    try:
        with celery_app(broker_url).connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception as error:  # Each kind of broker has errors of its own.
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return (
                "The broker's certificate is not trusted, or is for another host. "
                "For your own authority, end ENDOLOOP_BROKER_URL with ?ssl_ca_certs=FILE."
            )
        return "The broker cannot be reached. Check ENDOLOOP_BROKER_URL."
    return None


def tidy(broker_url: str) -> None:
    """Create the embedded broker's tables, and delete the delivered messages that it keeps."""
    if _is_embedded(broker_url):
        with celery_app(broker_url).connection_for_write() as connection:
            channel = connection.default_channel
            with channel.session as session, session.begin():
                session.execute(delete(channel.message_cls).filter_by(visible=False))


def _is_embedded(broker_url: str) -> bool:
    return broker_url.startswith("sqla")

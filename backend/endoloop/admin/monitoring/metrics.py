"""Prometheus metrics. Those of jobs come from the database, so workers need no port."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from endoloop.admin.monitoring import service
from endoloop.core.jobs.tables import QUEUES, JobKind, JobRow, JobState
from endoloop.kit.db import Transaction

_process = CollectorRegistry()
REQUESTS = Counter(
    "endoloop_requests", "Answered requests.", ["method", "route", "status"], registry=_process
)
REQUEST_SECONDS = Histogram(
    "endoloop_request_duration_seconds",
    "Time until a response was sent.",
    ["method", "route"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
    registry=_process,
)


def render(db: Transaction) -> bytes:
    return generate_latest(_process) + generate_latest(_InstallationMetrics(db))


@dataclass(frozen=True)
class _InstallationMetrics(Collector):
    db: Transaction

    def collect(self) -> Iterable[Metric]:
        yield _jobs(self.db)
        yield from _queues(self.db)
        disk, broker = service.describe_disk(self.db), service.describe_broker(self.db.settings)
        for name, meaning, value in [
            ("disk_total_bytes", "Size of the data folder's disk.", disk.total_bytes),
            ("disk_free_bytes", "Free space on it, the reserve included.", disk.free_bytes),
            ("disk_reserve_bytes", "Space that footage may not use.", disk.reserve_bytes),
            ("broker_up", "1 if the API reaches the broker.", broker.is_reachable),
            ("storage_up", "1 if the API reaches the files.", self.db.storage.is_reachable()),
        ]:
            yield GaugeMetricFamily(f"endoloop_{name}", meaning, value)


def _jobs(db: Transaction) -> Metric:
    # Zeros too: else the first failure would be the start of a series, not a rise in it.
    counts = dict.fromkeys(product(get_args(JobKind), get_args(JobState)), 0)
    grouped = select(JobRow.kind, JobRow.state, func.count()).group_by(JobRow.kind, JobRow.state)
    counts |= {(kind, state): count for kind, state, count in db.execute(grouped)}
    return _gauge("jobs", "Jobs on record.", ["kind", "state"], counts.items())


def _queues(db: Transaction) -> Iterator[Metric]:
    queues = [service.describe_queue(db, queue) for queue in QUEUES]
    for name, meaning, field in [
        ("workers_online", "Workers that serve the queue.", "workers"),
        ("queue_waiting_jobs", "Jobs that wait for a worker.", "waiting"),
        ("queue_running_jobs", "Jobs that a worker holds.", "running"),
        ("queue_oldest_wait_seconds", "Age of the oldest waiting job.", "oldest_wait_s"),
    ]:
        values = {(queue.name,): getattr(queue, field) or 0 for queue in queues}
        yield _gauge(name, meaning, ["queue"], values.items())


def _gauge(
    name: str, meaning: str, labels: list[str], values: Iterable[tuple[tuple[str, ...], float]]
) -> Metric:
    gauge = GaugeMetricFamily(f"endoloop_{name}", meaning, labels=labels)
    for label_values, value in values:
        gauge.add_metric(label_values, value)
    return gauge

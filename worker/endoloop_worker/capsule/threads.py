"""Keeping work that is thousands of tiny operations on one thread.

More threads gain it nothing, and on a busy machine each operation waits for the thread that has
no core: a round of seconds then takes minutes.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from threadpoolctl import threadpool_limits

from endoloop.kit.progress import Progress


@contextmanager
def on_one_thread(report: Progress) -> Iterator[Progress]:
    """Gives the `report` to use inside: a job may set a new number of threads as it reports."""
    threads = torch.get_num_threads()

    def report_and_stay(share: float) -> None:
        nonlocal threads
        report(share)
        if torch.get_num_threads() > 1:
            threads = torch.get_num_threads()
            torch.set_num_threads(1)

    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, user_api="blas"):
            yield report_and_stay
    finally:
        torch.set_num_threads(threads)

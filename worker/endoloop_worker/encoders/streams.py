"""Batches side by side, one on each core.

Threads that share one batch wait for each other after every layer, and all but one are idle
while its pictures are decoded.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

import cv2
import torch

Batch = TypeVar("Batch")
Result = TypeVar("Result")

MOST_STREAMS = 32  # Each holds its own activations.


def in_streams(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Generator[Result]:
    """`map`, on as many cores as torch has on the calling thread, even as that changes."""

    def on_one_thread(batch: Batch) -> Result:
        if torch.get_num_threads() != 1:
            torch.set_num_threads(1)
        return work(batch)

    in_order: deque[Future[Result]] = deque()
    running: set[Future[Result]] = set()
    opencv_threads = cv2.getNumThreads()
    cv2.setNumThreads(1)  # Its own threads would only take cores from the other streams.
    try:
        with ThreadPoolExecutor(MOST_STREAMS) as pool:
            for batch in batches:
                while len(running) >= min(torch.get_num_threads(), MOST_STREAMS):
                    running = wait(running, return_when=FIRST_COMPLETED).not_done
                in_order.append(pool.submit(on_one_thread, batch))
                running.add(in_order[-1])
                while in_order and in_order[0].done():
                    yield in_order.popleft().result()
            yield from (each.result() for each in in_order)
    finally:
        cv2.setNumThreads(opencv_threads)
        # The number that was set last, on whichever thread, is what new threads start with.
        torch.set_num_threads(torch.get_num_threads())

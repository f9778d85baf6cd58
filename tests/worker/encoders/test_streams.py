import threading
import time

import pytest
import torch

from endoloop_worker.encoders.streams import in_streams


@pytest.fixture(autouse=True)
def _restored_threads():
    before = torch.get_num_threads()
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize("cores", [1, 2, 6])
def test_streams_run_at_once_one_on_each_core_and_keep_their_order(cores):
    torch.set_num_threads(cores)
    together = threading.Barrier(cores, timeout=60)

    def work(batch):
        together.wait()
        time.sleep(0.01 * (batch % 2 == 0))
        return batch, torch.get_num_threads()

    assert list(in_streams(work, range(12))) == [(batch, 1) for batch in range(12)]
    assert torch.get_num_threads() == cores


def test_a_failing_batch_ends_the_work():
    started = []

    def work(batch):
        started.append(batch)
        return 1 / batch

    torch.set_num_threads(1)
    with pytest.raises(ZeroDivisionError):
        list(in_streams(work, range(100)))
    assert len(started) <= 2

import numpy as np
import pytest
import torch

from endoloop_worker.capsule.architecture import Architecture
from endoloop_worker.capsule.network import SegmentClassifier
from endoloop_worker.capsule.reading import read_study


@pytest.fixture
def _two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


@pytest.mark.usefixtures("_two_threads")
def test_reading_stays_on_one_thread_while_its_job_divides_the_cores():
    model, threads = SegmentClassifier(range(4), Architecture()), []
    model.register_forward_hook(lambda *_: threads.append(torch.get_num_threads()))
    read_study(model, np.ones((9, 4)), np.array([0, 3, 6, 9]), lambda _: torch.set_num_threads(3))
    assert threads == [1, 1, 1]
    assert torch.get_num_threads() == 3

import numpy as np
import pytest

from endoloop.media.packs import write_pack
from endoloop.media.pictures import encode_picture
from endoloop.methods import UNKNOWN
from endoloop_worker.training.examples import OperationStills


def write_stills(path, colours):
    random = np.random.default_rng(0)
    with write_pack(path) as add:
        for colour in colours:
            add(encode_picture(random.normal(colour, 5, (40, 48, 3)).astype(np.uint8)))
    return path


@pytest.fixture
def operations(tmp_path):
    """Phase 0 is red, 1 green and 2 blue. Every fourth sample has no label."""
    made = []
    for number, lengths in enumerate([(5, 6, 5), (4, 4, 8)]):
        phases = np.repeat([0, 1, 2], lengths)
        stills = write_stills(tmp_path / f"operation{number}.pack", 40 + 160 * np.eye(3)[phases])
        made.append(OperationStills(stills, np.where(np.arange(16) % 4 == 3, UNKNOWN, phases)))
    return made

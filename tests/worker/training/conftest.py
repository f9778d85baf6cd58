import numpy as np
import pytest

from endoloop.media.packs import write_pack
from endoloop.media.pictures import encode_picture
from endoloop.methods import UNKNOWN
from endoloop_worker.training.examples import OperationStills, StudyStills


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


@pytest.fixture
def studies(tmp_path):
    """Of 40 segments, one holds a green frame, number 33, and the last is unlabelled."""
    colours = np.tile([180, 110, 100], (200, 1))
    colours[33] = (40, 200, 40)
    labels = np.zeros(40, np.int8)
    labels[6], labels[-1] = 1, -1
    stills = write_stills(tmp_path / "study.pack", colours)
    return [StudyStills(stills, np.arange(0, 201, 5), labels)]

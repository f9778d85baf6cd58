import cv2
import numpy as np
import pytest

from endoloop.media.ingest import THUMBNAILS, ingest
from endoloop.media.masking import Mask
from endoloop.methods.segments import frames_in
from endoloop_worker.capsule import blood

PINK, BROWN, OLIVE, BLOOD = (225, 140, 130), (150, 90, 40), (130, 120, 50), (120, 20, 20)


def view(mucosa, spot=None, exposure=1.0):
    """A fold that darkens towards one side."""
    picture = np.full((160, 160, 3), mucosa, np.uint8)
    if spot:
        cv2.circle(picture, (70, 90), 9, spot, -1)
    return (picture * np.linspace(1, 0.4, 160)[:, None] * exposure).astype(np.uint8)


def suspicion(*pictures):
    return blood.suspicion(np.stack([blood.cells_of(each) for each in pictures]))


def test_blood_under_any_tint_outranks_every_tint_bile_and_glare():
    tints = (PINK, BROWN, OLIVE)
    bloody = suspicion(view(BLOOD), *(view(tint, BLOOD) for tint in tints))
    spots = (None, (90, 110, 20), (255, 255, 255))
    clean = suspicion(*(view(tint, spot) for tint in tints for spot in spots))
    assert bloody.min() > clean.max()


def test_exposure_hardly_matters_and_a_black_frame_scores_nothing():
    bright, dim, black = suspicion(*(view(PINK, BLOOD, each) for each in (1, 0.5, 0)))
    assert (dim, black) == (pytest.approx(bright, abs=0.02), 0)


def test_a_study_begins_with_its_red_lesions_and_no_segment_is_partly_blank(
    study, tmp_path, monkeypatch
):
    monkeypatch.setattr(blood, "_FRAMES_AT_ONCE", 100)
    blanks = [(0, 3)]
    ingest(study.path, tmp_path, sample_rate=None, playable=False, mask=Mask([], blanks))
    reading = blood.read_study(tmp_path / THUMBNAILS, blanks)
    order = reading.reading_order()
    assert sorted(order) == list(range(200))
    assert frames_in(study.lesions, 200)[order[:3]].all()
    assert (reading.boundaries[1], reading.scores[0]) == (3, 0)
    assert not reading.flags(None).any()

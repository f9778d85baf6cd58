import numpy as np
import pytest

from endoloop.media.index import FrameIndex
from endoloop.media.ingest import STILLS, THUMBNAILS, ingest
from endoloop.media.packs import write_pack
from endoloop.media.pictures import encode_picture
from endoloop.methods.ranges import ranges_where
from endoloop.methods.segments import frames_in
from endoloop_worker.screening import outside
from endoloop_worker.screening.colour import colour_shares
from endoloop_worker.screening.proposal import propose
from tests.support.scenes import BILE, DRAPE, GAUZE, TISSUE, TROCAR, scene, scenes


def by_colour(pictures, features=None):
    colours = np.stack([colour_shares(each) for each in pictures])
    features = np.empty((len(pictures), 0)) if features is None else features
    return outside.score(colours, features, in_gut=False)


def found(scores):
    return ranges_where(outside.find_outside(scores))


@pytest.mark.parametrize(
    ("stays", "expected"),
    [
        ([(TISSUE, 20)], []),
        ([(TISSUE, 1)], []),
        ([(DRAPE, 2), (TISSUE, 20), (GAUZE, 1), (TISSUE, 5)], [(0, 2), (22, 23)]),
        ([(TISSUE, 5), (DRAPE, 45)], [(5, 50)]),
        ([(DRAPE, 9), (TISSUE, 2), (GAUZE, 9)], [(0, 20)]),
        ([(TISSUE, 9), ((0, 0, 0), 3)], [(9, 12)]),
        ([(BILE, 18), (DRAPE, 2)], [(18, 20)]),
    ],
    ids=["none", "one picture", "some", "most", "red in passing", "black", "a yellow bowel"],
)
def test_colour_finds_the_outside_however_much_there_is(stays, expected):
    assert found(by_colour(scenes(*stays))) == expected


def test_tissue_is_judged_by_the_recordings_own_white_balance():
    warm_gauze = (200, 150, 120)
    assert found(by_colour(scenes(((190, 55, 45), 20), (warm_gauze, 4)))) == [(20, 24)]
    assert found(by_colour(scenes(((170, 120, 115), 20), ((170, 140, 135), 4)))) == []


def test_a_clip_from_within_a_trocar_is_doubtful_but_not_blanked():
    pictures = scenes((TROCAR, 12))
    for picture in pictures:
        picture[40:80, 60:100] = (50, 10, 14)
    scores = by_colour(pictures)
    assert found(scores) == []
    assert outside.find_doubtful(scores, outside.find_outside(scores)) == [0, 3, 6, 9]


@pytest.mark.parametrize("resting", [1, 60])
def test_novelty_finds_skin_of_tissues_colour_however_long_the_scope_rests_on_it(resting):
    random = np.random.default_rng(0)
    liver, skin = random.normal(size=(2, 200))
    inside = liver + random.normal(0, 0.5, (40, 200))
    features = np.concatenate([inside, skin + random.normal(0, 0.05, (resting, 200))])
    assert found(by_colour(scenes((TISSUE, 40 + resting)), features)) == [(40, 40 + resting)]


def test_a_small_move_in_a_still_clip_is_not_novel():
    random = np.random.default_rng(0)
    noise = random.normal(size=(20, 200)) * np.array([0.05] * 18 + [0.6] * 2)[:, None]
    assert found(by_colour(scenes((TISSUE, 20)), random.normal(size=200) + noise)) == []


def test_less_is_enough_beside_a_sample_that_is_outside():
    scores = np.array([0.9, 0, 0.9, 1.2, 0.9, 0.75, 0], np.float32)
    assert found(scores) == [(2, 5)]
    assert outside.find_doubtful(scores, outside.find_outside(scores)) == [0, 5]


def test_no_frame_between_an_inside_and_an_outside_sample_is_shown():
    is_outside = np.array([1, 0, 0, 1, 0, 1], bool)
    blanks = outside.blanks_around(is_outside, np.arange(0, 150, 25), 140)
    assert blanks == [(0, 25), (51, 100), (101, 140)]


def test_a_study_is_blanked_only_at_its_ends_and_its_middle_is_hardly_read(tmp_path):
    stays = [(DRAPE, 150), (TISSUE, 4), (GAUZE, 50), (TISSUE, 1200), (TROCAR, 60), (BILE, 1500)]
    with write_pack(pack := tmp_path / "pack") as add:
        for colour, count in [*stays, (GAUZE, 36)]:
            jpeg = encode_picture(scene(colour, size=(32, 32)))
            for _ in range(count):
                add(jpeg)
    every = np.arange(3000)
    index = FrameIndex(every / 2, every, every, 1500, 32, 32)
    proposal, record = propose(index, pack, pack, None, is_swallowed=True)
    assert proposal.blanks == [(0, 204), (2964, 3000)]
    assert proposal.doubtful
    assert all(1404 <= frame < 1464 for frame in proposal.doubtful)
    assert len(record.frames) < 1200


@pytest.mark.parametrize(
    ("path", "frames_outside", "most_blanked"),
    [
        ("cholec80/videos/video04.mp4", [44, 45, 67, 344, 345, 346, 347], 20),
        ("clips/pillcam-polyp.wmv", [], 0),
    ],
)
def test_real_footage_by_colour_alone(sample_data, tmp_path, path, frames_outside, most_blanked):
    index = ingest(sample_data / path, tmp_path, sample_rate=5, playable=False)
    proposal, _ = propose(index, tmp_path / THUMBNAILS, tmp_path / STILLS, None, is_swallowed=False)
    is_blank = frames_in(proposal.blanks, index.frames)
    assert is_blank[frames_outside].all()
    assert is_blank.sum() <= most_blanked
    assert len(proposal.regions) == ("pillcam" in path)

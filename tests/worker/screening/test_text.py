import numpy as np
import pytest

from endoloop.media.packs import write_pack
from endoloop.media.pictures import encode_picture
from endoloop_worker.screening.text import find_text
from tests.support.scenes import TISSUE, scene, scenes, write_on

SIZE = (400, 240)


@pytest.fixture
def covered(tmp_path):
    def cover(pictures):
        with write_pack(tmp_path / "stills") as add:
            for picture in pictures:
                add(encode_picture(picture))
        pixels = np.zeros(SIZE[::-1], bool)
        for region in find_text(tmp_path / "stills", np.arange(len(pictures)), per_second=1):
            assert all(0 <= edge <= 1 for edge in region)
            left, top, right, bottom = np.multiply(region, SIZE * 2).round().astype(int)
            pixels[top:bottom, left:right] = True
        return pixels

    return cover


def test_names_clocks_and_passing_captions_are_covered_and_little_else(covered):
    pictures, ink = scenes((TISSUE, 20), size=SIZE), np.zeros(SIZE[::-1], bool)
    for second, picture in enumerate(pictures):
        ink |= write_on(picture, "DOE, Peggy", (2, 14))
        ink |= write_on(picture, f"10:42:{second * 7 % 60:02}.{second * 371 % 1000:03}", (140, 80))
        ink |= write_on(picture, "1961-07-23", (150, 130), colour=(0, 0, 0))
        ink |= write_on(picture, "Dr Okafor" * (second < 5), (160, 200), colour=(255, 255, 0))
    pixels = covered(pictures)
    assert pixels[ink].all()
    assert pixels.mean() < 0.2


def test_a_single_picture_gives_up_the_text_in_its_border(covered):
    ink = write_on(picture := scene(TISSUE, size=SIZE), "4829130", (2, 14))
    assert covered([picture])[ink].all()


def test_lettering_on_an_instrument_that_moves_is_left(covered):
    pictures = scenes((TISSUE, 10), size=SIZE)
    for second, picture in enumerate(pictures):
        write_on(picture, "GRASPER 5mm", (130 + 3 * second, 100 + 2 * second))
    assert not covered(pictures).any()

import numpy as np
import pytest

from endoloop.kit.errors import InputError
from endoloop.media.sources.joining import Part
from tests.support.footage import number_shown, numbered_pictures, write_frames, write_video


def parts(*paths):
    return [Part(path, path.name) for path in paths]


def test_parts_of_any_size_rate_and_codec_share_one_index(ingested, tmp_path):
    first = write_video(tmp_path / "a.mp4", numbered_pictures(25), fps=25)
    larger = write_video(
        tmp_path / "b.avi", numbered_pictures(35, 320, 240)[25:], 10, codec="mpeg4"
    )
    wider = write_video(
        tmp_path / "c.ts", numbered_pictures(85, 160, 100)[35:], 50, codec="mpeg2video"
    )
    joined = ingested(parts(first, larger, wider), sample_rate=1)

    index = joined.index
    assert (index.frames, index.duration_s, index.width, index.height) == (85, 3, 160, 120)
    assert index.source_numbers.tolist() == list(range(85))
    assert [number_shown(still) for still in joined.pictures()] == [0, 25, 35]
    times, played = zip(*joined.played(), strict=True)
    assert [number_shown(picture) for picture in played] == list(range(85))
    assert np.allclose(times, index.times_s)
    assert np.allclose(np.diff(times)[[0, 25, 35]], [1 / 25, 1 / 10, 1 / 50])
    # The wider part keeps its shape, between black bars.
    assert played[-1][:8].max() < 30 < played[-1][12:16].mean()


@pytest.mark.parametrize(
    ("later", "expected"), [((20, 22), [5, 9, 20, 22]), ((1, 3), [5, 9, 10, 12])]
)
def test_pictures_keep_their_numbers_unless_those_start_again(ingested, tmp_path, later, expected):
    folders = [
        write_frames(tmp_path / name, numbered_pictures(2), [f"{each}.png" for each in numbers])
        for name, numbers in {"a": (5, 9), "b": later}.items()
    ]
    assert ingested(parts(*folders)).index.source_numbers.tolist() == expected


def test_the_limit_on_length_is_for_all_parts_together(ingested, tmp_path, monkeypatch):
    monkeypatch.setattr("endoloop.media.limits.MAX_FRAMES", 5)
    part = write_video(tmp_path / "part.mp4", numbered_pictures(3))
    with pytest.raises(InputError, match=r"parts before it: .* limit of 5 frames"):
        ingested(parts(part, part))


def test_a_bad_part_is_named(ingested, tmp_path):
    (bad := tmp_path / "second.mp4").write_text("no video")
    with pytest.raises(InputError, match=r"^second\.mp4: "):
        ingested(parts(write_video(tmp_path / "first.mp4", numbered_pictures(3)), bad))

import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from endoloop.media.sampling import is_sample
from endoloop.media.sources.timestamps import Clock


@given(st.sampled_from([2, 24, 25, 30, 60]), st.sampled_from(["1/4", "1/10", "1", "3", "5", "50"]))
def test_samples_match_exact_arithmetic_though_times_are_rounded(fps, rate):
    rate, times_s = Fraction(rate), [round(frame / fps, 3) for frame in range(20 * fps + 1)]
    found = [i for i in range(20 * fps) if is_sample(times_s[i], times_s[i + 1], float(rate))]
    assert found == sorted({math.floor(k / rate * fps) for k in range(int(20 * rate))})


@given(st.lists(st.none() | st.integers(-(10**6), 10**6), min_size=1))
def test_any_stamps_start_at_zero_and_advance(stamps):
    clock = Clock()
    starts = [clock.place(stamp, 4800) for stamp in stamps]
    assert starts[0] == 0
    assert [*starts, clock.end] == sorted({*starts, clock.end})


def test_a_repeated_stamp_does_not_shift_later_frames():
    clock = Clock()
    assert [clock.place(stamp, 4800) for stamp in (0, 4800, 4800, 14_400)][-1] == 14_400

import numpy as np

from endoloop.media.masking import Mask
from endoloop.media.pictures import Size
from endoloop_worker.screening.corrections import (
    Record,
    corrected,
    lesson_from,
    with_habitual_regions,
)

SIZE, NAME, FACE = Size(640, 480), (0, 0, 0.3, 0.1), (0.7, 0.7, 1, 1)
LIVER, TROCAR, SKIN, ROOM = np.eye(4, 50)


def record(views=(LIVER,), scores=(0,), text=()):
    frames, features = 25 * np.arange(len(views)), np.array(views, np.float16)
    return Record(frames, np.array(scores, np.float32), features, "version", SIZE, text)


def test_corrections_move_what_resembles_them_and_excuse_only_what_is_very_like():
    earlier = record([LIVER, TROCAR, SKIN], [0.1, 1.5, 0.4])
    lesson = lesson_from(earlier, Mask(blanks=[(26, 60)]))
    views = np.array([LIVER, TROCAR + 0.1 * ROOM, SKIN + 0.1 * ROOM, ROOM, TROCAR + ROOM])
    scores = corrected(np.array([0.1, 1.5, 0.4, 1.1, 1.1]), views, [lesson])
    assert (scores >= 1).tolist() == [False, False, True, True, True]


def test_a_region_that_people_keep_drawing_is_proposed_until_they_stop():
    drawn, plain = (lesson_from(record(), Mask(regions)) for regions in ([FACE], []))
    assert with_habitual_regions([], SIZE, [drawn, plain]) == []
    assert with_habitual_regions([NAME], SIZE, [drawn, plain, drawn]) == [NAME, FACE]
    assert with_habitual_regions([], Size(1920, 1080), [drawn, drawn]) == []
    assert with_habitual_regions([], SIZE, [plain, plain, drawn, drawn]) == []


def test_text_is_neither_unlearned_nor_assumed():
    removed, kept = (lesson_from(record(text=[NAME]), Mask(regions)) for regions in ([], [NAME]))
    assert with_habitual_regions([NAME], SIZE, [removed] * 3) == [NAME]
    assert with_habitual_regions([], SIZE, [kept] * 3) == []

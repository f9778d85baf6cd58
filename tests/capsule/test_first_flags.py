"""A study is read while it is being encoded."""

import pytest
from sqlalchemy import func, select

from endoloop.capsule.reader.tables import ReadingRow
from endoloop.core.jobs import leases
from endoloop.core.jobs.tables import JobRow
from endoloop.core.videos import chunks
from endoloop_worker.jobs import features, first_flags
from tests.capsule.test_reader import review_of
from tests.capsule.test_reports import ASSESSMENT
from tests.capsule.test_rounds import lesions_of, reading_of

CHUNK = 40


class PowerCut(BaseException):
    pass


@pytest.fixture
def before_chunk(monkeypatch):
    """Maps a chunk's number to what happens, once, as its encoding begins."""

    def encode(job, encoding, chunk, report):
        happenings.pop(chunk.number, lambda: None)()
        encode_chunk(job, encoding, chunk, report)

    happenings, encode_chunk = {}, features.encode_chunk
    monkeypatch.setattr(chunks, "CHUNK_SAMPLES", CHUNK)
    monkeypatch.setattr(features, "encode_chunk", encode)
    yield happenings
    assert not happenings


@pytest.fixture
def taught(admin, capsule, study, add_ready, finish_round, before_chunk):
    """The same footage, read in one pass by the model that it trained."""
    video = add_ready(capsule, "taught", study.path)
    admin.import_findings(capsule, lesions_of("taught", study))
    finish_round(capsule)
    return video


@pytest.fixture
def video(admin, capsule, study, taught):
    return admin.add_video(capsule, study.path, name="new", split="train", allow_duplicate=True)


def count_readings(installation, video):
    with installation.transaction() as db:
        return db.scalar(select(func.count(ReadingRow.id)).filter_by(video_id=video["id"]))


@pytest.mark.both_databases
def test_flags_grow_through_a_restart_and_end_as_one_pass_gives_them(
    physician, taught, video, before_chunk, run_jobs, installation
):
    path = f"/studies/{video['id']}"

    def sign():
        draft = physician.put(f"{path}/assessment", ASSESSMENT)
        signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
        return physician.refusal("POST", f"{path}/reports", signature)

    def begin_reading():
        assert review_of(physician, video)["frames_read"] == CHUNK
        reading = reading_of(physician, video)
        assert sorted(reading["reading_order"]) == list(range(200))
        for each in reading["segments"]:
            assert (each["score"] is None) == (each["start_frame"] >= CHUNK)
        physician.look_at(video, (0, 5))
        physician.add_finding(video, 150)
        assert sign() == (409, "The model has not yet read the whole study.")

    def cut_power():
        assert review_of(physician, video)["frames_read"] == 3 * CHUNK
        raise PowerCut

    before_chunk |= {1: begin_reading, 3: cut_power}
    with pytest.raises(PowerCut):
        run_jobs()
    with installation.transaction() as db:
        leases.requeue(db, db.scalars(select(JobRow).filter_by(state="running")).one())
    run_jobs()

    review = review_of(physician, video)
    assert (review["frames_read"], review["newer_reading_id"], review["place"]) == (None,) * 3
    assert (review["seen"], review["lesions"]) == ([[0, 5]], 1)
    assert reading_of(physician, video) | {"id": 0} == reading_of(physician, taught) | {"id": 0}
    assert count_readings(installation, video) == 5, "One for each chunk, and none twice."
    assert physician.get(f"{path}/report")["obstacles"] == []


def test_a_mask_midway_discards_the_first_flags_and_an_erasure_leaves_nothing(
    admin, physician, video, before_chunk, run_jobs, installation, monkeypatch
):
    def mask():
        blanks = [{"start_frame": 30, "end_frame": 50}]
        admin.put(f"/videos/{video['id']}/mask", {"revision": 0, "regions": [], "blanks": blanks})
        assert count_readings(installation, video) == 0
        before_chunk[4] = erase

    def erase():
        assert review_of(physician, video)["frames_read"] == 3 * CHUNK
        assert count_readings(installation, video) == 2
        segments = reading_of(physician, video)["segments"]
        blank = [each for each in segments if each["end_frame"] > 30 and each["start_frame"] < 50]
        assert (blank[0]["start_frame"], blank[-1]["end_frame"]) == (30, 50)
        assert {each["score"] for each in blank} == {0}
        admin.delete(f"/videos/{video['id']}")

    monkeypatch.setattr(first_flags, "_MOST_READINGS", 3)
    before_chunk[2] = mask
    run_jobs()
    assert not installation.storage.path(f"videos/{video['id']}").exists()


def test_with_no_model_a_study_can_be_read_before_it_is_encoded(
    admin, physician, capsule, study, before_chunk, run_jobs, installation
):
    video, early = admin.add_video(capsule, study.path, split="train"), []
    before_chunk[0] = lambda: early.append(review_of(physician, video))
    run_jobs()
    assert early == [review_of(physician, video)]
    assert count_readings(installation, video) == 1

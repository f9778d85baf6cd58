"""The guided queue, with no worker after the decoding."""

from collections import deque
from math import inf

import pytest

from endoloop.surgical.queue import concurrency
from tests.support.footage import numbered_pictures, write_video

RUNS = [(0, 37, 0), (37, 211, 1), (211, 263, 2), (263, 400, 3)]


@pytest.fixture(scope="session")
def long_video(tmp_path_factory):
    path = tmp_path_factory.mktemp("footage") / "long.mp4"
    write_video(path, numbered_pictures(400), fps=1)
    return path


@pytest.fixture
def video(surgical, add_ready, long_video):
    return add_ready(surgical, path=long_video)


@pytest.fixture
def answer_truly(surgeon, surgical):
    def phase_at(sample):
        return next(
            surgical["phases"][place] for start, end, place in RUNS if start <= sample < end
        )

    def answer(clip):
        if not (strip := clip["filmstrip"]):
            return surgeon.answer(clip, phase_at(clip["sample"]), seconds=3)
        samples = range(strip["first_sample"], strip["last_sample"] + 1)
        change = next(each for each in samples if phase_at(each)["id"] != strip["phase_before_id"])
        return surgeon.answer(clip, phase_at(change), sample=change, is_boundary=True, seconds=3)

    return answer


def lease(surgeon, project):
    return surgeon.post(f"/projects/{project['id']}/lease")


@pytest.mark.both_databases
def test_a_few_answers_label_the_operation_exactly_and_then_it_stops(
    surgeon, surgical, video, answer_truly, finish_round
):
    asked, foreseen = [], 0
    hand = lease(surgeon, surgical)
    while hand["clips"]:
        clip = hand["clips"][0]
        asked.append(clip)
        phase_id = answer_truly(clip)["phase_id"]
        prefetched = [
            each["question"]
            for each in hand["follow_ups"]
            if (each["after_clip_id"], each["if_phase_id"]) == (clip["id"], phase_id)
        ]
        hand = lease(surgeon, surgical)
        if prefetched:
            foreseen += 1
            assert hand["clips"] == prefetched
        assert len(asked) < 50

    assert foreseen > len(asked) / 2
    strips = [clip["filmstrip"]["times_s"] for clip in asked if clip["filmstrip"]]
    assert strips
    assert all(times[-1] - times[0] < 60 for times in strips)
    timeline = surgeon.get(f"/videos/{video['id']}/timeline")
    assert timeline["finished"]
    assert {span["source"] for span in timeline["labels"]} == {"spread"}
    assert [span["start_frame"] for span in timeline["labels"]] == [start for start, _, _ in RUNS]

    model = finish_round(surgical)["model"]
    assert model["examples"] > 350
    assert (model["answers"], model["minutes"]) == (len(asked), pytest.approx(len(asked) / 20))


def test_a_surgeon_stays_in_one_operation_and_a_colleague_gets_another(
    surgeon, colleague, surgical, video, add_ready, answer_truly
):
    other = add_ready(surgical, "other")
    for _ in range(9):
        clips = surgeon.lease(surgical)
        assert {clip["video_id"] for clip in clips} == {video["id"]}
        answer_truly(clips[0])
        assert {clip["video_id"] for clip in colleague.lease(surgical)} == {other["id"]}


def foreseen_after(hand, phase_id):
    (question,) = (
        each["question"] for each in hand["follow_ups"] if each["if_phase_id"] == phase_id
    )
    return question


@pytest.fixture
def set_busy(app, monkeypatch):
    return lambda is_busy: monkeypatch.setitem(
        app.dependency_overrides, concurrency.are_leases_frequent, lambda: is_busy
    )


def test_the_server_is_busy_while_leases_come_more_than_twice_a_second(monkeypatch):
    monkeypatch.setattr(concurrency, "_leased_at", deque([-inf] * 4, maxlen=4))

    def is_busy_at(time):
        monkeypatch.setattr(concurrency, "monotonic", lambda: time)
        return concurrency.are_leases_frequent()

    times = [0, 1, 2, 3, 4, 4.1, 4.2, 4.3, 4.4, 9]
    assert [time for time in times if is_busy_at(time)] == [4.3, 4.4]


def test_every_phase_has_its_follow_up_ready_unless_the_server_is_busy(
    set_busy, surgeon, surgical, video, answer_truly
):
    set_busy(True)
    for _ in range(surgical["opening_clips"]):
        answer_truly(surgeon.lease(surgical)[0])
    likely = lease(surgeon, surgical)["follow_ups"]
    set_busy(False)
    hand = lease(surgeon, surgical)
    assert hand["follow_ups"][:3] == likely
    assert len(hand["follow_ups"]) == len(surgical["phases"]) > len(likely)

    unlikely = hand["follow_ups"][-1]
    surgeon.answer(hand["clips"][0], {"id": unlikely["if_phase_id"]})
    assert surgeon.lease(surgical) == [unlikely["question"]]


@pytest.mark.both_databases
def test_the_next_operation_is_held_ready_for_the_answer_that_finishes_this_one(
    set_busy, surgeon, colleague, surgical, video, add_ready, answer_truly
):
    set_busy(True)
    other = add_ready(surgical, "other")
    hand = lease(surgeon, surgical)
    while hand["clips"][0]["video_id"] == video["id"]:
        assert {clip["video_id"] for clip in hand["clips"]} == {video["id"]}
        assert lease(surgeon, surgical) == hand
        last, answer = hand, answer_truly(hand["clips"][0])
        hand = lease(surgeon, surgical)
    start = foreseen_after(last, answer["phase_id"])
    assert (start, start["video_id"]) == (hand["clips"][0], other["id"])

    surgeon.delete(f"/clips/{answer['clip_id']}/answers/{answer['key']}")
    hand = lease(surgeon, surgical)
    assert (hand["clips"], foreseen_after(hand, answer["phase_id"])) == (last["clips"], start)
    assert start not in colleague.lease(surgical)


def test_operations_that_are_half_labelled_go_on_after_a_round(
    admin, surgeon, colleague, surgical, video, add_ready, long_video, answer_truly, finish_round
):
    operations = [video, *(add_ready(surgical, name, long_video) for name in ("left", "held"))]
    for operation in operations:
        admin.patch(f"/videos/{operation['id']}", {"assignee_id": colleague.user["id"]})
    for operation in operations:
        surgeon.delete(f"/projects/{surgical['id']}/lease")
        admin.patch(f"/videos/{operation['id']}", {"assignee_id": surgeon.user["id"]})
        for _ in range(8):
            answer_truly(surgeon.lease(surgical)[0])
        assert lease(surgeon, surgical)["follow_ups"]
        if operation is not operations[-1]:
            admin.patch(f"/videos/{operation['id']}", {"assignee_id": colleague.user["id"]})

    assert finish_round(surgical, budget=1)["clips_queued"] == 1
    assert lease(colleague, surgical)["operations_left"] == 2
    assert lease(surgeon, surgical)["operations_left"] == 1


def test_undo_takes_back_the_follow_up_too(surgeon, surgical, video, answer_truly):
    for _ in range(surgical["opening_clips"]):
        answer_truly(surgeon.lease(surgical)[0])
    (clip,) = surgeon.lease(surgical)
    key = answer_truly(clip)["key"]
    surgeon.delete(f"/clips/{clip['id']}/answers/{key}")
    hand = lease(surgeon, surgical)
    assert (hand["clips"], hand["remaining"]) == ([clip], 1)


def test_unsure_is_not_asked_again(surgeon, surgical, video):
    samples = []
    for _ in range(12):
        for clip in surgeon.lease(surgical)[:1]:
            samples.append(clip["sample"])
            surgeon.answer(clip, None)
    assert len(set(samples)) == len(samples) > surgical["opening_clips"]


def test_boundary_search_needs_no_opening_clips(surgeon, surgical, configure, add_ready):
    configure(strategy="boundary")
    add_ready(surgical)
    assert lease(surgeon, surgical)["remaining"] == 1


def test_an_excluded_labellers_answers_do_not_train(
    admin, surgeon, surgical, video, answer_truly, configure
):
    for _ in range(12):
        answer_truly(surgeon.lease(surgical)[0])
    readiness = f"/projects/{surgical['id']}/round-readiness"
    assert admin.get(readiness)["missing"] is None
    configure(excluded_labeller_ids=[surgeon.user["id"]])
    assert "have 0 from 0" in admin.get(readiness)["missing"]


def test_no_boundary_is_asked_for_between_merged_phases(
    admin, surgeon, surgical, video, answer_truly
):
    while not (strip := (clip := surgeon.lease(surgical)[0])["filmstrip"]):
        answer_truly(clip)
    merge = f"/projects/{surgical['id']}/phases/{strip['phase_before_id']}/merger"
    admin.post(merge, {"into_phase_id": strip["phase_after_id"]})
    (asked,) = surgeon.lease(surgical)
    assert (asked["id"], asked["filmstrip"]) == (clip["id"], None)
    surgeon.answer(asked, {"id": strip["phase_after_id"]})
    assert clip["id"] not in [each["id"] for each in surgeon.lease(surgical)]

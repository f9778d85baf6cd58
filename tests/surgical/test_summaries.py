"""`test_one_truth.py` holds summaries to one operation's labels. These are the other causes."""

from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event, Semaphore
from uuid import uuid4

import anyio
import pytest
from sqlalchemy import delete, func, insert, select, update

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import in_turn
from endoloop.surgical.labels import priors
from endoloop.surgical.labels.tables import FinishedOperationRow, LabelRow
from endoloop.surgical.summaries import remembered, service
from endoloop.surgical.summaries.tables import DisputeRow, SummaryRow
from tests.support.copies import copy_videos

COURSE = [(0, 30, 0), (30, 60, 1), (60, 90, 2), (90, 120, 3)]


def answer_openings(surgeon, project, phase_at):
    while clips := [each for each in surgeon.lease(project) if not each["filmstrip"]][:1]:
        surgeon.answer(clips[0], phase_at(clips[0]["frame"]))
        if surgeon.get(f"/projects/{project['id']}/labelling")[0]["answers"] == 5:
            break


@pytest.mark.both_databases
def test_a_summary_follows_all_that_it_rests_on(
    admin, surgeon, surgical, add_ready, configure, installation, run_jobs, monkeypatch
):
    monkeypatch.setattr(remembered, "_IDS_IN_A_BLOCK", 1)
    monkeypatch.setattr(service, "_AT_ONCE", 1)
    home, video = f"/projects/{surgical['id']}", add_ready(surgical, "answered", split="train")
    answer_openings(surgeon, surgical, lambda frame: surgical["phases"][frame // 30])
    taught = add_ready(surgical, "teacher", split="train")
    own = {"video_id": video["id"]}

    def figures():
        (listed,) = admin.get(f"{home}/labelling", params=own)
        insights, agreement = admin.get(f"{home}/insights"), admin.get(f"{home}/agreement")
        share = admin.get(f"/videos/{video['id']}/timeline")["labelled_share"]
        assert listed["labelled_share"] == insights["operations"][0]["labelled_share"] == share
        return listed, insights, agreement, admin.get(f"{home}/round-readiness")

    def write(statement, *rows):
        with installation.transaction() as db:
            db.execute(statement, list(rows) or None)

    def mask():
        blanks = [{"start_frame": 0, "end_frame": 50}]
        admin.put(f"/videos/{video['id']}/mask", {"regions": [], "blanks": blanks})
        run_jobs()

    imported = own | {"track_id": surgical["tracks"][0]["id"], "batch": uuid4()}
    imported |= {"start_frame": 0, "end_frame": 120, "source": "imported"}
    imported |= {"phase_id": surgical["phases"][5]["id"]}
    split = {"name": "Late", "taken_from_ids": [surgical["phases"][3]["id"]]}
    seen = [figures()]
    for change in (
        lambda: admin.import_phases(surgical, taught, COURSE),
        lambda: admin.patch(f"/videos/{taught['id']}", {"split": "test"}),
        lambda: admin.patch(f"/videos/{video['id']}", {"name": "renamed"}),
        lambda: admin.post(f"{home}/phases", split),
        lambda: configure(excluded_labeller_ids=[surgeon.user["id"]]),
        lambda: write(insert(LabelRow), imported),
        mask,
        lambda: write(update(LabelRow).filter_by(batch=imported["batch"]).values(end_frame=70)),
        lambda: write(delete(VideoRow).filter_by(id=taught["id"])),
    ):
        change()
        seen.append(figures())
        assert seen[-1] != seen[-2], len(seen)
        monkeypatch.setattr(service, "_RULES", -len(seen))  # So that all is made anew.
        assert figures() == seen[-1]


def test_readers_share_a_long_remaking_and_hold_up_no_answer(
    admin, surgeon, surgical, add_ready, installation, monkeypatch
):
    home, video = f"/projects/{surgical['id']}", add_ready(surgical, "first", split="train")
    ids = [video["id"], *copy_videos(installation, [video["id"]], 2)]
    made, summarise, arrived, answered = [], service.summarise, Semaphore(0), Event()

    def slowly(db, track, videos, teachers):
        made.extend(each.id for each in videos)
        assert answered.wait(60)
        return summarise(db, track, videos, teachers)

    def arriving(db, lock):
        arrived.release()
        return in_turn(db, lock)

    async def waiting(_seconds):
        is_in_line.set()
        await anyio.to_thread.run_sync(wait, reads[:2])

    is_in_line = Event()
    monkeypatch.setattr("endoloop.kit.replies.sleep", waiting)
    patches = {"_AT_ONCE": 1, "_places": Semaphore(2), "summarise": slowly, "in_turn": arriving}
    for name, value in patches.items():
        monkeypatch.setattr(service, name, value)
    with ThreadPoolExecutor() as pool:
        try:
            reads = [pool.submit(admin.get, f"{home}/disputes") for _ in range(2)]
            assert all(arrived.acquire(timeout=60) for _ in reads)
            reads.append(pool.submit(admin.get, f"{home}/disputes"))
            assert is_in_line.wait(60)
            clip = surgeon.lease(surgical)[0]
            surgeon.answer(clip, None)
        finally:
            answered.set()
        for read in reads:
            read.result()
    # That of the answer may be made once more.
    assert set(made) == set(ids)
    assert len(made) <= len(ids) + 1
    assert [each["clip"]["id"] for each in admin.get(f"{home}/disputes")] == [clip["id"]]


def test_lists_come_a_page_at_a_time(admin, surgeon, surgical, add_ready, installation):
    home, doubted = f"/projects/{surgical['id']}", add_ready(surgical, "v10", split="train")
    clips = surgeon.lease(surgical)[:3]
    for clip in clips:
        surgeon.answer(clip, None)
    for clip in clips[:2]:
        admin.put(f"/clips/{clip['id']}/adjudication", {"phase_id": None})
    anyones, own = (add_ready(surgical, name, split="validation") for name in ("v9", "v2"))
    admin.patch(f"/videos/{own['id']}", {"assignee_id": surgeon.user["id"]})
    surgeon.edit(surgical, anyones, [(0, 10, 0), (10, 20, 1)])
    surgeon.edit(surgical, own, [(0, 30, 0), (30, 32, 1)])

    def page(user, route, **params):
        reply = user.http.get(f"{home}/{route}", params={"limit": 1} | params)
        return reply.json(), int(reply.headers["X-Total-Count"])

    (first,), total = page(surgeon, "labelling", to_label_in_full=True)
    assert (first["video_name"], total) == ("v2", 2)
    assert page(surgeon, "labelling", to_recheck=True) == ([], 0)

    (first,), total = page(admin, "disputes", state="settled", last_decided_first=True)
    assert (first["clip"], total) == ({key: clips[1][key] for key in first["clip"]}, 2)
    (first,), total = page(admin, "disputes", state="all", offset=2)
    assert (first["clip"]["id"], first["settled"], total) == (clips[2]["id"], False, 3)

    def names(**params):
        return [each["name"] for each in page(admin, "insights", **params)[0]["operations"]]

    assert names(order="name", limit=3) == ["v2", "v9", "v10"]
    longest = [names(order="length", phase_id=phase["id"]) for phase in surgical["phases"][:2]]
    assert longest == [["v2"], ["v9"]]
    insights, total = page(admin, "insights", shown="partly")
    assert (insights["counts"], total) == ({"all": 3, "whole": 0, "partly": 2, "departing": 0}, 2)

    rater_ids = [surgeon.user["id"], admin.user["id"]]
    admin.post(f"{home}/ratings", {"video_ids": [own["id"], anyones["id"]], "rater_ids": rater_ids})
    rated, total = page(admin, "ratings")
    assert ([each["video_name"] for each in rated["ratings"]], total) == (["v9", "v9"], 2)
    assert len(page(admin, "ratings", only="mine_open")[0]["ratings"]) == 1
    assert page(surgeon, "labelling", to_label_in_full=True) == ([], 0)

    with installation.transaction() as db:
        db.execute(delete(VideoRow).filter_by(id=doubted["id"]))
        for table in (SummaryRow, DisputeRow):
            assert not db.scalar(select(func.count()).where(table.video_id == doubted["id"]))


def test_only_the_first_finished_operations_teach(admin, surgical, add_ready, installation):
    first, asked = (add_ready(surgical, name, split="train") for name in ("first", "asked"))
    admin.import_phases(surgical, first, COURSE)
    *_, last = copy_videos(installation, [first["id"]], priors._MOST_TEACHERS)
    with installation.transaction() as db:
        track = db.get(TrackRow, surgical["tracks"][0]["id"])
        teachers = priors.Teachers(db, track)
        learned = [teachers.priors_for(db.get(VideoRow, each["id"])) for each in (asked, first)]
        assert [each.operations for each in learned] == [100, 99]
        db.execute(delete(FinishedOperationRow).filter_by(video_id=last))
        assert priors.Teachers(db, track).digest == teachers.digest

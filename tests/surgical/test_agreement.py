from pathlib import Path
from runpy import run_path
from uuid import uuid4

import numpy as np
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import select

from endoloop.core.videos.tables import VideoRow
from endoloop.methods import UNKNOWN
from endoloop.surgical.labels.priors import Teachers
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.labels.tiers import exclusive_tiers
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.rounds.service import training_phases

MIGRATIONS = Path(__file__).parents[2] / "migrations" / "versions"
TRACKS = ["labels", "answers", "spread"]


@pytest.fixture
def first_opinions(surgeon, surgical, add_ready, configure):
    """Four clips, answered with the first phase twice and then the second twice."""
    configure(strategy="even", opening_clips=4, second_opinion_share=1)
    add_ready(surgical)
    clips = surgeon.lease(surgical)
    for clip, place in zip(clips, [0, 0, 1, 1], strict=True):
        surgeon.answer(clip, surgical["phases"][place])
    return clips


def test_second_opinions_go_blind_to_someone_else(surgeon, colleague, surgical, first_opinions):
    assert surgeon.lease(surgical) == []
    repeats = colleague.lease(surgical)
    assert [clip["frame"] for clip in repeats] == [clip["frame"] for clip in first_opinions]
    assert all(clip["blind"] for clip in repeats)


def test_a_disagreement_lowers_kappa_and_goes_to_the_adjudicator(
    admin, surgeon, colleague, surgical, first_opinions, configure
):
    phases, project = surgical["phases"], f"/projects/{surgical['id']}"
    for clip, place in zip(colleague.lease(surgical), [0, 0, 1, 0], strict=True):
        colleague.answer(clip, phases[place])
    agreement = admin.get(f"{project}/agreement")
    assert (agreement["pairs"], agreement["agreed"], agreement["kappa"]) == (4, 3, 0.5)

    assert colleague.refusal("GET", f"{project}/disputes")[0] == 403
    configure(adjudicator_ids=[colleague.user["id"]])
    (dispute,) = colleague.get(f"{project}/disputes")
    assert [each["phase_id"] for each in dispute["opinions"]] == [phases[1]["id"], phases[0]["id"]]
    clip = dispute["clip"]
    colleague.put(f"/clips/{clip['id']}/adjudication", {"phase_id": phases[4]["id"]})
    assert admin.get(f"{project}/disputes") == []
    settled = {
        "start_frame": clip["frame"],
        "end_frame": clip["frame"] + 1,
        "phase_id": phases[4]["id"],
    }
    labels = admin.get(f"/videos/{clip['video_id']}/timeline")["labels"]
    assert settled | {"source": "adjudicated"} in labels


@pytest.fixture
def dispute(admin, colleague, surgical, first_opinions):
    """The last clip: its surgeon said the second phase, and the colleague the first."""
    for clip, place in zip(colleague.lease(surgical), [0, 0, 1, 0], strict=True):
        colleague.answer(clip, surgical["phases"][place])
    (dispute,) = admin.get(f"/projects/{surgical['id']}/disputes")
    return dispute


def listed(client, project, state="open"):
    return client.get(f"/projects/{project['id']}/disputes?state={state}")


def test_an_overruled_answer_counts_nowhere_until_the_dispute_is_reopened(
    admin, surgeon, surgical, add_ready, configure, installation
):
    video, (wrong, right, *_) = add_ready(surgical), surgical["phases"]
    clip = surgeon.lease(surgical)[0]
    surgeon.answer(clip, wrong)

    def phases_everywhere():
        timeline = admin.get(f"/videos/{video['id']}/timeline")
        shown = {each["phase_id"] for track in TRACKS for each in timeline[track]}
        rows = admin.export_rows(surgical, "csv", include=["answered", "spread", "predicted"])
        with installation.transaction() as db:
            learned = training_phases(
                db, [row := db.get(VideoRow, video["id"])], *row.project.tracks
            )[video["id"]]
        return shown, {row["phase"] for row in rows}, set(learned) - {UNKNOWN}

    admin.put(f"/clips/{clip['id']}/adjudication", {"phase_id": right["id"]})
    assert phases_everywhere() == ({right["id"]}, {right["name"]}, {1})
    configure(excluded_labeller_ids=[admin.user["id"]])
    with installation.transaction() as db:
        assert (
            training_phases(db, [row := db.get(VideoRow, video["id"])], *row.project.tracks) == {}
        )
    admin.delete(f"/clips/{clip['id']}/adjudication")
    assert phases_everywhere() == ({wrong["id"]}, {wrong["name"]}, {0})


def test_a_party_can_neither_settle_a_dispute_nor_overrule_its_decision(
    admin, surgeon, surgical, dispute
):
    video, decision = {"id": dispute["clip"]["video_id"]}, {"phase_id": surgical["phases"][0]["id"]}
    for confirms in False, True:
        surgeon.edit(surgical, video, [(0, 119, 1), (119, 120, 1)], confirms=confirms)
        assert listed(admin, surgical) == [dispute]
    for _ in range(2):
        admin.put(f"/clips/{dispute['clip']['id']}/adjudication", decision)
        assert listed(admin, surgical) == []
        surgeon.edit(surgical, video, [(0, 120, 1)], confirms=True)
        (again,) = listed(admin, surgical)
        assert again["decision"]["phase_id"] == decision["phase_id"]


def test_settling_and_reopening_name_their_revision(admin, surgeon, surgical, dispute, configure):
    path = f"/clips/{dispute['clip']['id']}/adjudication"
    first, second = ({"phase_id": phase["id"]} for phase in surgical["phases"][:2])
    assert surgeon.refusal("DELETE", path)[0] == 403
    configure(adjudicator_ids=[surgeon.user["id"]])
    for _retry in range(2):
        admin.put(f"{path}?revision=0", first)
    status, message = surgeon.refusal("PUT", f"{path}?revision=0", second)
    assert (status, message.startswith("Admin has changed")) == (409, True)
    assert surgeon.refusal("DELETE", f"{path}?revision=0")[0] == 409

    (settled,) = listed(surgeon, surgical, "settled")
    assert (settled["decision"]["author"]["name"], settled["revision"]) == ("Admin", 1)
    assert settled["opinions"] == dispute["opinions"]
    for _retry in range(2):
        surgeon.delete(f"{path}?revision=1")
    assert listed(admin, surgical, "all") == [dispute | {"revision": 2}]


def test_answering_again_brings_no_second_pair(admin, surgeon, colleague, surgical, dispute):
    clip, phase = dispute["clip"], surgical["phases"][0]
    surgeon.delete(f"/clips/{clip['id']}/answers/{surgeon.answer(clip, phase)['key']}")
    surgeon.answer(clip, phase)
    assert colleague.lease(surgical) == []
    agreement = admin.get(f"/projects/{surgical['id']}/agreement")
    assert (agreement["pairs"], agreement["agreed"]) == (4, 4)
    assert [each["answers"] for each in agreement["labellers"]] == [4, 4]


def test_what_the_first_release_stored_twice_counts_once(
    admin, colleague, surgical, dispute, installation
):
    def copy(row, **changes):
        columns = {name: getattr(row, name) for name in set(row.__table__.c.keys()) - {"id"}}
        return db.insert(type(row)(**columns | changes))

    agreement = admin.get(f"/projects/{surgical['id']}/agreement")
    clip_id = dispute["clip"]["id"]
    with installation.transaction() as db:
        repeat = db.scalar(select(ClipRow).filter_by(parent_id=clip_id))
        first, second = (
            db.scalar(select(LabelRow).filter_by(clip_id=each)) for each in (clip_id, repeat.id)
        )
        copy(first, batch=uuid4())
        copy(second, batch=uuid4(), clip_id=copy(repeat).id)
        copy(repeat, state="queued")
        (path,) = MIGRATIONS.glob("*_keep_one_answer_to_a_clip.py")
        with Operations.context(MigrationContext.configure(db.connection())):
            run_path(path)["upgrade"]()
    assert admin.get(f"/projects/{surgical['id']}/agreement") == agreement
    assert admin.get(f"/projects/{surgical['id']}/labelling")[0]["answers"] == 4
    assert colleague.lease(surgical) == []


def test_unsure_goes_to_the_adjudicator_who_may_not_know_either(
    admin, surgeon, surgical, add_ready
):
    add_ready(surgical)
    clip = surgeon.lease(surgical)[0]
    surgeon.answer(clip, None)
    disputes = f"/projects/{surgical['id']}/disputes"
    assert [dispute["clip"]["id"] for dispute in admin.get(disputes)] == [clip["id"]]
    for phase_id in surgical["phases"][0]["id"], None:
        admin.put(f"/clips/{clip['id']}/adjudication", {"phase_id": phase_id})
    assert admin.get(disputes) == []
    assert admin.get(f"/videos/{clip['video_id']}/timeline")["labels"] == []


def test_an_answer_that_the_adjudicator_cannot_tell_is_not_trained_on(
    admin, installation, first_opinions
):
    doubted, *others = first_opinions
    admin.put(f"/clips/{doubted['id']}/adjudication", {"phase_id": None})
    with installation.transaction() as db:
        stated = OperationLabels(
            db, *exclusive_tiers(db.get(VideoRow, doubted["video_id"]))
        ).resolved.stated
    assert np.flatnonzero(stated != UNKNOWN).tolist() == sorted(clip["sample"] for clip in others)


@pytest.mark.both_databases
def test_a_labeller_who_is_left_out_teaches_no_order(
    surgeon, surgical, add_ready, configure, installation
):
    theirs, other = add_ready(surgical, "theirs"), add_ready(surgical, "other")

    def priors():
        with installation.transaction() as db:
            video = db.get(VideoRow, other["id"])
            return repr(Teachers(db, *video.project.tracks).priors_for(video))

    unlearned = priors()
    surgeon.edit(surgical, theirs, [(0, 60, 3), (60, 120, 1)], confirms=True)
    assert priors() != unlearned
    configure(excluded_labeller_ids=[surgeon.user["id"]])
    assert priors() == unlearned

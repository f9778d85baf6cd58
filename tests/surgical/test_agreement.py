import numpy as np
import pytest

from endoloop.core.videos.tables import VideoRow
from endoloop.methods import UNKNOWN
from endoloop.surgical.labels.priors import priors_for
from endoloop.surgical.labels.service import OperationLabels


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
        stated = OperationLabels(db, db.get(VideoRow, doubted["video_id"])).resolved.stated
    assert np.flatnonzero(stated != UNKNOWN).tolist() == sorted(clip["sample"] for clip in others)


def test_a_labeller_who_is_left_out_teaches_no_order(
    surgeon, surgical, add_ready, configure, installation
):
    theirs, other = add_ready(surgical, "theirs"), add_ready(surgical, "other")

    def priors():
        with installation.transaction() as db:
            return repr(priors_for(db, db.get(VideoRow, other["id"])))

    unlearned = priors()
    surgeon.edit(surgical, theirs, [(0, 60, 3), (60, 120, 1)], confirms=True)
    assert priors() != unlearned
    configure(excluded_labeller_ids=[surgeon.user["id"]])
    assert priors() == unlearned

from uuid import uuid4

import numpy as np
import pytest

from endoloop.core.projects.tables import TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.revisions import Seen
from endoloop.methods import UNKNOWN
from endoloop.surgical.editor.marks import add_marks
from endoloop.surgical.editor.schemas import NewMarks
from endoloop.surgical.labels import chances
from endoloop.surgical.labels.marks import OperationMarks
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.presence.ranges import pick_ranges, plan_ranges
from endoloop.surgical.queue.changes import store


class Tools:
    """Two instruments in one operation of 120 frames, which is twelve clips of five samples."""

    def __init__(self, installation, admin, surgeons, add_ready):
        self.installation = installation
        self.project = admin.new_project("surgical", surgeons, clip_length=5, opening_clips=4)
        self.track = admin.add_track(self.project, "overlapping", ["Hook", "Clipper"])
        self.ids = [label["id"] for label in self.track["phases"]]
        self.video = add_ready(self.project, split="train")
        self.path = f"/projects/{self.project['id']}/lease?track_id={self.track['id']}"

    def tier(self, db):
        return Tier(db.get(VideoRow, self.video["id"]), db.get(TrackRow, self.track["id"]))

    def reviewed(self):
        """(frame, label id) -> whether it is present."""
        with self.installation.transaction() as db:
            states = OperationMarks(db, self.tier(db)).resolved.at(np.arange(120))
        known = np.argwhere(states != UNKNOWN).tolist()
        return {(frame, self.ids[label]): bool(states[frame, label]) for frame, label in known}

    def mark(self, start, end, label_id, is_present):
        mark = {"start_frame": start, "end_frame": end, "phase_id": label_id}
        new = NewMarks(key=uuid4(), marks=[mark | {"is_present": is_present}])
        with self.installation.transaction() as db:
            add_marks(db, self.tier(db), new, Seen(), None)

    def drain(self, surgeon):
        asked = []
        while clips := surgeon.post(self.path)["clips"]:
            for clip in clips:
                surgeon.answer(clip, None)
            asked += [(clip["sample"], clip["label_id"]) for clip in clips]
        return asked


@pytest.fixture
def tools(installation, admin, surgeon, colleague, add_ready):
    return Tools(installation, admin, [surgeon, colleague], add_ready)


def label_of(clip):
    return {"id": clip["label_id"]}


def shown(clip):
    frames = range(round(2 * clip["start_s"]), clip["frame"] + 1)
    return [(frame, clip["label_id"]) for frame in frames]


@pytest.mark.both_databases
def test_an_answer_marks_the_frames_shown_until_it_is_undone(tools, surgeon, colleague):
    lease = surgeon.post(tools.path)
    assert [each["remaining"] for each in lease["tracks"]] == [4, 8]
    yes, no, unsure, _ = lease["clips"]
    theirs = colleague.post(tools.path)["clips"]
    assert len({clip["sample"] for clip in [*lease["clips"], *theirs]}) == 8

    key = str(uuid4())
    assert surgeon.answer(yes, label_of(yes), key=key) == surgeon.answer(
        yes, label_of(yes), key=key
    )
    surgeon.answer(no, label_of(no))
    surgeon.answer(no, label_of(no), is_present=False)
    doubt = surgeon.answer(unsure, None)
    absent = dict.fromkeys(shown(no), False)
    assert tools.reviewed() == dict.fromkeys(shown(yes), True) | absent

    surgeon.delete(f"/clips/{unsure['id']}/answers/{doubt['key']}")
    for _ in range(2):
        surgeon.delete(f"/clips/{yes['id']}/answers/{key}")
    assert tools.reviewed() == absent
    assert {yes["id"], unsure["id"]} < {clip["id"] for clip in surgeon.post(tools.path)["clips"]}


def test_what_was_reviewed_meanwhile_is_neither_overwritten_nor_asked(tools, surgeon):
    clip = surgeon.post(tools.path)["clips"][0]
    path, answer = f"/clips/{clip['id']}/answers", {"key": str(uuid4())}
    (other,) = set(tools.ids) - {clip["label_id"]}
    assert surgeon.refusal("POST", path, answer | {"phase_id": other})[0] == 422
    tools.mark(0, 120, clip["label_id"], False)
    assert surgeon.refusal("POST", path, answer | {"phase_id": clip["label_id"]})[0] == 409
    assert [label_id for _, label_id in tools.drain(surgeon)] == [other] * 4


def test_a_model_replaces_the_clips_of_the_labels_that_it_knows(tools, surgeon):
    seen = np.zeros((60, 1), np.float32)
    seen[:30], seen[50:] = 0.5, 0.4
    tools.mark(0, 40, tools.ids[0], True)
    with tools.installation.transaction() as db:
        tier = tools.tier(db)
        tier.video.blanks = [(40, 60)]
        model = ModelRow(id=None, track_id=tier.track.id, phase_ids=tools.ids[:1])
        chances.save(db, tier.video, model, seen)
        picks = pick_ranges(db, [tier], 1, model)[tier.video.id]
        store(db, [plan_ranges(db, tier, picks, model)])
    asked = tools.drain(surgeon)
    (hook,) = [sample for sample, label_id in asked if label_id == tools.ids[0]]
    assert hook >= 50
    assert len(asked) > 1
    assert not any(20 <= sample < 30 for sample, _ in asked)


def test_a_rater_and_a_retired_track_are_asked_nothing(tools, admin, surgeon, colleague):
    clip = surgeon.post(tools.path)["clips"][0]
    ratings = {"video_ids": [tools.video["id"]], "rater_ids": [surgeon.user["id"]]}
    admin.post(f"/projects/{tools.project['id']}/ratings", ratings)
    lease = surgeon.post(tools.path)
    assert lease["clips"] == lease["tracks"] == surgeon.lease(tools.project) == []
    answer = {"key": str(uuid4()), "phase_id": None}
    assert surgeon.refusal("POST", f"/clips/{clip['id']}/answers", answer)[0] == 403

    assert colleague.post(tools.path)["clips"]
    admin.patch(f"/projects/{tools.project['id']}/tracks/{tools.track['id']}", {"retired": True})
    lease = colleague.post(tools.path)
    assert (lease["clips"], len(lease["tracks"])) == ([], 1)


def test_a_step_is_asked_within_its_phase_and_by_its_own_lease(admin, surgeon, surgical, add_ready):
    phases = [phase["id"] for phase in surgical["phases"]]
    names = [{"name": f"Step {n}", "parent_phase_id": phases[n // 20]} for n in range(46)]
    steps = admin.add_track(
        surgical, "exclusive", names, parent_track_id=surgical["tracks"][0]["id"]
    )
    video = add_ready(surgical, split="train")
    path = f"/projects/{surgical['id']}/lease?track_id={steps['id']}"
    first, second, *_ = surgeon.post(path)["clips"]
    assert first["parent_phase_id"] is None

    admin.import_phases(surgical, video, [(0, 120, 1)])
    surgeon.answer(first, steps["phases"][39])
    surgeon.delete(f"/projects/{surgical['id']}/lease")
    clip = surgeon.post(path)["clips"][0]
    assert (clip["id"], clip["parent_phase_id"]) == (second["id"], phases[1])
    assert clip["likely_phase_ids"][:3] == [steps["phases"][n]["id"] for n in (39, 38, 37)]

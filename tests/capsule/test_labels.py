"""Training and exports agree on what each frame is, and put nothing in a physician's mouth."""

from random import Random
from uuid import uuid4

import numpy as np
import pytest

from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.tables import VerdictRow
from endoloop.capsule.rounds.service import training_studies
from endoloop.core.videos.tables import VideoRow
from tests.capsule.test_reports import ASSESSMENT
from tests.support.jobs import run_queued_jobs

FRAMES = 200
HEADER = "study,start_frame,end_frame,finding\n"
MEANINGS = {
    "Normal": "normal",
    "Pylorus": "normal",
    "Not assessable": "not_assessable",
    "Reduced mucosal view": "not_assessable",
    "Ulcer": "lesion",
    "Unspecified lesion": "lesion",
}
WEAKEST_FIRST = [None, "normal", "not_assessable", "lesion"]


class Case:
    """A flagged study, its physician and its admin."""

    def __init__(self, admin, physician, project, video, installation):
        self.admin, self.physician, self.installation = admin, physician, installation
        self.project, self.video, self.path = project, video, f"/studies/{video['id']}"

    def flags(self):
        reading = self.physician.get(f"{self.path}/review")["reading_id"]
        segments = self.physician.get(f"{self.path}/readings/{reading}")["segments"]
        return [each for each in segments if each["flagged"]]

    def dismiss(self, frames, kind="normal"):
        self.physician.look_at(self.video, frames)
        key = uuid4()
        self.physician.put(f"{self.path}/dismissals/{key}", {"kind": kind, "frames": [frames]})
        return key

    def sign(self, **assessment):
        assessment |= ASSESSMENT | {"amendment_reason": "A second look"}
        draft = self.physician.put(f"{self.path}/assessment", assessment)
        signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
        self.physician.post(f"{self.path}/reports", signature)

    def blank(self, start, end):
        blanks = [{"start_frame": start, "end_frame": end}]
        mask = {"revision": 0, "regions": [], "blanks": blanks}
        self.admin.put(f"/videos/{self.video['id']}/mask", mask)

    def exported(self):
        """Each frame's meaning, as a researcher would read the file."""
        meanings = np.full(FRAMES, None)
        rows = self.admin.export_rows(self.project, "findings")
        own = [row for row in rows if row["study"] == self.video["name"]]
        for row in sorted(own, key=lambda row: WEAKEST_FIRST.index(MEANINGS[row["finding"]])):
            frames = slice(int(row["start_frame"]), int(row["end_frame"]))
            meanings[frames] = MEANINGS[row["finding"]]
        for row in own:
            if row["finding"] == "Normal":
                assert set(meanings[int(row["start_frame"]) : int(row["end_frame"])]) == {"normal"}
        return meanings

    def assert_training_equals_export(self):
        exported = self.exported()
        with self.installation.transaction(read_only=True) as db:
            video = db.get(VideoRow, self.video["id"])
            labels = StudyLabels(db, video).resolved()
            studies = list(training_studies(db, [video]))  # None while a new mask is applied.
        for meaning in WEAKEST_FIRST[1:]:
            assert labels.are(meaning).tolist() == (exported == meaning).tolist()
        for _, trained, boundaries in studies:
            assert trained.of_segments(boundaries).tolist() == [
                1 if "lesion" in frames else 0 if set(frames) == {"normal"} else -1
                for frames in np.split(exported, boundaries[1:-1])
            ]
        return exported


@pytest.fixture(scope="module")
def taught(app, admin, study):
    """A physician, and a project with a model."""
    physician = admin.new_user("physician")
    project = admin.new_project("capsule", [physician])
    admin.add_video(project, study.path)
    run_queued_jobs(app.state.installation)
    rows = "".join(f"study,{start},{end},Ulcer\n" for start, end in study.lesions)
    admin.import_files(project, ("findings.csv", HEADER + rows), complete=True)
    admin.post(f"/projects/{project['id']}/rounds", {})
    run_queued_jobs(app.state.installation)
    return physician, project


@pytest.fixture
def case(admin, taught, study, add_ready, installation):
    physician, project = taught
    video = add_ready(project, uuid4().hex, study.path)
    return Case(admin, physician, project, video, installation)


def frames_of(segments):
    return [frame for each in segments for frame in range(each["start_frame"], each["end_frame"])]


def unknown_frames(case):
    return [
        frame for frame, meaning in enumerate(case.assert_training_equals_export()) if not meaning
    ]


def test_a_signature_gives_no_verdict_on_an_undecided_flag(case):
    dismissed, *undecided = case.flags()
    assert undecided
    case.physician.look_at(case.video, (0, FRAMES))
    case.dismiss((likeliest := dismissed["ranked_frames"][0], likeliest + 1))
    case.sign()
    assert unknown_frames(case) == frames_of(undecided)
    case.physician.post(f"{case.path}/amendment")
    case.sign(wholly_normal=True)
    assert unknown_frames(case) == frames_of(undecided)

    case.physician.post(f"{case.path}/amendment")
    case.admin.patch(f"/videos/{case.video['id']}", {"split": "validation"})
    case.sign()
    assert set(case.exported()) == {"normal"}, "Flags that are hidden need no decision."


@pytest.mark.parametrize("then", ["masked", "amended and put back"])
def test_a_signature_that_an_earlier_release_stored_gives_none_either(case, then):
    undecided = frames_of(case.flags())
    case.physician.look_at(case.video, (0, FRAMES))
    case.sign()
    with case.installation.transaction() as db:
        whole = {"start_frame": 0, "end_frame": FRAMES, "kind": "normal", "source": "signed"}
        db.add(VerdictRow(video_id=case.video["id"], key=uuid4(), **whole))
    assert unknown_frames(case) == undecided

    if then == "masked":
        case.blank(undecided[0], undecided[0] + 1)
    else:
        case.physician.post(f"{case.path}/amendment")
        case.physician.delete(f"{case.path}/review")
    assert unknown_frames(case) == undecided


def test_training_and_export_agree_whatever_is_done(case, run_jobs):
    random, keys, imports = Random(0), [], []
    types = {each["name"]: each["id"] for each in case.project["finding_types"]}

    def frames(longest=40):
        start = random.randrange(FRAMES)
        return start, min(start + random.randint(1, longest), FRAMES)

    def find():
        name = random.choice(["Ulcer", "Pylorus", "Reduced mucosal view", None])
        start, end = frames(6)
        key = random.choice([uuid4(), uuid4(), *keys[-1:]])
        case.physician.add_finding(case.video, start, key, end_frame=end, type_id=types.get(name))
        keys.append(key)

    def dismiss():
        keys.append(case.dismiss(frames(), random.choice(["normal", "normal", "not_assessable"])))

    def remove():
        case.physician.delete(f"{case.path}/verdicts/{random.choice(keys)}")

    def take_in():
        rows = [(case.video["name"], *frames(9), name) for name in random.sample([*MEANINGS], 3)]
        file = ("findings.csv", HEADER + "".join("{},{},{},{}\n".format(*row) for row in rows))
        imports.append(case.admin.import_files(case.project, file, complete=random.random() < 0.3))

    def undo_import():
        if imports:
            case.admin.delete(f"/imports/{imports.pop(random.randrange(len(imports)))['id']}")

    def sign():
        case.physician.look_at(case.video, frames(120))
        case.sign()
        case.assert_training_equals_export()
        case.physician.post(f"{case.path}/amendment")

    find()
    seen = set()
    for step, act in enumerate(
        random.sample([find, dismiss, remove, take_in, undo_import, sign] * 5, 30)
    ):
        if step == 20:
            case.blank(90, 110)
            run_jobs()
        act()
        exported = case.assert_training_equals_export()
        seen |= set(exported)
        shown = case.physician.get(f"{case.path}/review")["findings"]
        lesions = [each for each in shown if each["type_id"] in {None, types["Ulcer"]}]
        blanked = range(90, 110) if step >= 20 else ()
        assert set(np.flatnonzero(exported == "lesion")) == set(frames_of(lesions)) - set(blanked)
        assert not any(exported[list(blanked)])
    assert seen == set(WEAKEST_FIRST)

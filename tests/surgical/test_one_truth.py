"""Random work through the API, against a book of what stands that the test keeps for itself."""

from collections import Counter
from random import Random
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pytest

from endoloop.core.videos.tables import VideoRow
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import DEFINITE, Label, resolve
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tiers import exclusive_tiers
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.rounds.service import training_phases
from endoloop.surgical.summaries.tables import SummaryRow
from tests.support.label_oracle import definite_labels

FRAMES, STEPS = 120, 35
SAMPLES = range(0, FRAMES, 2)
ACTIONS = {"answer": 12, "answer_late": 4, "undo": 5, "draw": 4, "adjudicate": 4}
ACTIONS |= {"import_": 1, "confirm": 1, "merge": 1}


class Entry(NamedTuple):
    runs: list  # Start frame, end frame, and the phase's first place or UNKNOWN.
    source: str
    author: object
    undo_path: str
    clip: dict | None = None


class Work:
    def __init__(self, seed, admin, surgeons, project, video):
        self.random, self.admin, self.surgeons = Random(seed), admin, surgeons
        self.project, self.video = project, video
        self.path = f"/projects/{project['id']}"
        self.book, self.leased, self.done = [], [], Counter()
        self.today = list(range(len(project["phases"])))  # Each phase's place, after mergers.

    def labels(self):
        return [
            Label(start, end, [*self.today, UNKNOWN][phase], entry.source)
            for entry in self.book
            for start, end, phase in entry.runs
            if entry.source != "second_opinion"
        ]

    def definite(self):
        held = definite_labels(self.labels(), FRAMES, SAMPLES)
        return {frame: (label.phase, label.source) for frame, label in held.items()}

    def is_confirmed(self):
        edits = [each.source for each in self.book if each.source in {"edited", "confirmed"}]
        return edits[-1:] == ["confirmed"]

    def decisions(self):
        return {each.start: each.phase for each in self.labels() if each.source == "adjudicated"}

    def some_runs(self, start, end):
        middle = self.random.randrange(start, end)
        parts = [(start, middle), (middle, end)][middle == start :]
        return [(*part, self.random.randrange(4)) for part in parts]

    def answer(self):
        surgeon = self.random.choice(self.surgeons)
        clips = surgeon.lease(self.project)
        surgeon.delete(f"{self.path}/lease")
        for clip in clips:
            assert clip["blind"] or clip["frame"] not in self.definite()
            self.leased.append((surgeon, clip))
        if clips:
            self.send(surgeon, clips[0])

    def answer_late(self):
        if self.leased:
            self.send(*self.random.choice(self.leased))

    def send(self, surgeon, clip):
        frame, key = clip["frame"], str(uuid4())
        # "Unsure" about a filmstrip is about a range, and a merger hides that a clip has one.
        may_doubt = clip["blind"] or (not clip["filmstrip"] and not self.done["merger"])
        place = self.random.choice([frame // 30] * 4 + [0, 1] + [UNKNOWN] * may_doubt)
        phase_id = None if place == UNKNOWN else self.project["phases"][place]["id"]
        path = f"/clips/{clip['id']}/answers"
        status = surgeon.http.post(path, json={"key": key, "phase_id": phase_id}).status_code

        decided = self.decisions() | {each: held[0] for each, held in self.definite().items()}
        said = [*self.today, UNKNOWN][place]
        is_ignored = not clip["blind"] and (self.is_confirmed() or decided.get(frame, said) != said)
        assert status == (409 if is_ignored else 201)
        if not is_ignored:
            source = "second_opinion" if clip["blind"] else "answered"
            self.strike(
                lambda each: each.author is surgeon and each.clip and each.clip["id"] == clip["id"]
            )
            self.book.append(
                Entry([(frame, frame + 1, place)], source, surgeon, f"{path}/{key}", clip)
            )

    def strike(self, is_struck):
        self.book = [each for each in self.book if not is_struck(each)]

    def undo(self):
        if self.book:
            entry = self.random.choice(self.book[-4:])
            entry.author.delete(entry.undo_path)
            self.strike(lambda each: each is entry)

    def draw(self):
        start = self.random.randrange(FRAMES)
        end = self.random.choice([FRAMES, min(start + self.random.randint(1, 15), FRAMES)])
        self.edit([(start, end, self.random.randrange(4))], "edited")

    def confirm(self):
        self.edit(self.some_runs(0, FRAMES), "confirmed")

    def edit(self, runs, source):
        surgeon, key = self.random.choice(self.surgeons), str(uuid4())
        surgeon.edit(self.project, self.video, runs, key=key, confirms=source == "confirmed")
        self.book.append(Entry(runs, source, surgeon, f"/videos/{self.video['id']}/edits/{key}"))

    def import_(self):
        start = self.random.randrange(FRAMES - 20)
        runs = self.some_runs(start, start + 20)
        done = self.admin.import_phases(self.project, self.video, runs)
        self.book.append(Entry(runs, "imported", self.admin, f"/imports/{done['id']}"))

    def adjudicate(self):
        if clips := [each.clip for each in self.book if each.source == "answered"]:
            clip, place = self.random.choice(clips), self.random.randrange(-1, 4)
            frame, path = clip["frame"], f"/clips/{clip['id']}/adjudication"
            phase_id = None if place == UNKNOWN else self.project["phases"][place]["id"]
            self.admin.put(path, {"phase_id": phase_id})
            if self.settled().get(frame) != [*self.today, UNKNOWN][place]:
                self.strike(lambda each: (each.source, each.runs[0][0]) == ("adjudicated", frame))
                self.book.append(
                    Entry([(frame, frame + 1, place)], "adjudicated", self.admin, path)
                )

    def merge(self):
        if not self.done["merger"]:
            gone, kept = (phase["id"] for phase in self.project["phases"][1:3])
            self.admin.post(f"{self.path}/phases/{gone}/merger", {"into_phase_id": kept})
            self.today = [0, 1, *range(1, len(self.today) - 1)]
            self.done["merger"] += 1

    def settled(self):
        held = self.definite()
        return {
            frame: phase
            for frame, phase in self.decisions().items()
            if phase == UNKNOWN or held[frame][0] == phase
        }


def per_frame(spans, said):
    return {
        frame: said(span)
        for span in spans
        for frame in range(int(span["start_frame"]), int(span["end_frame"]))
    }


def assert_one_label(work, installation):
    admin, phases = work.admin, work.admin.get(work.path)["phases"]
    places = {phase[field]: place for place, phase in enumerate(phases) for field in ("id", "name")}
    timeline = admin.get(f"/videos/{work.video['id']}/timeline")
    shown = per_frame(timeline["labels"], lambda span: (places[span["phase_id"]], span["source"]))
    definite = work.definite()
    assert {frame: each for frame, each in shown.items() if each[1] in DEFINITE} == definite
    assert timeline["confirmed"] == work.is_confirmed()

    is_trusted = per_frame(timeline["spread"], lambda span: span["trusted"])
    labelled = {
        frame: phase
        for frame, (phase, _) in shown.items()
        if frame in definite or is_trusted[frame]
    }
    rows = admin.export_rows(work.project, "csv") if labelled else []
    assert per_frame(rows, lambda row: places[row["phase"]]) == labelled
    answered = {each[:3] for each in work.labels() if each.source == "answered"}
    for frame, source in per_frame(rows, lambda row: row["source"]).items():
        if frame in definite:
            assert source == ("imported" if definite[frame][1] == "imported" else "answered")
        else:
            assert source == "spread" or (frame, frame + 1, labelled[frame]) in answered

    samples = [labelled.get(frame, UNKNOWN) for frame in SAMPLES]
    assert (
        resolve(work.labels(), FRAMES, len(phases), samples=np.array(SAMPLES)).trusted.tolist()
        == samples
    )
    (summary,) = admin.get(f"{work.path}/labelling")
    share = 1 - samples.count(UNKNOWN) / len(samples)
    assert summary["labelled_share"] == timeline["labelled_share"] == pytest.approx(share)
    assert summary["answers"] == sum(each.source == "answered" for each in work.book)

    with installation.transaction(read_only=True) as db:
        video = db.get(VideoRow, work.video["id"])
        learned = training_phases(db, [video], *video.project.tracks).get(
            video.id, np.full(len(samples), UNKNOWN)
        )
        measured = OperationLabels(db, *exclusive_tiers(video)).resolved.to_measure()
    assert learned.tolist() == samples
    assert_summarised(work, installation, labelled, samples)
    vouched = definite if {"imported", "confirmed"} & {each.source for each in work.book} else {}
    assert measured.tolist() == [vouched.get(frame, [UNKNOWN])[0] for frame in SAMPLES]


def assert_summarised(work, installation, labelled, samples):
    (course,) = work.admin.get(f"{work.path}/insights")["operations"]
    ids = [phase["id"] for phase in work.admin.get(work.path)["phases"]]
    runs = [
        x | {"start_frame": 2 * x["start_s"], "end_frame": 2 * x["end_s"]} for x in course["runs"]
    ]
    assert per_frame(runs, lambda run: ids.index(run["phase_id"])) == labelled
    stated = resolve(work.labels(), FRAMES, len(ids), samples=np.array(SAMPLES)).stated
    with installation.transaction(read_only=True) as db:
        row = db.get(SummaryRow, (work.video["id"], work.project["tracks"][0]["id"]))
    assert row.learnable_samples == len(samples) - samples.count(UNKNOWN)
    assert (row.examples or [[0] * len(ids)]) == [[(stated == x).sum() for x in range(len(ids))]]


def assert_one_agreement(work, installation):
    def place(entry):
        return [*work.today, UNKNOWN][entry.runs[0][2]]

    with installation.transaction(read_only=True) as db:
        seconds = [each for each in work.book if each.source == "second_opinion"]
        repeats = [(db.get(ClipRow, each.clip["id"]).parent_id, each) for each in seconds]
    firsts = [each for each in work.book if each.source == "answered"]
    pairs = [
        (first, second)
        for parent_id, second in repeats
        for first in firsts
        if first.clip["id"] == parent_id and first.author is not second.author
        if place(first) != UNKNOWN
    ]
    agrees = {a.clip["id"]: place(a) == place(b) for a, b in pairs if place(b) != UNKNOWN}
    agreement = work.admin.get(f"{work.path}/agreement")
    assert (agreement["pairs"], agreement["agreed"]) == (len(agrees), sum(agrees.values()))

    doubted = [each for each in firsts if place(each) == UNKNOWN]
    doubted += [first for first, second in pairs if place(first) != place(second)]
    frames = {each.clip["frame"] for each in doubted} | set(work.decisions())
    disputes = work.admin.get(f"{work.path}/disputes?state=all")
    assert sorted((each["clip"]["frame"], each["settled"]) for each in disputes) == [
        (frame, frame in work.settled()) for frame in sorted(frames)
    ]
    work.done["pairs"] += len(agrees)


def test_screen_queue_training_measuring_agreement_and_export_tell_the_same(
    admin, surgeon, colleague, add_ready, installation
):
    done, surgeons = Counter(), [surgeon, colleague]
    for seed in range(2):
        project = admin.new_project("surgical", surgeons, second_opinion_share=1)
        work = Work(seed, admin, surgeons, project, add_ready(project))
        for action in work.random.choices(list(ACTIONS), list(ACTIONS.values()), k=STEPS):
            getattr(work, action)()
            assert_one_label(work, installation)
            assert_one_agreement(work, installation)
            done.update(each.source for each in work.book)
        done += work.done
    assert set(done) == {*DEFINITE, "answered", "second_opinion", "merger", "pairs"}

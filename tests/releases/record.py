"""Record what this release stores, for later ones to open: `python -m tests.releases.record`.

The archive holds a small data folder, its backup, its encoder, and what the API says of it.
"""

import contextlib
import json
import shutil
import tarfile
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from PIL import Image

from endoloop.cli.main import app as command_line
from endoloop.core.accounts.service import invite_first_admin
from endoloop.demo.footage.study import write_study
from tests.releases.stored_folder import STORED, opened, reply_to
from tests.support.footage import numbered_pictures, write_video
from tests.support.jobs import run_queued_jobs
from tests.support.tiny_encoder import write_tiny_encoder
from tests.support.valid_requests import MAPPING, PHRASE

RUNS = [(0, 20, 0), (20, 40, 1), (40, 60, 2)]


def fill_surgical(admin, footage, work):
    surgeons = [admin.new_user("surgeon"), admin.new_user("surgeon")]
    project = admin.new_project("surgical", surgeons, second_opinion_share=1)
    source = write_video(footage / "operation.mp4", numbered_pictures(60), fps=2)
    imported, edited, answered = (
        admin.add_video(project, source, name=name, patient_code=name, split=split)
        for name, split in [("imported", "validation"), ("edited", "train"), ("answered", "train")]
    )
    work()
    admin.import_phases(project, imported, RUNS)
    surgeons[0].edit(project, edited, RUNS, confirms=True)
    mask = {"regions": [{"left": 0, "top": 0, "right": 0.2, "bottom": 0.2}], "revision": 0}
    admin.put(
        f"/videos/{answered['id']}/mask", mask | {"blanks": [{"start_frame": 0, "end_frame": 4}]}
    )
    work()
    for surgeon, phase in zip(surgeons, project["phases"], strict=False):
        surgeon.answer(surgeon.lease(project)[0], phase, seconds=3)
        surgeon.delete(f"/projects/{project['id']}/lease")

    yield from fill_tracks(admin, project, edited, surgeons, work)

    of_project = ["labelling", "agreement", "disputes", "export?to=csv&include=answered"]
    yield from (f"/projects/{project['id']}/{part}" for part in of_project)
    for video in (imported, edited, answered):
        parts = ["timeline", "mask", "playable.mp4"]
        yield from (f"/videos/{video['id']}/{part}" for part in parts)
    yield from finish(admin, project, work)
    yield from fill_held(admin, project, source, work)


def fill_held(admin, project, source, work):
    """Under pseudonyms: one video that has been released, and one that waits."""
    path = f"/projects/{project['id']}"
    admin.patch(path, {"holds_new_footage": True})
    released, held = (
        admin.add_video(project, source, name=None, patient_code=None) for _ in range(2)
    )
    work()
    revision = admin.get(f"/videos/{released['id']}/contact-sheet")["revision"]
    admin.post(
        f"{path}/releases", {"checked": [{"video_id": released["id"], "revision": revision}]}
    )
    work()
    yield from (f"/videos/{released['id']}/mask", f"/videos/{held['id']}/contact-sheet")
    yield f"{path}/held-videos"


def fill_tracks(admin, project, video, surgeons, work):
    """Every kind of track, raters, comments and a snapshot."""
    path, own, first = f"/projects/{project['id']}", f"/videos/{video['id']}", surgeons[0]
    steps = admin.add_track(project, "exclusive", ["Open", "Close"])
    events = admin.add_track(project, "overlapping", ["Bleeding"], attributes={"Grade": ["1", "2"]})
    grade = admin.add_track(project, "whole_video", ["Easy", "Hard"])
    span = {"start_frame": 2, "end_frame": 9}
    mark = {"phase_id": events["phases"][0]["id"], "is_present": True, "attributes": {"Grade": "2"}}
    for track, part, said in [
        (steps, "edits", {"spans": [span | {"phase_id": steps["phases"][1]["id"]}]}),
        (events, "marks", {"marks": [span | mark]}),
        (grade, "value", {"phase_id": grade["phases"][1]["id"]}),
    ]:
        first.post(f"{own}/{part}?track_id={track['id']}", said | {"key": str(uuid4())})
        yield f"{own}/{part.replace('edits', 'timeline')}?track_id={track['id']}"
    first.post(f"{own}/threads", {"key": str(uuid4()), "frame": 3, "text": "Why?"})
    admin.post(f"{own}/examples", {"phase_id": project["phases"][0]["id"], "frame": 4})
    admin.post(f"{path}/mappings", MAPPING)

    given = {"video_ids": [video["id"]], "rater_ids": [each.user["id"] for each in surgeons]}
    ratings = admin.post(f"{path}/ratings", given)["ratings"]
    for rater, rating, change in zip(surgeons, ratings, (20, 24), strict=True):
        rater.edit(project, video, [(0, change, 0), (change, 60, 1)])
        rater.put(f"/ratings/{rating['id']}/submission", {})
    admin.put(f"{own}/lock")
    admin.post(f"{path}/snapshots", {})
    work()
    yield f"{own}/threads"
    parts = ["examples", "mappings", "ratings", "snapshots", "export?to=csv&include=rated"]
    yield from (f"{path}/{part}" for part in parts)


def fill_capsule(admin, footage, work):
    physician, colleague = admin.new_user("physician"), admin.new_user("physician")
    project = admin.new_project("capsule", [physician, colleague])
    admin.put(f"/projects/{project['id']}/letterhead", {"hospital": "Klinik", "logo_base64": None})
    physician.post(f"/projects/{project['id']}/report-templates", PHRASE)
    studies, findings = [], []
    for seed, split in enumerate(["train", "train", "validation", "train"]):
        folder = footage / f"study{seed}"
        findings += [(folder.name, *lesion) for lesion in write_study(folder, 60, seed)]
        for picture in folder.iterdir():
            Image.open(picture).resize((32, 32)).save(picture)
        zipped = Path(shutil.make_archive(folder, "zip", folder))
        studies.append(admin.add_video(project, zipped, split=split))
    work()
    signed, path = studies[-1], f"/studies/{studies[-1]['id']}"
    admin.import_findings(project, [each for each in findings if each[0] != signed["name"]])
    yield from finish(admin, project, work)

    physician.look_at(signed, (0, 60))
    physician.add_finding(signed, 30, grade="P1", note="Läsion")
    physician.put(f"{path}/dismissals/{uuid4()}", {"kind": "normal", "frames": [[0, 10]]})
    physician.put(f"{path}/landmarks", {"duodenal": {"frame": 5}})
    physician.patch(f"{path}/bookmarks", {"frame": 20, "is_set": True})
    question = {"frame": 30, "colleague_id": colleague.user["id"], "question": "Blood?"}
    physician.post(f"{path}/opinions", question | {"key": str(uuid4())})
    assessment = {"completeness": "complete", "cleanliness": "good"}
    draft = physician.put(
        f"{path}/assessment", assessment | {"indication": "Anaemia", "conclusion": "One lesion"}
    )
    physician.post(f"{path}/reports", {"fingerprint": draft["fingerprint"]})

    reading_id = admin.get(f"{path}/review")["reading_id"]
    parts = ["review", f"readings/{reading_id}", "report", "reports/1.pdf", "reports/1.json"]
    yield from (f"{path}/{part}" for part in [*parts, "opinions"])
    parts = ["studies", "export?to=findings", "letterhead", "report-templates"]
    yield from (f"/projects/{project['id']}/{part}" for part in parts)


def finish(admin, project, work):
    """Runs a round. Yields the paths that either kind of project has."""
    path = f"/projects/{project['id']}"
    started = admin.post(f"{path}/rounds", {})
    work()
    model = admin.get(f"/rounds/{started['id']}")["model"]
    yield f"/models/{model['id']}/weights"
    yield from (f"{path}{part}" for part in ("", "/videos", "/rounds", "/imports"))
    for video in admin.get(f"{path}/videos"):
        parts = ["frame-times", "stills/9", "thumbnails/9"]
        yield from (f"/videos/{video['id']}/{part}" for part in parts)


def record(folder, footage):
    write_tiny_encoder(folder / "encoder")
    with opened(folder) as (installation, nobody):
        with installation.transaction() as db:
            link = invite_first_admin(db)
        admin = nobody.accept(link, username="admin", name="Admin")
        work = partial(run_queued_jobs, installation)
        paths = [
            *fill_surgical(admin, footage, work),
            *fill_capsule(admin, footage, work),
            "/users",
            "/notices",
        ]
        replies = {path: reply_to(admin, path) for path in paths}
    (folder / "replies.json").write_text(json.dumps(replies, indent=1))
    command_line(["backup", "backup", "--data-dir", "data"], standalone_mode=False)


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryDirectory() as footage,
        contextlib.chdir(folder),
    ):
        record(Path(), Path(footage))
        with tarfile.open(STORED / f"{version('endoloop')}.tar.xz", "x:xz", preset=9) as archive:
            archive.add(".", filter=without_owner)

"""A request that every route accepts, on an installation that forgets each change.

So each route can be called by anyone, in any order, and always meets rows that exist.
"""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import uuid4
from zipfile import ZipFile

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import delete, select

from endoloop.core.accounts.tables import AttemptsRow
from endoloop.core.jobs.tables import JobRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.surgical.rounds.tables import PredictionImportRow
from tests.support.servers import BACKENDS
from tests.support.valid_requests import (
    ASSESSMENT,
    MAPPING,
    PHASE_FILE,
    PHRASE,
    bodies,
    other_options,
)

# In one process, so that requests are generated once for both databases.
REHEARSALS = [pytest.param(name, marks=pytest.mark.xdist_group("rehearsal")) for name in BACKENDS]
API = "/api/v1"
PATIENT = "Mustermann"
"""Whom files are called after."""
_ABOUT_RATERS = ("/ratings", "/comparison", "/settlements", "/lock", "/unlocking")
_ABOUT_CAPSULES = ("/studies", "/finding-types", "/opinions", "/report-templates", "/letterhead")


@dataclass
class Call:
    method: str
    path: str
    ids: dict
    options: dict = field(default_factory=dict)
    """For httpx: `json`, `params`, `headers`, `files` or `content`."""


def routes_of(app):
    """Name to method and path, whether or not the OpenAPI schema shows them."""
    return {
        route.name: (method, route.path.removeprefix(API))
        for route in iter_route_contexts(app.routes)
        if route.path.startswith(API)
        for method in sorted(route.methods, reverse=True)
    }


class Rehearsal:
    def __init__(self, app, admin, run_jobs, operation_path, study_path):
        self.app, self.http, self.footage = app, admin.connect(), operation_path
        self.routes = routes_of(app)
        roles = {
            "surgeon": "surgeon",
            "adjudicator": "surgeon",
            "physician": "physician",
            "researcher": "researcher",
            "other surgeon": "surgeon",
            "other physician": "physician",
            "other researcher": "researcher",
        }
        self.people = {"admin": admin} | {who: admin.new_user(roles[who]) for who in roles}
        _, surgeon, adjudicator, physician, researcher, *outsiders = self.people.values()
        admin.new_project("surgical", outsiders, adjudicator_ids=[outsiders[0].user["id"]])
        # Everyone is in both projects, so that only their role can stop them.
        team = [surgeon, adjudicator, physician, researcher]
        self.surgical = admin.new_project(
            "surgical", team, adjudicator_ids=[adjudicator.user["id"]], second_opinion_share=0
        )
        self.capsule = admin.new_project("capsule", team)
        self._add_footage(admin, physician, operation_path, study_path)
        run_jobs()
        self.ids, self.keys = {"version": 1, "file_format": "json", "sample": 0}, {}
        self._label(admin, surgeon, run_jobs)
        self._pack(admin, run_jobs, study_path.with_name("model.zip"))
        self._mark(admin, surgeon)
        self._freeze(admin, run_jobs)
        self._read(physician)
        self._consult(admin, physician)
        self._discuss(admin, surgeon)
        self._rate(admin, team, run_jobs)
        self._hold(admin, team, run_jobs, study_path)
        self._make_credentials(admin)

    def _add_footage(self, admin, physician, operation_path, study_path):
        """Every file has the patient's name, and so have the pictures within."""
        operation, study, broken, mixed, copy = (
            study_path.with_name(f"{PATIENT} {each}")
            for each in ("a.mp4", "b.zip", "c.mp4", "d.zip", "e.mp4")
        )
        shutil.copy(operation_path, operation)
        shutil.copy(operation_path, copy)
        shutil.copy(study_path, study)
        broken.write_bytes(operation.read_bytes()[:300])
        with ZipFile(study, "a") as archive, ZipFile(mixed, "w") as two_series:
            picture = archive.read(archive.namelist()[-1])
            archive.writestr(f"{PATIENT}.jpg", picture)
            for path in ("a/1", "a/2", "b/1", "b/2"):
                two_series.writestr(f"{PATIENT} {path}.jpg", picture)
        unnamed = {"name": None, "patient_code": None, "allow_duplicate": False}
        self.operation = admin.add_video(
            self.surgical, operation, name="operation", patient_code=None
        )
        self.study = physician.add_video(self.capsule, study, **unnamed)
        self.unusable = [
            *(admin.add_video(self.surgical, each, **unnamed) for each in (broken, copy)),
            physician.add_video(self.capsule, mixed, **unnamed),
        ]

    def _label(self, admin, surgeon, run_jobs):
        self.phase_ids = [phase["id"] for phase in self.surgical["phases"]]
        clip = surgeon.lease(self.surgical)[0]
        self.keys["undo_answer"] = surgeon.answer(clip, None)["key"]
        admin.import_phases(self.surgical, {"name": f"{PATIENT} a"}, [(0, 30, 0), (30, 60, 1)])
        started = admin.post(f"/projects/{self.surgical['id']}/rounds", {})
        run_jobs()
        self.keys["undo_edit"] = str(uuid4())
        admin.put(f"/clips/{clip['id']}/adjudication", {"phase_id": self.phase_ids[0]})
        surgeon.edit(self.surgical, self.operation, [(0, 5, 0)], key=self.keys["undo_edit"])
        self.ids |= {
            "clip_id": clip["id"],
            "phase_id": self.phase_ids[0],
            "track_id": self.surgical["tracks"][0]["id"],
            "job_id": self.operation["job"]["id"],
            "round_id": started["id"],
            "model_id": admin.get(f"/rounds/{started['id']}")["model"]["id"],
            "name": "config.json",
            "chart": "operations",
            "mapping_id": admin.post(f"/projects/{self.surgical['id']}/mappings", MAPPING)["id"],
            "import_id": int(admin.draft_import(self.surgical, PHASE_FILE).rpartition("/")[2]),
        }

    def _pack(self, admin, run_jobs, path):
        admin.post(f"/models/{self.ids['model_id']}/packing")
        run_jobs()
        path.write_bytes(admin.http.get(f"/models/{self.ids['model_id']}/bundle").content)
        self.bundle = path

    def _mark(self, admin, surgeon):
        """On the kinds of track that the editor has routes of their own for."""
        self.edits, self.tracks_meant = {}, {}
        for kind, part, verb in [("overlapping", "marks", "add"), ("whole_video", "value", "set")]:
            track = admin.add_track(self.surgical, kind, ["One", "Other"])
            said, meant = {"phase_id": track["phases"][0]["id"]}, {"track_id": track["id"]}
            if part == "marks":
                said = {"marks": [said | {"start_frame": 2, "end_frame": 9, "is_present": True}]}
            self.keys[f"undo_{part}"] = key = str(uuid4())
            surgeon.post(
                f"/videos/{self.operation['id']}/{part}", said | {"key": key}, params=meant
            )
            self.edits[f"{verb}_{part}"] = said | {"key": str(uuid4())}
            for name in (f"get_{part}", f"{verb}_{part}", f"undo_{part}"):
                self.tracks_meant[name] = {"params": meant}

    def _freeze(self, admin, run_jobs):
        snapshot = admin.post(f"/projects/{self.surgical['id']}/snapshots", {})
        export = admin.post(f"/snapshots/{snapshot['id']}/exports", {"footage": "videos"})
        run_jobs()
        self.ids |= {"snapshot_id": snapshot["id"], "export_id": export["id"]}

    def _read(self, physician):
        """Signed and then amended, so there is both a version and a draft."""
        path = f"/studies/{self.study['id']}"
        physician.put(f"{path}/assignment", {"assignee_id": physician.user["id"]})
        physician.look_at(self.study, (0, 20))
        self.keys["remove_verdict"] = str(physician.add_finding(self.study, 3))
        draft = physician.put(f"{path}/assessment", ASSESSMENT)
        self.signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
        physician.post(f"{path}/reports", self.signature)
        physician.post(f"{path}/amendment")
        self.signature["fingerprint"] = physician.put(f"{path}/assessment", ASSESSMENT)[
            "fingerprint"
        ]
        self.ids["reading_id"] = physician.get(f"{path}/review")["reading_id"]
        templates = f"/projects/{self.capsule['id']}/report-templates"
        self.ids["template_id"] = physician.post(templates, PHRASE)["id"]
        self.ids["type_id"] = self.capsule["finding_types"][0]["id"]

    def _consult(self, admin, physician):
        self.people["colleague"] = colleague = admin.new_user("physician")
        members = [each["id"] for each in (*self.capsule["members"], colleague.user)]
        admin.patch(f"/projects/{self.capsule['id']}", {"member_ids": members})
        self.question = {"frame": 5, "colleague_id": colleague.user["id"], "question": "Blood?"}
        path = f"/studies/{self.study['id']}/opinions"
        physician.post(path, self.question | {"key": str(uuid4())})
        self.ids["opinion_id"] = physician.get(path)[0]["id"]

    def _rate(self, admin, team, run_jobs):
        """In a project of its own, because a rater is blind to the operation."""
        surgeon, adjudicator, *_ = team
        project = admin.new_project("surgical", team, adjudicator_ids=[adjudicator.user["id"]])
        video = admin.add_video(project, self.footage, name="rated")
        run_jobs()
        raters = [surgeon.user["id"], adjudicator.user["id"]]
        given = {"video_ids": [video["id"]], "rater_ids": raters}
        unfinished, finished = admin.post(f"/projects/{project['id']}/ratings", given)["ratings"]
        for rater in (surgeon, adjudicator):
            rater.edit(project, video, [(0, 120, 0)])
        adjudicator.put(f"/ratings/{finished['id']}/submission", {})
        self.keys["undo_settlement"] = key = str(uuid4())
        adjudicator.post(f"/videos/{video['id']}/settlements", {"key": key, "stretches": []})
        self.rated, self.ids["rating_id"] = (project, video), unfinished["id"]

    def _hold(self, admin, team, run_jobs, study_path):
        project = admin.new_project("capsule", team, holds_new_footage=True)
        self.held = project, self.people["physician"].add_video(project, study_path)
        run_jobs()
        sheet = admin.get(f"/videos/{self.held[1]['id']}/contact-sheet")
        self.checked = {"video_id": self.held[1]["id"], "revision": sheet["revision"]}

    def _discuss(self, admin, surgeon):
        path, example = f"/videos/{self.operation['id']}", {"phase_id": self.phase_ids[0]}
        thread = surgeon.post(f"{path}/threads", {"key": str(uuid4()), "frame": 3, "text": "Why?"})
        self.ids |= {"thread_id": thread["id"], "comment_id": thread["comments"][0]["id"]}
        self.ids["example_id"] = admin.post(f"{path}/examples", example | {"frame": 3})["id"]

    def _make_credentials(self, admin):
        invited = admin.post("/users", {"username": "invited", "name": "I", "role": "surgeon"})
        self.ids |= {"user_id": invited["user"]["id"], "token": invited["path"].rpartition("/")[2]}
        self.credentials, self.token_ids = {"nobody": {}}, {}
        for who, person in self.people.items():
            token = person.post("/tokens", {"name": "Script"})
            self.token_ids[who] = token["id"]
            session = person.http.cookies["endoloop_session"]
            self.credentials[who] = {"Cookie": f"endoloop_session={session}"}
            self.credentials[f"{who}'s token"] = {"Authorization": f"Bearer {token['secret']}"}

    def call_to(self, name, by):
        """One that is valid for the person named."""
        method, path = self.routes[name]
        capsule = name in {"add_video", "look_up_footage", "search_worklist"} or any(
            part in path for part in _ABOUT_CAPSULES
        )
        project, video = (self.capsule, self.study) if capsule else (self.surgical, self.operation)
        if any(part in path for part in _ABOUT_RATERS):
            project, video = self.rated
        if name in {"list_held_videos", "get_contact_sheet", "release_videos"}:
            project, video = self.held
        ids = self.ids | {
            "project_id": project["id"],
            "video_id": video["id"],
            "key": self.keys.get(name, "00000000-0000-4000-8000-000000000001"),
            "token_id": self.token_ids[by],
        }
        options = {"json": body} if (body := bodies(self).get(name)) is not None else {}
        # An upload is a file, which no rollback restores.
        if name == "add_video":
            options["json"]["upload_ids"] = [self.people[by].upload(self.footage)]
        if "/model-imports" in path:
            options["json"]["upload_id"] = self.people[by].upload(self.bundle)
        if "{upload_id}" in path:
            begun = self.people[by].http.post("/uploads", headers={"Upload-Length": "1"})
            ids["upload_id"] = begun.headers["Location"].rpartition("/")[2]
        return Call(method, path, ids, options | other_options(self).get(name, {}))

    def send(self, call, caller):
        self.http.cookies.clear()
        headers = call.options.get("headers", {}) | self.credentials[caller]
        path = call.path.format_map(call.ids)
        response = self.http.request(call.method, path, **call.options | {"headers": headers})
        if (call.method, call.path) == self.routes["import_predictions"]:
            self._forget_running_round()
        return response

    def _forget_running_round(self):
        """It is committed before its files are written, and would keep any other from starting."""
        is_running = JobRow.state == "running"
        with self.app.state.installation.engine.begin() as connection:
            ids = connection.scalars(select(RoundRow.id).join(JobRow).where(is_running)).all()
            connection.execute(
                delete(PredictionImportRow).where(PredictionImportRow.round_id.in_(ids))
            )
            connection.execute(delete(RoundRow).where(RoundRow.id.in_(ids)))
            connection.execute(delete(JobRow).where(is_running))


def forget_changes(installation):
    """From now on a transaction meets every constraint, and is then rolled back."""
    lasting = installation.transaction

    @contextmanager
    def transaction(**options):
        with lasting(**options) as db:
            # Attempts at a password are committed midway, and would add up.
            if not options.get("read_only"):
                db.execute(delete(AttemptsRow))
            yield db
            db.flush()
            db.expunge_all()
            db.rollback()
            db.after_commit.clear()

    installation.transaction = transaction

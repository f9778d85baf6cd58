"""A signed-in client of the HTTP API, with shortcuts for what most tests need first."""

import asyncio
import base64
import csv
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from urllib.parse import unquote
from uuid import uuid4

import httpx

PASSWORD = "a long test password"

_numbers = count(1)


class Api:
    """`get`, `post` and so on expect success and return the body; `http` is the raw client."""

    def __init__(self, connect, user=None):
        self.connect = connect
        self.http = connect()
        self.user = user

    def call(self, method, path, json=None, **options):
        response = self.http.request(method, path, json=json, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.call("POST", path, json, **options)

    def put(self, path, json=None):
        return self.call("PUT", path, json)

    def patch(self, path, json):
        return self.call("PATCH", path, json)

    def delete(self, path):
        return self.call("DELETE", path)

    def refusal(self, method, path, json=None, **options):
        """The status and message of a call that must fail."""
        response = self.http.request(method, path, json=json, **options)
        assert response.is_client_error, f"{method} {path}: {response.status_code}"
        return response.status_code, response.json()["detail"]

    def accept(self, link, **account):
        """A client of the account that a one-time link is for."""
        other = Api(self.connect)
        token = link.rpartition("/")[2]
        other.user = other.post(
            f"/invitations/{token}/acceptance", {"password": PASSWORD, **account}
        )
        return other

    def new_user(self, role):
        name = f"{role}{next(_numbers)}"
        created = self.post("/users", {"username": name, "name": name.title(), "role": role})
        return self.accept(created["path"])

    def with_token(self, **settings):
        """A client of the same account that has only a new API token."""
        secret = self.post("/tokens", {"name": "Script", **settings})["secret"]
        script = Api(self.connect, self.user)
        script.http.headers["Authorization"] = f"Bearer {secret}"
        return script

    def new_project(self, kind, members=(), **settings):
        if kind == "surgical":
            settings.setdefault("phases", self.get("/phase-presets/cholec80"))
        settings.setdefault("holds_new_footage", False)
        member_ids = [member.user["id"] for member in members]
        project = {"name": f"Project {next(_numbers)}", "kind": kind, "member_ids": member_ids}
        return self.post("/projects", project | settings)

    def add_track(self, project, kind, names, **more):
        """`names` are those of its labels, or whole labels."""
        phases = [{"name": each} if isinstance(each, str) else each for each in names]
        track = {"name": f"Track {next(_numbers)}", "kind": kind, "phases": phases}
        return self.post(f"/projects/{project['id']}/tracks", track | more)

    def upload(self, path):
        data, tus = path.read_bytes(), {"Tus-Resumable": "1.0.0"}
        metadata = f"filename {base64.b64encode(path.name.encode()).decode()},filetype Ki8q"
        created = self.http.post(
            "/uploads", headers=tus | {"Upload-Length": str(len(data)), "Upload-Metadata": metadata}
        )
        assert created.status_code == 201, created.text
        upload_id = created.headers["Location"].rpartition("/")[2]
        headers = tus | {"Upload-Offset": "0", "Content-Type": "application/offset+octet-stream"}
        self.call("PATCH", f"/uploads/{upload_id}", content=data, headers=headers)
        return upload_id

    def add_video(self, project, path, *later_parts, **details):
        """Each is a video or a zip of frames. Many tests add the same footage several times."""
        video = {"name": path.stem, "patient_code": path.stem, "allow_duplicate": True}
        video["upload_ids"] = [self.upload(part) for part in (path, *later_parts)]
        return self.post(f"/projects/{project['id']}/videos", video | details)

    def processed_videos(self, project):
        """The project's videos, once none is being processed."""
        return wait_for(
            lambda: self.get(f"/projects/{project['id']}/videos"),
            lambda videos: all(video["state"] != "processing" for video in videos),
        )

    def draft_import(self, project, *files):
        """`files` are (name, content). Returns the draft's path."""
        parts = [("files", file) for file in files]
        draft = self.post(f"/projects/{project['id']}/imports", files=parts)
        return f"/imports/{draft['id']}"

    def import_files(self, project, *files, **choices):
        return self.post(f"{self.draft_import(project, *files)}/application", choices)

    def import_phases(self, project, video, runs):
        """`runs` are (start frame, end frame, the phase's place in the project)."""
        names = [phase["name"] for phase in project["phases"]]
        rows = [
            f"{frame}\t{names[place]}\n"
            for start, end, place in runs
            for frame in range(start, end)
        ]
        file = (f"{video['name']}-phase.txt", "".join(["Frame\tPhase\n", *rows]))
        return self.import_files(project, file, fps="own")

    def import_findings(self, project, findings, complete=True):
        """`findings` are (study name, start frame, end frame)."""
        rows = [f"{study},{start},{end},bleeding\n" for study, start, end in findings]
        file = ("findings.csv", "".join(["study,start_frame,end_frame,finding\n", *rows]))
        return self.import_files(project, file, complete=complete, names={"bleeding": "lesion"})

    def export(self, project, to, **options):
        """The download's name and content."""
        response = self.http.get(f"/projects/{project['id']}/export", params={"to": to, **options})
        assert response.is_success, response.text
        _, name = response.headers["Content-Disposition"].split(";")
        return unquote(name.removeprefix(" filename*=UTF-8''")), response.content

    def export_rows(self, project, to, **options):
        _, content = self.export(project, to, **options)
        return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))

    def lease(self, project):
        return self.post(f"/projects/{project['id']}/lease")["clips"]

    def answer(self, clip, phase, **more):
        answer = {"key": str(uuid4()), "phase_id": phase and phase["id"]}
        return self.post(f"/clips/{clip['id']}/answers", answer | more)

    def edit(self, project, video, runs, **more):
        """Draws `runs`, as in `import_phases`, over the timeline as it now stands."""
        spans = [
            {"start_frame": start, "end_frame": end, "phase_id": project["phases"][place]["id"]}
            for start, end, place in runs
        ]
        revision = self.get(f"/videos/{video['id']}/timeline")["revision"]
        edit = {"key": str(uuid4()), "revision": revision, "spans": spans}
        return self.post(f"/videos/{video['id']}/edits", edit | more)

    def look_at(self, study, *ranges):
        """Reports these ranges of frames as displayed."""
        path = f"/studies/{study['id']}"
        place = {"view": "viewer", "frame": ranges[-1][0]}
        looking = {"seen": ranges, "place": place, "seconds": 60}
        self.post(
            f"{path}/looking", looking | {"reading_id": self.get(f"{path}/review")["reading_id"]}
        )

    def add_finding(self, study, frame, key=None, **details):
        key, frames = key or uuid4(), {"frame": frame, "start_frame": frame, "end_frame": frame + 1}
        self.put(f"/studies/{study['id']}/findings/{key}", frames | details)
        return key

    def run_round(self, project, **settings):
        started = self.post(f"/projects/{project['id']}/rounds", settings)
        return wait_for(
            lambda: self.get(f"/rounds/{started['id']}"),
            lambda latest: latest["job"]["finished_at"],
        )


def awaited(coroutine):
    """In a thread, since Playwright may have left an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def client_of(url):
    return Api(lambda: httpx.Client(base_url=f"{url}/api/v1", timeout=60, trust_env=False))


def wait_for(read, is_reached=bool, patience_s=240):
    started = time.monotonic()
    while not is_reached(value := read()):
        waited_s = time.monotonic() - started
        assert waited_s < patience_s, f"Still {value}"
        time.sleep(min(0.03 + waited_s / 10, 0.3))  # Asking takes time from what is awaited.
    return value

"""One project through the service and through `simulate phases`, both with their defaults."""

import pytest

from endoloop.core.training.models.service import active_model
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.cholec80.folders import read_phase_file
from endoloop.surgical.labels import predictions
from endoloop_worker.simulation.project import Project
from tests.cli.test_simulate_phases import COLOURS, write_operation
from tests.support.jobs import small_models
from tests.support.servers import backends_of

NAMES = list(COLOURS)
SECONDS = {"a": [30, 50, 25], "b": [45, 35, 40], "c": [20, 60, 30], "d": [35, 40, 35]}
ROUNDS = 3


@pytest.mark.parametrize("app", backends_of("app")[:1], indirect=True, scope="session")
@pytest.mark.parametrize("strategy", [None, "lrtd"])
def test_the_service_and_simulate_ask_and_predict_alike(
    admin, surgeon, add_ready, finish_round, installation, endoloop, tmp_path, monkeypatch, strategy
):
    phases = [{"name": name, "key": str(place)} for place, name in enumerate(NAMES)]
    chosen = {"strategy": strategy} if strategy else {}
    project = admin.new_project("surgical", [surgeon], phases=phases, **chosen)
    for name, seconds in {**SECONDS, "test": [25, 45, 30]}.items():
        folder = tmp_path / ("train" if name in SECONDS else "test")
        write_operation(folder, name, seconds, noise=90)
        video = add_ready(project, name, folder / "videos" / f"{name}.mp4")
    assert video["split"] == "validation"  # Unlabelled, so it is only predicted.

    served = []
    for operations in (2, 1, 1):  # The rounds' shares, where an operation is ever finished.
        begun = set()
        while clips := surgeon.lease(project):
            name, sample = clips[0]["video_name"], clips[0]["sample"]
            begun.add(name)
            if not strategy and len(begun) > operations:
                break
            served.append((name, sample))
            place = sum(sample >= sum(SECONDS[name][:end]) for end in (1, 2))
            surgeon.answer(clips[0], project["phases"][place])
        surgeon.delete(f"/projects/{project['id']}/lease")
        finish_round(project)

    simulated, ask = [], Project.ask

    def recording(self, video, sample, *rest):
        simulated.append((video.stem, sample))
        ask(self, video, sample, *rest)

    monkeypatch.setattr(Project, "ask", recording)
    with small_models():
        result = endoloop(
            *["simulate", "phases", "--train", tmp_path / "train", "--test", tmp_path / "test"],
            *["--out", tmp_path / "out", "--cache-dir", tmp_path / "cache", "--json"],
            *["--encoder", installation.settings.encoder, "--rounds", ROUNDS],
            *(["--strategy", strategy] if strategy else []),
        ).json
    assert simulated == served
    assert result["answers"] == len(served) > 30

    with installation.transaction() as db:
        model = active_model(db, project["id"])
        stored = predictions.load(db, db.get_one(VideoRow, video["id"]), model)
    for folder, track in {"online": stored.online, "offline": stored.whole_video}.items():
        rows = read_phase_file(tmp_path / "out" / folder / "test-phase.txt")
        assert list(rows.phases) == [NAMES[place] for place in track]

import numpy as np
import pytest

from endoloop.core.jobs import leases
from endoloop.core.jobs.held import HeldJob
from endoloop.core.jobs.tables import JobRow
from endoloop.kit import keys
from endoloop.kit.errors import DatabaseUnavailableError
from endoloop.surgical.labels import predictions
from endoloop_worker.surgical.encoder import WITH_REGIONS, vectors_of
from endoloop_worker.surgical.predictor import PhasePredictor
from endoloop_worker.surgical.scoring import score_clips

RUNS = [(0, 60, 0), (60, 120, 3)]


@pytest.fixture
def labelled(admin, surgical, add_ready, configure):
    configure(strategy="lrtd")
    video = add_ready(surgical, "labelled")
    admin.import_phases(surgical, video, RUNS)
    return video


def picks(admin, finished):
    return admin.get(f"/models/{finished['model']['id']}/clips")


def test_a_round_with_too_few_labels_says_what_is_missing(admin, surgeon, surgical, add_ready):
    path = f"/projects/{surgical['id']}/rounds"
    assert "needs a training video" in admin.refusal("POST", path, {})[1]
    add_ready(surgical)
    surgeon.answer(surgeon.lease(surgical)[0], surgical["phases"][0])
    assert "10 labelled clips from at least 2 phases" in admin.refusal("POST", path, {})[1]


def test_only_one_round_runs_at_a_time(admin, surgical, labelled):
    path = f"/projects/{surgical['id']}/rounds"
    first = admin.post(path, {})
    assert admin.refusal("POST", path, {})[0] == 409
    admin.post(f"/jobs/{first['job']['id']}/cancellation")
    second = admin.post(path, {})
    admin.post(f"/jobs/{second['job']['id']}/cancellation")
    assert second["number"] == 2


def test_the_queued_clips_are_the_lowest_scores_and_each_has_its_own_matrix(
    admin, surgical, labelled, add_ready, operation, finish_round, installation
):
    pool = add_ready(surgical, "pool", operation.path)
    finished = finish_round(surgical, budget=5, avoid_overlap=False)

    storage = installation.storage
    (features,) = storage.path(f"videos/{pool['id']}/features").iterdir()
    network = PhasePredictor.load(storage.path(keys.weights(finished["model"]["id"]))).network
    expected = score_clips(network, vectors_of(np.load(features), WITH_REGIONS))
    clips = picks(admin, finished)
    lowest_unpadded = 9 + expected.dependency_scores[9:].argsort()[:5]
    assert [clip["sample"] for clip in clips] == lowest_unpadded.tolist()
    for clip in clips:
        assert clip["video_id"] == pool["id"]
        np.testing.assert_allclose(
            clip["dependencies"], expected.dependencies[clip["sample"]], atol=1e-5
        )


def test_new_picks_replace_those_that_nobody_holds_and_overlap_none(
    admin, surgeon, surgical, labelled, add_ready, finish_round
):
    add_ready(surgical, "first")
    add_ready(surgical, "second")
    held = surgeon.lease(surgical)
    finished = finish_round(surgical, budget=3)
    new = picks(admin, finished)
    lease = surgeon.post(f"/projects/{surgical['id']}/lease")
    assert lease["clips"] == held
    assert lease["remaining"] == len(held) + 3
    for clip in new:
        others = [each for each in held + new if each["video_id"] == clip["video_id"]]
        assert sorted(abs(each["sample"] - clip["sample"]) for each in others)[1] >= 10


def test_a_round_holds_no_lock_until_its_commit_and_heeds_what_came_meanwhile(
    admin, surgical, labelled, add_ready, finish_round, run_jobs, installation, monkeypatch
):
    pool, publishing = add_ready(surgical, "pool"), HeldJob.publishing

    def meanwhile(step):
        monkeypatch.setattr(HeldJob, "publishing", lambda job: step(job) and publishing(job))

    meanwhile(lambda job: admin.post(f"/jobs/{job.id}/cancellation"))
    admin.post(f"/projects/{surgical['id']}/rounds", {})
    run_jobs()
    assert installation.storage.keys_in(keys.predictions(pool["id"])) == []

    meanwhile(lambda _: admin.import_phases(surgical, pool, RUNS))
    finished = finish_round(surgical)
    assert (finished["clips_queued"], picks(admin, finished)) == (0, [])
    assert installation.storage.exists(keys.prediction(pool["id"], finished["model"]["id"]))


def test_predictions_that_were_cut_off_never_become_a_model(
    admin, surgical, labelled, run_jobs, installation, monkeypatch
):
    def die(*_):
        raise DatabaseUnavailableError("Gone.")

    monkeypatch.setattr(predictions, "save", die)
    path, file = (
        f"/projects/{surgical['id']}",
        "video,start_s,end_s,phase\nlabelled,0,60,Preparation",
    )
    reply = admin.http.post(f"{path}/prediction-imports", files={"files": ("a.csv", file)})
    assert reply.status_code == 503
    [started] = admin.get(f"{path}/rounds")
    with installation.transaction() as db:
        leases.give_back(db, db.get(JobRow, started["job"]["id"]), "its server died")
    run_jobs()
    [ended] = admin.get(f"{path}/rounds")
    assert (ended["model"], "was cut off" in ended["job"]["failure"]) == (None, True)


def test_validation_videos_are_measured_and_never_trained_on(
    admin, surgical, labelled, add_ready, finish_round
):
    assert finish_round(surgical)["model"]["metrics"] is None
    validation = add_ready(surgical, "validation", split="validation")
    admin.import_phases(surgical, validation, [(0, 60, 0), (60, 120, 5)])
    model = finish_round(surgical)["model"]
    assert model["training_video_ids"] == [labelled["id"]]
    assert model["validation_video_ids"] == [validation["id"]]
    recalls = {row["phase_id"]: row["recall"] for row in model["metrics"]["phases"]}
    assert recalls[surgical["phases"][0]["id"]] > 0.5
    assert recalls[surgical["phases"][5]["id"]] == 0


def test_a_video_added_later_is_scored_by_the_active_model(
    admin, surgical, labelled, add_ready, finish_round
):
    finished = finish_round(surgical)
    later = add_ready(surgical, "later")
    assert {clip["video_id"] for clip in picks(admin, finished)} == {later["id"]}
    prelabels = admin.get(f"/videos/{later['id']}/timeline")["labels"]
    assert {span["source"] for span in prelabels} == {"predicted"}
    assert (prelabels[0]["start_frame"], prelabels[-1]["end_frame"]) == (0, 120)


def test_the_guess_is_hidden_until_the_answer_unless_the_project_shows_it(
    surgeon, surgical, labelled, add_ready, finish_round, configure
):
    add_ready(surgical, "pool")
    finish_round(surgical)
    first, second, *_ = surgeon.lease(surgical)
    assert first["guess_phase_id"] is None
    assert surgeon.answer(first, None)["guess_phase_id"]
    configure(shows_guess=True)
    shown = surgeon.lease(surgical)[0]["guess_phase_id"]
    assert shown == surgeon.answer(second, None)["guess_phase_id"]


def test_a_worse_model_waits_until_an_admin_activates_it(
    admin, surgical, labelled, add_ready, finish_round, run_jobs
):
    validation = add_ready(surgical, "validation", split="validation")
    admin.import_phases(surgical, validation, RUNS)
    good = finish_round(surgical)["model"]
    admin.import_phases(surgical, labelled, [(0, 60, 3), (60, 120, 0)])
    bad = finish_round(surgical)["model"]
    assert bad["comparison"]["before"] == good["metrics"]["accuracy"] > bad["metrics"]["accuracy"]
    assert bad["comparison"]["advice"] == "too_few"
    assert not bad["active"]
    assert admin.get(f"/videos/{validation['id']}/timeline")["predicted"] is None

    (ribbon,) = admin.get(f"/models/{good['id']}/ribbons")
    assert [(span["start_frame"], span["end_frame"]) for span in ribbon["truth"]] == [
        (0, 60),
        (60, 120),
    ]
    assert sum(cell["samples"] for cell in good["metrics"]["confusion"]) == 60

    later = add_ready(surgical, "later")

    def first_predicted_phase():
        return admin.get(f"/videos/{later['id']}/timeline")["predicted"][0]["phase_id"]

    assert first_predicted_phase() == surgical["phases"][0]["id"]
    assert admin.post(f"/models/{bad['id']}/activation")["active"]
    run_jobs()
    assert first_predicted_phase() == surgical["phases"][3]["id"]
    assert b"lstm" in admin.http.get(f"/models/{bad['id']}/weights").content[:5000]


def test_the_queue_follows_the_active_model(
    admin, surgeon, surgical, labelled, add_ready, finish_round, run_jobs
):
    admin.import_phases(surgical, add_ready(surgical, "validation", split="validation"), RUNS)
    add_ready(surgical, "pool")

    def queued(finished):
        return [clip["sample"] for clip in picks(admin, finished) if clip["state"] == "queued"]

    def activate(finished):
        for _double_click in range(2):
            admin.post(f"/models/{finished['model']['id']}/activation")
        run_jobs()

    good = finish_round(surgical, budget=3)
    first_picks = queued(good)
    admin.import_phases(surgical, labelled, [(0, 60, 3), (60, 120, 0)])
    bad = finish_round(surgical, budget=2)
    assert (bad["model"]["active"], bad["clips_queued"], picks(admin, bad)) == (False, None, [])
    assert (queued(good), len(first_picks)) == (first_picks, 3)

    activate(bad)
    assert (queued(good), len(queued(bad))) == ([], 2)
    assert admin.get(f"/rounds/{bad['id']}")["clips_queued"] == 2
    activate(good)
    assert [clip["sample"] for clip in surgeon.lease(surgical)] == first_picks


def test_no_model_is_scored_on_a_video_that_it_has_learned(
    admin, surgical, labelled, add_ready, finish_round
):
    moved, fresh = add_ready(surgical, "moved"), add_ready(surgical, "fresh", split="validation")
    admin.import_phases(surgical, moved, RUNS)
    first = finish_round(surgical)["model"]
    admin.patch(f"/videos/{moved['id']}", {"split": "validation"})
    second = finish_round(surgical)["model"]
    assert second["validation_video_ids"] == second["uncompared_video_ids"] == [moved["id"]]
    assert (second["comparison"], second["active"]) == (None, True)

    admin.post(f"/models/{first['id']}/activation")
    admin.import_phases(surgical, fresh, RUNS)
    third = finish_round(surgical)["model"]
    assert third["validation_video_ids"] == [moved["id"], fresh["id"]]
    assert (third["comparison"]["videos"], third["uncompared_video_ids"]) == (1, [moved["id"]])


def test_a_masked_validation_video_keeps_its_ribbon(
    admin, surgical, labelled, add_ready, finish_round, run_jobs
):
    validation = add_ready(surgical, "validation", split="validation")
    admin.import_phases(surgical, validation, RUNS)
    ribbons = f"/models/{finish_round(surgical)['model']['id']}/ribbons"
    (before,) = admin.get(ribbons)
    mask = {"revision": 0, "regions": [], "blanks": [{"start_frame": 0, "end_frame": 4}]}
    admin.put(f"/videos/{validation['id']}/mask", mask)
    assert admin.get(ribbons) == [
        before | {"is_masked_since": True, "online": [], "whole_video": []}
    ]
    run_jobs()
    assert not admin.get(ribbons)[0]["is_masked_since"]  # The active model has seen it again.


@pytest.mark.parametrize("strategy", ["entropy", "embedding"])
def test_other_scores_pick_other_clips(
    admin, surgical, labelled, add_ready, operation, finish_round, configure, strategy
):
    add_ready(surgical, "pool", operation.path)
    weakest = picks(admin, finish_round(surgical, budget=4))
    configure(strategy=strategy)
    others = picks(admin, finish_round(surgical, budget=4))
    assert len(others) == 4
    assert [clip["sample"] for clip in others] != [clip["sample"] for clip in weakest]

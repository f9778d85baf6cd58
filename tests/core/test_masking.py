from base64 import b64decode
from io import BytesIO
from uuid import uuid4

import av
import numpy as np
import pytest

from endoloop.capsule.rounds.service import training_studies
from endoloop.core.jobs import leases
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.media.ingest import PLAYABLE
from endoloop.media.pictures import decode_picture
from endoloop_worker.jobs import encoding
from endoloop_worker.jobs import surgical as surgical_loop
from endoloop_worker.runtime.execution import perform
from tests.capsule.test_reports import ASSESSMENT
from tests.support.footage import number_shown

TOP = {"left": 0, "top": 0, "right": 1, "bottom": 0.3}


@pytest.fixture
def mask(admin):
    def save(video, regions=(), blanks=()):
        path = f"/videos/{video['id']}/mask"
        blanks = [{"start_frame": start, "end_frame": end} for start, end in blanks]
        revision = admin.get(path)["revision"]
        return admin.put(path, {"revision": revision, "regions": regions, "blanks": blanks})

    return save


@pytest.fixture
def features_of(installation):
    def load(video):
        folder = installation.storage.path(keys.all_features(video["id"]))
        return [np.load(path) for path in folder.rglob("*.npy")]

    return load


def still(client, video, sample, kind="stills"):
    return decode_picture(client.http.get(f"/videos/{video['id']}/{kind}/{sample}").content)


def has_black_top(picture):
    return picture[: len(picture) // 4].max() < 20 < picture[len(picture) // 2 :].max()


def test_nothing_is_shown_until_it_is_masked_and_a_mask_can_be_lifted(
    admin, surgeon, surgical, add_ready, mask, run_jobs, installation, features_of
):
    video = add_ready(surgical)
    path, (unmasked,) = f"/videos/{video['id']}", features_of(video)
    admin.edit(surgical, video, [(0, 7, 0), (7, 20, 1)])
    labels, times = admin.get(f"{path}/timeline"), admin.get(f"{path}/frame-times")

    def assert_withheld():
        for picture in ("playable.mp4", "stills/3?mask=0", "thumbnails/3"):
            assert admin.refusal("GET", f"{path}/{picture}")[0] == 409
        assert surgeon.lease(surgical) == []

    with installation.storage.path(keys.media(video["id"], PLAYABLE)).open("rb") as being_sent:
        mask(video, [TOP], [(10, 14)])
        assert being_sent.read() == b""
    assert_withheld()
    assert features_of(video) == []
    source = installation.storage.path(keys.source(video["id"], 0))
    away = source.rename(source.with_name("away"))
    run_jobs()
    assert admin.get(path)["state"] == "failed"
    assert_withheld()
    away.rename(source)
    admin.post(f"{path}/retry")
    run_jobs()

    assert has_black_top(still(surgeon, video, 59))
    assert has_black_top(still(surgeon, video, 59, "thumbnails"))
    with av.open(BytesIO(surgeon.http.get(f"{path}/playable.mp4").content)) as copy:
        played = [frame.to_ndarray(format="rgb24") for frame in copy.decode(video=0)]
    assert all(picture[:30].max() < 20 for picture in played)
    shown = [number_shown(picture[60:]) for picture in played]
    assert shown == [0 if 10 <= frame < 14 else frame for frame in range(120)]
    assert (admin.get(f"{path}/timeline"), admin.get(f"{path}/frame-times")) == (labels, times)
    assert not np.array_equal(features_of(video)[0][59], unmasked[59])

    mask(video)
    run_jobs()
    assert number_shown(still(surgeon, video, 5)[:30]) == 10
    assert np.array_equal(features_of(video)[0], unmasked)


def test_a_browser_keeps_pictures_only_under_the_current_mask(admin, surgical, add_ready):
    path = f"/videos/{add_ready(surgical)['id']}"
    for picture in ("playable.mp4", "stills/3", "thumbnails/3"):
        kept = [
            admin.http.get(f"{path}/{picture}{query}").headers["Cache-Control"]
            for query in ("", "?mask=1", "?mask=0")
        ]
        assert kept == ["no-store", "no-store", "private, max-age=3600"]


def test_a_mask_is_an_admins_must_fit_and_overwrites_no_other(
    admin, surgeon, surgical, add_ready, mask, run_jobs
):
    video = add_ready(surgical)
    path, new = f"/videos/{video['id']}/mask", {"revision": 0, "regions": [TOP], "blanks": []}
    assert surgeon.refusal("PUT", path, new)[0] == 403
    for wrong in (
        {"regions": [TOP | {"top": 0.3}]},
        {"regions": [TOP | {"right": 160}]},
        {"blanks": [{"start_frame": 100, "end_frame": 121}]},
        {"blanks": [{"start_frame": 9, "end_frame": 9}]},
    ):
        assert admin.refusal("PUT", path, new | wrong)[0] == 422
    assert mask(video)["revision"] == 0
    assert mask(video, blanks=[(5, 9), (2, 6)])["blanks"] == [{"start_frame": 2, "end_frame": 9}]
    assert admin.refusal("PUT", path, new)[0] == 409
    run_jobs()


@pytest.mark.parametrize("strategy", ["guided", "even"])
def test_blanks_are_never_asked_about(
    admin, surgeon, surgical, configure, add_ready, mask, run_jobs, strategy
):
    configure(strategy=strategy)
    video = add_ready(surgical)
    assert any(40 <= clip["frame"] < 90 for clip in surgeon.lease(surgical))
    mask(video, blanks=[(40, 90)])
    run_jobs()
    asked = []
    while clips := surgeon.lease(surgical):
        asked.append(frame := clips[0]["frame"])
        surgeon.answer(clips[0], surgical["phases"][frame >= 64])
    assert asked
    assert not [frame for frame in asked if 40 <= frame < 90]
    if (
        strategy == "guided"
    ):  # The phase changes out of sight, so the search closes in from outside.
        assert {38, 90} <= set(asked)


def test_blanks_are_not_trained_on_and_predictions_are_made_again(
    admin, surgeon, surgical, add_ready, mask, run_jobs, finish_round
):
    video, other = add_ready(surgical), add_ready(surgical, "other")
    admin.edit(surgical, video, [(0, 60, 0), (60, 120, 1)], confirms=True)
    mask(video, blanks=[(50, 70)])
    mask(other, blanks=[(0, 100)])
    run_jobs()
    assert finish_round(surgical)["model"]["examples"] == 50
    assert min(clip["frame"] for clip in surgeon.lease(surgical)) >= 100

    mask(other, [TOP])
    assert admin.get(f"/videos/{other['id']}/timeline")["predicted"] is None
    run_jobs()
    assert admin.get(f"/videos/{other['id']}/timeline")["predicted"]


def test_a_job_that_has_read_unmasked_pictures_publishes_nothing(
    admin, surgical, plain_video, mask, run_jobs, installation, features_of, monkeypatch
):
    def run_masking_after(module, step, job, regions):
        original = getattr(module, step)

        def interrupted(*arguments):
            result = original(*arguments)
            mask(video, regions)
            return result

        with monkeypatch.context() as patch:
            patch.setattr(module, step, interrupted)
            run(job)
        assert admin.get(f"/jobs/{job['id']}")["state"] == "cancelled"
        left = installation.storage.path(keys.video(video["id"])).rglob("*.*")
        assert [path.name for path in left] == ["index.npz"]
        run_jobs()

    def run(job):
        with installation.transaction() as db:
            lease = leases.claim(db, job["id"])
        perform(installation, lease)

    video = admin.add_video(surgical, plain_video)
    run(video["job"])
    run_masking_after(encoding, "encode_stills", admin.get(f"/videos/{video['id']}")["job"], [TOP])
    admin.edit(surgical, video, [(0, 60, 0), (60, 120, 1)], confirms=True)
    started = admin.post(f"/projects/{surgical['id']}/rounds", {})
    assert admin.get(f"/videos/{video['id']}/mask")["stops_round"]
    run_masking_after(surgical_loop, "_predict", started["job"], [TOP | {"bottom": 0.5}])
    assert admin.get(f"/rounds/{started['id']}")["model"] is None


def test_a_mask_cancels_a_measurement(admin, surgical, add_ready, mask, finish_round):
    taught, test = add_ready(surgical), add_ready(surgical, "test", split="test")
    admin.edit(surgical, taught, [(0, 60, 0), (60, 120, 1)], confirms=True)
    asked = admin.post(f"/models/{finish_round(surgical)['model']['id']}/measurements")
    mask(test, [TOP])
    assert admin.get(f"/jobs/{asked['job']['id']}")["state"] == "cancelled"


def test_a_round_leaves_out_a_video_whose_mask_is_not_applied(
    admin, surgical, add_ready, mask, finish_round
):
    ready, waiting = add_ready(surgical), add_ready(surgical, "waiting")
    for video in (ready, waiting):
        admin.edit(surgical, video, [(0, 60, 0), (60, 120, 1)], confirms=True)
    mask(waiting, [TOP])
    job = admin.get(f"/videos/{waiting['id']}")["job"]
    admin.post(f"/jobs/{job['id']}/cancellation")
    assert finish_round(surgical)["model"]["training_video_ids"] == [ready["id"]]
    assert admin.get(f"/videos/{waiting['id']}")["job"]["id"] == job["id"]


def test_a_study_is_read_again_and_its_blanks_are_neither_flagged_nor_seen(
    admin, physician, capsule, study, add_ready, mask, run_jobs, finish_round, installation
):
    video = add_ready(capsule, "study", study.path)
    path = f"/studies/{video['id']}"
    physician.look_at(video, (0, 150))
    physician.put(f"{path}/dismissals/{uuid4()}", {"kind": "normal", "frames": [(0, 150)]})
    for frame in (20, 75, 140):
        physician.add_finding(video, frame)
    finish_round(capsule)

    def reading():
        return physician.get(f"{path}/readings/{physician.get(f'{path}/review')['reading_id']}")

    before = reading()
    assert mask(video, blanks=[(71, 83), (190, 200)])["reader"]["id"] == physician.user["id"]
    assert physician.refusal("GET", f"{path}/readings/{before['id']}")[0] == 404
    # What the physician's page sends before it hears of the mask.
    late = {"seen": [(150, 160)], "place": {"view": "viewer", "frame": 159}, "seconds": 70}
    physician.post(f"{path}/looking", late | {"reading_id": before["id"]})
    physician.add_finding(video, 155)
    run_jobs()

    after = reading()
    blank = [
        each for each in after["segments"] if each["end_frame"] > 71 and each["start_frame"] < 83
    ]
    assert (blank[0]["start_frame"], blank[-1]["end_frame"]) == (71, 83)
    assert {(each["score"], each["flagged"]) for each in blank} == {(0, False)}
    assert after["colours"][75] == "#000000" != before["colours"][75]
    physician.look_at(video, (160, 200))
    review = physician.get(f"{path}/review")
    assert (review["state"], len(review["findings"]), review["seen"]) == (
        "in_review",
        4,
        [[0, 190]],
    )
    with installation.transaction(read_only=True) as db:
        ((_, labels, boundaries),) = training_studies(db, [db.get(VideoRow, video["id"])])
    assert set(np.repeat(labels.of_segments(boundaries), np.diff(boundaries))[71:83]) == {-1}


def test_a_report_that_predates_the_mask_is_withheld_but_never_changed(
    admin, physician, capsule, study, add_ready, mask, run_jobs
):
    video = add_ready(capsule, "study", study.path)
    path = f"/studies/{video['id']}"

    def sign():
        draft = physician.put(f"{path}/assessment", ASSESSMENT | {"amendment_reason": "Masked"})
        signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
        physician.post(f"{path}/reports", signature)

    def picture_in(report):
        return decode_picture(b64decode(report["findings"][0]["jpeg_base64"]))

    physician.add_finding(video, 20)
    sign()
    signed = physician.http.get(f"{path}/reports/1.pdf").content
    assert mask(video, blanks=[(100, 110)])["withheld_versions"] == []
    assert mask(video, [TOP])["withheld_versions"] == [1]
    assert physician.refusal("GET", f"{path}/report")[0] == 409
    run_jobs()

    for file in ("report.pdf", "reports/1.pdf", "reports/1.json", "reports/1.fhir"):
        assert admin.refusal("GET", f"{path}/{file}")[0] == 409
    assert physician.refusal("GET", f"{path}/reports/1.pdf?unmasked=true")[0] == 403
    assert admin.http.get(f"{path}/reports/1.pdf?unmasked=true").content == signed
    assert not has_black_top(picture_in(admin.get(f"{path}/reports/1.json?unmasked=true")))
    assert has_black_top(picture_in(physician.get(f"{path}/report")["report"]))

    physician.post(f"{path}/amendment")
    sign()
    assert has_black_top(picture_in(physician.get(f"{path}/reports/2.json")))
    assert mask(video)["withheld_versions"] == []
    run_jobs()

import re
from base64 import b64decode
from io import BytesIO
from shutil import make_archive

import pytest
from PIL import ExifTags, Image
from pypdf import PdfReader

from endoloop.capsule.reader.schemas import Landmarks
from endoloop.capsule.reports.drafting import region_of

ASSESSMENT = {
    "indication": "Anämie, Hb ≤ 8",
    "completeness": "complete",
    "cleanliness": "good",
    "conclusion": "<b>Bleeding</b> & **ulcer** {nb}",
}


@pytest.fixture
def video(capsule, add_ready, study):
    return add_ready(capsule, "study", study.path, patient_code="P-17", recorded_on="2025-02-03")


@pytest.fixture
def path(video):
    return f"/studies/{video['id']}"


@pytest.fixture
def sign(physician, path):
    def sign_report(**assessment):
        draft = physician.put(f"{path}/assessment", ASSESSMENT | assessment)
        signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
        return physician.post(f"{path}/reports", signature)["report"]

    return sign_report


def test_the_pdf_names_the_patient_on_every_page_and_keeps_text_as_typed(
    physician, video, path, sign
):
    for frame in range(6):
        physician.add_finding(video, frame * 10, grade="P1", note=f"Note {frame}")
    physician.look_at(video, (0, 199))
    report = sign()
    assert (
        b64decode(report["findings"][2]["jpeg_base64"])
        == physician.http.get(f"/videos/{video['id']}/stills/20").content
    )
    pages = PdfReader(BytesIO(physician.http.get(f"{path}/reports/1.pdf").content)).pages
    texts = [re.sub(r"\s+", " ", page.extract_text()) for page in pages]
    assert len(texts) > 1
    assert all(
        "P-17" in text and "2025-02-03" in text and "not a medical device" in text for text in texts
    )
    for expected in (*ASSESSMENT.values(), "199 of 200 frames (99.5%)", "Note 5", "Not available"):
        assert expected.lower() in " ".join(texts).lower()


def test_signing_needs_a_physician_a_whole_report_and_an_acknowledgement(
    admin, physician, video, path
):
    def refusal(client=physician, fingerprint=None, **assessment):
        client.post(f"{path}/takeover")
        current = client.put(f"{path}/assessment", ASSESSMENT | assessment)["fingerprint"]
        return client.refusal("POST", f"{path}/reports", {"fingerprint": fingerprint or current})[1]

    physician.add_finding(video, 3)
    assert "Only a physician" in refusal(admin)
    assert "conclusion is missing" in refusal(conclusion=" ")
    assert "cannot show these characters: 腸" in refusal(indication="腸")
    assert "cannot be wholly normal" in refusal(wholly_normal=True)
    assert "changed since you read it" in refusal(fingerprint="stale")
    assert "Only 0 of 200 frames" in refusal()
    physician.put(f"{path}/landmarks", {"caecal": {"frame": 150}})
    assert "given as not reached" in refusal(completeness="incomplete")


def test_a_signed_report_is_frozen_and_an_amendment_is_a_new_version(
    admin, physician, video, path, sign
):
    sign()
    first = [physician.http.get(f"{path}/reports/1.{kind}").content for kind in ("pdf", "json")]
    assert physician.refusal("PUT", f"{path}/landmarks", {})[0] == 409
    admin.patch(f"/videos/{video['id']}", {"patient_code": "P-18"})
    assert physician.get(f"{path}/report")["report"]["patient_code"] == "P-17"

    assert physician.post(f"{path}/amendment")["obstacles"] == ["The amendment reason is missing."]
    physician.add_finding(video, 9)
    second = sign(amendment_reason="A missed lesion")
    assert (second["version"], len(second["findings"])) == (2, 1)
    assert [
        physician.http.get(f"{path}/reports/1.{kind}").content for kind in ("pdf", "json")
    ] == first


def test_a_signature_vouches_for_what_was_displayed_or_for_all_if_so_confirmed(
    admin, physician, capsule, video, path, sign
):
    review = physician.get(f"{path}/review")
    first, *_ = physician.get(f"{path}/readings/{review['reading_id']}")["segments"]
    physician.look_at(video, (0, first["end_frame"]))
    readiness = f"/projects/{capsule['id']}/round-readiness"
    assert "have 0 and 0" in admin.get(readiness)["missing"]
    sign()
    assert "have 0 and 1" in admin.get(readiness)["missing"]
    physician.post(f"{path}/amendment")
    sign(wholly_normal=True, amendment_reason="Read in full elsewhere")
    assert f"have 0 and {review['segments']}" in admin.get(readiness)["missing"]


def transits(client, video, **landmarks):
    client.put(f"/studies/{video['id']}/landmarks", landmarks)
    report = client.get(f"/studies/{video['id']}/report")["report"]
    return report["gastric_transit_s"], report["small_bowel_transit_s"]


def test_transit_times_never_come_from_frame_numbers(physician, video):
    marks = {"gastric": {"frame": 1}, "duodenal": {"frame": 30}, "caecal": {"frame": 150}}
    assert transits(physician, video, **marks) == (None, None)
    marks["duodenal"]["time_s"], marks["caecal"]["time_s"] = 900, 15_000
    assert transits(physician, video, **marks) == (None, 14_100)


def test_transit_times_come_from_the_cameras_clock(physician, capsule, add_ready, tmp_path):
    (tmp_path / "timed").mkdir()
    for number, time in enumerate(["08:00:00", "08:20:30", "12:20:30"]):
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2025:02:03 {time}"
        Image.new("RGB", (64, 64), (200, 90, 60)).save(tmp_path / f"timed/{number}.jpg", exif=exif)
    make_archive(tmp_path / "timed", "zip", tmp_path / "timed")
    video = add_ready(capsule, "timed", tmp_path / "timed.zip")
    marks = {"gastric": {"frame": 0}, "duodenal": {"frame": 1}, "caecal": {"frame": 2}}
    assert transits(physician, video, **marks) == (1230, 4 * 3600)


@pytest.mark.parametrize(
    ("marks", "regions"),
    [
        ({}, [None, None, None, None]),
        ({"duodenal": 20}, [None, None, "small_bowel", "small_bowel"]),
        ({"gastric": 10, "caecal": 30}, ["oesophagus", None, None, "colon"]),
        (
            {"gastric": 10, "duodenal": 20, "caecal": 30},
            ["oesophagus", "stomach", "small_bowel", "colon"],
        ),
    ],
)
def test_a_region_is_named_only_where_landmarks_settle_it(marks, regions):
    landmarks = Landmarks(**{name: {"frame": frame} for name, frame in marks.items()})
    assert [region_of(frame, landmarks) for frame in (0, 10, 20, 30)] == regions

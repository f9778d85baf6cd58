import inspect
import json
import re
import tarfile
from base64 import b64decode, b64encode
from io import BytesIO
from shutil import make_archive

import pytest
from fhirclient.models import bundle as r4
from PIL import ExifTags, Image
from pypdf import PdfReader

from endoloop.capsule.reader.schemas import Landmarks
from endoloop.capsule.reports import fhir
from endoloop.capsule.reports.downloads import file_name
from endoloop.capsule.reports.drafting import region_of
from endoloop.capsule.reports.schemas import Report
from endoloop.capsule.reports.scripts import is_right_to_left, isolated
from endoloop.capsule.rounds.service import training_studies
from endoloop.core.videos.tables import VideoRow
from endoloop.methods.segments import NORMAL
from tests.releases.stored_folder import STORED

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
    admin, physician, capsule, video, path, sign, installation
):
    review = physician.get(f"{path}/review")
    first, *_ = physician.get(f"{path}/readings/{review['reading_id']}")["segments"]
    physician.look_at(video, (0, first["end_frame"]))
    readiness = f"/projects/{capsule['id']}/round-readiness"
    assert "have 0 abnormal and 0 normal" in admin.get(readiness)["missing"]
    sign()
    assert "have 0 abnormal and 1 normal" in admin.get(readiness)["missing"]
    physician.post(f"{path}/amendment")
    sign(wholly_normal=True, amendment_reason="Read in full elsewhere")
    with installation.transaction(read_only=True) as db:
        ((_, labels, boundaries),) = training_studies(db, [db.get(VideoRow, video["id"])])
    assert labels.of_segments(boundaries).tolist() == [NORMAL] * review["segments"]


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


def test_a_report_in_any_script_signs_under_its_letterhead_and_is_valid_fhir_r4(
    admin, physician, capsule, video, path, sign
):
    letterhead, logo = f"/projects/{capsule['id']}/letterhead", BytesIO()
    Image.new("RGB", (2000, 500), "teal").save(logo, "JPEG", comment="Private")
    given = {"hospital": "東京病院", "logo_base64": b64encode(logo.getvalue()).decode()}
    for broken in (b"<svg/>", logo.getvalue()[:900]):
        body = given | {"logo_base64": b64encode(broken).decode()}
        assert "not a whole PNG" in admin.refusal("PUT", letterhead, body)[1]
    kept = b64decode(admin.put(letterhead, given)["logo_base64"])
    assert (Image.open(BytesIO(kept)).size, b"Private" in kept) == ((660, 165), False)

    physician.put(f"{path}/landmarks", {"duodenal": {"frame": 0}, "caecal": {"frame": 100}})
    physician.add_finding(video, 50, note="궤양")
    lines = ["小腸に潰瘍", "未见出血", "قرحة 12 mm", "כיב", '#panic("no") 🦠']
    written = {"conclusion": "\n".join(lines), "included_scores": ["lewis"]}
    assert physician.put(f"{path}/assessment", ASSESSMENT | written)["unprintable"] == ["🦠"]
    sign(**written)
    admin.put(letterhead, {"hospital": "", "logo_base64": None})
    pdf = physician.http.get(f"{path}/reports/1.pdf").content
    pages = PdfReader(BytesIO(pdf)).pages
    text = "".join(page.extract_text() for page in pages)
    for expected in ("東京病院", "궤양", *lines[:2], '#panic("no") [U+1F9A0]', "lack", "Lewis"):
        assert expected.replace(" ", "") in text.replace(" ", "")
    fonts = [font.get_object() for font in pages[0]["/Resources"]["/Font"].values()]
    for script in ("Arabic", "Hebrew", "CJK"):
        assert any(f"NotoSans{script}" in font["/BaseFont"] for font in fonts)

    physician.post(f"{path}/amendment")
    sign(amendment_reason="A typing error")
    replies = [physician.http.get(f"{path}/reports/{version}.fhir") for version in (1, 2)]
    assert 'filename="study-report-v2.fhir.json"' in replies[1].headers["Content-Disposition"]
    assert "FHIR 4.0.1" in inspect.getsource(r4)
    first, second = (r4.Bundle(reply.json(), strict=True).entry for reply in replies)
    report, amended = first[0].resource, second[0].resource
    assert (report.status, amended.status) == ("final", "amended")
    assert report.identifier[0].value == amended.identifier[0].value
    assert (report.conclusion, b64decode(report.presentedForm[0].data)) == ("\n".join(lines), pdf)
    resources = {entry.fullUrl: entry.resource for entry in first}
    assert set(re.findall(r'"reference": "(.*?)"', replies[0].text)) <= set(resources)
    assert resources[report.performer[0].reference].name == "東京病院"
    finding, score = (resources[each.reference] for each in report.result[:2])
    parts = {part.code.text: part for part in finding.component}
    assert parts["Share of small-bowel transit, by frames"].valueQuantity.value == 50
    assert (parts["Tertile"].valueInteger, score.code.text) == (2, "Lewis score")


@pytest.mark.parametrize("release", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_an_earlier_releases_report_is_valid_fhir(release):
    with tarfile.open(release) as archive:
        stored = next(each for each in archive if each.name.endswith("/reports/1.json"))
        report = Report.model_validate_json(archive.extractfile(stored).read())
    bundle = r4.Bundle(json.loads(fhir.render(report, b"%PDF", "study")), strict=True)
    assert bundle.entry[0].resource.conclusion.startswith(report.assessment.conclusion)


def test_cancelling_an_amendment_brings_back_what_was_signed(
    admin, physician, capsule, video, path, sign
):
    def state():
        review = physician.get(f"{path}/review") | {"landmarks_revision": None}
        for finding in review["findings"]:
            del finding["revision"]
        labels = admin.export(capsule, "findings", video_id=video["id"])
        return review, labels, physician.get(f"{path}/report") | {"revision": None}

    physician.look_at(video, (0, 100))
    edited, removed = (physician.add_finding(video, frame) for frame in (10, 20))
    sign()
    signed, amendment = state(), f"{path}/amendment"
    assert physician.post(amendment)["amendment"] == "unchanged"
    physician.delete(amendment)
    assert state() == signed

    colleague = admin.new_user("physician")
    members = [each.user["id"] for each in (physician, colleague)]
    admin.patch(f"/projects/{capsule['id']}", {"member_ids": members})
    colleague.post(amendment)
    colleague.look_at(video, (0, 200))
    colleague.put(
        f"{path}/findings/{edited}", {"start_frame": 1, "end_frame": 9, "frame": 2, "type_id": None}
    )
    colleague.delete(f"{path}/verdicts/{removed}")
    colleague.add_finding(video, 150)
    colleague.put(f"{path}/landmarks", {"gastric": {"frame": 4}})
    colleague.put(f"{path}/assessment", {"conclusion": "Other"})
    assert "would discard" in colleague.refusal("DELETE", amendment)[1]
    colleague.delete(f"{amendment}?discard_changes=true")
    assert state() == signed
    assert colleague.refusal("DELETE", amendment)[0] == 409


def test_templates_are_the_projects_or_private(admin, physician, capsule):
    templates = f"/projects/{capsule['id']}/report-templates"
    new = {"kind": "template", "name": "Bleeding", "text": "Blood in"}
    assert physician.refusal("POST", templates, new | {"is_shared": True})[0] == 403
    shared, own = admin.post(templates, new | {"is_shared": True}), physician.post(templates, new)
    assert physician.refusal("POST", templates, new | {"name": "bleeding"})[0] == 409
    assert (physician.get(templates), admin.get(templates)) == ([shared, own], [shared])
    assert physician.refusal("DELETE", f"{templates}/{shared['id']}")[0] == 403
    assert admin.refusal("DELETE", f"{templates}/{own['id']}")[0] == 404


@pytest.mark.parametrize(
    ("study_name", "name"),
    [
        ("Müller 2025", "Müller-2025-report-v2.pdf"),
        ('../a"; b\u202e.exe', "a-b-exe-report-v2.pdf"),
        ("?", "report-v2.pdf"),
        ("腸" * 200, "腸" * 50 + "-report-v2.pdf"),
    ],
)
def test_a_download_is_named_after_any_study(study_name, name):
    assert file_name(study_name, 2, "pdf") == name


def test_a_line_runs_the_way_of_its_first_letter_outside_a_name():
    lines = ["1. قرحة mm", "כיב", "Hb כיב", "12", f"{isolated('قرحة')}: 3 of 4"]
    assert [*map(is_right_to_left, lines)] == [True, True, False, False, False]

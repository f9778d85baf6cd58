import pytest

from endoloop.kit.errors import EndoloopError
from endoloop_worker.encoders import network
from tests.support.footage import write_video
from tests.support.scenes import DRAPE, TISSUE, scenes, write_on

# At 5 frames a second, the samples at frames 20 and 25 are outside.
BLANK = [16, 30]


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    pictures = scenes((TISSUE, 18), (DRAPE, 10), (TISSUE, 22))
    for picture in pictures:
        write_on(picture, "4829130", (40, 60))
    return write_video(tmp_path_factory.mktemp("footage") / "leaving.mp4", pictures, fps=5)


@pytest.fixture
def project(admin):
    return admin.new_project("surgical", holds_new_footage=True)


@pytest.fixture
def screen(admin, project, footage, run_jobs):
    def add(name="first"):
        video = admin.add_video(project, footage, name=name)
        run_jobs()
        return video, admin.get(f"/videos/{video['id']}/contact-sheet")

    return add


def blanks(sheet):
    return [[each["start_frame"], each["end_frame"]] for each in sheet["blanks"]]


def test_ingest_proposes_what_probe_shows_and_then_learns(
    admin, project, screen, footage, endoloop, tiny_encoder
):
    probed = endoloop("probe", footage, "--out-of-body", "--encoder", tiny_encoder, "--json").json
    video, sheet = screen()
    assert blanks(sheet) == probed["out_of_body"] == [BLANK]
    assert not sheet["by_colour_alone"]
    (region,) = sheet["regions"]
    assert [list(region.values())] == [pytest.approx(*probed["text_regions"], abs=1e-4)]

    mask = admin.put(f"/videos/{video['id']}/mask", {"regions": [region], "blanks": []})
    checked = {"video_id": video["id"], "revision": mask["revision"]}
    admin.post(f"/projects/{project['id']}/releases", {"checked": [checked]})
    _, sheet = screen("second")
    assert (blanks(sheet), sheet["regions"]) == ([], [region])
    assert sheet["doubtful"]


def test_colour_alone_decides_where_the_encoder_cannot_be_had(
    screen, footage, endoloop, monkeypatch
):
    def offline(*_name):
        raise EndoloopError("Could not download the encoder.")

    monkeypatch.setattr(network, "load_pretrained", offline)
    outcome = endoloop("probe", footage, "--out-of-body", "--sample-fps", 5, "--json")
    assert outcome.json["out_of_body"] == [[18, 28]]
    assert outcome.stderr == "Could not download the encoder. This proposal is by colour alone.\n"
    _, sheet = screen()
    assert (blanks(sheet), sheet["by_colour_alone"]) == ([BLANK], True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--sample-fps 1", "need --out-of-body"),
        ("--out-of-body --capsule --sample-fps 1", "takes no --sample-fps"),
        ("--out-of-body --encoder misspelt", "misspelt is neither a folder"),
    ],
)
def test_probe_refuses_options_that_it_cannot_honour(footage, endoloop, options, cause):
    outcome = endoloop("probe", footage, *options.split())
    assert (outcome.status, outcome.stdout) == (1, "")
    assert cause in outcome.stderr

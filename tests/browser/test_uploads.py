"""Uploads from a browser whose connection fails, and whose page is reloaded."""

import re
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.footage import write_frames

PIECE_BYTES = 32 * 2**20


@pytest.fixture
def study(tmp_path):
    """A little more than one piece."""
    noise = np.random.default_rng(0).integers(0, 256, (12, 1000, 1000, 3), np.uint8)
    return write_frames(tmp_path / "study", noise, [f"{number}.bmp" for number in range(12)])


def send(page, project, chooser, paths):
    page.goto(f"/projects/{project['id']}")
    page.get_by_role("button", name="Add studies").first.click()
    page.get_by_label(chooser, exact=True).set_input_files(paths)
    codes = page.get_by_role("textbox", name="Patient code")
    codes.first.wait_for()
    for place, field in enumerate(codes.all()):
        field.fill(f"P{place}")
    page.get_by_role("button", name="Upload").click()


def test_a_folder_goes_on_after_a_lost_connection_and_a_reload(site, open_as, study):
    project, page = site.admin.new_project("capsule"), open_as(site.admin)
    page.on("dialog", lambda leaving: leaving.accept())
    sent, troubles = [], {"PATCH": "lost", "HEAD": "lost"}

    def network(route):
        method, offset = route.request.method, route.request.headers.get("upload-offset")
        trouble = offset != "0" and troubles.get(method)
        if trouble == "lost":
            route.abort()
        elif trouble == "proxy":
            del troubles[method]
            route.fulfill(status=502)
        else:
            sent.extend([int(offset)] if offset else [])
            route.continue_()

    page.route(re.compile(r"/uploads/\w+"), network)
    send(page, project, "Folder of frames", study)
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    page.goto("about:blank")
    troubles = {"HEAD": "proxy"}
    send(page, project, "Folder of frames", study)
    expect(page.get_by_role("dialog")).to_be_hidden()

    assert (sent, troubles) == ([0, PIECE_BYTES], {})
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if "study" in key]
    (added,) = site.admin.get(f"/projects/{project['id']}/videos")
    with zipfile.ZipFile(site.settings["data_dir"] / f"videos/{added['id']}/sources/0") as stored:
        assert all(stored.read(file.name) == file.read_bytes() for file in study.iterdir())
    site.admin.delete(f"/videos/{added['id']}")


def test_files_are_sent_side_by_side_and_added_in_order(site, open_as, tmp_path):
    project, page, held = site.admin.new_project("capsule"), open_as(site.admin), []
    paths = [tmp_path / f"{number}.mp4" for number in range(5)]
    for path in paths:
        path.write_text(path.name)
    page.route("**/uploads/", lambda route: held.append(route), times=1)
    send(page, project, "Files", paths)
    expect(page.get_by_role("dialog").get_by_text("100%")).to_have_count(len(paths) - 1)
    held[0].continue_()
    expect(page.get_by_role("dialog")).to_be_hidden()
    added = site.admin.get(f"/projects/{project['id']}/videos")
    assert [video["original_name"] for video in added] == [path.stem for path in paths]

import json
import re

from playwright.sync_api import expect

from endoloop.core.exchange.tables import ImportRow
from endoloop.core.jobs import leases
from endoloop.core.jobs.service import enqueue
from endoloop.kit.migrate import open_unchanged
from endoloop.kit.settings import Settings
from tests.browser.test_admin import open_project, press
from tests.browser.test_rounds import add_operations
from tests.support.footage import numbered_pictures, write_video


def begin_as_job(site, import_id):
    """It stays half done, as the test holds it."""
    installation = open_unchanged(Settings(**site.settings | {"encoder": "unused"}))
    with installation.transaction() as db:
        row = db.get(ImportRow, import_id)
        row.order = {"choices": {}}
        job = enqueue(db, "import_labels", row.project_id, row.id)
        leases.claim(db, job.id)
        job.progress, job.lease_ends_at = 0.5, None
    installation.engine.dispose()


def test_an_admin_previews_imports_exports_and_undoes(site, open_as, tmp_path):
    project = site.admin.new_project("surgical")
    write_video(tmp_path / "video01.mp4", numbered_pictures(40), fps=2)
    site.admin.add_video(project, tmp_path / "video01.mp4")
    site.admin.processed_videos(project)
    labels = tmp_path / "labels.csv"
    labels.write_text(
        "video;start_frame;end_frame;phase\ncase A;0;250;Preparation\ncase A;250;900;<b>Clips\n"
    )
    page = open_as(site.admin)
    page.goto(f"/projects/{project['id']}")
    page.get_by_role("link", name="Import and export").click()
    page.get_by_label("Label files").first.set_input_files(labels)

    start = page.get_by_role("button", name="Import", exact=True)
    page.get_by_label("Match for case A").select_option(label="video01")
    page.get_by_label("Match for <b>Clips").select_option(label="Clipping cutting")
    page.get_by_label("They were made at").click()
    expect(page.get_by_role("region", name="Past the end")).to_contain_text("labels.csv, line 3")
    expect(start).to_be_disabled()
    page.get_by_label("Leave out what lies past the end").check()
    start.dblclick()
    history = page.get_by_role("region", name="Earlier imports")
    expect(history).to_contain_text("2 labels for video01")
    expect(history.get_by_role("row")).to_have_count(1)

    expect(page.get_by_role("checkbox", name="Spread")).to_be_checked()
    expect(page.get_by_role("checkbox", name="Predicted")).not_to_be_checked()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == f"{project['name']}.csv"
    assert "video01,10,20,Clipping cutting,20,40,imported" in download.value.path().read_text()

    history.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Undo the import").click()
    expect(history).to_contain_text("Undone by")
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_role("region", name="Export")).to_contain_text("has no")

    draft = site.admin.draft_import(project, ("large.csv", labels.read_text()))
    begin_as_job(site, int(draft.removeprefix("/imports/")))
    under_way = page.get_by_role("region", name="Import under way")
    expect(under_way).to_contain_text("large.csv")
    expect(under_way.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "50")
    under_way.get_by_role("button", name="Cancel").click()
    expect(under_way).to_be_hidden()


def test_cancelling_after_a_lost_reply_leaves_the_import(site, open_as, tmp_path):
    project = site.admin.new_project("surgical")
    add_operations(site.admin, project, tmp_path, ["video01"])
    history = f"/projects/{project['id']}/imports"
    labels = tmp_path / "labels.csv"
    labels.write_text("video,start_s,end_s,phase\nvideo01,0,10,Preparation\n")
    page = open_as(site.admin)
    is_cut_off = False

    def lose_reply(route):
        nonlocal is_cut_off
        is_cut_off = True
        route.fetch()
        route.abort()

    page.route("**/application", lose_reply)
    page.route(f"**{history}", lambda route: route.abort() if is_cut_off else route.continue_())
    page.goto(f"/projects/{project['id']}/exchange")
    page.get_by_label("Label files").first.set_input_files(labels)
    press(page, "Import")
    expect(page.get_by_text("Endoloop cannot be reached")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_role("heading", name="Import and export")).to_be_visible()
    is_cut_off = False
    expect(page.get_by_text("1 label for video01")).to_be_visible()
    assert [each["undone_at"] for each in site.admin.get(history)] == [None]


def test_an_open_preview_follows_what_a_colleague_does(site, open_as, tmp_path):
    project = site.admin.new_project("surgical")
    (video,) = add_operations(site.admin, project, tmp_path, ["video01"])
    labels = tmp_path / "labels.csv"
    labels.write_text("video,start_s,end_s,phase\nvideo01,0,10,Preparation\n")
    page = open_project(open_as, site.admin, project, "/exchange")
    page.get_by_label("Label files").first.set_input_files(labels)
    expect(page.get_by_text("Ready: 1 label")).to_be_visible()
    expect(page.get_by_text("Replaces")).to_be_hidden()

    site.admin.import_phases(project, video, [(0, 20, 3)])
    expect(page.get_by_text("Replaces")).to_be_visible()
    site.admin.delete(f"/videos/{video['id']}")
    expect(page.get_by_role("alert")).to_contain_text("Choose its files again")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()


def test_an_admin_maps_a_table_checks_its_timeline_and_saves_the_mapping(site, open_as, tmp_path):
    project = site.admin.new_project("surgical")
    add_operations(site.admin, project, tmp_path, ["video01"])
    labels = tmp_path / "video01.csv"
    labels.write_text("Wann,Bis,phase\n0,5000,Preparation\n5000,9000,Clipping cutting\n")
    page = open_project(open_as, site.admin, project, "/exchange")
    page.get_by_label("Label files").first.set_input_files(labels)
    expect(page.get_by_role("group", name="Question")).to_be_visible()
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    page.get_by_role("group", name="Question").get_by_role("button").first.click()
    page.get_by_label("Times are in").select_option(label="Milliseconds")
    expect(page.get_by_text("Ready: 2 labels")).to_be_visible()

    timeline = page.get_by_role("slider")
    timeline.press("Home")
    expect(timeline).to_have_attribute("aria-valuetext", re.compile("^0:00 .* Preparation$"))
    timeline.press("PageDown")
    expect(timeline).to_have_attribute("aria-valuetext", re.compile("^0:05 .* Clipping cutting$"))

    press(page, "Save for this project")
    page.get_by_role("dialog").get_by_label("Name").fill("Log")
    press(page, "Save")
    expect(page.get_by_text("Saved as “Log”")).to_be_visible()
    press(page, "Import")
    with page.expect_download() as download:
        page.get_by_role("region", name="Saved mappings").get_by_text(
            "Download", exact=True
        ).click()
    said = {"start": "Wann", "end": "Bis", "labels": ["phase"], "unit": "milliseconds"}
    assert json.loads(download.value.path().read_text()) == said

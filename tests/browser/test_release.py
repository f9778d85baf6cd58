import shutil

from playwright.sync_api import expect

from endoloop.demo.footage.study import write_study
from tests.browser.test_admin import open_project, press


def test_a_physician_corrects_the_sheet_and_releases_with_one_key(site, open_as, tmp_path):
    physician = site.admin.new_user("physician")
    project = site.admin.new_project("capsule", [physician], holds_new_footage=True)
    write_study(tmp_path / "study", frames=6, seed=1)
    shutil.make_archive(tmp_path / "study", "zip", tmp_path / "study")
    path = f"/videos/{physician.add_video(project, tmp_path / 'study.zip')['id']}"
    assert physician.processed_videos(project)[0]["state"] == "held"
    physician.put(f"{path}/mask", {"regions": [], "blanks": []})

    page = open_project(open_as, physician, project, "")
    page.get_by_role("link", name="1 to check and release").click()
    page.get_by_role("link", name="Edit mask").click()
    page.get_by_role("button", name="Add a region").click()
    press(page, "Save mask")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    page.get_by_role("link", name="Back", exact=True).click()
    expect(page.get_by_role("button", name="Black out region", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Shown").first.click()
    expect(page.get_by_role("button", name="Blanked")).to_be_visible()
    expect(page.get_by_role("button", name="Release 1 study")).to_be_enabled()
    page.keyboard.press("r")
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    mask = site.admin.get(f"{path}/mask")
    assert (len(mask["regions"]), len(mask["blanks"])) == (1, 1)
    site.admin.processed_videos(project)

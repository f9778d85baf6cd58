import numpy as np
from playwright.sync_api import expect

from endoloop.media.pictures import decode_picture
from tests.browser.test_admin import open_project, press, row_of
from tests.support.footage import write_video
from tests.support.screenshots import hide_overlays, show_overlays


def brightness(element):
    """As the screen shows it, in a grid of 10 by 10, less what the page draws over it."""
    hide_overlays(element.page)
    picture = decode_picture(element.screenshot())
    show_overlays(element.page)
    rows, columns = ((np.arange(0.05, 1, 0.1) * side).astype(int) for side in picture.shape[:2])
    return picture[np.ix_(rows, columns)].mean(2)


def test_parts_are_joined_in_the_chosen_order_and_then_masked(site, open_as, tmp_path):
    project = site.admin.new_project("surgical")
    parts = [
        write_video(tmp_path / name, [np.full((120, 160, 3), grey, np.uint8)] * 10, fps=2)
        for name, grey in {"case 10.mp4": 240, "case 9.mp4": 120}.items()
    ]
    page = open_project(open_as, site.admin, project, "/operations")
    press(page, "Add operations")
    page.get_by_label("Files", exact=True).set_input_files(parts)
    press(page, "Join to the one above")
    expect(page.get_by_role("listitem")).to_contain_text(["1. case 9.mp4", "2. case 10.mp4"])
    press(page, "Play case 10.mp4 earlier")
    page.get_by_role("textbox", name="Name").fill("case 9")
    page.get_by_label("Patient code").fill("P1")
    press(page, "Upload 1 operation")
    expect(page.get_by_role("dialog")).to_be_hidden()
    site.admin.processed_videos(project)
    expect(row_of(page, "P1")).to_contain_text("% labelled")

    press(page, "Actions for case 9")
    page.get_by_role("menuitem", name="Mask and blank").click()
    player = page.get_by_label("Operation", exact=True)

    def look_at(key):
        page.keyboard.press(key)
        page.wait_for_function(
            "video => video.readyState > 1 && !video.seeking", arg=player.element_handle()
        )
        return brightness(player)

    def save_mask():
        press(page, "Save mask")
        press(page, "Save and apply")
        expect(page.get_by_role("dialog")).to_be_hidden()
        site.admin.processed_videos(project)
        expect(page.get_by_role("button", name="Save mask")).to_be_disabled()

    assert look_at("Home").min() > 230
    box = player.bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 0.7 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + 0.9 * box["height"])
    page.mouse.up()
    for key in ["r", *["ArrowDown"] * 20, "Escape", "End", "i"]:
        page.keyboard.press(key)
    save_mask()

    # The same page, whose caches hold the unmasked video.
    covered = np.zeros((10, 10), bool)
    covered[7:9, 5:8] = covered[1, :3] = True
    assert np.array_equal(look_at("Home") < 20, covered)
    assert look_at("End").max() < 20
    assert abs(look_at("ArrowLeft")[~covered].mean() - 120) < 10

    press(page, "Remove region 1")
    press(page, "Remove blank 1")
    save_mask()
    covered[7:9] = False
    assert np.array_equal(look_at("End") < 20, covered)


def test_typed_frames_are_kept_as_typed_even_through_a_colleagues_mask(site, open_as, plain_video):
    project = site.admin.new_project("surgical")
    path = f"/videos/{site.admin.add_video(project, plain_video)['id']}/mask"
    site.admin.processed_videos(project)
    page = open_project(open_as, site.admin, project, path)
    page.get_by_role("button", name="From here").click()
    first, last = (page.get_by_label(f"{end} frame of blank 1") for end in ("First", "Last"))
    save = page.get_by_role("button", name="Save mask")

    def retype(field, text):
        field.clear()
        field.press_sequentially(text)
        field.blur()
        expect(field).to_have_value(text)

    for impossible in ("", "120", "2.5", "-3"):
        retype(last, impossible)
        expect(page.get_by_text("From 0 to 119.")).to_be_visible()
        expect(save).to_be_disabled()
    retype(first, "20")
    retype(last, "19")
    expect(page.get_by_text("Before the first frame.")).to_be_visible()
    retype(last, "20")
    page.get_by_role("link", name="Back", exact=True).click()
    press(page.get_by_role("dialog", name="Discard the changes?"), "Cancel")

    theirs = {"start_frame": 100, "end_frame": 110}
    site.admin.new_user("admin").put(path, {"regions": [], "blanks": [theirs]})
    site.admin.processed_videos(project)
    expect(page.locator("video[src*='mask=1']")).to_be_visible()
    expect(first).to_have_value("20")
    save.click()
    press(page, "Save and apply")
    expect(page.get_by_role("alert").filter(has_text="changed elsewhere")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
    save.click()
    with page.expect_response(lambda response: response.request.method == "PUT"):
        press(page, "Save and apply")
    assert site.admin.get(path)["blanks"] == [{"start_frame": 20, "end_frame": 21}, theirs]
    site.admin.processed_videos(project)

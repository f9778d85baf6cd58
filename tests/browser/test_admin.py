import re

import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD
from tests.support.footage import numbered_pictures, write_frames, write_video
from tests.support.servers import free_port, running


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def choose_password(page):
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("Repeat the password").fill(PASSWORD)
    press(page, "Continue")


def row_of(page, text):
    return page.get_by_role("row").filter(has_text=text)


def open_project(open_as, client, project, path=""):
    page = open_as(client)
    page.goto(f"/projects/{project['id']}{path}")
    return page


@pytest.fixture
def operation(tmp_path):
    path = tmp_path / "video01.mp4"
    write_video(path, numbered_pictures(40), fps=1)
    return path


def test_the_printed_link_creates_the_first_admin_once(browser, tmp_path, tiny_encoder):
    settings = {"data_dir": tmp_path / "data", "encoder": tiny_encoder}
    with (
        running("serve", "--port", free_port(), log=tmp_path / "log", **settings) as server,
        browser.new_page() as page,
    ):
        link = server.wait_for_output(r"(http://\S+/welcome/\S+)\n")[1]
        page.goto(link)
        page.get_by_label("Your name").fill("Ada Lindqvist")
        page.get_by_label("Username").fill("ada")
        choose_password(page)
        expect(page.get_by_role("link", name="New project")).to_be_visible()

        press(page, "Ada Lindqvist")
        page.get_by_role("menuitem", name="Sign out").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        page.goto(link)
        expect(page.get_by_text("This link no longer works")).to_be_visible()


def test_a_new_surgeon_lands_in_the_project_made_for_them(site, open_as):
    page = open_as(site.admin)
    page.goto("/people")
    press(page, "Add a person")
    page.get_by_label("Full name").fill("Zoë Okafor")
    page.get_by_label("Username").fill("zoe")
    press(page, "Create account")
    link = page.get_by_label("One-time link").input_value()

    page.goto("/projects/new")
    page.get_by_label("Project name").fill("Gallbladders")
    page.get_by_placeholder("Add a member").fill("Zoë")
    page.get_by_role("option", name="Zoë Okafor").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Use Cholec80").click()
    page.get_by_label("Sample rate").fill("0.250")
    page.get_by_label("Boundary search").check()
    page.get_by_label("Share of answers").fill("25")
    page.get_by_label("guess before the answer").check()
    page.get_by_placeholder("Add a surgeon").click()
    page.get_by_role("option", name="Zoë Okafor", exact=True).click()
    page.get_by_label("Key of phase 1").fill("2")
    press(page, "Create project")
    expect(page.get_by_role("alert")).to_contain_text("cannot have the key 2")
    page.get_by_label("Key of phase 1").fill("p")
    press(page, "Create project")
    expect(page.get_by_text("No operations yet")).to_be_visible()

    project = site.admin.get(f"/projects/{page.url.split('/')[4]}")
    assert project["sample_rate"] == 0.25
    assert (project["strategy"], project["second_opinion_share"]) == ("boundary", 0.25)
    assert project["shows_guess"]
    assert [person["name"] for person in project["adjudicators"]] == ["Zoë Okafor"]
    assert "".join(phase["key"] for phase in project["phases"]) == "p234567no"

    surgeon = open_as()
    surgeon.goto(link)
    choose_password(surgeon)
    surgeon.get_by_role("link", name="Gallbladders").click()
    expect(surgeon).to_have_url(re.compile(f"/projects/{project['id']}/label$"))


def test_an_expired_sign_in_keeps_what_was_typed(site, open_as):
    project = site.admin.new_project("surgical")
    page = open_project(open_as, site.admin.new_user("admin"), project, "/settings")
    page.get_by_label("Name of phase 1").fill("Port placement")
    page.context.clear_cookies()
    page.get_by_label("Name of phase 1").press("Enter")

    dialog = page.get_by_role("dialog", name="Your sign-in has expired")
    dialog.get_by_label("Password", exact=True).fill(PASSWORD)
    press(dialog, "Sign in")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        press(page, "Save phase 1")
    assert site.admin.get(f"/projects/{project['id']}")["phases"][0]["name"] == "Port placement"


def test_settings_in_two_tabs_lose_nothing_and_bring_no_member_back(site, open_as):
    leaver, stayer, gone = (site.admin.new_user("surgeon").user for _ in range(3))
    site.admin.patch(f"/users/{gone['id']}", {"active": False})
    project = site.admin.new_project("surgical", member_ids=[stayer["id"], leaver["id"]])
    path = f"/projects/{project['id']}"
    page, other = (open_project(open_as, site.admin, project, "/settings") for _ in range(2))
    page.get_by_label("Opening clips").fill("1.5")
    expect(page.get_by_text("A whole number from 1 to 500.")).to_be_visible()
    page.get_by_label("Opening clips").fill("7")
    page.get_by_label("Name of phase 1").fill("Port placement")
    page.get_by_label("Name of phase 2").fill("Dissection")

    other.get_by_placeholder("Add a member").click()
    other.locator(".mantine-Pill-root", has_text=f"{leaver['name']} (").locator("button").click()
    other.get_by_placeholder("Add a member").click()
    expect(other.get_by_role("option", name=f"{leaver['name']} (")).to_be_visible()
    expect(other.get_by_role("option", name=f"{gone['name']} (")).to_have_count(0)
    other.keyboard.press("Escape")
    other.get_by_label("Project name").fill(renamed := f"{project['name']}, renamed")
    press(other, "Save changes")
    expect(other.get_by_role("button", name="Saved")).to_be_visible()

    # The news has reached the page, whose form must still name the old revision.
    expect(page.get_by_role("banner")).to_contain_text(renamed)
    press(page, "Save changes")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(page.get_by_label("Project name")).to_have_value(renamed)
    with page.expect_request(lambda request: request.method == "PATCH") as saving:
        press(page, "Save changes")
    assert saving.value.post_data_json == {"opening_clips": 7}
    expect(page.get_by_role("button", name="Saved")).to_be_visible()

    page.get_by_role("link", name="Rounds").click()
    press(page.get_by_role("dialog", name="Discard the changes?"), "Cancel")
    for number in (1, 2):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            press(page, f"Save phase {number}")
    saved = site.admin.get(path)
    assert [member["id"] for member in saved["members"]] == [stayer["id"]]
    assert [phase["name"] for phase in saved["phases"][:2]] == ["Port placement", "Dissection"]
    assert saved["opening_clips"] == 7


def test_a_change_of_split_or_patient_says_what_it_moves_first(site, open_as, operation):
    active, gone = (site.admin.new_user("surgeon") for _ in range(2))
    project = site.admin.new_project("surgical", [active, gone])
    site.admin.patch(f"/users/{gone.user['id']}", {"active": False})
    for name, code in {"first": "P1", "second": "P1", "third": "P2"}.items():
        site.admin.add_video(project, operation, name=name, patient_code=code)

    def splits():
        return [video["split"] for video in site.admin.processed_videos(project)]

    page = open_project(open_as, site.admin, project, "/operations")
    surgeons = page.get_by_label("Surgeon for first").get_by_role("option")
    expect(surgeons).to_have_text(["Anyone", active.user["name"]])
    page.get_by_label("Use of first").select_option(label="Validation")
    dialog = page.get_by_role("dialog", name="Move 2 operations to validation?")
    expect(dialog.get_by_role("listitem")).to_have_text(["second"])
    assert splits() == ["train"] * 3
    press(dialog, "Move all")
    expect(page.get_by_label("Use of second")).to_have_value("validation")

    press(page, "Actions for third")
    page.get_by_role("menuitem", name="Edit details").click()
    dialog = page.get_by_role("dialog", name="Edit details")
    dialog.get_by_label("Patient code").fill("p1")
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("This moves it to validation")
    assert splits()[2] == "train"
    press(dialog, "Save and move")
    expect(page.get_by_label("Use of third")).to_have_value("validation")


def test_long_names_do_not_widen_the_lists(site, open_as):
    long = "W" * 200
    user = site.admin.post("/users", {"username": long, "name": long, "role": "surgeon"})["user"]
    project = site.admin.new_project("capsule", name=long)
    page = open_as(site.admin)
    for path in ("/people", "/"):
        page.goto(path)
        name = page.get_by_text(long, exact=True).first
        expect(name).to_be_visible()
        assert name.evaluate("name => name.scrollWidth") < 400
    # Other tests share the site.
    site.admin.patch(f"/users/{user['id']}", {"name": "Short again"})
    site.admin.patch(f"/projects/{project['id']}", {"name": "Short again"})


def test_a_corrupt_video_fails_alone_with_its_cause(site, open_as, operation, tmp_path):
    corrupt = tmp_path / "broken.mp4"
    corrupt.write_bytes(operation.read_bytes()[:300])
    project = site.admin.new_project("surgical")
    page = open_project(open_as, site.admin, project)
    lost = []

    def lose_first_reply(route):
        if route.request.method != "POST" or lost:
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    page.route("**/videos", lose_first_reply)
    press(page, "Add operations")
    page.get_by_label("Files", exact=True).set_input_files([corrupt, operation])
    page.get_by_label("Same patient as above").check()
    press(page, "Upload 2 operations")
    expect(page.get_by_role("alert")).to_have_count(2)
    press(page, "Upload 2 operations")
    expect(page.get_by_text("It was there already")).to_have_count(1)
    press(page, "Done")

    failed, ready = site.admin.processed_videos(project)
    assert (ready["name"][:2], ready["state"], ready["frames"]) == ("V-", "ready", 40)
    assert ready["patient_code"] == failed["patient_code"]
    assert "broken.mp4" in failed["job"]["failure"]
    expect(row_of(page, "broken")).to_contain_text(failed["job"]["failure"])
    expect(row_of(page, "video01")).to_contain_text("0% labelled")

    press(page, f"Actions for {failed['name']}")
    page.get_by_role("menuitem", name="Delete").click()
    press(page, "Delete for good")
    expect(row_of(page, "broken")).to_have_count(0)
    expect(row_of(page, "video01")).to_be_visible()


def test_a_link_does_not_stop_an_upload_unasked(site, open_as, operation):
    page = open_project(open_as, site.admin, site.admin.new_project("surgical"))
    held = []
    page.route("**/uploads/", lambda route: held.append(route), times=1)
    press(page, "Add operations")
    page.get_by_label("Files", exact=True).set_input_files(operation)
    page.get_by_label("Patient code").fill("P1")
    with page.expect_request("**/uploads/"):
        press(page, "Upload 1 operation")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Rounds").click()
    press(page.get_by_role("dialog", name="Stop uploading?"), "Cancel")
    held[0].continue_()
    expect(row_of(page, "video01")).to_be_visible()
    page.get_by_role("link", name="Rounds").click()
    expect(page.get_by_text("No rounds yet")).to_be_visible()


def test_a_physician_adds_a_folder_of_frames(site, open_as, tmp_path):
    write_frames(tmp_path / "study07", numbered_pictures(30))
    physician = site.admin.new_user("physician")
    project = site.admin.new_project("capsule", [physician])
    page = open_project(open_as, physician, project)
    press(page, "Add studies")
    page.get_by_label("Folder of frames").set_input_files(tmp_path / "study07")
    page.get_by_label("Date").fill("2024-03-01")
    page.get_by_label("Device").fill("PillCam SB3")
    press(page, "Upload 1 study")
    added = page.get_by_role("dialog").get_by_role("row").filter(has_text="study07")
    expect(added).to_contain_text("P-")
    code = added.get_by_role("cell").last.inner_text()
    press(page, "Done")

    [study] = site.admin.processed_videos(project)
    details = [study[field] for field in ("frames", "patient_code", "recorded_on", "device")]
    assert details == [30, code, "2024-03-01", "PillCam SB3"]
    expect(row_of(page, code)).to_contain_text("No model yet")
    expect(page.get_by_text("study07")).to_have_count(0)


def test_finding_types_are_added_changed_and_retired(site, open_as):
    project = site.admin.new_project("capsule")
    page = open_project(open_as, site.admin, project, "/settings")
    new = page.get_by_role("form", name="New type")
    new.get_by_label("Name").fill("ULCER")
    press(new, "Add type")
    expect(new.get_by_role("alert")).to_contain_text("has already")
    new.get_by_label("Name").fill("Bubbles")
    press(new, "Add type")

    added = page.get_by_role("form", name="Bubbles")
    added.get_by_label("Kind").select_option(label="Not assessable")
    added.get_by_label("Retired").check()
    with page.expect_response(lambda response: response.request.method == "PUT"):
        press(added, "Save")
    types = site.admin.get(f"/projects/{project['id']}")["finding_types"]
    [bubbles] = [each for each in types if each["name"] == "Bubbles"]
    assert (bubbles["kind"], bubbles["retired"]) == ("not_assessable", True)


def test_an_encoder_is_chosen_only_if_it_works(site, open_as, tiny_encoder):
    page = open_project(open_as, site.admin, site.admin.new_project("capsule"), "/settings")
    section = page.get_by_role("region", name="Encoder")

    press(section, "Change the encoder")
    page.get_by_label("Name or path").fill("no-such-network")
    press(page, "Size, layer, normalisation and precision")
    page.get_by_label("Size in pixels").fill("48 x 32")
    press(page, "Use this encoder")
    expect(section).to_contain_text("no-such-network cannot be used", timeout=240_000)

    press(section, "Change the encoder")
    page.get_by_label("Name or path").fill(str(tiny_encoder))
    press(page, "Use this encoder")
    expect(section).to_contain_text("48 × 32 pixels", timeout=240_000)
    expect(section).not_to_contain_text("cannot be used")


def test_a_round_says_what_is_missing_and_runs_once_it_is_there(site, open_as, operation):
    project = site.admin.new_project("surgical")
    video = site.admin.add_video(project, operation)
    site.admin.processed_videos(project)
    page = open_project(open_as, site.admin, project, "/rounds")
    expect(page.get_by_role("alert")).to_contain_text("needs 10 labelled clips")
    expect(page.get_by_role("button", name="Start round")).to_be_disabled()

    site.admin.import_phases(project, video, [(0, 8, 0), (8, 16, 2)])
    page.get_by_role("link", name="Operations", exact=True).click()
    expect(row_of(page, "video01")).to_contain_text("40% labelled")

    page.get_by_role("link", name="Rounds").click()
    page.get_by_label("Clips to queue").fill("3")
    page.get_by_label("Leave out overlapping clips").uncheck()
    press(page, "Start round")
    expect(page.get_by_role("heading", name="Not measured")).to_be_visible(timeout=240_000)

    queued = page.get_by_role("region", name="Queued clips")
    expect(queued.get_by_role("button")).to_have_count(3)
    queued.get_by_role("button").last.click()
    expect(queued.locator("tbody td")).to_have_count(50)
    expect(queued.locator("mark")).to_have_count(5)
    [finished] = site.admin.get(f"/projects/{project['id']}/rounds")
    strongest = site.admin.get(f"/models/{finished['model']['id']}/clips")[-1]
    mean = float(queued.locator("b").inner_text().replace(",", ""))
    assert mean == pytest.approx(strongest["dependency_score"], rel=0.01)

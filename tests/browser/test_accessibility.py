"""Every screen at laptop and tablet size, on one page that is resized."""

import re
import shutil
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from endoloop.demo.footage.study import write_study
from endoloop.kit.bundled import FRONTEND
from tests.browser.test_admin import press
from tests.browser.test_rounds import add_operations
from tests.support.api import wait_for

AXE = FRONTEND.parent / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 820, "height": 1180}
CHANGE = 25  # the frame at which every operation's second phase starts

# React keeps the router in the properties of a component above every element.
FIND_ROUTER = """() => {
    const main = document.querySelector("main");
    let fiber = main[Object.keys(main).find((key) => key.startsWith("__reactFiber"))];
    while (!fiber.memoizedProps?.router?.routes) fiber = fiber.return;
    window.router = fiber.memoizedProps.router;
}"""
PAGES = """() => {
    const pages = (route) => route.children?.flatMap(pages) ?? [[route.id, route.path ?? "index"]];
    return Object.fromEntries(router.routes.flatMap(pages));
}"""
FAULTS = """async () => {
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const {violations} = await axe.run({resultTypes: ["violations"], selectors: false});
    const serious = violations.filter(({impact}) => ["serious", "critical"].includes(impact));
    const tooWide = [...document.querySelectorAll("html, body *")].filter((element) =>
        element.scrollWidth > element.clientWidth + 1 && (
            element.matches("html, header, .mantine-Button-label")
            || /auto|scroll/.test(getComputedStyle(element).overflowX)));
    const tooSmall = [...document.querySelectorAll("button, select")].filter((element) =>
        matchMedia("(pointer: coarse)").matches
        && element.offsetHeight > 0 && element.offsetHeight < 32);
    const named = (fault) => (element) => `${fault}: ${element.outerHTML.slice(0, 200)}`;
    return [
        ...serious.flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`)),
        ...tooWide.map(named("overflow")),
        ...tooSmall.map(named("small target")),
    ];
}"""


class Tour:
    """Goes from screen to screen, and keeps what is wrong with each."""

    def __init__(self, page):
        self.page, self.faults, self.visited = page, [], set()
        self.device = page.context.new_cdp_session(page)
        page.emulate_media(reduced_motion="reduce")
        self.load()

    def load(self):
        self.page.goto("/")
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        self.page.evaluate(FIND_ROUTER)
        # The content security policy would refuse a script element.
        self.page.evaluate(AXE.read_text())

    def resize(self, size):
        self.device.send("Emulation.setTouchEmulationEnabled", {"enabled": size == TABLET})
        self.page.set_viewport_size(size)

    def go(self, path):
        self.page.evaluate("path => router.navigate(path)", path)
        self.visited.add(self.page.evaluate("() => router.state.matches.at(-1).route.id"))

    def inspect(self, text):
        """Once `text` shows. It starts at the size that the last screen ended at."""
        expect(self.page.get_by_text(text).first).to_be_visible()
        expect(self.page.get_by_label(re.compile("^Loading"))).to_have_count(0)
        for size in (TABLET, LAPTOP) if self.page.viewport_size == TABLET else (LAPTOP, TABLET):
            self.resize(size)
            where = f"“{text}” at {size['width']} px"
            self.faults += [f"{where}, {fault}" for fault in self.page.evaluate(FAULTS)]

    def visit(self, path, text):
        self.go(path)
        self.inspect(text)

    def expect_keys(self, effect, inspect=False):
        expect(self.page.get_by_role("button", name="Keys")).to_be_visible()
        self.page.keyboard.press("?")
        expect(self.page.get_by_role("dialog", name="Keys")).to_contain_text(effect)
        if inspect:
            self.inspect(effect)
        self.close_dialog()

    def close_dialog(self):
        press(self.page, "Close dialog")
        expect(self.page.get_by_role("dialog")).to_be_hidden()


@pytest.fixture
def projects(site, tmp_path_factory):
    """A project of each kind with a measured round, and a video that is still to be labelled."""
    admin, folder = site.admin, tmp_path_factory.mktemp("footage")
    capsule, findings = admin.new_project("capsule"), []
    for seed, split in enumerate(["train", "validation"]):
        frames = folder / f"study{seed}"
        findings += [(frames.name, *lesion) for lesion in write_study(frames, 130, seed=seed)]
        admin.add_video(capsule, Path(shutil.make_archive(frames, "zip", frames)), split=split)
    surgical = admin.new_project("surgical")
    operations = add_operations(admin, surgical, folder, ["video01", "video02", "video03"])
    for video, split in zip(operations, ["train", "validation", "train"], strict=True):
        admin.patch(f"/videos/{video['id']}", {"split": split})
    for video in operations[:2]:
        admin.import_phases(surgical, video, [(0, CHANGE, 0), (CHANGE, 40, 1)])
    capsule["video"], surgical["video"] = admin.processed_videos(capsule)[0], operations[2]
    surgical["footage"] = folder / "video03.mp4"
    admin.import_findings(capsule, findings)
    for project in (surgical, capsule):
        project["round"] = admin.run_round(project)
    return surgical, capsule


@pytest.fixture
def tour(site, open_as):
    return Tour(open_as(site.admin))


def answer_until_a_filmstrip(admin, project):
    while not (clip := wait_for(lambda: admin.lease(project))[0])["filmstrip"]:
        admin.answer(clip, project["phases"][clip["frame"] >= CHANGE])


def tour_surgery(tour, admin, project):
    page, home, video_id = tour.page, f"/projects/{project['id']}", project["video"]["id"]
    disputed = admin.lease(project)[0]
    admin.answer(disputed, None)
    tour.visit(f"{home}/label", "Which phase is this frame in?")
    tour.expect_keys("Watch more of the operation", inspect=True)
    tour.visit(f"{home}/agreement/disputes", "Dispute 1 of 1")
    tour.expect_keys("Skip, and leave it for later")
    tour.visit(f"{home}/agreement", "Settle 1 dispute")
    tour.visit(f"{home}/operations", "% labelled")

    answer_until_a_filmstrip(admin, project)
    tour.visit(f"{home}/label", "First pick a frame")
    tour.resize(TABLET)
    last_frame = page.get_by_role("group", name="Filmstrip").get_by_role("button").last
    box = last_frame.bounding_box()
    finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    for step, points in {"touchStart": [finger], "touchEnd": []}.items():
        tour.device.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})
    # A tap picks the frame, where a click would have answered.
    expect(page.get_by_role("button", name="It starts here")).to_be_enabled()
    expect(last_frame).to_have_attribute("aria-current", "true")
    expect(page.get_by_text("0 answered")).to_be_visible()

    decision = {"phase_id": project["phases"][disputed["frame"] >= CHANGE]["id"]}
    admin.put(f"/clips/{disputed['id']}/adjudication", decision)
    tour.visit(f"{home}/agreement/settled", re.compile("^Reopen$"))
    tour.visit(f"{home}/operations/{video_id}", "Confirm operation")
    tour.expect_keys("Move the nearest boundary")
    rated = {"video_ids": [video_id], "rater_ids": [admin.user["id"]]}
    (rating,) = admin.post(f"{home}/ratings", rated)["ratings"]
    admin.edit(project, project["video"], [(0, CHANGE, 0)])
    admin.put(f"/ratings/{rating['id']}/submission", {})
    tour.visit(f"{home}/operations/{video_id}/raters", "Disagreement 1 of 1")
    tour.visit(f"{home}/videos/{video_id}/mask", "Add a region")
    tour.expect_keys("Blank from here")
    holding = admin.new_project("surgical", holds_new_footage=True)
    admin.add_video(holding, project["footage"])
    admin.processed_videos(holding)
    tour.visit(f"/projects/{holding['id']}/release", "Looked at")
    tour.visit(f"{home}/insights", "The usual order")
    tour.visit(f"{home}/rounds", "Training examples")
    tour.visit(f"{home}/rounds/{project['round']['id']}", "strongest, outlined")
    tour.visit(f"{home}/datasets", "No snapshots yet")
    press(page, "Take a snapshot")
    page.get_by_label("Name").fill("Version 1")
    press(page, "Take it")
    expect(page.get_by_role("dialog")).to_be_hidden()
    press(page, "Export")
    tour.inspect("Labels to include")
    press(page, "Start")
    with page.expect_download(timeout=240_000):
        page.get_by_role("link", name="Download").click(timeout=240_000)
    tour.inspect("Frames at the project’s rate")
    tour.visit(f"{home}/settings", "Merge two phases")
    press(page, "Change the encoder")
    tour.inspect("DINOv2-B")
    tour.close_dialog()


def tour_a_model_to_another_project(tour, admin, project):
    page = tour.page
    tour.go(f"/projects/{project['id']}/rounds/{project['round']['id']}")
    press(page, "Download")
    with page.expect_download(timeout=240_000) as download:
        page.get_by_role("menuitem", name="Whole model").click()
    phases = admin.get("/phase-presets/cholec80")
    renamed, phases[0]["name"] = phases[0]["name"], "Access"
    other = admin.new_project("surgical", phases=phases)
    tour.go(f"/projects/{other['id']}/rounds")
    press(page, "Import a model")
    page.get_by_label("Model file").set_input_files(download.value.path())
    tour.inspect("The model will never suggest: Access.")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    page.get_by_label(f"Match for {renamed}").select_option(label="Access")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Model 1 is active")).to_be_visible(timeout=240_000)
    tour.inspect("40 examples from 1 operation")


def tour_capsule(tour, project):
    page, home = tour.page, f"/projects/{project['id']}"
    study = f"{home}/studies/{project['video']['id']}"
    tour.visit(home, "Assigned to")
    tour.go(study)
    press(page, "Start the review")
    tour.inspect("Put back")
    tour.expect_keys("Add a finding on this frame")
    page.keyboard.press("Enter")
    page.keyboard.press("a")
    tour.resize(LAPTOP)
    page.keyboard.press("ArrowDown")
    tour.inspect("Angiectasia")
    tour.visit(f"{study}/report", "Before signing")
    tour.visit(f"{home}/rounds/{project['round']['id']}", "Findings flagged")
    tour.visit(f"{home}/exchange", "Labels to include")
    file = b"study,start_frame,end_frame,finding\nstudy0,1,5,Ulcer\n"
    page.get_by_label("Label files").first.set_input_files(
        {"name": "findings.csv", "mimeType": "text/csv", "buffer": file}
    )
    tour.inspect("Was it read completely?")


def tour_the_rest(tour, admin):
    tour.visit("/", "Surgical ·")
    tour.visit("/projects/new", "Use Cholec80")
    tour.visit("/people", "Username")
    tour.visit("/account", "API tokens")
    tour.visit("/status", "Queues")
    tour.visit("/audit", "Export as CSV")
    tour.visit("/sign-on", "No sign-in is under way")
    tour.visit("/nowhere", "There is no such page")
    invited = admin.post(
        "/users", {"username": f"toured-{uuid4().hex[:6]}", "name": "Toured", "role": "surgeon"}
    )
    tour.visit(invited["path"], "Choose a password")
    tour.page.context.clear_cookies()
    tour.load()
    tour.inspect("Forgot your password?")


def test_every_screen_is_accessible_and_fits_a_laptop_and_a_tablet(site, tour, projects):
    surgical, capsule = projects
    tour_surgery(tour, site.admin, surgical)
    tour_a_model_to_another_project(tour, site.admin, surgical)
    tour_capsule(tour, capsule)
    tour_the_rest(tour, site.admin)
    assert not tour.faults, "\n".join(tour.faults)
    pages = tour.page.evaluate(PAGES)
    assert [path for route, path in pages.items() if route not in tour.visited] == []

    # The same checks do find what they look for.
    tour.page.evaluate("""() => {
        const button = document.querySelector("main").appendChild(document.createElement("button"));
        button.style.cssText = "flex: none; width: 3000px; height: 10px";
    }""")
    tour.inspect("Forgot your password?")
    found = {fault.split(", ")[1].split(":")[0] for fault in tour.faults}
    assert found == {"button-name", "overflow", "small target"}

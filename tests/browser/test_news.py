from playwright.sync_api import expect

from tests.browser.test_admin import open_project, row_of
from tests.browser.test_rounds import add_operations


def test_open_pages_follow_an_erasure_and_a_lost_membership(site, open_as, tmp_path):
    admin, surgeon = site.admin, site.admin.new_user("surgeon")
    project = admin.new_project("surgical", [surgeon])
    operations = open_project(open_as, surgeon, project, "/operations")
    expect(operations.get_by_text("No operations yet")).to_be_visible()
    (video,) = add_operations(admin, project, tmp_path, ["video01"])
    expect(row_of(operations, "video01")).to_contain_text("0% labelled")

    mask = open_project(open_as, admin, project, f"/videos/{video['id']}/mask")
    expect(mask.locator("video")).to_be_visible()
    admin.delete(f"/videos/{video['id']}")
    expect(mask.get_by_text("This operation has been erased")).to_be_visible()
    expect(mask.locator("video")).to_have_count(0)
    expect(operations.get_by_text("No operations yet")).to_be_visible()

    admin.patch(f"/projects/{project['id']}", {"member_ids": []})
    expect(operations.get_by_text("You are no longer a member")).to_be_visible()

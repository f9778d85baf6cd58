import pytest
from sqlalchemy import delete

from endoloop.core.exchange import imports
from endoloop.core.exchange.schemas import ImportChoices
from endoloop.core.exchange.tables import ImportRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.kit.errors import NotFoundError

LABELS = ("a.csv", "video,start_s,end_s,phase\nvideo,0,30,Preparation\n")


@pytest.fixture
def draft(admin, surgical, add_ready):
    add_ready(surgical)
    return admin.draft_import(surgical, LABELS)


def test_only_undoing_takes_an_applied_import_back(admin, surgical, draft):
    history = f"/projects/{surgical['id']}/imports"
    applied = admin.post(f"{draft}/application", {})
    assert admin.refusal("POST", f"{draft}/application", {})[0] == 409
    assert admin.refusal("DELETE", f"{draft}/draft")[0] == 409
    assert admin.get(history) == [applied]
    assert len(admin.export_rows(surgical, "csv")) == 1

    admin.delete(draft)
    assert admin.get(history)[0]["undone_at"]


@pytest.mark.parametrize("route", ["/draft", ""])
def test_a_dropped_draft_cannot_be_applied(admin, draft, route):
    admin.delete(draft + route)
    assert admin.refusal("POST", f"{draft}/application", {})[0] == 404


@pytest.mark.both_databases
def test_a_preview_does_not_wait_for_a_writer(admin, installation, surgical, draft):
    with installation.transaction() as db:
        # On SQLite, this takes the lock of the whole database.
        db.lock(db.get(ProjectRow, surgical["id"]))
        [effect] = admin.post(f"{draft}/preview", {})["effects"]
    assert effect["labels"] == 1


@pytest.mark.both_databases
def test_a_draft_that_is_deleted_after_its_planning_is_refused(installation, draft):
    with installation.transaction() as db:
        row = db.get(ImportRow, int(draft.removeprefix("/imports/")))
        plan = imports.plan(db, row, ImportChoices())
        db.connection().execute(delete(ImportRow).filter_by(id=row.id))
        with pytest.raises(NotFoundError, match="deleted meanwhile"):
            imports.apply(db, row, plan, by=None)

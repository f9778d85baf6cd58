import pytest

from endoloop.core.accounts.schemas import NewUser
from endoloop.core.accounts.service import create_user
from endoloop.demo.setup import ROLES, set_up_demo
from endoloop.kit.errors import ConflictError
from endoloop.kit.migrate import open_installation
from endoloop.kit.settings import Settings


@pytest.mark.parametrize(("title", "advice"), [("Demo", "Delete it"), ("Chief", "another --data")])
def test_only_a_demo_is_ever_advised_to_be_deleted(tmp_path, title, advice):
    installation = open_installation(Settings(data_dir=tmp_path, database_url=None))
    with installation.transaction() as db:
        for role in ROLES:
            create_user(db, NewUser(username=role, name=f"{title} {role}", role=role))
    with pytest.raises(ConflictError, match=advice) as refusal:
        set_up_demo(installation, print)
    assert ("Delete" in str(refusal.value)) == (title == "Demo")

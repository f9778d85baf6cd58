"""What needs no provider. The rest is in tests/browser/test_sign_on.py."""

import pytest

from endoloop.admin.sign_on.identity import identity_in
from endoloop.cli.options import load_settings
from endoloop.kit.errors import ForbiddenError, InputError
from endoloop.kit.settings import Settings

PERSON = {"iss": "https://login.hospital.test", "sub": "Abc"}


@pytest.mark.parametrize(
    ("claim", "claims", "roles"),
    [
        ("groups", {"groups": ["surgery", "it"]}, ["admin", "surgeon"]),
        ("groups", {"groups": "surgery"}, ["surgeon"]),
        ("groups", {"groups": ["", "Surgery", "surgery-students"]}, []),
        ("groups", {"roles": ["it"]}, []),
        ("realm_access.roles", {"realm_access": {"roles": ["it"]}}, ["admin"]),
        ("https://hospital.test/groups", {"https://hospital.test/groups": ["it"]}, ["admin"]),
    ],
)
def test_roles_come_from_whole_names_in_the_chosen_claim(claim, claims, roles):
    settings = Settings(
        oidc_groups_claim=claim, oidc_admin_groups="it;", oidc_surgeon_groups="surgery"
    )
    assert identity_in(settings, PERSON | claims).roles == roles


def test_claims_that_cannot_be_used_are_passed_over():
    identity = identity_in(Settings(), PERSON | {"name": "\n", "email": "a@b.test\nBcc: c@d.test"})
    assert (identity.username, identity.name, identity.email) == ("abc", "Abc", None)
    unproven = {"email": "a@b.test", "email_verified": False}
    assert identity_in(Settings(), PERSON | unproven).email is None
    with pytest.raises(ForbiddenError, match="more groups"):
        identity_in(Settings(), PERSON | {"_claim_names": {"groups": "src1"}})


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        (
            {"oidc_issuer": PERSON["iss"]},
            "Also set ENDOLOOP_PUBLIC_URL and ENDOLOOP_OIDC_CLIENT_ID",
        ),
        ({"oidc_issuer": "http://localhost.hospital.test"}, "Should look like https"),
        ({"password_only_for": "admin"}, "Also set ENDOLOOP_OIDC_ISSUER"),
        ({"public_url": "https://hospital.test/endoloop"}, "with no path"),
        ({"smtp_url": "smtp://mail.hospital.test"}, "and ENDOLOOP_MAIL_FROM"),
    ],
)
def test_half_a_set_up_is_refused_at_the_start(settings, fault):
    with pytest.raises(InputError, match=fault):
        load_settings(**settings)

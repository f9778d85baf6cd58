from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from endoloop.admin.sign_on import service
from endoloop.admin.sign_on.identity import Identity
from endoloop.admin.sign_on.schemas import (
    LinkPermit,
    LinkRequest,
    SignInMethods,
    SignOnAttempt,
    SignOnRequest,
    SignOnReturn,
)
from endoloop.core.accounts import cookies
from endoloop.core.accounts import service as accounts
from endoloop.core.accounts.access import IN_PERSON, SignedIn
from endoloop.core.accounts.recording import actor_of, recorded
from endoloop.core.accounts.schemas import User
from endoloop.core.audit import service as audit
from endoloop.kit.errors import ConflictError
from endoloop.kit.settings import Settings
from endoloop.kit.web import Db, installation_of

router = APIRouter(tags=["accounts"])

_PERMIT_LIFETIME = timedelta(minutes=15)


def _configured(request: Request) -> Settings:
    settings = installation_of(request).settings
    if not settings.oidc_issuer:
        raise ConflictError("Single sign-on is not set up.")
    return settings


@router.get("/sign-in-methods")
async def get_sign_in_methods(request: Request) -> SignInMethods:
    settings = installation_of(request).settings
    return SignInMethods(
        provider=settings.oidc_name if settings.oidc_issuer else None,
        has_passwords=not settings.password_only_for,
    )


# What waits for the provider is async and has no transaction, so an outage holds up nobody else.
@router.post("/sign-on/attempts", status_code=201)
async def begin_sign_on(wanted: SignOnRequest, request: Request) -> SignOnAttempt:
    """The provider sends the browser back to the page `/sign-on`."""
    settings = _configured(request)
    from endoloop.admin.sign_on import provider  # Authlib is slow to import.

    ask_again = wanted.ask_again or cookies.SIGNED_OUT_COOKIE in request.cookies
    return await provider.begin(settings, ask_again=ask_again)


async def _identity(back: SignOnReturn, request: Request) -> Identity:
    settings = _configured(request)
    from endoloop.admin.sign_on import provider

    return await provider.identify(settings, back)


@router.post("/sign-on/session", status_code=201)
def finish_sign_on(
    back: SignOnReturn,
    identity: Annotated[Identity, Depends(_identity)],
    request: Request,
    response: Response,
    db: Db,
) -> User:
    user = service.admit(db, identity, back.invitation, actor_of(request, None).address)
    response.delete_cookie(cookies.SIGNED_OUT_COOKIE)
    return cookies.start_session(db, user, request, response)


@router.post("/sign-on/permits", status_code=201, dependencies=[IN_PERSON, recorded("invite")])
def permit_linking(proof: LinkRequest, user: SignedIn, request: Request, db: Db) -> LinkPermit:
    """It takes the password, or whoever found an open page could make the account their own."""
    with accounts.confirming_password(db, user, proof.password):
        _configured(request)
    audit.note(db, account=user, detail="to link single sign-on")
    return LinkPermit(invitation=accounts.issue_invitation(db, user, _PERMIT_LIFETIME))

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from endoloop.core.accounts import cookies, methods, service, throttle, tokens
from endoloop.core.accounts.access import IN_PERSON, SessionToken, SignedIn
from endoloop.core.accounts.recording import actor_of, recorded, recording_failed_sign_in
from endoloop.core.accounts.schemas import (
    Acceptance,
    Credentials,
    Invitation,
    IssuedToken,
    NewToken,
    PasswordChange,
    Token,
    User,
)
from endoloop.core.audit import service as audit
from endoloop.kit.errors import NotSignedInError
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["accounts"])


@router.post("/session", status_code=201)
def sign_in(credentials: Credentials, request: Request, response: Response, db: Db) -> User:
    """After too many wrong passwords: 429, with `Retry-After`."""
    client = throttle.Client(request.client.host if request.client else "", request.cookies)
    with recording_failed_sign_in(db, request, credentials.username):
        user = service.authenticate(db, credentials, client)
    audit.record(db, "sign_in", actor_of(request, user))
    return cookies.start_session(db, user, request, response)


@router.get("/session")
def get_signed_in_user(user: SignedIn) -> User:
    return User.of(user)


@router.delete("/session", status_code=204)
def sign_out(token: SessionToken, request: Request, response: Response, db: Db) -> None:
    with suppress(NotSignedInError):
        audit.record(db, "sign_out", actor_of(request, service.user_of_session(db, token)))
    service.end_session(db, token or "")
    cookies.end_session(db, request, response)


@router.put("/password", status_code=204, dependencies=[IN_PERSON, recorded("change_password")])
def change_password(
    change: PasswordChange, user: SignedIn, request: Request, response: Response, db: Db
) -> None:
    """End all of the account's sessions, and give the caller a new one."""
    service.change_password(db, user, change)
    cookies.start_session(db, user, request, response)


@router.get("/invitations/{token}")
def get_invitation(token: str, db: Db) -> Invitation:
    user = service.get_invitation(db, token).user
    return Invitation(
        user=User.of(user) if user else None,
        takes_password=user is None or methods.may_use_password(db.settings, user),
        takes_sign_on=user is not None and methods.may_sign_on(db.settings, user),
    )


@router.post("/invitations/{token}/acceptance", status_code=201)
def accept_invitation(
    token: str, acceptance: Acceptance, request: Request, response: Response, db: Db
) -> User:
    """Set the account's password and sign in. Its other sessions and its API tokens end."""
    user = service.accept_invitation(db, token, acceptance)
    audit.record(db, "accept_invitation", actor_of(request, user))
    return cookies.start_session(db, user, request, response)


@router.get("/tokens", dependencies=[IN_PERSON])
def list_tokens(user: SignedIn, db: Db) -> list[Token]:
    return [Token.of(token) for token in tokens.list_tokens(db, user)]


@router.post("/tokens", status_code=201, dependencies=[IN_PERSON, recorded("create_token")])
def create_token(new_token: NewToken, user: SignedIn, db: Db) -> IssuedToken:
    token, secret = tokens.create_token(db, user, new_token)
    audit.note(db, detail=f"“{token.name}”")
    return IssuedToken.of(token, secret=secret)


@router.delete(
    "/tokens/{token_id}", status_code=204, dependencies=[IN_PERSON, recorded("revoke_token")]
)
def revoke_token(token_id: Id, user: SignedIn, db: Db) -> None:
    token = tokens.get_own_token(db, user, token_id)
    audit.note(db, detail=f"“{token.name}”")
    db.delete(token)

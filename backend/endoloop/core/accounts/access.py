"""Route parameters that say who may call. Admins may do what any role may."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param

from endoloop.core.accounts import service, tokens
from endoloop.core.accounts.tables import Role, UserRow
from endoloop.kit.errors import ForbiddenError, NotSignedInError
from endoloop.kit.web import Db, Id, installation_of

SESSION_COOKIE = "endoloop_session"

SessionToken = Annotated[str | None, Depends(APIKeyCookie(name=SESSION_COOKIE, auto_error=False))]


async def _api_token(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str | None:
    return _if_ours(bearer.credentials) if bearer else None


def _if_ours(token: str) -> str | None:
    # A single sign-on proxy may add a bearer token of its own to a browser's requests.
    return token if token.startswith(tokens.PREFIX) else None


ApiToken = Annotated[str | None, Depends(_api_token)]


def identify(request: Request, session: SessionToken, api_token: ApiToken, db: Db) -> UserRow:
    if api_token:
        user = tokens.user_of_token(installation_of(request), db, api_token)
    else:
        user = service.user_of_session(db, session)
    request.state.user_id = user.id  # For the log.
    return user


SignedIn = Annotated[UserRow, Depends(identify)]


def require_caller(request: Request) -> UserRow:
    """In a transaction of its own, so that none stays open while a large body arrives."""
    _scheme, credentials = get_authorization_scheme_param(request.headers.get("authorization"))
    with installation_of(request).transaction(read_only=True) as db:
        return identify(request, request.cookies.get(SESSION_COOKIE), _if_ours(credentials), db)


async def _refuse_api_token(_user: SignedIn, api_token: ApiToken) -> None:
    if api_token:
        raise ForbiddenError("An API token cannot do this. Sign in yourself.")


IN_PERSON = Depends(_refuse_api_token)
"""For signatures, and for what would let a leaked token outlive its revocation."""


def require_role(user: UserRow, role: Role) -> UserRow:
    if user.role not in {role, "admin"}:
        raise ForbiddenError(f"Only {role}s can do this.")
    return user


def _with_role(role: Role) -> Callable[[UserRow], Awaitable[UserRow]]:
    # Checks that need no database are async, which spares each request a switch of threads.
    async def check(user: SignedIn) -> UserRow:
        return require_role(user, role)

    return check


Admin = Annotated[UserRow, Depends(_with_role("admin"))]
Researcher = Annotated[UserRow, Depends(_with_role("researcher"))]
Surgeon = Annotated[UserRow, Depends(_with_role("surgeon"))]
Physician = Annotated[UserRow, Depends(_with_role("physician"))]


async def require_author(
    user: SignedIn,
    author_id: Annotated[Id | None, Query(description="Refused if another is signed in.")] = None,
) -> None:
    """On a shared computer, a change may still be waiting when the next person signs in."""
    if author_id not in {None, user.id}:
        raise NotSignedInError("Someone else has signed in here. Sign in again to save your work.")

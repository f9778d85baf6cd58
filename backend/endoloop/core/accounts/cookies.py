"""What a browser keeps of signing in and out."""

from datetime import timedelta

from fastapi import Request, Response

from endoloop.core.accounts import service, throttle
from endoloop.core.accounts.access import SESSION_COOKIE
from endoloop.core.accounts.schemas import User
from endoloop.core.accounts.tables import UserRow
from endoloop.kit.db import Transaction

SIGNED_OUT_COOKIE = "endoloop_signed_out"
"""The provider's own session outlasts ours, and would let the next person in as the last."""

_YEAR_S = int(timedelta(days=365).total_seconds())


def start_session(db: Transaction, user: UserRow, request: Request, response: Response) -> User:
    _set(request, response, SESSION_COOKIE, service.start_session(db, user))
    if user.has_password:
        path = request.app.url_path_for("sign_in")
        _set(request, response, *throttle.known_browser_cookie(user), _YEAR_S, path)
    return User.of(user)


def end_session(db: Transaction, request: Request, response: Response) -> None:
    response.delete_cookie(SESSION_COOKIE)
    if db.settings.oidc_issuer:
        _set(request, response, SIGNED_OUT_COOKIE, "1", _YEAR_S)


def _set(
    request: Request,
    response: Response,
    name: str,
    value: str,
    max_age: int | None = None,
    path: str = "/",
) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(
        name, value, max_age, path=path, httponly=True, samesite="strict", secure=secure
    )

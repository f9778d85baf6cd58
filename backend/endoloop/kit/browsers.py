"""What keeps other sites, and injected markup, from acting through a signed-in browser."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NONCE_PLACEHOLDER = "ENDOLOOP_NONCE"
_UNFRAMED = "frame-ancestors 'none'"
_INERT = f"default-src 'none'; base-uri 'none'; form-action 'none'; {_UNFRAMED}"
_PAGE = f"{_INERT}; script-src 'self'; connect-src 'self'; media-src 'self'; img-src 'self' data:"
_ALWAYS = Headers(
    {
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cross-Origin-Resource-Policy": "same-origin",
    }
).raw


def page_response(html: str) -> HTMLResponse:
    """Mantine writes style elements as it runs, which a nonce tells from injected ones."""
    nonce = secrets.token_urlsafe(16)
    policy = f"{_PAGE}; style-src 'self' 'nonce-{nonce}'"
    return HTMLResponse(
        html.replace(_NONCE_PLACEHOLDER, nonce), headers={"Content-Security-Policy": policy}
    )


class BrowserGuard:
    """Refuses changes that another site asks for, and gives each response its protective headers.

    Plain ASGI, since Starlette's `BaseHTTPMiddleware` would add a task to every answer.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                _protect(MutableHeaders(scope=message), scope["path"])
            await send(message)

        app = self.app
        if scope["type"] == "http" and _is_forged(scope["method"], Headers(scope=scope)):
            app = JSONResponse({"detail": "Another site cannot make changes in Endoloop."}, 403)
        await app(scope, receive, send_protected)


def _is_forged(method: str, headers: Headers) -> bool:
    """SameSite cookies are not enough: all of a hospital's subdomains are one site."""
    if method in {"GET", "HEAD", "OPTIONS"}:
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in {"same-origin", "none"}
    # Over plain HTTP a browser sends only Origin, and a script sends neither.
    origin = headers.get("origin")
    if origin is None or origin.partition("://")[2] == headers.get("host"):
        return False
    # A proxy may have rewritten Host. Another origin would need CORS to add this header.
    return "endoloop-page" not in headers


def _protect(headers: MutableHeaders, path: str) -> None:
    # A browser's PDF viewer can fall under the file's own policy.
    is_pdf = headers.get("content-type") == "application/pdf"
    headers.setdefault("Content-Security-Policy", _UNFRAMED if is_pdf else _INERT)
    if not path.startswith("/assets/"):
        headers.setdefault("Cache-Control", "no-store")
    headers.raw.extend(_ALWAYS)

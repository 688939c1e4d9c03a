"""What every request passes through: who may knock, and the headers on every answer."""

from collections.abc import Callable, Collection

from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost")

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",  # every address holds a token
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


def host_of(headers: Headers) -> str:
    return headers.get("host", "").rsplit(":", 1)[0].lower()


def _why_refused(scope: Scope, lan: Collection[str]) -> str:
    headers = Headers.from_scope(scope)
    # A page elsewhere can point its own name at this machine, but not choose the Host it sends.
    if host_of(headers) not in (*LOOPBACK, *lan):
        return "Kiai does not answer to that host name."
    if scope.get("method") in ("GET", "HEAD"):
        return ""
    origin = headers.get("origin")
    foreign = origin is not None and origin.partition("://")[2] != headers["host"]
    if foreign or headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        return "Kiai takes no posts from other sites."
    return ""


def guarded(app: ASGIApp, lan: Callable[[], Collection[str]]) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = app
        if reason := _why_refused(scope, lan()):
            answer = ASGIResponse(body=reason, status_code=403, media_type="text/plain")
        await answer(scope, receive, send_with_headers)

    return guard

"""What every request passes through: who may knock, and the headers on every answer."""

import asyncio
from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext

from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from kiai.errors import NoSuchLink, TooMuchAtOnce
from kiai.host.host import KEY_SHOWN, Host
from kiai.host.rate_limits import Allowance, Visitor
from kiai.web import limits, refusals
from kiai.web.compression import Compression
from kiai.web.entrances import DOORS_FOR_ALL, DOORS_WITH_A_TOKEN, ENTRANCE, Entrance

_LOOPBACK = ("127.0.0.1", "localhost")
_STREAMS = ("events", "panels", "pulse")
_SCHEMA = ["api", "openapi.json"]
# These are spent on the event loop, where they cannot be timed.
_SECONDS_FOR_A_REQUEST, _SECONDS_FOR_A_FILE = 0.002, 0.0005
_SECONDS_BEFORE_A_REFUSAL = 0.1
"""Without this pause, whoever asks again at once would keep the server busy."""

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # Every address holds a token. With "no-referrer", a form's origin would be hidden too.
    "referrer-policy": "strict-origin",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
    "cache-control": "no-store",
    "kiai": "true",  # so that a page can tell Kiai's answers from a proxy's
}


def _steps(scope: Scope) -> list[str]:
    """Of the path, as the routes see them. There are at least two."""
    steps = [each for each in scope["path"].split("/") if each]
    return steps + [""] * (2 - len(steps))


def _only_reads(scope: Scope) -> bool:
    return scope.get("method") in ("GET", "HEAD")


class Gate:
    def __init__(self, app: ASGIApp, host: Host, entrance: Entrance) -> None:
        self._app = app if entrance.is_local else Compression(app)
        self._host, self.entrance = host, entrance

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        ENTRANCE.set(self.entrance)
        headers = Headers.from_scope(scope)
        KEY_SHOWN.set(headers.get("kiai-key", "") if self.entrance.admits_the_gm else "")
        if reason := self._why_foreign(scope, headers):
            refusal = ASGIResponse(body=reason, status_code=403, media_type="text/plain")
        else:
            try:
                return await self._admit(scope, receive, send_with_headers)
            except (NoSuchLink, TooMuchAtOnce) as error:
                refusal = refusals.at_the_door(headers, error)
        if self.entrance.public:
            await asyncio.sleep(_SECONDS_BEFORE_A_REFUSAL)
        return await refusal(scope, receive, send_with_headers)

    def _why_foreign(self, scope: Scope, headers: Headers) -> str:
        if public := self.entrance.public:
            own = public.origin.partition("://")[2]
        else:
            # A page elsewhere can point its own name at this machine, but not choose its Host.
            own = headers.get("host", "")
            if own.rsplit(":", 1)[0].lower() not in (*_LOOPBACK, *self._host.doors.lan):
                return "Kiai does not answer to that host name. A proxy needs --public-url."
        origin, site = headers.get("origin"), headers.get("sec-fetch-site", "same-origin")
        is_foreign = origin is not None and origin.partition("://")[2] != own
        if not _only_reads(scope) and (is_foreign or site not in ("same-origin", "none")):
            return f"Kiai takes posts only from its own pages, at {public or own}."
        return ""

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        door, token, *_ = _steps(scope)
        if door in DOORS_WITH_A_TOKEN and (allowance := self._host.visitor(token).allowance):
            await allowance.wait(to_spend=_SECONDS_FOR_A_REQUEST)
        await self._app(scope, receive, send)


class PublicGate(Gate):
    """Of the port that a proxy or a tunnel reaches. Whatever it does not know of is shut."""

    def __init__(self, app: ASGIApp, host: Host, entrance: Entrance) -> None:
        super().__init__(app, host, entrance)
        self._for_files, self._wrong_tokens = Allowance(), limits.on_wrong_tokens()
        self._posts = defaultdict[Visitor, limits.Limit](limits.on_posts)
        self._streams = defaultdict[Visitor, limits.Limit](limits.on_streams)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        assert self.entrance.public
        # Some proxies take the root off the path, and some leave it on.
        if f"{scope['path']}/".startswith(f"{(root := self.entrance.public.root)}/"):
            scope["path"] = scope["path"].removeprefix(root) or "/"
        door, token, *_ = steps = _steps(scope)
        if _only_reads(scope) and (door in DOORS_FOR_ALL or steps == _SCHEMA):
            await self._for_files.wait(to_spend=_SECONDS_FOR_A_FILE)
            await self._app(scope, receive, send)
        elif self._opens(door, token):
            with self._within_limits(scope, self._host.visitor(token)):
                await super()._admit(scope, receive, send)
        else:
            with self._wrong_tokens.taking_one():
                raise NoSuchLink

    def _opens(self, door: str, token: str) -> bool:
        tokens = self._host.tokens
        if not self.entrance.admits_the_gm:
            return door in DOORS_WITH_A_TOKEN and tokens.is_a_guests(token)
        return tokens.is_gm(token) or (door in DOORS_WITH_A_TOKEN and bool(tokens.find(token)))

    def _within_limits(self, scope: Scope, visitor: Visitor) -> AbstractContextManager[None]:
        if visitor.allowance and not _only_reads(scope):
            return self._posts[visitor].taking_one()
        if visitor.allowance and _steps(scope)[-1] in _STREAMS:
            return self._streams[visitor].taking_one()
        return nullcontext()

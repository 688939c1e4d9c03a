"""A post that is sent twice has one effect, if its address has `?once=KEY`."""

import asyncio
import hashlib
import zlib
from collections import OrderedDict
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from litestar.types import ASGIApp, Message, Receive, Scope, Send

REMEMBERED = 1_000
_MOST_BYTES = 20_000_000


class _Answer(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    compressed: bytes


class Once:
    """A repeat gets the first one's answer. A refusal changed nothing, so it may be tried again."""

    def __init__(self, app: ASGIApp, longest_body: int) -> None:
        self._app, self._longest_body = app, longest_body
        self._under_way: dict[bytes, asyncio.Event] = {}
        self._answers = OrderedDict[bytes, _Answer]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        key = parse_qs(scope["query_string"].decode("latin-1")).get("once")
        if scope.get("method") != "POST" or not key:
            await self._app(scope, receive, send)
            return
        heard = await self._body(receive)
        body = b"".join(message.get("body", b"") for message in heard)
        post = hashlib.sha256(ascii((scope["path"], key)).encode() + body).digest()

        async def receive_again() -> Any:
            return heard.pop(0) if heard else await receive()

        while first := self._under_way.get(post):
            await first.wait()
        repeat = [(b"kiai-repeat", b"true")] if post in self._answers else []
        answer = self._answers.get(post) or await self._answer(post, scope, receive_again)
        headers, content = answer.headers + repeat, zlib.decompress(answer.compressed)
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        await send({"type": "http.response.body", "body": content, "more_body": False})

    async def _body(self, receive: Receive) -> list[Any]:
        heard: list[Any] = [await receive()]
        length = len(heard[0].get("body", b""))
        while heard[-1].get("more_body") and length <= self._longest_body:
            heard.append(await receive())
            length += len(heard[-1].get("body", b""))
        return heard

    async def _answer(self, post: bytes, scope: Scope, receive: Receive) -> _Answer:
        sent: list[Any] = []

        async def keep(message: Message) -> None:
            sent.append(message)

        self._under_way[post] = asyncio.Event()
        try:
            await self._app(scope, receive, keep)
        finally:
            self._under_way.pop(post).set()
        start, *parts = sent
        body = zlib.compress(b"".join(part["body"] for part in parts), level=1)
        answer = _Answer(start["status"], list(start["headers"]), body)
        if answer.status < 400:
            self._answers[post] = answer
            while len(self._answers) > REMEMBERED or self._bytes_kept() > _MOST_BYTES:
                self._answers.popitem(last=False)
        return answer

    def _bytes_kept(self) -> int:
        return sum(len(each.compressed) for each in self._answers.values())

"""The JSON API, which the pages use too. See docs/api.md."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any

from litestar import Router, get, post
from litestar.openapi import ResponseSpec
from litestar.params import JSONBody, PathParameter, QueryParameter
from litestar.response import ServerSentEvent
from msgspec import Struct

from kiai.bots.outlook import Outlook
from kiai.table.amending import Amendment
from kiai.table.reports import Report, Story
from kiai.table.table import Reply
from kiai.web.site import Request, Seat, Site
from kiai.web.watching import watch

Token = Annotated[str, PathParameter(description="The last part of a table's link.")]
Since = Annotated[int, QueryParameter(description="A revision already seen.", ge=0)]


class Problem(Struct):
    error: str


class Attempt(Struct, forbid_unknown_fields=True):
    verb: str
    fields: dict[str, Any] = {}


class Answer(Attempt, kw_only=True):
    question: int


class TypedLine(Struct, forbid_unknown_fields=True):
    line: str
    question: int | None = None


class Update(Struct):
    view: Report
    history: Story
    notes: tuple[str, ...] = ()
    amendment: Amendment | None = None


_PROBLEMS = {
    status: ResponseSpec(Problem, description=description, generate_examples=False)
    for status, description in {
        400: "It is not allowed, and nothing has changed.",
        404: "The token is wrong, or has been revoked.",
        409: "The question is already answered, and nothing has changed.",
    }.items()
}


@get("/view", sync_to_thread=True, responses=_PROBLEMS)
def view(request: Request, token: Token) -> Report:
    """The fight as this seat may know it, with the open question if it is theirs to answer."""
    seat = Site.of(request).seat(token)
    return seat.room.table.view(seat.viewer)


@get("/history", sync_to_thread=True, responses=_PROBLEMS)
def history(request: Request, token: Token, since: Since = 0) -> Story:
    """The story after a revision, as this seat may know it."""
    seat = Site.of(request).seat(token)
    return seat.room.table.story(seat.viewer, since)


@get("/events")
async def events(request: Request, token: Token, since: Since = 0) -> ServerSentEvent:
    """Server-sent events: the view and the history at once, and again after each change."""
    return await watch(request, token, since, lambda _, view, story: Update(view, story), None)


async def _play(request: Request, token: str, move: Callable[[Seat], Reply]) -> Update:
    seat = await asyncio.to_thread(Site.of(request).seat, token)
    reply = await asyncio.to_thread(move, seat)
    seat.room.ring()
    seen = await asyncio.to_thread(seat.room.table.look, seat.viewer, reply.since)
    return Update(*seen, reply.notes, reply.amendment)


@post("/answer", status_code=200, responses=_PROBLEMS)
async def answer(request: Request, token: Token, data: JSONBody[Answer]) -> Update:
    """Answer the open question with one of its form's verbs."""
    return await _play(
        request,
        token,
        lambda seat: seat.room.table.answer(data.question, data.verb, data.fields, seat.viewer),
    )


@post("/line", status_code=200, responses=_PROBLEMS)
async def line(request: Request, token: Token, data: JSONBody[TypedLine]) -> Update:
    """Play a line as typed at the prompt: an answer, real dice or a command."""
    return await _play(
        request, token, lambda seat: seat.room.table.do(data.line, seat.viewer, data.question)
    )


@post("/odds", status_code=200, sync_to_thread=True, responses=_PROBLEMS)
def odds(request: Request, token: Token, data: JSONBody[Attempt]) -> Outlook:
    """An attack's chance to hit and mean damage, if the GM has opened the odds."""
    seat = Site.of(request).seat(token)
    return seat.room.table.outlook(data.verb, data.fields, seat.viewer)


router = Router("/api/{token:str}", route_handlers=[view, history, events, answer, line, odds])

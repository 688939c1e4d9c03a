"""The JSON API, which the pages use too. See docs/api.md."""

from collections.abc import Callable
from typing import Annotated, Any

from litestar import get
from litestar.openapi import ResponseSpec
from litestar.params import Body, FromQuery, JSONBody, PathParameter, QueryParameter
from litestar.response import ServerSentEvent
from msgspec import Struct

from kiai.bots.outlook import Outlook
from kiai.host.host import Access
from kiai.host.rooms import News
from kiai.library import portraits
from kiai.pictures import portrait_from
from kiai.table.output.amendments import Amendment
from kiai.table.output.replies import Reply
from kiai.table.output.report import Report
from kiai.table.output.rolls import ListedRoll
from kiai.table.output.story import Story
from kiai.web.requests import Request, TheHost, host_for, post, uploaded_picture
from kiai.web.streams import stream

Token = Annotated[str, PathParameter(description="The last part of a table's link.")]
Since = Annotated[int, QueryParameter(description="A revision already seen.", ge=0)]
Key = Annotated[
    str | None,
    QueryParameter(description="Sent again with the same key, a post has no new effect."),
]
Whose = Annotated[str, QueryParameter(description="A name.")]


class Refusal(Struct):
    error: str
    path: tuple[str | int, ...] = ()
    reason: str = ""


class Attempt(Struct, forbid_unknown_fields=True):
    verb: str
    fields: dict[str, Any] = {}


class FilledAnswer(Attempt, kw_only=True):
    question: int
    words: str = ""


class FilledCommand(Struct, forbid_unknown_fields=True):
    command: str = ""
    fields: dict[str, Any] = {}
    revision: int | None = None
    question: int | None = None
    before: int | None = None
    name: str = ""
    verb: str = ""
    """A command's word is its offer's `verb`, and `Table.command`'s `name`. Any of them will do."""


class TypedLine(Struct, forbid_unknown_fields=True):
    line: str
    question: int | None = None


class Update(Struct):
    view: Report
    history: Story
    notes: tuple[str, ...] = ()
    amendment: Amendment | None = None
    rolls: tuple[ListedRoll, ...] = ()


# Clients that are generated from the schema know these two by their released names.
_Answer = Annotated[FilledAnswer, Body(schema_component_key="Answer")]
_Problem: Any = Annotated[Refusal, Body(schema_component_key="Problem")]
PROBLEMS = {
    status: ResponseSpec(_Problem, description=description, generate_examples=False)
    for status, description in {
        400: "It is not allowed, and nothing has changed.",
        404: "The token is wrong, or has been revoked.",
        409: "The question is already answered, and nothing has changed.",
    }.items()
}


@get("/view", responses=PROBLEMS)
async def view(host: TheHost, token: Token) -> Report:
    """The fight as this seat may know it, with the open question if it is theirs to answer."""
    return await host.look(token, lambda access: access.fight.view(access.viewer))


@get("/history", responses=PROBLEMS)
async def history(
    host: TheHost, token: Token, since: Since = 0, brief: FromQuery[bool] = False
) -> Story:
    """The story after a revision, as this seat may know it."""

    def tell(access: Access) -> Story:
        story = access.fight.story(access.viewer, since)
        return access.fight.briefly(access.viewer, story) if brief else story

    return await host.look(token, tell)


@get("/events")
async def events(request: Request, token: Token, since: Since = 0) -> ServerSentEvent:
    """Server-sent events: the view and the history at once, and again after each change."""

    def draw(access: Access, news: News) -> Update:
        return Update(access.fight.view(access.viewer), news.story)

    return await stream(request, token, since, draw)


async def _play(request: Request, token: str, move: Callable[[Access], Reply]) -> Update:
    """A page follows the fight by itself, and asks for a reply without the view and the story."""
    is_a_pages = "kiai-page" in request.headers

    def play(access: Access) -> Any:
        reply = move(access)
        if is_a_pages:
            return reply
        view, story = access.table.look(access.viewer, reply.since)
        return Update(view, story, reply.notes, reply.amendment, reply.rolls)

    update: Update = await host_for(request).play(token, play)
    return update


@post("/answer", responses=PROBLEMS)
async def answer(request: Request, token: Token, data: _Answer, once: Key = None) -> Update:
    """Answer the open question with one of its form's verbs."""

    def give(at: Access) -> Reply:
        return at.table.answer(data.question, data.verb, data.fields, at.viewer, words=data.words)

    return await _play(request, token, give)


@post("/line", responses=PROBLEMS)
async def line(
    request: Request, token: Token, data: JSONBody[TypedLine], once: Key = None
) -> Update:
    """Play a line as typed at the prompt: an answer, real dice or a command."""
    return await _play(request, token, lambda at: at.table.do(data.line, at.viewer, data.question))


@post("/command", responses=PROBLEMS)
async def command(
    request: Request, token: Token, data: JSONBody[FilledCommand], once: Key = None
) -> Update:
    """Give one of the view's `commands`, from its fields."""

    def give(access: Access) -> Reply:
        return access.table.command(
            data.command or data.name or data.verb,
            data.fields,
            access.viewer,
            revision=data.revision,
            question=data.question,
            before=data.before,
        )

    return await _play(request, token, give)


@post("/odds", responses=PROBLEMS)
async def odds(host: TheHost, token: Token, data: JSONBody[Attempt]) -> Outlook:
    """An attack's chance to hit and mean damage, if the GM has opened the odds."""
    return await host.look(token, lambda at: at.table.outlook(data.verb, data.fields, at.viewer))


@post("/portrait", responses=PROBLEMS, request_max_body_size=None)
async def portrait(
    request: Request, host: TheHost, token: Token, who: Whose, once: Key = None
) -> Update:
    """The body is a PNG, JPEG or WebP picture. An empty one takes the portrait away."""
    await host.look(token, lambda access: access.fight.sheet(access.viewer, who))
    picture = await uploaded_picture(request)

    def hang(access: Access) -> Reply:
        image = portrait_from(picture) if picture else None
        sheet = access.table.set_portrait(who, image, access.viewer)
        if access.viewer.gm and access.is_the_hosts:
            portraits.remember(host.data, sheet, image)
        return Reply(access.fight.revision(access.viewer))

    return await _play(request, token, hang)

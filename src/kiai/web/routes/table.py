"""A table's page, for the GM, a player or a spectator, and what hangs off it."""

import contextlib
from typing import Annotated, Any

from litestar import Response, get
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.response import Redirect
from msgspec import Meta, Struct

from kiai import pictures
from kiai.bots.outlook import TRIALS
from kiai.errors import NoSuchLink, Refused
from kiai.host.host import Access
from kiai.host.rooms import News, Seen
from kiai.host.sagas import PRACTICE
from kiai.host.tokens import ViaSaga
from kiai.table.output.exports import Format, export
from kiai.web import addresses
from kiai.web.render.choices import MOST_BUTTONS
from kiai.web.render.pages import download, fragment, page, picture
from kiai.web.render.panels import Panels, album_for
from kiai.web.render.recaps import drawn_recap
from kiai.web.render.replays import replay
from kiai.web.render.scenes import figures_of
from kiai.web.requests import Request, TheHost, post
from kiai.web.routes.api import Attempt
from kiai.web.streams import MOST_ENTRIES, Follower, held

_SUFFIXES = {"text": "txt", "markdown": "md", "bbcode": "txt", "jsonl": "jsonl"}
_ENTRIES_AT_FIRST = 40


@get("/")
async def table(host: TheHost, token: FromPath[str]) -> Response[str] | Redirect:
    def draw(access: Access) -> Response[str]:
        now = access.room.now(access.fight).by(access.fight, access.viewer)
        news = access.room.news(Seen("", 0), now, access.fight, access.viewer, _ENTRIES_AT_FIRST)
        at = Panels(host, access, news)
        is_resumed = access.room.is_idle and not (access.fight.is_untouched or at.view.over)
        return page("table.html", at=at, is_resumed=is_resumed)

    try:
        return await host.look(token, draw)
    except NoSuchLink:
        # The GM's undo has taken the episode away, or a practice fight has been let go.
        link = host.tokens.find(token)
        if not (
            isinstance(link, ViaSaga)
            and (link.where.name == PRACTICE or host.has_fight(link.where))
        ):
            raise
        return Redirect(addresses.in_saga(link.link.token), status_code=303)


@get("/panels")
async def panels(
    request: Request,
    host: TheHost,
    token: FromPath[str],
    since: Annotated[int, QueryParameter(ge=0)],
    edition: FromQuery[str] = "",
    shown: Annotated[int, QueryParameter(name="portraits")] = 0,
    episode: FromQuery[str] = "",
    browser: FromQuery[str] = "",
    drawn: FromQuery[str] = "",
) -> Response[bytes]:
    """What has changed. A `browser` that names itself is kept waiting until something has."""

    def draw(access: Access, news: News) -> object:
        return Panels(host, access, news).update(drawn.split("-"))

    follower = Follower(host, token, Seen(edition, since, shown, episode), draw, MOST_ENTRIES)
    if browser:
        news = await held(request, browser, follower.next_news, follower.news)
    else:
        news = await follower.news(even_if_none=True)
    return Response(news or b"null", media_type="application/json")


@get("/earlier")
async def earlier(
    host: TheHost, token: FromPath[str], since: FromQuery[int], until: FromQuery[int]
) -> Response[str]:
    """Entries that a page was not sent, because there were too many."""

    def draw(access: Access) -> Response[str]:
        fight, viewer = access.fight, access.viewer
        story = fight.story(viewer, since, MOST_ENTRIES, until)
        brief = fight.briefly(viewer, story)
        return fragment("telling.html", "entries", fight.system, viewer.gm, story, brief)

    return await host.look(token, draw)


class Quoting(Struct):
    """Ways of answering whose terms are wanted."""

    attempts: Annotated[list[Attempt], Meta(max_length=MOST_BUTTONS)]


@post("/quotes")
async def quotes(host: TheHost, token: FromPath[str], data: JSONBody[Quoting]) -> list[Any]:
    """For each, what it would spend and do and, if the odds are open, its chance."""
    trials = TRIALS // max(2, len(data.attempts))

    def quote(access: Access, attempt: Attempt) -> dict[str, object]:
        found = dict[str, object]()
        fight, viewer = access.fight, access.viewer
        with contextlib.suppress(Refused):
            if picker := fight.picker(viewer):
                found["terms"] = picker.terms(attempt.verb, attempt.fields)
                found["hits"] = fight.outlook(viewer, attempt.verb, attempt.fields, trials).hits
        return found

    return await host.look(token, lambda at: [quote(at, a) for a in data.attempts])


@get("/sheet")
async def sheet(host: TheHost, token: FromPath[str], name: FromQuery[str]) -> Response[str]:
    def draw(access: Access) -> Response[str]:
        shown = access.fight.sheet(access.viewer, name)
        figures = figures_of(access.fight.view(access.viewer), album_for(access))
        [face] = [each.face for each in figures if each.name == shown.name]
        return fragment("sheet.html", "sheet", access.token, shown, face)

    return await host.look(token, draw)


@get("/recap")
async def recap(host: TheHost, token: FromPath[str]) -> Response[str]:
    def draw(access: Access) -> Response[str]:
        story = access.fight.story(access.viewer, 0)
        drawn = drawn_recap(access.fight, access.viewer, story, album_for(access))
        dial = f"{addresses.table(token)}/turning-point" if access.viewer.gm else ""
        return fragment("telling.html", "recap", drawn, dial)

    return await host.look(token, draw)


@get("/portraits/{digest:int}")
async def portrait(host: TheHost, token: FromPath[str], digest: FromPath[int]) -> Response[bytes]:
    image = await host.look(token, lambda at: at.fight.portrait(at.viewer, digest))
    return picture(image, pictures.MEDIA_TYPE)


@get("/replay")
async def replay_file(host: TheHost, token: FromPath[str]) -> Response[str]:
    def draw(access: Access) -> Response[str]:
        stem = access.venue.where.name
        return download(f"{stem}.html", replay(access.fight, access.viewer), "text/html")

    return await host.export(token, draw)


@get("/log")
async def log(
    host: TheHost,
    token: FromPath[str],
    format: FromQuery[Format] = "text",
    since: FromQuery[int] = 0,
    brief: FromQuery[bool] = False,
    as_file: Annotated[bool, QueryParameter(name="file")] = False,
) -> Response[str]:
    def draw(access: Access) -> Response[str]:
        story = access.fight.story(access.viewer, since)
        messages = export(access.fight.briefly(access.viewer, story) if brief else story, format)
        if as_file:
            name = f"{access.venue.where.name}.{_SUFFIXES[format]}"
            return download(name, "\n\n".join(messages) + "\n")
        asked = {"format": format, "since": since, "brief": brief}
        return page("log.html", **asked, messages=messages, gm=access.viewer.gm)

    return await host.look(token, draw)

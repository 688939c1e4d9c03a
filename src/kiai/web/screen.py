"""A table's page, for the GM, a player or a spectator, and what hangs off it."""

import asyncio
from typing import Annotated

import segno
from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.response import Redirect, ServerSentEvent

from kiai.errors import Refused
from kiai.kernel.state import REMOVED
from kiai.table.exports import Format, export
from kiai.table.reports import Report, Story
from kiai.web import drafts
from kiai.web.guard import LOOPBACK, host_of
from kiai.web.links import Link
from kiai.web.pages import download, macro, page, texts
from kiai.web.panels import Panels
from kiai.web.site import EXPOSURE, Request, Seat, Site
from kiai.web.watching import MOST_ENTRIES, watch

_SUFFIXES = {"text": "txt", "markdown": "md", "bbcode": "txt", "jsonl": "jsonl"}


@get("/", sync_to_thread=True)
def table(request: Request, token: FromPath[str]) -> Response[str]:
    site = Site.of(request)
    seat = site.seat(token)
    view, story = seat.room.table.look(seat.viewer, 0, MOST_ENTRIES)
    return page("table.html", at=Panels(site, seat, view), story=story)


@get("/panels")
async def panels(request: Request, token: FromPath[str], since: FromQuery[int]) -> ServerSentEvent:
    def draw(seat: Seat, view: Report, story: Story) -> object:
        return Panels(Site.of(request), seat, view).update(story)

    return await watch(request, token, since, draw, MOST_ENTRIES)


@get("/log", sync_to_thread=True)
def log(
    request: Request,
    token: FromPath[str],
    format: FromQuery[Format] = "text",
    since: FromQuery[int] = 0,
    as_file: Annotated[bool, QueryParameter(name="file")] = False,
) -> Response[str]:
    seat = Site.of(request).seat(token)
    messages = export(seat.room.table.story(seat.viewer, since), format)
    if as_file:
        return download(f"{seat.room.name}.{_SUFFIXES[format]}", "\n\n".join(messages) + "\n")
    return page(
        "log.html", token=token, format=format, since=since, messages=messages, gm=seat.viewer.gm
    )


@post("/carry", sync_to_thread=True)
def carry(request: Request, token: FromPath[str]) -> Redirect:
    site = Site.of(request)
    name = drafts.from_survivors(site.data, site.gm_seat(token).room.table.survivors())
    return Redirect(f"/gm/{site.links.gm}/build/{name}", status_code=303)


def _seats(site: Site, seat: Seat) -> Response[str]:
    fighters = seat.room.table.now()[1].state.fighters
    address = f"http://{site.doors.lan[0] if site.doors.lan else '127.0.0.1'}:{site.doors.port}"
    links = []
    for link in site.links.seats_at(seat.room.name):
        names = [each.name for each in fighters if each.id in link.characters]
        url = f"{address}/t/{link.token}"
        code = segno.make(url).svg_data_uri(scale=5, light="white")
        links.append({"names": names, "token": link.token, "url": url, "code": code})
    characters = [each for each in fighters if each.part_of is None and each.out != REMOVED]
    html = macro("seats.html", "seats", seat.token, links, characters, site.doors.lan, EXPOSURE)
    return Response(html, media_type="text/html", status_code=200)


@get("/seats", sync_to_thread=True)
def seats(request: Request, token: FromPath[str]) -> Response[str]:
    site = Site.of(request)
    return _seats(site, site.gm_seat(token))


@post("/seats")
async def change_seats(request: Request, token: FromPath[str]) -> Response[str]:
    site = Site.of(request)
    seat = await asyncio.to_thread(site.gm_seat, token)
    fields = texts(await request.form())
    action, _, value = dict(fields).get("do", "").partition(" ")
    if action == "phones":
        if host_of(request.headers) not in LOOPBACK:
            raise Refused("Do this on the computer that runs Kiai: it would shut you out too.")
        await site.doors.let_phones_in(allowed=value == "in")
    else:
        chosen = {value for name, value in fields if name == "fighter"}
        await asyncio.to_thread(_change_links, site, seat, action, value, chosen)
        seat.room.ring()
    return await asyncio.to_thread(_seats, site, seat)


def _change_links(site: Site, seat: Seat, action: str, token: str, chosen: set[str]) -> None:
    fight, fighters = seat.room.name, seat.room.table.now()[1].state.fighters
    players = [each for each in fighters if str(each.id) in chosen]
    if action == "revoke":
        site.links.revoke(*(link for link in site.links.seats_at(fight) if link.token == token))
    elif action == "spectator":
        site.links.grant(Link(fight, {}))
    elif not players:
        raise Refused("Tick the fighters whom the player runs.")
    elif len({each.side for each in players}) > 1:
        raise Refused("One player's fighters must be on one side.")
    else:
        site.links.grant(Link(fight, {each.id: each.sheet.name for each in players}))


router = Router(
    "/t/{token:str}",
    route_handlers=[table, panels, log, carry, seats, change_seats],
    include_in_schema=False,
)

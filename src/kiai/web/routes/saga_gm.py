"""The GM's page of a saga: invitations, sheets from files, the next fight, and the export."""

import asyncio
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from litestar import Response, get
from litestar.params import FromPath
from msgspec.structs import replace

from kiai.encounter.knockout import LAST_ROUND
from kiai.encounter.sheet_files import system_called
from kiai.encounter.sheets import as_encounter, is_a_sheet
from kiai.encounter.walk import Walk
from kiai.errors import Refused, SaveError, blaming
from kiai.host import forecasts
from kiai.host.host import Host
from kiai.host.sagas import SagaSeat, saga_called
from kiai.host.tokens import SagaLink
from kiai.library import drafts
from kiai.library.characters import own_keys, with_name
from kiai.library.folders import Location
from kiai.library.opening import draft_at
from kiai.names import slug
from kiai.saga import archive
from kiai.saga.lineup import Lineup, among_themselves
from kiai.saga.reader import SagaReader
from kiai.saga.seats import SPECTATOR
from kiai.saga.tournaments import Terms
from kiai.values import whole_number
from kiai.web import addresses
from kiai.web.render import dials
from kiai.web.render.pages import download, page
from kiai.web.render.sagas import GMsSagaPage
from kiai.web.requests import AN_UPLOAD, Done, Fields, Request, TheHost, post, uploaded_tables
from kiai.web.routes.dials import next_reading
from kiai.web.routes.home import to_builder
from kiai.web.routes.library import undoable

T = TypeVar("T")
_SIDE = "side."


async def _as_gm(host: Host, name: str, work: Callable[[SagaSeat, SagaReader], T]) -> T:
    return await host.read_saga(await asyncio.to_thread(host.gm_token, Location(saga=name)), work)


@get("/")
async def saga_page(host: TheHost, name: FromPath[str]) -> Response[str]:
    return await _as_gm(host, name, lambda *at: page("saga.html", at=GMsSagaPage(host, *at)))


@get("/friends")
async def friends(host: TheHost, name: FromPath[str]) -> Response[str]:
    """The invitations alone, for a host who is playing too."""
    return await _as_gm(host, name, lambda *at: page("friends.html", at=GMsSagaPage(host, *at)))


@get("/titles")
async def titles(request: Request, host: TheHost, name: FromPath[str]) -> Done:
    current = partial(_as_gm, host, name, partial(forecasts.of_the_title, host.jobs))
    return await next_reading(request, forecasts.TITLES.format(name), current, dials.titles)


@post("/tv", sync_to_thread=True)
def invite_the_tv(host: TheHost, name: FromPath[str]) -> Done:
    return {"show": f"link-{host.link_for(name, SPECTATOR).player}"}


@post("/invite")
async def invite(host: TheHost, asked: Fields, name: FromPath[str]) -> Done:
    """A new link for that `player`, in place of any that they had, or else for a newcomer."""
    where = await asyncio.to_thread(host.venue, Location(saga=name))
    link = SagaLink(name, identity=where.identity)
    link = replace(link, player=asked["player"][:64]) if asked.get("player") else link
    await asyncio.to_thread(host.tokens.invite, link)
    host.notify_all()
    return {"show": f"link-{link.player}"}


@post("/revoke")
async def revoke(host: TheHost, asked: Fields) -> Done:
    await asyncio.to_thread(host.tokens.uninvite, asked.get("link", ""))
    host.notify_all()
    return {}


@post("/sheet")
async def add_from_a_sheet(request: Request, host: TheHost, name: FromPath[str]) -> Done:
    saga = saga_called(host.data, name)
    system = await asyncio.to_thread(lambda: saga.system)
    parsed = await uploaded_tables(request, system)
    if "name" not in own_keys(parsed):
        if not (called := request.query_params.get("name")):
            return {"asks": "The sheet has no name. What is this character called?"}
        parsed = with_name(parsed, called)
    receipt = await asyncio.to_thread(saga.do, f"add {AN_UPLOAD}", files=lambda _: parsed)
    return {"told": receipt.told, "notes": receipt.notes}


def _prepare(host: Host, name: str, tables: dict[str, Any]) -> Done:
    with saga_called(host.data, name).reading() as saga:
        tables = {"system": saga.system.id} | Walk().keyed(tables)
    if (system := system_called(tables["system"])) is not saga.system:
        raise Refused(f"It is for {system.title}, and the saga is {saga.system.title}.")
    return {"go": to_builder(host, tables, name)}


@post("/prepare", sync_to_thread=True)
def prepare(host: TheHost, name: FromPath[str]) -> Done:
    return _prepare(host, name, {})


@post("/upload")
async def upload(request: Request, host: TheHost, name: FromPath[str]) -> Done:
    system = await asyncio.to_thread(lambda: saga_called(host.data, name).system)
    tables = await uploaded_tables(request, system)
    tables = as_encounter(tables, AN_UPLOAD, system) if is_a_sheet(tables) else tables
    return await asyncio.to_thread(_prepare, host, name, tables)


@post("/again/{draft:str}", sync_to_thread=True)
def prepare_again(host: TheHost, name: FromPath[str], draft: FromPath[str]) -> Done:
    return _prepare(host, name, draft_at(host.data, Location(draft, name)).tables())


@post("/start/{draft:str}", sync_to_thread=True)
def start(host: TheHost, asked: Fields, name: FromPath[str], draft: FromPath[str]) -> Done:
    prepared = draft_at(host.data, where := Location(draft, name))
    episode = host.start_draft(
        where, prepared, real_dice="real-dice" in asked, lineup=_lineup(asked)
    )
    return {"go": addresses.gms_table(host, episode)}


def _lineup(asked: dict[str, str]) -> Lineup:
    sides = {key.removeprefix(_SIDE): each for key, each in asked.items() if key.startswith(_SIDE)}
    ours, theirs = ([name for name in sides if sides[name] == each] for each in ("with", "against"))
    if sides and not ours:
        raise Refused("Someone must fight on the party's side.")
    return Lineup(ours, theirs)


@post("/duel", sync_to_thread=True)
def duel(host: TheHost, asked: Fields, name: FromPath[str]) -> Done:
    """An episode with nobody in it but the party."""
    save = saga_called(host.data, name).start(among_themselves, lineup=_lineup(asked))
    return {"go": addresses.gms_table(host, Location(save.stem, name))}


@post("/draw/{draft:str}", sync_to_thread=True)
def draw(host: TheHost, asked: Fields, name: FromPath[str], draft: FromPath[str]) -> Done:
    with blaming("last-round"):
        last_round = whole_number(asked.get("last-round") or LAST_ROUND)
    terms = Terms(None, "in-order" in asked, last_round, "wounds-carry" in asked)
    among = partial(draft_at(host.data, Location(draft, name)).against, least_sides=1)
    saga_called(host.data, name).draw(among, terms, _lineup(asked))
    return {"show": "venture"}


@post("/delete/{draft:str}", sync_to_thread=True)
def delete(host: TheHost, name: FromPath[str], draft: FromPath[str]) -> Done:
    path = drafts.path_of(host.data, Location(draft, name))
    try:
        title = drafts.read(path).title
    except SaveError:
        title = path.name
    identity = saga_called(host.data, name).identity
    return undoable(host, host.catalog.trash.put(path, title, identity))


@post("/own", sync_to_thread=True)
def edit_own_tables(host: TheHost, asked: Fields, name: FromPath[str]) -> Done:
    copy = drafts.working_copy(host.data, name, afresh="afresh" in asked)
    return {"go": addresses.builder(host, copy)}


@get("/export/left-out", sync_to_thread=True)
def left_out(host: TheHost, name: FromPath[str]) -> Done:
    return {"notes": archive.left_out(saga_called(host.data, name).folder)}


@get("/export", sync_to_thread=True)
def export(host: TheHost, name: FromPath[str]) -> Response[bytes]:
    saga = saga_called(host.data, name)
    with saga.reading() as reader, tempfile.TemporaryDirectory() as scratch:
        archive.export(saga.folder, file := Path(scratch, "saga.zip"))
        return download(f"{slug(reader.title) or 'saga'}.zip", file.read_bytes(), "application/zip")

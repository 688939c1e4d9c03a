"""The GM's page of a saga: invitations, sheets from files, the next fight, and the export."""

import asyncio
import tempfile
from pathlib import Path
from typing import Any

from litestar import Response, get
from litestar.params import FromPath
from msgspec.structs import replace

from kiai.encounter.sheet_files import system_called
from kiai.encounter.sheets import as_encounter, is_a_sheet
from kiai.encounter.walk import Walk
from kiai.errors import Refused, SaveError
from kiai.host.host import Host
from kiai.host.sagas import SagaSeat, saga_called
from kiai.host.tokens import SagaLink
from kiai.library import drafts
from kiai.library.characters import own_keys, with_name
from kiai.library.folders import Location
from kiai.names import slug
from kiai.saga import archive
from kiai.web import addresses
from kiai.web.render.pages import download, page
from kiai.web.render.sagas import GMsSagaPage
from kiai.web.requests import (
    AN_UPLOAD,
    Done,
    Request,
    fields_in,
    host_for,
    post,
    uploaded_tables,
)
from kiai.web.routes.home import to_builder
from kiai.web.routes.library import undoable


def to_episode(host: Host, where: Location, draft: drafts.Draft, *, real_dice: bool) -> str:
    return addresses.table(host.gm_token(host.start_episode(where, draft, real_dice=real_dice)))


@get("/")
async def saga_page(request: Request, name: FromPath[str]) -> Response[str]:
    host = host_for(request)

    def draw(seat: SagaSeat) -> Response[str]:
        with seat.saga.reading() as saga:
            return page("saga.html", at=GMsSagaPage(host, seat, saga))

    return await host.in_saga(await asyncio.to_thread(host.gm_token, Location(saga=name)), draw)


@post("/invite")
async def invite(request: Request, name: FromPath[str]) -> Done:
    """A new link for that `player`, in place of any that they had, or else for a newcomer."""
    host, player = host_for(request), (await fields_in(request)).get("player")
    where = await asyncio.to_thread(host.venue, Location(saga=name))
    link = SagaLink(name, identity=where.identity)
    link = replace(link, player=player[:64]) if player else link
    await asyncio.to_thread(host.tokens.invite, link)
    host.notify_all()
    return {"show": f"link-{link.player}"}


@post("/revoke")
async def revoke(request: Request) -> Done:
    host = host_for(request)
    await asyncio.to_thread(host.tokens.uninvite, (await fields_in(request)).get("link", ""))
    host.notify_all()
    return {}


@post("/sheet")
async def add_from_a_sheet(request: Request, name: FromPath[str]) -> Done:
    saga = saga_called(host_for(request).data, name)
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
def prepare(request: Request, name: FromPath[str]) -> Done:
    return _prepare(host_for(request), name, {})


@post("/upload")
async def upload(request: Request, name: FromPath[str]) -> Done:
    system = await asyncio.to_thread(lambda: saga_called(host_for(request).data, name).system)
    tables = await uploaded_tables(request, system)
    tables = as_encounter(tables, AN_UPLOAD, system) if is_a_sheet(tables) else tables
    return await asyncio.to_thread(_prepare, host_for(request), name, tables)


@post("/again/{draft:str}", sync_to_thread=True)
def prepare_again(request: Request, name: FromPath[str], draft: FromPath[str]) -> Done:
    host = host_for(request)
    return _prepare(host, name, drafts.at(host.data, Location(draft, name)).tables())


@post("/start/{draft:str}")
async def start(request: Request, name: FromPath[str], draft: FromPath[str]) -> Done:
    host = host_for(request)
    where = Location(draft, name)
    asked = await fields_in(request)

    def begin() -> Done:
        prepared = drafts.at(host.data, where)
        return {"go": to_episode(host, where, prepared, real_dice="real-dice" in asked)}

    return await asyncio.to_thread(begin)


@post("/delete/{draft:str}", sync_to_thread=True)
def delete(request: Request, name: FromPath[str], draft: FromPath[str]) -> Done:
    host = host_for(request)
    path = drafts.path_of(host.data, Location(draft, name))
    try:
        title = drafts.read(path).title
    except SaveError:
        title = path.name
    return undoable(
        host, host.catalog.trash.put(path, title, saga_called(host.data, name).identity)
    )


@post("/own")
async def edit_own_tables(request: Request, name: FromPath[str]) -> Done:
    host, afresh = host_for(request), "afresh" in await fields_in(request)
    copy = await asyncio.to_thread(drafts.working_copy, host.data, name, afresh=afresh)
    return {"go": addresses.builder(host, copy)}


@get("/export/left-out", sync_to_thread=True)
def left_out(request: Request, name: FromPath[str]) -> Done:
    return {"notes": archive.left_out(saga_called(host_for(request).data, name).folder)}


@get("/export", sync_to_thread=True)
def export(request: Request, name: FromPath[str]) -> Response[bytes]:
    saga = saga_called(host_for(request).data, name)
    with saga.reading() as reader, tempfile.TemporaryDirectory() as scratch:
        archive.export(saga.folder, file := Path(scratch, "saga.zip"))
        return download(f"{slug(reader.title) or 'saga'}.zip", file.read_bytes(), "application/zip")

"""The GM's first page, which is the library, and all that can be begun from it."""

import asyncio
import secrets
from typing import Annotated, Any

from litestar import Response, get
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.response import Redirect

from kiai import zips
from kiai.encounter import files
from kiai.encounter.adventure_files import bundled_adventures, bundled_plot
from kiai.encounter.loading import bundled
from kiai.encounter.sheets import as_encounter, is_a_sheet
from kiai.encounter.walk import Walk
from kiai.errors import Refused
from kiai.host.host import Host
from kiai.host.tokens import Venue
from kiai.kernel.records import MAX_NOTE
from kiai.library import drafts
from kiai.library.folders import Location, unused_saga
from kiai.library.shelves import SHELVES
from kiai.names import has_words, listed, printable
from kiai.saga import archive
from kiai.systems import SYSTEMS
from kiai.web import addresses
from kiai.web.entrances import ENTRANCE
from kiai.web.render.invitations import network_of
from kiai.web.render.pages import page
from kiai.web.requests import (
    AN_UPLOAD,
    Done,
    Fields,
    Request,
    TheHost,
    post,
    uploaded_tables,
    uploaded_zip,
)

_AT_FIRST = 6


def to_builder(host: Host, tables: dict[str, Any], saga: str = "") -> str:
    return addresses.builder(host, drafts.create(host.data, tables, saga))


@get("/", sync_to_thread=True)
def home(
    host: TheHost,
    words: Annotated[str, QueryParameter(max_length=MAX_NOTE)] = "",
    show: FromQuery[str] = "",
    more: FromQuery[str] = "",
    most: Annotated[int, QueryParameter(ge=1)] = _AT_FIRST,
) -> Response[str]:
    """`show` is "archive" or "trash". Of the shelf that `more` names, it shows up to `most`."""
    words = words.strip()
    listings = {
        name: host.catalog.listing(
            shelf, most if name == more else _AT_FIRST, words, archived=show == "archive"
        )
        for name, shelf in SHELVES.items()
        if show != "trash"
    }
    deleted = host.catalog.trash.contents() if show == "trash" else []
    return page(
        "home.html",
        host=host,
        Venue=Venue,
        Location=Location,
        gm=host.tokens.gm,
        network=network_of(host),
        once=secrets.token_hex(8),
        folder=printable(str(host.data)),
        words=words,
        show=show,
        listings=listings,
        archived=host.catalog.archived(),
        deleted=[each for each in deleted if has_words(each.label.title, words)],
        examples={name: bundled(name) for name in files.examples()},
        systems=SYSTEMS.entries,
        adventures={name: bundled_plot(name) for name in bundled_adventures().entries},
    )


def _go_to(address: str) -> Redirect:
    return Redirect(address, status_code=303)


@post("/start/{example:str}", sync_to_thread=True)
def start(host: TheHost, example: FromPath[str]) -> Redirect:
    return _go_to(addresses.gms_table(host, host.start(bundled(example))))


@post("/copy/{example:str}", sync_to_thread=True)
def copy(host: TheHost, example: FromPath[str]) -> Redirect:
    return _go_to(to_builder(host, files.example(example)))


@post("/new/{system:str}", sync_to_thread=True)
def new(host: TheHost, system: FromPath[str]) -> Redirect:
    return _go_to(to_builder(host, {"system": system, "fighter": [{}, {}]}))


@post("/sagas", sync_to_thread=True)
def new_saga(host: TheHost, asked: Fields) -> Done:
    system, title = SYSTEMS.find(asked.get("system", "")), asked.get("title", "").strip()
    return {"go": addresses.saga(host, host.start_saga(system, title))}


@post("/sagas/import", request_max_body_size=zips.MAX_BYTES)
async def import_saga(request: Request, host: TheHost) -> Done:
    """The body is the file."""
    async with uploaded_zip(request) as file:
        folder = unused_saga(host.data, "imported")
        await asyncio.to_thread(archive.restore, file, folder, AN_UPLOAD)
    return {"go": addresses.saga(host, folder.name)}


@post("/renew")
async def renew(host: TheHost) -> Redirect:
    await asyncio.to_thread(host.tokens.renew_gm)
    host.notify_all()
    return _go_to(addresses.home(host))


@post("/upload")
async def upload(request: Request, host: TheHost) -> Done:
    tables = await uploaded_tables(request)
    if "system" not in Walk().keyed(tables):
        if not (game := request.query_params.get("name")):
            return {"asks": f"Which game is it for: {listed(SYSTEMS.entries, 'or')}?"}
        tables = {"system": game, **tables}
    tables = as_encounter(tables, AN_UPLOAD) if is_a_sheet(tables) else tables
    return {"go": await asyncio.to_thread(to_builder, host, tables)}


@post("/carry/{token:str}")
async def carry(host: TheHost, token: FromPath[str]) -> Redirect:
    host.check_gm(token)
    address = await host.play(token, lambda at: to_builder(host, files.loads(at.table.survivors())))
    return _go_to(address)


@post("/network")
async def network(host: TheHost, asked: Fields) -> Done:
    if not ENTRANCE.get().is_local:
        raise Refused("Who can reach Kiai is changed only on the computer that runs it.")
    if "internet" in asked:
        await host.doors.internet.let_in(allowed=asked["internet"] == "in")
        return {}
    await host.doors.let_phones_in(allowed=asked.get("phones") == "in")
    if (address := asked.get("address")) in host.doors.lan:
        await asyncio.to_thread(host.tokens.choose_address, address)
    return {}

"""Beginning an adventure: from the first page, or in a saga that is already there."""

import asyncio

from litestar import Response, get
from litestar.params import FromPath

from kiai import zips
from kiai.encounter.adventure_files import adventure_in, bundled_adventure, zipped
from kiai.encounter.adventures import Adventure
from kiai.errors import Refused
from kiai.host.host import Host
from kiai.host.sagas import THE_HOST, saga_called
from kiai.library import drafts
from kiai.web import addresses
from kiai.web.render.pages import download
from kiai.web.requests import AN_UPLOAD, Done, Fields, Request, TheHost, post, uploaded_zip


def _way_in(host: Host, saga: str, *, has_gm: bool) -> Done:
    """With no GM, whoever has begun it is a player like any other."""
    if has_gm:
        return {"go": addresses.saga(host, saga)}
    return {"go": addresses.in_saga(host.link_for(saga, THE_HOST).token)}


def _begin(host: Host, adventure: Adventure, *, has_gm: bool) -> Done:
    return _way_in(host, host.start_adventure(adventure, has_gm=has_gm), has_gm=has_gm)


async def _uploaded(request: Request) -> Adventure:
    async with uploaded_zip(request) as file:
        return await asyncio.to_thread(adventure_in, file, AN_UPLOAD)


@post("/adventures/{name:str}", sync_to_thread=True)
def begin(host: TheHost, asked: Fields, name: FromPath[str]) -> Done:
    return _begin(host, bundled_adventure(name), has_gm="gm" in asked)


@get("/adventures/{name:str}", sync_to_thread=True)
def to_copy(name: FromPath[str]) -> Response[bytes]:
    return download(f"{name}.zip", zipped(name), "application/zip")


@post("/adventures", request_max_body_size=zips.MAX_BYTES)
async def begin_from_a_zip(request: Request, host: TheHost) -> Done:
    return await asyncio.to_thread(_begin, host, await _uploaded(request), has_gm=False)


@post("/saga/{name:str}/play", sync_to_thread=True)
def play_on(host: TheHost, name: FromPath[str]) -> Done:
    return _way_in(host, name, has_gm=False)


def _take_on(host: Host, saga: str, adventure: Adventure, *, has_gm: bool) -> Done:
    saga_called(host.data, saga).take_on(adventure, has_gm=has_gm)
    return _way_in(host, saga, has_gm=has_gm)


@post("/saga/{name:str}/adventures/{adventure:str}", sync_to_thread=True)
def take_on(host: TheHost, asked: Fields, name: FromPath[str], adventure: FromPath[str]) -> Done:
    return _take_on(host, name, bundled_adventure(adventure), has_gm="gm" in asked)


@post("/saga/{name:str}/adventures/zip/{gm_or_none:str}", request_max_body_size=zips.MAX_BYTES)
async def take_on_a_zip(
    request: Request, host: TheHost, name: FromPath[str], gm_or_none: FromPath[str]
) -> Done:
    adventure = await _uploaded(request)
    return await asyncio.to_thread(_take_on, host, name, adventure, has_gm=gm_or_none == "gm")


@post("/saga/{name:str}/copy-fights", sync_to_thread=True)
def copy_fights(host: TheHost, name: FromPath[str]) -> Done:
    with saga_called(host.data, name).reading() as saga:
        if not (adventure := saga.ventures.adventure()):
            raise Refused("This saga has no adventure.")
    drafts.copy_fights(host.data, adventure, name)
    return {"show": "next"}

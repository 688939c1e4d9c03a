"""Renaming, archiving, deleting and restoring what is in the library."""

import asyncio
from pathlib import PurePosixPath

import tomli_w
from litestar import Response, get
from litestar.params import FromPath, FromQuery

from kiai.encounter.sheets import as_encounter
from kiai.host.host import Host
from kiai.library import characters
from kiai.library.trash import Deleted
from kiai.names import quoted
from kiai.systems import SYSTEMS
from kiai.web import addresses
from kiai.web.render.pages import download
from kiai.web.requests import Done, Fields, TheHost, post
from kiai.web.routes.home import to_builder


def undoable(host: Host, deleted: Deleted) -> Done:
    undo = f"{addresses.home(host)}/library/restore/{deleted.id}"
    return {"undo": {"words": f"{quoted(deleted.label.title)} is in the trash.", "address": undo}}


@post("/rename")
async def rename(host: TheHost, asked: Fields) -> Done:
    await asyncio.to_thread(host.catalog.rename, asked.get("key", ""), asked.get("title", ""))
    host.notify_all()
    return {}


@post("/archive", sync_to_thread=True)
def archive(host: TheHost, asked: Fields) -> Done:
    host.catalog.archive(asked.get("key", ""), on=(on := "on" in asked))
    return {"notes": ["It is in the archive, where a search still finds it."] if on else []}


@post("/delete")
async def delete(host: TheHost, asked: Fields) -> Done:
    deleted = await asyncio.to_thread(host.catalog.delete, asked.get("key", ""))
    host.notify_all()
    return undoable(host, deleted)


@post("/restore/{id:str}", sync_to_thread=True)
def restore(host: TheHost, id: FromPath[str]) -> Done:
    label, key = host.restore(id)
    beside = "" if key == label.key else ", beside the one that had taken its place"
    return {"notes": [f"{quoted(label.title)} is back{beside}."]}


@post("/empty", sync_to_thread=True)
def empty(host: TheHost) -> Done:
    host.catalog.trash.empty()
    return {}


@get("/sheet/{system:str}", sync_to_thread=True)
def sheet(host: TheHost, system: FromPath[str], file: FromQuery[str]) -> Response[str]:
    game = SYSTEMS.find(system)
    parsed = characters.sheet_called(host.characters(game.id), game, file)
    return download(f"{PurePosixPath(file).stem}.toml", tomli_w.dumps(parsed))


@post("/sheet/{system:str}", sync_to_thread=True)
def edit_sheet(host: TheHost, asked: Fields, system: FromPath[str]) -> Done:
    game, file = SYSTEMS.find(system), asked.get("file", "")
    parsed = characters.sheet_called(host.characters(game.id), game, file)
    return {"go": to_builder(host, as_encounter(parsed, file, game))}

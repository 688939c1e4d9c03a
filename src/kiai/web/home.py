"""The GM's first page: resume a fight, or find an encounter to start one from."""

import asyncio
import contextlib
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from litestar import Response, Router, get, post
from litestar.connection import ASGIConnection
from litestar.exceptions import NotFoundException
from litestar.handlers import BaseRouteHandler
from litestar.response import Redirect

from kiai.encounter import files
from kiai.encounter.loading import Encounter, from_text
from kiai.errors import KiaiError
from kiai.names import Lookup
from kiai.systems import SYSTEMS
from kiai.table.table import Table
from kiai.web import drafts
from kiai.web.pages import page, texts
from kiai.web.site import Request, Site


def only_the_gm(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    if not connection.app.state.site.links.is_gm(connection.path_params["gm"]):
        raise NotFoundException


def to_table(site: Site, encounter: Encounter, *, real_dice: bool = False) -> str:
    return f"/t/{quote(site.gm_token(site.start(encounter, real_dice=real_dice)))}"


def _example(name: str) -> Encounter:
    return from_text(files.read_text(Lookup("example", files.examples()).find(name), name), name)


def _glance(site: Site, name: str, path: Path) -> dict[str, Any]:
    played = datetime.fromtimestamp(path.stat().st_mtime).strftime("%d %b %Y, %H:%M")
    fight: dict[str, Any] = {"name": name, "token": site.gm_token(name), "played": played}
    try:
        with Table.open(path) as table:
            return fight | {"view": table.view(), "problem": ""}
    except KiaiError as error:
        return fight | {"view": None, "problem": str(error)}


@get("/", sync_to_thread=True)
def home(request: Request) -> Response[str]:
    site, own = Site.of(request), {}
    for name, path in drafts.every(site.data).items():
        with contextlib.suppress(KiaiError):
            own[name] = drafts.read(path)
    return page(
        "home.html",
        gm=site.links.gm,
        folder=site.fights,
        fights=[_glance(site, name, path) for name, path in site.saves().items()],
        drafts=own,
        examples={name: _example(name) for name in files.examples()},
        systems=SYSTEMS.entries,
    )


@post("/")
async def act(request: Request) -> Redirect:
    action, _, what = dict(texts(await request.form())).get("do", "").partition(" ")
    site = Site.of(request)
    address = await asyncio.to_thread(_act, site, action, what)
    site.ring_all()
    return Redirect(address, status_code=303)


def _act(site: Site, action: str, what: str) -> str:
    here = f"/gm/{site.links.gm}"
    match action:
        case "start":
            return to_table(site, _example(what))
        case "copy":
            return f"{here}/build/{drafts.from_encounter(site.data, _example(what))}"
        case "new":
            draft = drafts.Draft(SYSTEMS.spelling(what), {"fighter": [{}, {}]})
            return f"{here}/build/{drafts.create(site.data, draft)}"
        case "delete":
            drafts.path_of(site.data, what).unlink()
        case "renew":
            site.links.renew_gm()
    return f"/gm/{site.links.gm}"


@post("/upload", status_code=200)
async def upload(request: Request) -> dict[str, str]:
    """The body is the file. It is read with no folder, so it can name no file here."""
    site, body, label = Site.of(request), await request.body(), "The file"

    def open_in_the_builder() -> str:
        return drafts.from_encounter(site.data, from_text(files.decode(body, label), label))

    return {"go": f"/gm/{site.links.gm}/build/{await asyncio.to_thread(open_in_the_builder)}"}


router = Router(
    "/gm/{gm:str}",
    route_handlers=[home, act, upload],
    guards=[only_the_gm],
    include_in_schema=False,
)

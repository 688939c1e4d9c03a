"""A player's page of a saga, and what the GM's page shares with it."""

import asyncio
import contextlib
import time
from functools import partial
from typing import Annotated
from urllib.parse import quote

from litestar import Response, get
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.response import Redirect

from kiai import pictures
from kiai.errors import Refused
from kiai.host import sizing
from kiai.host.sagas import SagaSeat
from kiai.saga.reader import SagaReader
from kiai.table.seats import Viewer
from kiai.web import addresses
from kiai.web.render.pages import page, picture
from kiai.web.render.replays import replay
from kiai.web.render.sagas import Pulse, SagaPage
from kiai.web.requests import Done, Fields, Request, TheHost, host_for, post
from kiai.web.routes.saga_api import FilledSagaCommand
from kiai.web.streams import SECONDS_TO_WAIT, check_open, held

_ENTRIES = 100
_SECONDS_BETWEEN_LOOKS = 0.75


@get("/")
async def own_page(
    request: Request, host: TheHost, token: FromPath[str]
) -> Response[str] | Redirect:
    """The link itself leads to wherever the player should be. With `?sheet` it stays here."""

    def draw(seat: SagaSeat, saga: SagaReader) -> Response[str] | Redirect:
        if seat.viewer.gm:
            text = "The GM's page of a saga opens from Kiai's first page."
            return page("notice.html", text=text, back="", onward=f"/saga/{quote(seat.name)}")
        at = SagaPage(host, seat, saga)
        sizing.begin(host.jobs, seat.saga)
        if not (
            at.own
            or at.applicants
            or at.view.turned_down
            or at.viewer.only_watches
            or request.url.query
        ):
            return Redirect(f"{at.shared}/make", status_code=303)
        if at.pulse.table and not request.url.query:
            return Redirect(at.pulse.table, status_code=303)
        return page("tv.html" if at.viewer.only_watches else "player.html", at=at)

    return await host.read_saga(token, draw)


@get("/pulse")
async def pulse(
    request: Request, token: FromPath[str], stamp: FromQuery[str] = "", browser: FromQuery[str] = ""
) -> Pulse | None:
    """A `browser` that names itself is kept waiting while the `stamp` is as it says."""
    host = host_for(request)

    async def now() -> Pulse:
        check_open()
        return await host.read_saga(token, lambda seat, saga: SagaPage(host, seat, saga).pulse)

    async def once_changed() -> Pulse:
        deadline = time.monotonic() + SECONDS_TO_WAIT
        while (found := await now()).stamp == stamp and time.monotonic() < deadline:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        return found

    return await (held(request, browser, once_changed, now) if browser else now())


@post("/forecast")
async def forecast(
    host: TheHost, token: FromPath[str], data: JSONBody[FilledSagaCommand]
) -> list[str]:
    """Nothing, until the form is filled in."""

    def work_out(seat: SagaSeat) -> list[str]:
        with contextlib.suppress(Refused), seat.saga.reading() as saga:
            return saga.forecasts(seat.viewer, data.command, data.fields)
        return []

    return await host.in_saga(token, work_out)


@get("/story")
async def story(
    host: TheHost, token: FromPath[str], start: Annotated[int | None, QueryParameter(ge=0)] = None
) -> Response[str]:
    """Every episode, and the chronicle back from a revision."""

    def draw(seat: SagaSeat, saga: SagaReader) -> Response[str]:
        chronicle = saga.chronicle(seat.viewer, _ENTRIES, start)
        return page("story.html", at=SagaPage(host, seat, saga), chronicle=chronicle)

    return await host.read_saga(token, draw)


@post("/practice")
async def practise(host: TheHost, asked: Fields, token: FromPath[str]) -> Done:
    begin = partial(host.practise, partner=asked.get("partner", ""))
    return {"go": f"{addresses.table(await host.in_saga(token, begin, plays=True))}?practice"}


@get("/bouts/{number:int}")
async def bout(host: TheHost, token: FromPath[str], number: FromPath[int]) -> Response[str]:
    """A replay has a policy of its own, which lets in only what it encloses."""

    def draw(seat: SagaSeat, saga: SagaReader) -> str:
        with saga.ventures.bout(number) as table, table.reading() as fight:
            return replay(fight, Viewer(gm=seat.viewer.gm))

    headers = {"content-security-policy": "frame-ancestors 'none'"}
    return Response(
        await host.export_from_saga(token, draw), media_type="text/html", headers=headers
    )


@get("/scene/{picture_key:str}")
async def scenery(host: TheHost, token: FromPath[str]) -> Response[bytes]:
    """Only the scene that the party is in has one to give."""
    return picture(
        await host.read_saga(token, lambda _, saga: saga.ventures.picture()), pictures.MEDIA_TYPE
    )


@get("/portraits/{digest:int}")
async def portrait(host: TheHost, token: FromPath[str], digest: FromPath[int]) -> Response[bytes]:
    image = await host.read_saga(token, lambda _, saga: saga.portrait(digest))
    return picture(image, pictures.MEDIA_TYPE)

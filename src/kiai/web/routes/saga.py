"""A player's page of a saga, and what the GM's page shares with it."""

import asyncio
import contextlib
import time
from typing import Annotated
from urllib.parse import quote

from litestar import Response, get
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.response import Redirect

from kiai import pictures
from kiai.errors import Refused
from kiai.host.sagas import SagaSeat
from kiai.saga.reader import SagaReader
from kiai.web.render.pages import page, picture
from kiai.web.render.sagas import Pulse, SagaPage
from kiai.web.requests import Request, TheHost, host_for, post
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
        if not (at.own or at.applicants or request.url.query):
            return Redirect(f"{at.shared}/make", status_code=303)
        if at.pulse.table and not request.url.query:
            return Redirect(at.pulse.table, status_code=303)
        return page("player.html", at=at)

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


@get("/portraits/{digest:int}")
async def portrait(host: TheHost, token: FromPath[str], digest: FromPath[int]) -> Response[bytes]:
    image = await host.read_saga(token, lambda _, saga: saga.portrait(digest))
    return picture(image, pictures.MEDIA_TYPE)

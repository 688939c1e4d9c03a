"""The GM's dials. A page asks again after each answer, until one says that there is no more."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from litestar import Router, get
from litestar.params import FromPath

from kiai.host import forecasts
from kiai.host.jobs import Job
from kiai.library import drafts
from kiai.library.folders import Location
from kiai.library.review import encounter_of
from kiai.web.render import dials
from kiai.web.requests import Done, Request, host_for, only_the_gm

_SECONDS_HELD, _SECONDS_BETWEEN_LOOKS = 1, 0.015


async def _next_reading(
    request: Request,
    name: str,
    current: Callable[[], Awaitable[Job[Any] | None]],
    draw: Callable[[Job[Any]], str],
) -> Done:
    """`current` reads a file, so it is spared while the page follows the `job` that it was told."""
    asked = request.query_params
    job = host_for(request).jobs.forecast_called(name, asked.get("job", "")) or await current()
    if not job:
        return {"html": "", "more": False}
    seen = asked.get("seen") if job.id == asked.get("job") else "0"
    deadline = time.monotonic() + _SECONDS_HELD
    while str(job.beats) == seen and job.is_running and time.monotonic() < deadline:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    more, beats = job.is_running or job.is_stopping, job.beats
    return {
        "job": job.id,
        "seen": beats,
        "more": more,
        "html": "" if job.is_stopping else draw(job),
    }


@get("/gm/{gm:str}/build/{name:str}/dial", guards=[only_the_gm])
async def of_an_encounter(request: Request, name: FromPath[str]) -> Done:
    host = host_for(request)

    def current() -> Job[Any] | None:
        encounter = encounter_of(drafts.at(host.data, Location.read(name)))
        return forecasts.of_an_encounter(host.jobs, name, encounter)

    return await _next_reading(request, name, lambda: asyncio.to_thread(current), dials.in_full)


@get("/t/{token:str}/chance")
async def from_here(request: Request, token: FromPath[str]) -> Done:
    (host := host_for(request)).check_gm(token)
    return await _next_reading(
        request,
        forecasts.FROM_HERE.format(host.room(token).where),
        lambda: host.look(token, lambda access: forecasts.from_here(host.jobs, access)),
        dials.in_short,
    )


@get("/t/{token:str}/turning-point")
async def looking_back(request: Request, token: FromPath[str]) -> Done:
    (host := host_for(request)).check_gm(token)
    return await _next_reading(
        request,
        forecasts.LOOKING_BACK.format(host.room(token).where),
        lambda: host.look(token, lambda access: forecasts.looking_back(host.jobs, access)),
        dials.turning_point,
    )


router = Router(
    "/", route_handlers=[of_an_encounter, from_here, looking_back], include_in_schema=False
)

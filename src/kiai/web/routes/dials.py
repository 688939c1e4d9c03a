"""The GM's dials. A page asks again after each answer, until one says that there is no more."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from litestar import get
from litestar.params import FromPath

from kiai.host import forecasts
from kiai.host.jobs import Job
from kiai.web.render import dials
from kiai.web.requests import Done, Request, TheHost, host_for

_SECONDS_HELD, _SECONDS_BETWEEN_LOOKS = 1, 0.015


async def next_reading(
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
    html = "" if job.is_stopping else draw(job)
    return {"job": job.id, "seen": beats, "more": more, "html": html}


@get("/chance")
async def from_here(request: Request, host: TheHost, token: FromPath[str]) -> Done:
    host.check_gm(token)
    name = forecasts.FROM_HERE.format(host.room(token).where)
    current = partial(host.look, token, partial(forecasts.from_here, host.jobs))
    return await next_reading(request, name, current, dials.chances)


@get("/turning-point")
async def looking_back(request: Request, host: TheHost, token: FromPath[str]) -> Done:
    host.check_gm(token)
    name = forecasts.LOOKING_BACK.format(host.room(token).where)
    current = partial(host.look, token, partial(forecasts.looking_back, host.jobs))
    return await next_reading(request, name, current, dials.turning_point)

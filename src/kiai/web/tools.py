"""The dice box, the calculators and the rules, for anyone who has a link."""

import asyncio
from typing import Any

from litestar import Response, Router, get, post
from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler
from litestar.params import FromPath, FromQuery

from kiai.dice.rolling import roll
from kiai.encounter import reference
from kiai.encounter.walk import type_info
from kiai.kernel.rulings import ORIGINS
from kiai.systems import SYSTEMS
from kiai.web.pages import page, texts
from kiai.web.site import Request, Site
from kiai.web.widgets import Schema


async def _anyone_with_a_link(
    connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler
) -> None:
    site: Site = connection.app.state.site
    if not site.links.is_gm(token := connection.path_params["token"]):
        await asyncio.to_thread(site.seat, token)


@get("/", sync_to_thread=True)
def tools(token: FromPath[str], system: FromQuery[str] = "") -> Response[str]:
    systems = [SYSTEMS.find(system)] if system else list(SYSTEMS.entries.values())
    calculators = [
        (each, rule, kind, Schema(each).widgets(type_info(kind), {}, f"{each.id}-{rule}."))
        for each in systems
        for rule, kind in each.calculators.items()
    ]
    return page(
        "tools.html",
        token=token,
        systems=systems,
        calculators=calculators,
        origins=ORIGINS,
        switch_values=reference.switch_values,
    )


@post("/roll", status_code=200)
async def dice(request: Request) -> dict[str, list[str]]:
    rolled = await asyncio.to_thread(roll, dict(texts(await request.form())).get("dice", ""))
    return {"lines": [str(rolled)]}


@post("/calc/{system:str}/{rule:str}", status_code=200)
async def calc(
    request: Request, system: FromPath[str], rule: FromPath[str]
) -> dict[str, list[str]]:
    kind = reference.calculator(SYSTEMS.find(system), rule)
    inputs = {name.partition(".")[2]: value for name, value in texts(await request.form())}
    return {"lines": (await asyncio.to_thread(reference.calculate, kind, inputs)).working}


router = Router(
    "/tools/{token:str}",
    route_handlers=[tools, dice, calc],
    guards=[_anyone_with_a_link],
    include_in_schema=False,
)

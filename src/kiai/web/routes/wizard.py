"""Making a character. All that has been chosen is in the form until the end."""

from collections.abc import Callable

from litestar import Response, get
from litestar.params import FromPath
from msgspec.structs import replace

from kiai.errors import blaming
from kiai.host.sagas import SagaSeat
from kiai.kernel.records import MAX_NUMBER
from kiai.saga.creation import Choices, Design, Wizard
from kiai.values import whole_number
from kiai.web import addresses
from kiai.web.render.pages import macro, page
from kiai.web.requests import Done, Request, fields_in, host_for, post, posted_in

_FIGURE = "figure."


async def _choices(request: Request) -> Choices:
    posted, figures = await posted_in(request), {}
    for name, value in posted:
        with blaming(name):
            if name.startswith(_FIGURE) and value.strip():
                figures[name.removeprefix(_FIGURE)] = whole_number(value, -MAX_NUMBER, MAX_NUMBER)
    fields = dict(posted)
    return Choices(
        name=fields.get("name", ""),
        race=fields.get("race", ""),
        throw=whole_number(fields.get("throw", 1), 1, MAX_NUMBER),
        real_dice="real_dice" in fields,
        figures=figures,
        picks=tuple(value for name, value in posted if name == "pick"),
        signature=fields.get("signature", ""),
    )


@get("/")
async def begin(request: Request, token: FromPath[str]) -> Response[str]:
    host = host_for(request)

    def draw(seat: SagaSeat) -> Response[str]:
        with seat.saga.reading() as saga:
            return page(
                "wizard.html",
                title=saga.title,
                design=saga.wizard(seat.viewer).design(Choices()),
                gm=seat.viewer.gm,
                address=f"{addresses.in_saga(seat.token)}/make",
                back=addresses.own_page(host, seat.token),
            )

    return await host.in_saga(token, draw)


async def _designed(
    request: Request, token: str, step: Callable[[Wizard, Choices], Design]
) -> Design:
    choices = await _choices(request)

    def design(seat: SagaSeat) -> Design:
        with seat.saga.reading() as saga:
            return step(saga.wizard(seat.viewer), choices)

    return await host_for(request).in_saga(token, design)


async def _redrawn(request: Request, token: str, design: Design, *parts: str) -> Done:
    def draw() -> Done:
        return {"parts": {name: macro("design.html", name, design) for name in parts}}

    return await host_for(request).visitor(token).looking.run(draw)


@post("/look")
async def look(request: Request, token: FromPath[str]) -> Done:
    """Only what follows from the fields, so that none is redrawn while it is being typed in."""
    design = await _designed(request, token, lambda wizard, choices: wizard.design(choices))
    return await _redrawn(request, token, design, "picks", "outcome", "verdict")


_STEPS: dict[str, Callable[[Wizard, Choices], Design]] = {
    "redraw": lambda wizard, choices: wizard.design(choices),
    "roll": lambda wizard, choices: wizard.design(replace(choices, throw=choices.throw + 1)),
    "complete": Wizard.completed,
    "surprise": Wizard.surprise,
}


@post("/step/{step:str}")
async def step(request: Request, token: FromPath[str], step: FromPath[str]) -> Done:
    design = await _designed(request, token, _STEPS.get(step, _STEPS["redraw"]))
    return await _redrawn(request, token, design, "whole", "verdict")


@post("/join")
async def join(request: Request, token: FromPath[str]) -> Done:
    host, choices = host_for(request), await _choices(request)
    xp = (await fields_in(request)).get("xp") or 0

    def propose(seat: SagaSeat) -> Done:
        seat.saga.propose(choices, seat.viewer, xp)
        return {"go": addresses.own_page(host, seat.token)}

    return await host.in_saga(token, propose, plays=True)

"""Making a character. All that has been chosen is in the form until the end."""

from collections.abc import Callable

from litestar import Response, get
from litestar.params import FromPath
from msgspec.structs import replace

from kiai.contract.signatures import SignatureMove
from kiai.encounter.walk import read_as
from kiai.errors import blaming
from kiai.host.sagas import SagaSeat
from kiai.kernel.looks import Look
from kiai.kernel.records import MAX_NUMBER
from kiai.saga.creation import Choices, Design, Wizard
from kiai.saga.reader import SagaReader
from kiai.values import whole_number
from kiai.web import addresses
from kiai.web.render.pages import macro, page
from kiai.web.requests import Done, Fields, Request, TheHost, host_for, post, posted_in

_Step = Callable[[Wizard, Choices], Design]

_FIGURE, _LOOK = "figure.", "look."
_STEPS: dict[str, _Step] = {
    "roll": lambda wizard, choices: wizard.design(replace(choices, throw=choices.throw + 1)),
    "complete": Wizard.completed,
    "surprise": Wizard.surprise,
}


def _look_in(posted: list[tuple[str, str]]) -> Look:
    chosen = [(key[len(_LOOK) :], each) for key, each in posted if key.startswith(_LOOK) and each]
    extras = [each for key, each in chosen if key == "extras"]
    look: Look = read_as(dict(chosen) | {"extras": extras}, Look)
    return look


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
        signature=SignatureMove(
            fields.get("signature", ""),
            fields.get("kind", "beam"),
            fields.get("color", ""),
            fields.get("shout", ""),
        ),
        background=fields.get("background", ""),
        look=_look_in(posted),
    )


@get("/")
async def begin(request: Request, host: TheHost, token: FromPath[str]) -> Response[str]:
    """Unless it is `?afresh`, it reopens a character who is waiting or was turned down."""

    def draw(seat: SagaSeat, saga: SagaReader) -> Response[str]:
        choices = None if request.url.query else saga.last_choices(seat.viewer)
        return page(
            "wizard.html",
            title=saga.title,
            design=saga.wizard(seat.viewer).design(choices or Choices()),
            has_gm=saga.has_gm,
            gm=seat.viewer.gm,
            address=f"{addresses.in_saga(seat.token)}/make",
            back=addresses.own_page(host, seat.token),
        )

    return await host.read_saga(token, draw)


async def _redrawn(request: Request, token: str, step: _Step, *parts: str) -> Done:
    host, choices = host_for(request), await _choices(request)
    design = await host.read_saga(token, lambda seat, saga: step(saga.wizard(seat.viewer), choices))

    def draw() -> Done:
        return {"parts": {name: macro("design.html", name, design) for name in parts}}

    return await host.visitor(token).looking.run(draw)


@post("/look")
async def look(request: Request, token: FromPath[str]) -> Done:
    """Only what follows from the fields, so that none is redrawn while it is being typed in."""
    return await _redrawn(request, token, Wizard.design, "likeness", "picks", "outcome", "verdict")


@post("/step/{step:str}")
async def step(request: Request, token: FromPath[str], step: FromPath[str]) -> Done:
    return await _redrawn(request, token, _STEPS.get(step, Wizard.design), "whole", "verdict")


@post("/join")
async def join(request: Request, host: TheHost, asked: Fields, token: FromPath[str]) -> Done:
    choices = await _choices(request)

    def propose(seat: SagaSeat) -> Done:
        seat.saga.propose(choices, seat.viewer, asked.get("xp") or 0)
        return {"go": addresses.own_page(host, seat.token)}

    return await host.in_saga(token, propose, plays=True)

"""The dice box, the calculators and the rules, for anyone who has a link."""

import contextlib
from collections.abc import Callable
from typing import Annotated, TypeVar

from litestar import Response, get
from litestar.params import FromPath, FromQuery, QueryParameter

from kiai.contract.system import AnySystem
from kiai.dice.notation import MAX_LENGTH
from kiai.dice.rolling import roll
from kiai.encounter import reference
from kiai.errors import NoSuchLink
from kiai.host.host import Host
from kiai.kernel.records import MAX_NOTE
from kiai.kernel.rulings import ORIGINS
from kiai.kernel.schema import type_info
from kiai.library.fields import WidgetMaker
from kiai.names import has_words, keyword
from kiai.systems import SYSTEMS
from kiai.web import addresses
from kiai.web.render.pages import page
from kiai.web.requests import Fields, TheHost, post

T = TypeVar("T")


async def _work(host: Host, token: str, work: Callable[[], T]) -> T:
    if not (host.tokens.is_gm(token) or host.tokens.find(token)):
        raise NoSuchLink
    return await host.visitor(token).playing.run(work)


def _systems(name: str) -> list[AnySystem]:
    return [SYSTEMS.find(name)] if name else list(SYSTEMS.entries.values())


async def _conditions(host: Host, token: str) -> dict[str, str]:
    """The encounter's own, if the token is for a fight."""
    with contextlib.suppress(NoSuchLink):
        return await host.look(token, lambda at: at.fight.conditions(at.viewer))
    return {}


@get("/")
async def tools(host: TheHost, token: FromPath[str], system: FromQuery[str] = "") -> Response[str]:
    conditions = await _conditions(host, token)

    def draw() -> Response[str]:
        calculators = [
            (each, rule, kind, WidgetMaker(each).widgets(type_info(kind), {}, f"{each.id}-{rule}."))
            for each in _systems(system)
            for rule, kind in each.calculators.items()
        ]
        return page(
            "tools.html",
            token=token,
            back=addresses.own_page(host, token),
            only=system,
            conditions=conditions,
            systems=_systems(system),
            calculators=calculators,
            origins=ORIGINS,
            switch_values=reference.switch_values,
        )

    return await _work(host, token, draw)


@get("/rulings")
async def rulings(
    host: TheHost,
    token: FromPath[str],
    words: Annotated[str, QueryParameter(max_length=MAX_NOTE)] = "",
    system: FromQuery[str] = "",
) -> list[str]:
    conditions = await _conditions(host, token)

    def search() -> list[str]:
        own = [name for name, does in conditions.items() if has_words(f"{name} {does}", words)]
        found = ((each, reference.search(each, words.split())) for each in _systems(system))
        ids = [f"{each.id} {ruling.id}" for each, rulings in found for ruling in rulings]
        return [f"own {name}" for name in own] + ids

    return await _work(host, token, search)


def _roll_or_odds(typed: str) -> str:
    word, _, rest = typed.strip().partition(" ")
    if keyword(word) == "odds":
        from kiai.dice.odds import in_words  # it loads NumPy

        return in_words(rest)
    return str(roll(rest if keyword(word) in ("roll", "/roll", "/r") else typed))


@post("/roll")
async def dice(host: TheHost, asked: Fields, token: FromPath[str]) -> dict[str, list[str]]:
    typed = asked.get("dice", "")[: 2 * MAX_LENGTH]
    return {"lines": [await _work(host, token, lambda: _roll_or_odds(typed))]}


@post("/calc/{system:str}/{rule:str}")
async def calc(
    host: TheHost, asked: Fields, token: FromPath[str], system: FromPath[str], rule: FromPath[str]
) -> dict[str, list[str]]:
    inputs = {name.partition(".")[2]: value for name, value in asked.items()}

    def calculate() -> list[str]:
        return reference.calculate(reference.calculator(SYSTEMS.find(system), rule), inputs).working

    return {"lines": await _work(host, token, calculate)}

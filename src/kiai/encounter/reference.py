"""A system's rulings, switches and calculators, for whoever looks them up."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from msgspec import inspect
from msgspec.structs import astuple

from kiai.contract.system import AnySystem, Calculation, Calculator
from kiai.encounter.walk import read_as
from kiai.kernel.rulings import ORIGINS, Ruling
from kiai.kernel.schema import fields_of
from kiai.names import Lookup, has_words, keyword, listed

_A_STRUGGLE = [[energy, clash] for energy in ("beam", "ki") for clash in ("struggle", "clash")]
"""What fans call a Beam Battle, or a ki battle."""


def search(system: AnySystem, words: Sequence[str]) -> list[Ruling]:
    """The rulings that have every one of the words."""
    wanted = keyword(" ".join(words)).split()
    if wanted[-2:] in _A_STRUGGLE:
        wanted = [*wanted[:-2], "battle"]

    def has_all(ruling: Ruling) -> bool:
        text = keyword(" ".join(filter(None, astuple(ruling))))
        joined = {"".join(pair) for pair in pairwise(text.split())}  # "kaioken" finds Kaio Ken
        return all(has_words(text, word) or word in joined for word in wanted)

    return list(filter(has_all, system.rulings.values()))


def about_switch(system: AnySystem, switch: str) -> str:
    return " ".join(ruling.text for ruling in system.rulings.values() if ruling.switch == switch)


def switch_values(system: AnySystem, switch: str) -> str:
    """What the switch may be set to, with its default first."""
    field = fields_of(system.switches)[switch]
    match field.type:
        case inspect.LiteralType(values):
            others = [str(value) for value in values if value != field.default]
        case inspect.BoolType():
            others = [str(not field.default).lower()]
        case _:
            others = ["a number"]
    return listed([f"{str(field.default).lower()} (the default)", *others], "or")


def rulings_page(system: AnySystem) -> str:
    """The Markdown of the system's page under docs/reference/rulings."""
    return "\n".join(_page_lines(system)) + "\n"


def _page_lines(system: AnySystem) -> Iterator[str]:
    yield f"# Rulings: {system.title}\n"
    yield f"Made by `kiai rules {system.id} --markdown`. The game is at <{system.address}>.\n"
    yield "| Origin | Meaning |\n|---|---|"
    yield from (f"| {origin} | {meaning} |" for origin, meaning in ORIGINS.items())
    for topic, rulings in groupby(system.rulings.values(), key=lambda ruling: ruling.topic):
        yield f"\n## {topic}\n\n| Ruling | Origin | Text |\n|---|---|---|"
        for ruling in rulings:
            text = " ".join(ruling.text.split()).replace("|", "\\|")
            if ruling.switch:
                text += f" Switch `{ruling.switch}`: {switch_values(system, ruling.switch)}."
            yield f"| {ruling.id} | {ruling.origin} | {text} |"


def calculator(system: AnySystem, rule: str) -> type[Calculator]:
    return Lookup("rule to work out", system.calculators).find(rule)


def calculate(kind: type[Calculator], inputs: Mapping[str, object]) -> Calculation:
    given = {key: value for key, value in inputs.items() if value not in (None, "")}
    filled: Calculator = read_as(given, kind)
    return filled.work()

"""Choosing whom to attack, and with what: the fields that many verbs share."""

from collections.abc import Callable, Iterable

from kiai.kernel.common_verbs import target_option
from kiai.kernel.offers import AnyField, Flag, OneOf, Option, Target
from kiai.systems.zt.rules.cover import fully_covered, shelter
from kiai.systems.zt.sheets import PLAIN_BLAST
from kiai.systems.zt.state import Fighter, State, Thing, Verb

WhyNot = Callable[[Fighter | Thing], str]


def why_untargetable(me: Fighter, target: Fighter | Thing) -> str:
    if target.aloft:
        return f"{target.name} has been thrown, and is still in the air"
    aboard = target.vehicle if isinstance(target, Fighter) else target.id
    if me.vehicle is not None and aboard == me.vehicle:
        return f"{me.name} cannot attack their own vehicle, or anyone in it"
    return ""


def why_not_on_foot(target: Fighter | Thing) -> str:
    if isinstance(target, Thing):
        return f"{target.name} is not a fighter"
    return f"{target.name} is inside a vehicle" if target.vehicle is not None else ""


def target_options(state: State, me: Fighter, why_not: WhyNot | None = None) -> tuple[Option, ...]:
    things = [thing for thing in state.things if not thing.out and me.sees(thing)]
    pieces: list[Fighter | Thing] = [*state.others(me), *things]
    return tuple(
        target_option(me, piece, why_untargetable(me, piece) or (why_not(piece) if why_not else ""))
        for piece in pieces
    )


def blast_field(me: Fighter) -> OneOf:
    names = dict.fromkeys(blast.name for blast in (PLAIN_BLAST, *me.sheet.blasts))
    return OneOf("blast", "blast", tuple(Option(name, name) for name in names), PLAIN_BLAST.name)


def why_sheltered(state: State, target: Fighter | Thing) -> str:
    if not fully_covered(state, target):
        return ""
    thing = shelter(state, target)
    assert thing
    return f'{target.name} is fully covered by {thing.name}: destroy it, or attack "through" it'


def unexpected_field() -> Flag:
    return Flag("unexpected", "from an unexpected quarter", gm_only=True)


class Aimed(Verb, frozen=True):
    """An attack that can go through the target's cover, and that the GM can call unexpected."""

    target: int
    through: bool = False
    unexpected: bool = False

    @staticmethod
    def aiming_fields(state: State, me: Fighter, why_not: WhyNot | None) -> Iterable[AnyField]:
        yield Target("target", "target", target_options(state, me, why_not))
        if any(other.behind is not None for other in state.others(me)):
            yield Flag("through", "through the target's cover")
        yield unexpected_field()

    def why_not(self, state: State, me: Fighter) -> str:
        target = state.target(self.target)
        if not self.through:
            return why_sheltered(state, target)
        return "" if shelter(state, target) else f"{target.name} is not behind anything"

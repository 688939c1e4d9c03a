"""What spoils an evening in any system: useless attacks, sudden falls and endless healing."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from msgspec.structs import replace

from kiai.contract.system import AnySystem, Threat
from kiai.kernel.powers.figures import apply_effects
from kiai.kernel.powers.forms import forms_of, in_form
from kiai.kernel.powers.techniques import usables
from kiai.kernel.state import BaseFighter, BaseState
from kiai.names import fold


def spoilers(system: AnySystem, state: BaseState[Any]) -> Iterator[str]:
    """A group is spoken of once, by the name of its sheet."""
    kinds = list({fighter.sheet.name: fighter for fighter in reversed(state.fighters)}.values())[
        ::-1
    ]
    blows = {
        (me.id, foe.id): list(_threats(system, state, me, foe))
        for me in kinds
        for foe in kinds
        if foe.side != me.side and not (me.bystander or foe.bystander)
    }
    for me in kinds:
        if (me.hidden or me.offstage) and fold(me.sheet.name) in fold(state.title):
            unseen = "is hidden" if me.hidden else "enters later"
            yield f"{me.sheet.name} {unseen}, but players can read that name in the title."
        if me.bystander:
            continue
        foes = [foe for foe in kinds if foe.side != me.side and not foe.bystander]
        coming = [(foe, blows[foe.id, me.id]) for foe in foes]
        yield from _useless(me, [blow for foe in foes for blow in blows[me.id, foe.id]])
        yield from _fragile(me, coming)
        yield from _unkillable(system, state, me, coming)


def _threats(
    system: AnySystem, state: BaseState[Any], me: BaseFighter, foe: BaseFighter
) -> Iterator[Threat]:
    """Their attacks and techniques as they start, and what each can do in any of their forms."""
    shapes = [me]
    for form in forms_of(state, me).values():
        apply_effects(state, changed := copy(me), in_form(me, form))
        shapes.append(changed)
    for shape in shapes:
        for threat in system.threats(state, shape, foe):
            yield threat if shape is me else replace(threat, ordinary=False)
    for usable in usables(state, me).values():
        if (technique := usable.technique).is_hostile:
            usual, most = state.power_rules.harm_to(state, me, technique, foe)
            conditions = (
                state.powers_of(me).find("condition", name) for name in technique.gives or ()
            )
            most += sum(max(0, -each.trait.health) for each in conditions if each)
            is_cheap = usable.left(me) is None and 5 * (technique.cost or 0) <= me.energy
            if technique.is_an_attack or most:
                yield Threat(technique.name, usual, most, is_cheap)


def _useless(me: BaseFighter, blows: list[Threat]) -> Iterator[str]:
    harmful = {blow.name for blow in blows if blow.most > 0}
    if blows and not harmful:
        yield f"{me.sheet.name} has no attack that can hurt anyone on the other side."
        return
    for blow in blows:
        if blow.name not in harmful:
            yield f"{me.sheet.name}'s {blow.name} cannot hurt anyone on the other side."


def _fragile(me: BaseFighter, coming: list[tuple[BaseFighter, list[Threat]]]) -> Iterator[str]:
    health = me.health
    ordinary = [(blow, foe) for foe, blows in coming for blow in blows if blow.ordinary]
    if deadly := [(blow, foe) for blow, foe in ordinary if blow.usual >= health]:
        blow, foe = max(deadly, key=lambda pair: pair[0].usual)
        yield (
            f"{me.sheet.name} falls to one ordinary blow: {foe.sheet.name}'s {blow.name} does "
            f"about {blow.usual:,.0f}, against {health:,} {me.METERS[me.health_key]}."
        )


def _unkillable(
    system: AnySystem,
    state: BaseState[Any],
    me: BaseFighter,
    coming: list[tuple[BaseFighter, list[Threat]]],
) -> Iterator[str]:
    healing = system.pace(state, me).healing
    healing += max([0, *(form.trait.health for form in forms_of(state, me).values())])
    damage = sum(
        max((blow.usual for blow in blows if blow.ordinary), default=0)
        * system.pace(state, foe).attacks
        * (foe.sheet.count or 1)
        for foe, blows in coming
    )
    if coming and healing and healing >= damage:
        yield (
            f"{me.sheet.name} heals about {healing:,.0f} a round, which outruns the {damage:,.0f} "
            "that all of their opponents' ordinary attacks would do if every one hit."
        )

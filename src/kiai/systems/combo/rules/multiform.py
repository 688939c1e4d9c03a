"""Splitting into several bodies, and becoming one again."""

from collections.abc import Iterable

from kiai.kernel import facts
from kiai.kernel.board import move_to_where
from kiai.kernel.offers import AnyField, Number
from kiai.kernel.powers.figures import refigure
from kiai.kernel.records import MAX_PIECES
from kiai.kernel.state import REMOVED
from kiai.kernel.when import PLACE, PRESENCE
from kiai.systems.combo.rules.greater import ability_field, known, pay_for
from kiai.systems.combo.rules.grid import has_grid, settle, shown
from kiai.systems.combo.state import Body, Fight, Fighter, State, Verb


def shares(amount: int, bodies: int) -> list[int]:
    each, rest = divmod(amount, bodies)
    return [each + rest] + [each] * (bodies - 1)


def bodies_of(state: State, me: Fighter) -> list[Fighter]:
    """The bodies of `me` that still stand on the same side."""
    return [f for f in state.standing() if f.character == me.character and f.side == me.side]


def _spare_body(state: State, me: Fighter) -> Fighter:
    """One that has been rejoined before, so that splitting again does not use up names."""
    for body in state.fighters:
        if body.part_of == me.id and body.out == REMOVED and not body.body:
            return body
    name = state.unused_name(me.name)
    body = Fighter(id=len(state.fighters), name=name, sheet=me.sheet, part_of=me.id, out=REMOVED)
    state.fighters.append(body)
    return body


def _where(state: State, body: Fighter) -> str:
    return f" at {shown(body.at)}" if has_grid(state) else ""


class Split(Verb, frozen=True, tag="split"):
    """A Greater Action: become several weaker bodies, which share your HP and EP."""

    ability: str
    bodies: int = 2

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if not known(state, me, "split"):
            return f"{me.name} has no ability to split"
        return "A body cannot split again" if me.body else ""

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        most = max((ability.bodies for ability in known(state, me, "split")), default=2)
        yield ability_field(state, me, "split")
        yield Number("bodies", "bodies", 2, most, 2)

    def why_not(self, state: State, me: Fighter) -> str:
        if self.bodies > (most := state.ability(me, self.ability).bodies):
            return f"{self.ability} makes at most {most} bodies"
        if self.bodies > me.hp:
            return f"Each body needs 1 HP, and {me.name} has {me.hp}"
        if len(state.pieces()) + self.bodies - 1 > MAX_PIECES:
            return f"A fight may have at most {MAX_PIECES} fighters"
        return ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        state, count = fight.state, self.bodies
        ability = state.ability(me, self.ability)
        pay_for(fight, me, ability)
        fight.tell(
            "{} uses {} for {} EP, and splits into {} bodies.",
            *(me, ability.name, ability.ep, count),
            ruling="multi-form",
            deed=facts.Transforms(me, name=ability.name),
        )
        bodies = [me]
        while len(bodies) < count:
            body = _spare_body(state, me)
            body.out = ""
            body.abilities, body.effects, body.gear = me.abilities, me.effects, ()
            body.spent, body.unlocked, body.owes = me.spent, me.unlocked, 0
            refigure(state, body, me.written)
            body.side, body.hidden, body.charges, body.joined = me.side, me.hidden, 0, False
            body.way, body.noted_zones = me.way, me.noted_zones
            settle(state, body, me.at)
            fight.put_in_the_ring(body)
            bodies.append(body)
        meters = (shares(amount, count) for amount in (me.hp, me.ep, me.max_hp, me.max_ep))
        for body, hp, ep, max_hp, max_ep in zip(bodies, *meters, strict=True):
            body.hp, body.ep = hp, ep
            body.take_body(Body(ability.weaker_by, max(hp, max_hp), max(ep, max_ep)))
            fight.detail("{0} takes shape{1}.{0:hp}{0:ep}", body, _where(state, body))
        ids = [body.id for body in bodies]
        others = [id for id in state.ranking if id not in ids[1:]]
        place = others.index(me.id)
        state.ranking = (*others[:place], *ids, *others[place + 1 :])


class Rejoin(Verb, frozen=True, tag="rejoin"):
    """A Greater Action: the bodies still standing become one, with all their HP and EP."""

    aliases = ("merge",)

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if not me.body:
            return f"{me.name} has not split"
        first = state.fighters[me.character]
        if first.out == REMOVED or (first.side != me.side and not first.out):
            return f"{me.name} has nobody to rejoin"
        return ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        whole, bodies = state.fighters[me.character], bodies_of(state, me)
        hp, ep = sum(body.hp for body in bodies), sum(body.ep for body in bodies)
        whole.charges = max(body.charges for body in bodies)
        for body in state.fighters:
            if body.part_of == whole.id and (body.out or body.side == me.side):
                body.hp = body.ep = 0
                fight.take_out(body, REMOVED)
                body.take_body(None)
                state.ranking = tuple(id for id in state.ranking if id != body.id)
        whole.take_body(None)
        whole.out = ""
        state.changes |= PRESENCE | PLACE
        move_to_where(state, whole, me)
        whole.side, whole.hidden = me.side, me.hidden
        whole.hp, whole.ep = min(hp, whole.max_hp), min(ep, whole.max_ep)
        fight.tell("{0} becomes one again.{0:hp}{0:ep}", whole, ruling="rejoin")
        fight.also(facts.Reverts(whole, name="one body"))

"""The ki battle: two specials meet, and each side feeds its own with ki."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import divide_up
from kiai.kernel.events import Event, wording
from kiai.kernel.facts import Deed
from kiai.kernel.offers import AnyField, Number
from kiai.kernel.powers.teamwork import Call, Called, Threatened
from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.steps import AnyVerb
from kiai.systems.fireball.rules.rolls import land_blow, roll_damage
from kiai.systems.fireball.sheets import Special
from kiai.systems.fireball.state import DAMAGE_PER_KI, Charge, Fight, Fighter, State, Verb

KI_BATTLE = "ki battle"


def ki_to_level(mine: int, theirs: int) -> int:
    return divide_up(max(0, theirs - mine), DAMAGE_PER_KI)


def ki_to_lead(mine: int, theirs: int) -> int:
    return ki_to_level(mine, theirs + 1)


def losers_damage(state: State, winner: int, loser: int) -> int:
    return winner - loser if state.rules.loser_takes == "gap" else winner


class Side(Struct, frozen=True, omit_defaults=True):
    who: int
    damage: int
    limit: int | None = None
    """What is left of a secret limit."""
    special: Special | None = None
    called: bool = False
    helper: int | None = None
    color: str | None = None

    def most(self, state: State) -> int:
        """The ki that its limit can still spend."""
        return min(self.limit or 0, state.fighters[self.who].ki)


def begin(fight: Fight, attacker: Fighter, fired: Charge, target: Fighter, reply: Charge) -> None:
    sides = []
    for me, charge in ((attacker, fired), (target, reply)):
        roll = roll_damage(fight, me, charge.damage)
        fight.detail("{}'s {}: {}.", me, charge.special.name, roll)
        giving = charge.special if charge.special.gives else None
        sides.append(Side(me.id, max(0, roll.total), None, giving, color=charge.special.color))
    first, second = sides if sides[0].damage < sides[1].damage else sides[::-1]
    fight.state.clashed = True
    fight.push(KiBattle(first.who, first, second))


class Bid(Verb, frozen=True, tag="spend"):
    """Feed your fireball: each ki adds 2 damage."""

    aliases = ("bid", "feed")

    ki: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if me.ki else f"{me.name} has no ki"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        lead = 0
        if battle := state.next_step(KiBattle):
            lead = min(ki_to_lead(battle.mine.damage, battle.theirs.damage), me.ki)
        has = f"{me.name} has {me.ki:,}"
        yield Number("ki", "ki", 1, me.ki, lead or None, has, sensible=max(1, me.ki // 20))


class SetLimit(Verb, frozen=True, tag="limit"):
    """Set a secret limit: Kiai keeps you narrowly in front until that much more ki is gone."""

    aliases = ("spend up to", "up to")

    ki: int

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield Number("ki", "ki", 0, max(MAX_NUMBER, me.ki), sensible=max(1, me.ki // 4))


class Hold(Verb, frozen=True, tag="pass"):
    """Spend nothing. The battle ends when both sides pass in a row."""

    passive = True
    aliases = ("hold", "no")


class KiBattle(Threatened[State], frozen=True, tag="ki battle"):
    """One side's turn to bid. It pushes itself for the other side."""

    verbs = (Hold, Bid, SetLimit, Call)

    mine: Side
    theirs: Side
    they_passed: bool = False
    last: bool = False  # the one further bid of a winner by limit

    def _abandoned(self, state: State) -> bool:
        return bool(state.fighters[self.who].out or state.fighters[self.theirs.who].out)

    def has_called(self, state: State) -> bool:
        return self.mine.called

    def having_called(self, fight: Fight) -> Self:
        return replace(self, mine=replace(self.mine, called=True))

    def is_a_struggle(self, state: State) -> bool:
        return True

    def is_live(self, state: State) -> bool:
        return not self._abandoned(state)

    def is_helping(self, state: State, ally: int) -> bool:
        return self.mine.helper == ally

    def helped(self, fight: Fight, ally: Fighter, energy: int) -> Self:
        mine = replace(self.mine, damage=self.mine.damage + DAMAGE_PER_KI * energy, helper=ally.id)
        deed = _clash(fight.state, mine, self.theirs)
        fight.detail("That makes it {} against {}.", mine.damage, self.theirs.damage, deed=deed)
        return replace(self, mine=mine, they_passed=False)

    def asks(self, state: State) -> bool:
        can_act = state.fighters[self.who].ki > 0 or (not self.last and self.may_call(state))
        return bool(can_act) and self.might_ask(state)

    def might_ask(self, state: State) -> bool:
        by_hand = self.mine.limit is None or self.last
        return by_hand and not (state.fighters[self.who].helpless or self._abandoned(state))

    def prompt(self, state: State) -> Event:
        me, rival = state.fighters[self.who], state.fighters[self.theirs.who]
        mine, theirs = self.mine.damage, self.theirs.damage
        if self.last:
            question = "Does {0} add more ki, as a last bid?"
        elif mine > theirs:
            question = "Does {0} spend ki?"
        else:
            question = "Does {0} spend ki? It takes " + (
                "{5} to draw level, and " if mine < theirs else ""
            )
            question += "{4} to lead."
        return wording(
            "{0}'s {1} against {2}'s {3}. " + question,
            *(me, mine, rival, theirs, ki_to_lead(mine, theirs), ki_to_level(mine, theirs)),
        )

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        return "This is the last bid" if self.last and verb is SetLimit else ""

    def in_place_of(self, verb: type[AnyVerb]) -> AnyVerb | None:
        return Hold() if self.last and verb is SetLimit else None

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        if verb.free:
            super().answer(fight, verb)
        elif isinstance(verb, SetLimit):
            me = fight.state.fighters[self.who]
            fight.detail(
                "{0} sets a secret limit{1:secret}.",
                *(me, f" of {verb.ki:,} ki"),
                ruling="secret-limits" if self.theirs.limit is None else "",
            )
            fight.push(replace(self, mine=replace(self.mine, limit=verb.ki)))
        else:
            self._bid(fight, verb.ki if isinstance(verb, Bid) else 0)

    def run(self, fight: Fight) -> None:
        state, mine, theirs = fight.state, self.mine, self.theirs
        if self._abandoned(state):
            deed = _clash(state, mine, theirs)
            fight.tell("The ki battle breaks off.", ruling="breaking-off", deed=deed)
        elif self.last or mine.limit is None:
            self._bid(fight, 0)
        elif theirs.limit is None:
            self._bid(fight, min(ki_to_lead(mine.damage, theirs.damage), mine.most(state)))
        else:
            _resolve_limits(fight, mine, theirs)

    def _bid(self, fight: Fight, ki: int) -> None:
        mine = _spend(fight, self.mine, ki, self.theirs, last=self.last)
        if self.last:
            _land(fight, mine, self.theirs)
        elif self.they_passed and not ki:
            _close(fight, mine, self.theirs)
        else:
            if not ki:
                fight.detail("{} passes.", fight.state.fighters[self.who])
            fight.push(KiBattle(self.theirs.who, self.theirs, mine, they_passed=not ki))
            if self.theirs.helper is not None:
                fight.push(Called(self.theirs.helper, self.theirs.who))


def _clash(state: State, side: Side, against: Side) -> Deed:
    return facts.Clashes(state.fighters[side.who], state.fighters[against.who], KI_BATTLE)


def _spend(fight: Fight, side: Side, ki: int, against: Side, *, last: bool = False) -> Side:
    if not ki:
        return side
    me, damage = fight.state.fighters[side.who], side.damage + ki * DAMAGE_PER_KI
    me.pay(ki)
    if fight.events is not None:
        fight.tell(
            "{0} spends {1} ki{2}: {3} against {4}.{0:ki}",
            *(me, ki, " in a last bid" if last else "", damage, against.damage),
            ruling="last-bid" if last else "",
            deed=_clash(fight.state, side, against),
        )
    return replace(side, damage=damage, limit=side.limit and max(0, side.limit - ki))


def _resolve_limits(fight: Fight, *sides: Side) -> None:
    state = fight.state
    fight.detail("The two limits resolve at once.", deed=_clash(state, *sides))
    loser, winner = sorted(sides, key=lambda side: side.damage + DAMAGE_PER_KI * side.most(state))
    loser = _spend(fight, loser, loser.most(state), winner)
    enough = min(ki_to_lead(winner.damage, loser.damage), winner.most(state))
    _close(fight, _spend(fight, winner, enough, loser), loser)


def _close(fight: Fight, *sides: Side) -> None:
    loser, winner = sorted(sides, key=lambda side: side.damage)
    if winner.limit is not None and winner.damage > loser.damage:
        fight.push(KiBattle(winner.who, winner, loser, last=True))
    else:
        _land(fight, winner, loser)


def _land(fight: Fight, winner: Side, loser: Side) -> None:
    state = fight.state
    me, rival = state.fighters[winner.who], state.fighters[loser.who]
    if winner.damage == loser.damage:
        fight.tell(
            "The two attacks cancel out, at {} each.",
            winner.damage,
            deed=_clash(state, winner, loser),
        )
        return
    fight.tell(
        "{} wins the ki battle, {} against {}.",
        *(me, winner.damage, loser.damage),
        ruling="loser-takes",
        deed=_clash(state, winner, loser),
    )
    land_blow(fight, rival, losers_damage(state, winner.damage, loser.damage), me, winner.special)

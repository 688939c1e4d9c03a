"""Inputs that say how the fight is played: bots, real dice, standing orders, what is open."""

from typing import Any, Literal

from msgspec.structs import replace

from kiai.encounter.values import whole_number
from kiai.errors import Refused
from kiai.kernel.fight import AnyFight
from kiai.kernel.forms import Number, Offer
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb
from kiai.kernel.stories import Pass
from kiai.kernel.system import AnySystem
from kiai.names import keyword
from kiai.table.answers import fill, find_offer
from kiai.table.moment import Moment, RealDice
from kiai.table.playing import Input
from kiai.table.words import is_number, leading_phrase

MAX_ORDERS = 20


def _fighters(fight: AnyFight, ids: tuple[int, ...]) -> list[BaseFighter]:
    return [fight.state.fighters[id] for id in ids]


class HandOver(Input, frozen=True, tag="hand over"):
    ids: tuple[int, ...]
    to_bot: bool

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        fighters = _fighters(fight, self.ids)
        bots, named = set(moment.controls.bots), {fighter.character for fighter in fighters}
        bots = bots | named if self.to_bot else bots - named
        moment.controls = replace(moment.controls, bots=tuple(sorted(bots)))
        for fighter in fighters:
            fight.note("{} is now played by {}.", fighter, "Kiai" if self.to_bot else "hand")


class UseDice(Input, frozen=True, tag="use dice"):
    ids: tuple[int, ...]
    kind: RealDice | None

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        real_dice = dict(moment.controls.real_dice)
        how = {"real": "real dice", "all": "real dice, even for big pools", None: "Kiai's dice"}
        for fighter in _fighters(fight, self.ids):
            real_dice.pop(fighter.character, None)
            if self.kind:
                real_dice[fighter.character] = self.kind
            fight.note("{} now uses {}.", fighter, how[self.kind])
        moment.controls = replace(moment.controls, real_dice=real_dice)


class Disclose(Input, frozen=True, tag="disclose"):
    what: Literal["health", "odds"]
    open: bool

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        moment.controls = replace(moment.controls, **{f"open_{self.what}": self.open})
        what = "everyone's health in figures" if self.what == "health" else "their attacks' odds"
        fight.note("Players {} see {}.", "now" if self.open else "no longer", what)


class Order(Input, frozen=True, tag="order"):
    """A standing order. An empty one clears them all."""

    ids: tuple[int, ...]
    line: str = ""

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        orders = dict(moment.controls.orders)
        for fighter in _fighters(fight, self.ids):
            earlier = orders.pop(fighter.character, ())
            if not self.line:
                fight.confide("{0} has no standing orders now.", fighter, kind="note")
                continue
            # The newest comes first, and so overrules an older one for the same question.
            lines = tuple(dict.fromkeys((self.line, *earlier)))
            if len(lines) > MAX_ORDERS:
                raise Refused(f"A fighter may have at most {MAX_ORDERS} standing orders.")
            orders[fighter.character] = lines
            fight.confide("{0} has a standing order: {1}.", fighter, self.line, kind="note")
        moment.controls = replace(moment.controls, orders=orders)


def may_be_ordered(system: AnySystem, words: list[str]) -> bool:
    """Whether the words start with a verb that can answer for an absent player."""
    verbs = (verb for verb in system.verbs if not verb.free and not verb.story)
    names = (name for verb in verbs for name in (verb.word(), *verb.aliases))
    return any(leading_phrase(words, name) for name in names)


def ordered(moment: Moment) -> AnyVerb | None:
    """The answer that a standing order gives to the open question, if one fits it."""
    state, me = moment.state, moment.asked
    question: AnyQuestion = state.stack[-1]
    for line in () if question.for_gm else moment.controls.orders.get(me.character, ()):
        try:
            verb = _read_order(state, question, line.split())
        except Refused:
            continue
        if verb and not question.why_not(state, verb):
            return verb
    return None


def passed_over(moment: Moment) -> list[str]:
    """Why each order whose verb is on offer has not answered, so that a slip in one is seen."""
    state, me = moment.state, moment.asked
    question: AnyQuestion = state.stack[-1]
    notes = []
    for line in () if question.for_gm else moment.controls.orders.get(me.character, ()):
        try:
            verb = _read_order(state, question, line.split())
            reason = f"{why}." if verb and (why := question.why_not(state, verb)) else ""
        except Refused as refusal:
            reason = str(refusal)
        if reason:
            notes.append(f'{me.name}\'s standing order "{line}" is passed over. {reason}')
    return notes


def _read_order(state: BaseState[Any], question: AnyQuestion, words: list[str]) -> AnyVerb | None:
    if not (found := find_offer(question.choice(state), words)):
        return None
    offer, rest = found
    # "pass" is also a way to say "take it", which nobody means by "always pass".
    by_mistake = keyword(words[0]) == Pass.word() != offer.verb
    kind = question.verb(offer.verb)
    if by_mistake or offer.free or offer.story or not kind:
        return None
    return kind(**fill(offer, _capped(offer, rest), gm=False))


def _capped(offer: Offer, words: list[str]) -> list[str]:
    """An amount such as "up to 40" is 40, or as much as the form allows."""
    most = next((field for field in offer.fields if isinstance(field, Number)), None)
    for place in range(len(words) - 2):
        up, to, amount = words[place : place + 3]
        if most and (keyword(up), keyword(to)) == ("up", "to") and is_number(amount):
            ceiling = min(whole_number(amount), most.high)
            ceiling -= (ceiling - most.low) % most.step
            return [*words[:place], str(ceiling), *words[place + 3 :]]
    return words

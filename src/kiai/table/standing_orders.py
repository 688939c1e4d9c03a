"""Standing orders: reading one as it is given, and answering with them."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import fields, replace

from kiai.commands.words import leading_phrase, with_own_words
from kiai.contract.system import AnySystem
from kiai.errors import Refused, refuse_for
from kiai.kernel.common_verbs import Pass, target_option
from kiai.kernel.offers import AnyField, Flag, Number, Offer, OneOf, Place, SeveralOf, Target
from kiai.kernel.powers.teamwork import Call
from kiai.kernel.records import MAX_READING
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import AnyVerb
from kiai.names import keyword
from kiai.table.orders import Mention, Order, Way
from kiai.table.parse.answers import completed, read_words
from kiai.table.snapshot import Snapshot


def _can_be_ordered(verb: type[AnyVerb]) -> bool:
    """A free verb would answer its own question for ever, but for a call, which is made once."""
    return verb is Call or not (verb.free or verb.story)


def verbs_for_orders(system: AnySystem) -> list[type[AnyVerb]]:
    return [verb for verb in system.verbs if _can_be_ordered(verb)]


def verbs_of_order(system: AnySystem, words: list[str]) -> dict[type[AnyVerb], int]:
    """Each verb that starts the words and can answer for a player, with how many it takes."""
    # "pass" is also a way to say "take it", which nobody means by "always pass".
    is_a_pass = bool(words) and keyword(words[0]) == Pass.word()
    counts = {
        verb: max(leading_phrase(words, name) for name in (verb.word(), *verb.aliases))
        for verb in verbs_for_orders(system)
        if verb.word() == Pass.word() or not is_a_pass
    }
    return {verb: count for verb, count in counts.items() if count}


def read(system: AnySystem, state: BaseState[Any], me: BaseFighter, words: list[str]) -> Order:
    """It is refused if it could never be followed, however the fight goes."""
    order, own_words = with_own_words(words, partial(_read, system, state, me))
    return replace(order, line=" ".join(words), words=own_words)


def _read(system: AnySystem, state: BaseState[Any], me: BaseFighter, words: list[str]) -> Order:
    def likeliest_first(match: tuple[type[AnyVerb], int]) -> tuple[int, bool]:
        return -match[1], leading_phrase(words, match[0].word()) != match[1]

    ways = []
    mentions = dict[int, str]()
    refusals = []
    for verb, count in sorted(verbs_of_order(system, words).items(), key=likeliest_first):
        try:
            way, named = _way(_at_its_widest(verb, state, me), words[count:])
        except Refused as refusal:
            refusals.append(refusal)
        else:
            ways.append(way)
            mentions |= named
    if refusals and not ways:
        raise refusals[0]
    if not ways:
        raise Refused('A standing order starts with an action or a reaction: "always evade".')
    named_then = (Mention(id, typed, state.piece(id).name) for id, typed in mentions.items())
    return Order("", tuple(ways), mentions=tuple(named_then))


def _at_its_widest(verb: type[AnyVerb], state: BaseState[Any], me: BaseFighter) -> Offer:
    """The verb's form with nothing ruled out."""
    anyone = tuple(target_option(me, piece) for piece in state.pieces() if me.sees(piece))

    def widened(field: AnyField) -> AnyField:
        if isinstance(field, Target | Place | SeveralOf):
            takes_oneself = any(option.value == me.id for option in field.options)
            options = (each for each in anyone if takes_oneself or each.value != me.id)
            return replace(field, options=tuple(options))
        if isinstance(field, OneOf):
            return replace(field, options=tuple(replace(o, reason="") for o in field.options))
        return (
            replace(field, low=0, high=MAX_READING, step=1) if isinstance(field, Number) else field
        )

    offered = {field.name: widened(field) for field in verb.fields(state, me)}
    for flag in (each.name for each in fields(verb) if each.type is bool):
        offered.setdefault(flag, Flag(flag, flag))
    return Offer(verb.word(), "", tuple(offered.values()))


def _way(offer: Offer, words: list[str]) -> tuple[Way, dict[int, str]]:
    """With the words that named each piece. "up to 40" is 40, or as much as is then allowed."""
    numbers = [field.name for field in offer.fields if isinstance(field, Number)]
    plain = re.sub(r"(?i)(^| )up to (?=\d)", r"\1", " ".join(words)).split() if numbers else words
    given, named = read_words(offer, plain)
    at_most = [name for name in numbers if given.get(name) == MAX_READING]
    at_most += numbers[:1] if plain != words and numbers[0] in given else []
    places = (field.name for field in offer.fields if isinstance(field, Place))
    toward = tuple(name for name in places if type(given.get(name)) is int)
    return Way(offer.verb, given, tuple(at_most), toward), named


class Consulted(NamedTuple):
    order: Order | None = None
    verb: AnyVerb | None = None
    passed_over: dict[str, str] = {}
    """Each order before it whose verb is on offer, and why it will not do."""


def consult(snapshot: Snapshot) -> Consulted:
    """What the standing orders of whoever is asked make of the open question."""
    state = snapshot.state
    controls = snapshot.controls
    passed_over = dict[str, str]()
    if state.over or snapshot.wanted or snapshot.for_gm or controls.is_bot(me := snapshot.asked):
        return Consulted()
    for order in (
        *controls.next_orders.get(me.character, ()),
        *controls.orders.get(me.character, ()),
    ):
        refusals = []
        for way, kind in _on_offer(state, order):
            try:
                return Consulted(order, _verb(state, way, kind), passed_over)
            except Refused as refusal:
                refusals.append(str(refusal))
        if refusals:
            passed_over[order.shown(state, me)] = refusals[0]
    return Consulted(passed_over=passed_over)


def _on_offer(state: BaseState[Any], order: Order) -> Iterator[tuple[Way, type[AnyVerb]]]:
    for way in order.ways:
        kind = state.question.verb(way.verb)
        if kind and _can_be_ordered(kind) and way.fields.keys() <= set(kind.__struct_fields__):
            yield way, kind


def _verb(state: BaseState[Any], way: Way, kind: type[AnyVerb]) -> AnyVerb:
    question = state.question
    if not (verb := question.in_place_of(kind)):
        offer = question.offer(state, kind)
        now = {
            each.name: _as_it_now_is(state, way, each)
            for each in offer.fields
            if each.name in way.fields
        }
        filled = completed(offer, way.fields | now, gm=False)
        verb = msgspec.convert(filled | {"verb": way.verb}, kind)
    refuse_for(question.why_not(state, verb))
    return verb


def _as_it_now_is(state: BaseState[Any], way: Way, field: AnyField) -> Any:
    value = way.fields[field.name]
    if isinstance(field, Number) and field.name in way.at_most:
        most = min(value, field.high)
        return most - (most - field.low) % field.step
    if isinstance(field, Place) and field.name in way.toward:
        ways_there = (each for each in field.options if each.label == state.piece(value).name)
        if not (option := next(ways_there, None)) or option.reason:
            raise Refused(f"{option.reason if option else 'There is no way toward them now'}.")
        return option.value
    return value

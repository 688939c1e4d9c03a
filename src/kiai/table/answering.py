"""An answer by hand, by a bot or by an order, and playing on until a person is needed."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from kiai.bots.unattended import Bot, decision_cap
from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.common_verbs import Defect, Defecting
from kiai.kernel.steps import AnyVerb
from kiai.table import intentions, standing_orders
from kiai.table.apply import Answer, Answerer, Asked, AskToDefect, Faces, Input, play
from kiai.table.dice import marked_first, rolled_by_hand
from kiai.table.history.saved_fight import SavedFight
from kiai.table.orders import Intention
from kiai.table.snapshot import Snapshot
from kiai.values import whole_number

UNFINISHED = "Unfinished: the limit on unattended play has been reached. The fight is still open."


def by_hand(system: AnySystem, snapshot: Snapshot, verb: AnyVerb, *, gm: bool) -> Input:
    if isinstance(verb, Defect) and not gm:
        return AskToDefect(Asked.at(system, snapshot), verb.side)
    return _by_the_player(system, snapshot, verb, "hand")


def by_intention(system: AnySystem, snapshot: Snapshot, verbs: Sequence[AnyVerb]) -> Input:
    """The first, with the rest to follow. With no more, they wait while a lull lasts."""
    first, *rest = verbs
    then = Intention(tuple(map(_stored, rest)), snapshot.state.question.is_turn)
    return replace(_answer(system, snapshot, first), then=then)


def _by_the_player(system: AnySystem, snapshot: Snapshot, verb: AnyVerb, by: Answerer) -> Answer:
    state, playbook, answer = snapshot.state, system.playbook, _answer(system, snapshot, verb, by)
    if not state.question.is_turn or state.question.why_not(state, verb):
        return answer
    group = playbook.caption(state, snapshot.asked, verb).group or playbook.group_of(type(verb))
    return replace(answer, is_an_attack=group == "attack")


def roll_by_hand(
    system: AnySystem, snapshot: Snapshot, verb: str, fields: Mapping[str, object]
) -> Faces:
    """`faces` has any marked die first or, where only that is asked for, is that die alone."""
    assert snapshot.pause
    wanted = snapshot.wanted
    assert wanted
    faces, total = fields.get("faces", []), fields.get("total")
    if verb != "roll" or not isinstance(faces, list) or fields.keys() - {"faces", "total"}:
        raise Refused(f'The fight is waiting for {wanted.dice}: "roll", with "faces" or "total".')
    numbers = list(map(whole_number, faces))
    if snapshot.pause.unmarked and len(numbers) == 1:
        numbers = list(marked_first(snapshot.pause.unmarked, numbers[0]))
    stated = None if total in ("", None) else whole_number(total)
    return Faces(Asked.at(system, snapshot), rolled_by_hand(wanted, numbers, stated))


def _stored(verb: AnyVerb) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(verb), type=dict)


def _answer(system: AnySystem, snapshot: Snapshot, verb: AnyVerb, by: Answerer = "hand") -> Answer:
    return Answer(Asked.at(system, snapshot), _stored(verb), by)


def by_default(system: AnySystem, snapshot: Snapshot, by: Answerer = "bot") -> Answer:
    return _answer(system, snapshot, snapshot.state.question.fallback(snapshot.state), by)


def by_bot(system: AnySystem, snapshot: Snapshot, bot: Bot) -> Input:
    if snapshot.wanted:
        return Faces(Asked.at(system, snapshot))
    if snapshot.is_at_a_formality:  # a bot is never asked one, at a table or away from it
        return by_default(system, snapshot)
    state, question = snapshot.state, snapshot.state.stack[-1]
    verb = question.default(state) if isinstance(question, Defecting) else bot(state, question)
    return _answer(system, snapshot, verb, "bot")


def _unattended(system: AnySystem, snapshot: Snapshot) -> Input | None:
    """What the tactician, an intention or a standing order says for whoever is being asked."""
    if snapshot.for_gm and not snapshot.controls.has_gm:
        return by_bot(system, snapshot, system.tactician)
    if isinstance(snapshot.state.stack[-1], Defecting):
        return None
    if snapshot.controls.is_bot(snapshot.asked) or (
        snapshot.wanted and snapshot.controls.is_away(snapshot.asked)
    ):
        return by_bot(system, snapshot, system.tactician)
    if step := intentions.next_step(system, snapshot):
        return replace(_by_the_player(system, snapshot, step[0], "intention"), then=step[1])
    order, verb, passed_over = standing_orders.consult(snapshot)
    if not (order and verb):
        is_moot = passed_over and snapshot.is_at_a_formality
        return by_default(system, snapshot, "order") if is_moot else None
    is_for_once = order in snapshot.controls.next_orders.get(snapshot.asked.character, ())
    answer = _answer(system, snapshot, verb, "order")
    return replace(answer, words=order.words, next_order=order.line if is_for_once else "")


def play_on(fight: SavedFight, everyone: Bot | None = None, typed: str = "") -> tuple[str, ...]:
    """Go on for as long as a bot or a standing order has the answer."""
    system = fight.system
    for _ in range(decision_cap(fight.snapshot().state)):
        if (snapshot := fight.snapshot()).state.over:
            return ()
        if everyone:
            input: Input | None = by_bot(system, snapshot, everyone)
        else:
            input = _unattended(system, snapshot)
        if input is None:
            return ()
        fight.append(play(system, fight.seed, snapshot, input, by_hand=not everyone), typed)
        typed = ""
    return () if fight.snapshot().state.over else (UNFINISHED,)

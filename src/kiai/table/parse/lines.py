"""From a typed line to the command or the answer that it stands for."""

import dataclasses
from collections.abc import Mapping, Sequence

from kiai.commands.keyed import SetKeys
from kiai.commands.registry import check_allowed
from kiai.commands.words import (
    LONGEST_NAME,
    is_number,
    leading_name,
    leading_phrase,
    with_own_words,
)
from kiai.contract.system import AnySystem
from kiai.errors import NoAnswer, Refused
from kiai.kernel.common_verbs import Defecting
from kiai.kernel.dice import Rolled
from kiai.kernel.powers.forms import forms_of
from kiai.kernel.powers.techniques import usables
from kiai.kernel.state import REMOVED, BaseFighter
from kiai.names import fold, keyword, matches, pick, quoted, suggestion
from kiai.table.answering import by_hand, by_intention, roll_by_hand
from kiai.table.apply import Asked, Faces, Input
from kiai.table.commands.command import Answering, TableCommand, TableContext
from kiai.table.commands.controls import Always, Auto
from kiai.table.commands.edits import SystemsOwn
from kiai.table.commands.registry import commands_of
from kiai.table.commands.scenery import AddObjectCommand, AddZoneCommand
from kiai.table.commands.setting import SetCommand, SetZoneCommand, zones_named
from kiai.table.dice import marked_first, read_roll
from kiai.table.intentions import while_waiting
from kiai.table.parse.answers import as_an_order, find_offer, leading_verb, read_answer, read_form
from kiai.table.parse.courses import LINE, WAIT, is_a_course, line_in, read_course
from kiai.table.rehearsal import Rehearsal
from kiai.table.seats import Viewer, check_turn, why_not_asked
from kiai.table.snapshot import Snapshot
from kiai.values import whole_number

_SHORT_ORDER = "spend up to"  # a standing order, unless it answers the open question
_OTHER_LINES = ("odds", "help", "show", "log")
_ALSO_ANSWERS = ("roll", "rolled", "total", WAIT, *(verb.word() for verb in Defecting.verbs))
_Named = Sequence[tuple[str, BaseFighter]]


def read_line(at: TableContext, words: list[str]) -> TableCommand:
    if found := find_command(at, words):
        command, rest = found
        check_allowed(command, at)
        return command.from_line(at, rest)
    if why_not_asked(at.snapshot, at.viewer):
        _check_known(at, words)
    check_turn(at.snapshot, at.viewer)
    return Answering(*with_own_words(words, lambda answer: _read_answer(at, answer)))


def _check_known(at: TableContext, words: list[str]) -> None:
    """A line that could answer no question is a slip, whoever's turn it is."""
    system, said = at.system, keyword(words[0])
    if leading_verb(system, as_an_order(system, words)) or said in _ALSO_ANSWERS:
        return
    own = (each for me in at.viewer.fighters(at.state) for each in _own_moves(at, me))
    if said in map(keyword, system.refusals) or any(map(str.isdigit, said)):
        return
    if not any(keyword(name).startswith(said) for name in own):
        commands = (each.word() for each in commands_of(system).allowed(at))
        known = [*(verb.word() for verb in system.verbs), *commands, *_OTHER_LINES]
        raise Refused(f"Kiai has no line {quoted(words[0])}. {suggestion(said, known)}")


def _own_moves(at: TableContext, me: BaseFighter) -> list[str]:
    attacks = (each.name for each in at.system.attacks_on(at.state, me))
    return [*attacks, *forms_of(at.state, me), *usables(at.state, me)]


def read_filled(at: TableContext, verb: str, fields: Mapping[str, object]) -> Input:
    """An answer as a form sends it."""
    if at.snapshot.wanted:
        return roll_by_hand(at.system, at.snapshot, verb, fields)
    if verb == LINE:
        return _read_answer(at, line_in(fields))
    chosen = read_form(at.state, verb, fields, gm=at.viewer.gm)
    return by_hand(at.system, at.snapshot, chosen, gm=at.viewer.gm)


def _read_answer(at: TableContext, words: list[str]) -> Input:
    system, snapshot, viewer = at.system, at.snapshot, at.viewer
    if leading_phrase(words, Auto.word()) == len(words):
        return Auto().inputs(at)[0]
    if snapshot.wanted:
        return _read_dice(system, snapshot, words)
    others = (*(each.word() for each in commands_of(system).commands), *_OTHER_LINES)
    also = [each for each in others if each != keyword(words[0])]
    if leading_phrase(words, WAIT) == len(words):
        if verb := while_waiting(Rehearsal(system, snapshot.state, gm=False)):
            return by_intention(system, snapshot, [verb])
    try:
        verb = read_answer(system, snapshot.state, words, gm=viewer.gm, also=also)
    except Refused:
        if not is_a_course(words):
            raise
        rehearsal = Rehearsal(system, snapshot.state, gm=viewer.gm)
        _, (verb, *rest) = read_course(rehearsal, words, gm=viewer.gm)
        if rest:
            return by_intention(system, snapshot, [verb, *rest])
    return by_hand(system, snapshot, verb, gm=viewer.gm or at.relayed)


def find_command(at: TableContext, words: list[str]) -> tuple[type[TableCommand], list[str]] | None:
    """The command that starts the line, and the words after it. None if it is an answer."""
    if count := leading_phrase(words, _SHORT_ORDER):
        return None if _is_a_verb(at, words, count) else (Always, words)
    for count, name, command in commands_of(at.system).starting(words):
        if _goes_by(at, command, name, words[count:]):
            if command is SetCommand and _names_a_zone(at, words[count:]):
                return SetZoneCommand, words[count:]
            is_an_answer = count == len(words) and _is_a_verb(at, words, count)
            return None if is_an_answer else (command, words[count:])
    return None


def _goes_by(at: TableContext, command: type[TableCommand], name: str, rest: list[str]) -> bool:
    """Whether one of its names means the command here, and not a technique or a fighter."""
    if command.answers:
        return not rest
    if issubclass(command, SystemsOwn) and name != command.word():
        return at.viewer.gm and bool(rest)  # alone, it is a player's verb
    if (
        issubclass(command, SetKeys | SetZoneCommand | AddObjectCommand | AddZoneCommand)
        and at.viewer.gm
    ):
        return name.partition(" ")[2] not in (
            fold(each.name).split()[0] for each in at.state.pieces()
        )
    return True


def _names_a_zone(at: TableContext, words: list[str]) -> bool:
    """Rather than a fighter, who comes first unless the zone's name is the better fit."""

    def fit(named: Sequence[tuple[str, object]]) -> tuple[int, bool]:
        typed, count = leading_name(words, named)
        return count, any(fold(name) == fold(typed) for name, _ in named)

    return at.gm and fit(zones_named(at)) > fit([(each.label, each) for each in at.anyone])


def _is_a_verb(at: TableContext, words: list[str], count: int) -> bool:
    """Whether the first `count` words are a verb with which the viewer may answer now."""
    if why_not_asked(at.snapshot, at.viewer) or at.snapshot.wanted:
        return False
    names = (name for verb in at.state.question.verbs for name in (verb.word(), *verb.aliases))
    return any(leading_phrase(words, name) == count for name in names)


def _read_dice(system: AnySystem, snapshot: Snapshot, words: list[str]) -> Faces:
    pause = snapshot.pause
    wanted = snapshot.wanted
    asked = Asked.at(system, snapshot)
    assert pause
    assert wanted
    words = words[1:] if keyword(words[0]) in ("roll", "rolled", wanted.marked) else words
    if not any(character.isdigit() for character in "".join(words[: 1 + (words[:1] == ["total"])])):
        raise NoAnswer(
            f'{snapshot.asked.name} has {wanted.dice} to roll. Type what the dice show, or "auto".'
        )
    if pause.unmarked and len(words) == 1 and words[0].isdecimal():
        faces = marked_first(pause.unmarked, whole_number(words[0]))
        return Faces(asked, Rolled(wanted, sum(faces), faces, by="hand"))
    return Faces(asked, *read_roll(wanted, words))


def addressed(at: TableContext, words: list[str]) -> tuple[TableContext, list[str]]:
    """A line such as "Joe: evade" is taken as that fighter's player's, and so waits its turn."""
    seat = at.viewer.seat(at.snapshot)
    fighters = [(f.name, f) for f in at.state.fighters if seat.sees(f) and f.out != REMOVED]
    fighters += [(f.name, f) for f in at.viewer.fighters(at.state) if not seat.sees(f)]
    if not (found := _before_a_colon(words, fighters) or _before_a_verb(at, words, fighters)):
        if words[0].endswith(":") and words[1:] and not matches(words[0], fighters):
            pick(words[0][:-1], fighters, "fighter")
        return at, words
    typed, rest = found
    fighter = pick(typed, fighters, "fighter")
    if not at.viewer.runs(at.state, fighter):
        raise Refused(f"{fighter.name} is not your fighter.")
    player = Viewer(characters=(fighter.character,), side=fighter.side)
    return dataclasses.replace(at, viewer=player, relayed=at.viewer.gm), rest


def _before_a_colon(words: list[str], fighters: _Named) -> tuple[str, list[str]] | None:
    text = " ".join(words)
    most = 1 + max((name.count(":") for name, _ in fighters), default=0)
    colons = [place for place, each in enumerate(text[:LONGEST_NAME]) if each == ":"][:most]
    splits = [(text[:place], text[place + 1 :].split()) for place in colons]
    found = [(name, rest) for name, rest in splits if rest and matches(name, fighters)]
    return found[-1] if found else None  # the last, since a name may have a colon of its own


def _before_a_verb(
    at: TableContext, words: list[str], fighters: _Named
) -> tuple[str, list[str]] | None:
    """As in "Joe punches Bo". A line that means something without the name is left alone."""
    system, snapshot = at.system, at.snapshot
    typed, count = leading_name(words, fighters)
    if not 0 < count < len(words) or is_number(words[0]) or keyword(words[0]) in _OTHER_LINES:
        return None
    if find_command(at, words) or leading_verb(system, as_an_order(system, words)):
        return None
    rest = as_an_order(system, words[count:])
    if not leading_verb(system, rest) or (
        at.viewer.may_answer(snapshot)
        and not snapshot.wanted
        and find_offer(at.state.question.choice(at.state), words)
    ):
        return None
    return typed, rest

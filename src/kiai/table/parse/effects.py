"""A modifier or condition as it is typed. No other part of the line ever becomes its name."""

import itertools
import re
from typing import Any

from kiai import values
from kiai.commands.amounts import is_dice
from kiai.commands.filling import Found
from kiai.commands.reading import Given, Words
from kiai.commands.words import closed_up, is_number, unquoted
from kiai.errors import Refused
from kiai.kernel.arithmetic import EVERY_ROLL
from kiai.kernel.edits.edit import fighters_among
from kiai.kernel.powers.quantities import TURN
from kiai.kernel.state import BaseState
from kiai.names import STRAIGHT_QUOTES, in_figures, keyword, listed, matches, pick
from kiai.table.commands.command import TableContext

_FOR = re.compile(
    r",?(?:^|\s)\(?(?P<for>for (?:the next )?)?(?P<count>\S+) (?P<unit>\w+)[).!]*$", re.IGNORECASE
)
_UNTIL = re.compile(
    r",?(?:^|\s)\(?(?:until|till?) (?:the )?(?:(?P<edge>start|beginning|end) of )?"
    r"(?:(?P<owner>.{1,160}?) )??(?P<next>next )?(?P<unit>\w+)(?P<ends> ends)?[).!]*$",
    re.IGNORECASE,
)
_THE_BEARER = ("", "his", "her", "their", "its", "the", "this")
_VAGUE = ("next", "this", "that", "the", "each", "every", "whole", "another")
_FOR_HOW_MANY = re.compile(r"(?:^|\s)for (\d+)[.!]*$", re.IGNORECASE)
_AN_AMOUNT = re.compile(r"(?:^|\s)[-+−] ?\d")
_FOR_GOOD = re.compile(
    r",?(?:^|\s)(?:for the (?:rest of|whole)|(?:until|till?) (?:the )?end of) (?:the )?"
    r"(?:fight|battle|combat)[.!]*$",
    re.IGNORECASE,
)
_BY_A_TURN = re.compile(r"\b(?:until|till?) (?:the )?(.+?)(?:['’]s\b.*)?[.!]*$", re.IGNORECASE)
_QUOTES = "If that is part of the name, put the name in quotes."


def read_condition(at: TableContext, line: Words) -> Given:
    ids = at.take_who(line)
    name, lasts = _take_duration(at, closed_up(line.rest()))
    if not (name := unquoted(name)):
        raise Refused('Name the condition, as in "condition joe poisoned for 2 rounds".')
    return {"who": ids, "name": name, **lasts}


def read_modifier(at: TableContext, line: Words) -> Given:
    ids = at.take_who(line)
    words = line.left
    kinds = (*at.system.rolls, EVERY_ROLL)
    words[:] = closed_up(" ".join(words)).split()
    if not words or not (is_number(words[0]) or is_dice(words[0])):
        raise Refused('Give the amount, as in "modifier joe +2 high ground".')
    amount, roll = words.pop(0), ""
    if len(words) > 1 and keyword(words[0]) in ("to", "on"):
        del words[0]
        roll = _kind(words[0], kinds) or values.one_of(words[0], kinds)
    elif words and keyword(words[0]).rstrip(",") in kinds:
        roll = _kind(words[0], kinds)
    if roll:
        del words[: 1 + (len(words) > 1 and keyword(words[1]) in ("roll", "rolls"))]
    text, later = _take_roll(line.rest(), kinds)
    name, lasts = _take_duration(at, text)
    name, earlier = _take_roll(name, kinds)
    rolls = [kind for kind in (roll, later, earlier) if kind]
    if name == unquoted(name):
        _check_name(at, ids, name, rolls)
    return {
        "who": ids,
        "amount": amount,
        "roll": "".join(rolls[:1]),
        "name": unquoted(name),
        **lasts,
    }


def _kind(word: str, kinds: tuple[str, ...]) -> str:
    typed = keyword(word).rstrip(",.!")
    return next((kind for kind in kinds if typed in (kind, f"{kind}s")), "")


def _take_roll(text: str, kinds: tuple[str, ...]) -> tuple[str, str]:
    """The kind of roll, if the text ends in one, as in "high ground to attack"."""
    ending = re.search(r",?(?:^|\s)(?:to|on) (\w+)(?: rolls?)?[.!]*$", text, re.IGNORECASE)
    if ending and (kind := _kind(ending[1], kinds)):
        return text[: ending.start()], kind
    return text, ""


def _check_name(at: TableContext, ids: Found, name: str, rolls: list[str]) -> None:
    kinds, words = (*at.system.rolls, EVERY_ROLL), name.split()
    joined = [b for a, b in itertools.pairwise(words) if keyword(a) in ("and", "&", "or", "to")]
    if _AN_AMOUNT.search(name) or len(rolls) > 1 or any(_kind(word, kinds) for word in joined):
        raise Refused(
            f"A modifier has one amount and one kind of roll: give each a line. {_QUOTES}"
        )
    if rolls and len(words) == 1 and _kind(name, kinds) and name not in rolls:
        raise Refused(f"A modifier has one kind of roll: give each a line. {_QUOTES}")
    skills = fighters_among(at.state, ids)[0].SKILLS
    if not rolls and keyword(name) in map(keyword, skills):
        raise Refused(
            f'"{name}" is a skill, and a modifier goes to a kind of roll. Put "to" and '
            f"one of these before it: {listed(kinds, 'or')}."
        )


def _take_duration(at: TableContext, text: str) -> tuple[str, Given]:
    text = re.sub(r"(?i)(\b(?:until|till?) .*\bnext) action\b", r"\1 turn", text)
    text = re.sub(r"(?i)(\b(?:until|till?) .+?) (?:next )?acts[.!]*$", r"\1 next turn", text)
    name, lasts = _split_duration(at, _duration_last(at, _FOR_GOOD.sub("", text)))
    fighters = [(each.name, each) for each in at.state.standing()]
    if name == unquoted(name) and (vague := _BY_A_TURN.search(name)):
        if found := matches(vague[1], fighters):
            raise Refused(f'Say how long as in "until {found[0][0]}\'s next turn". {_QUOTES}')
    if lasts and _split_duration(at, name)[1]:
        raise Refused("Say how long it lasts in one way, not in two.")
    return name.strip(), lasts


def _duration_last(at: TableContext, text: str) -> str:
    """As in "for 2 rounds, high ground". What is in quotes is a name."""
    units = "|".join(at.system.moments)
    span = rf"(?i)(?:^|,? )(for (?:the next )?\S+ (?:{units})s?)[,:]? (?!until |till? )"
    found = re.search(span, text)
    if not found or text[: found.start()].translate(STRAIGHT_QUOTES).count('"') % 2:
        return text
    return f"{text[: found.start()]} {text[found.end() :]} {found[1]}".strip()


def _split_duration(at: TableContext, text: str) -> tuple[str, Given]:
    """What reads as a duration never becomes part of a name, which would last for ever."""
    moments = at.system.moments
    if (until := _UNTIL.search(text)) and keyword(until["unit"]) in moments:
        return text[: until.start()], _until(until, at.state)
    if bare := _FOR_HOW_MANY.search(text):
        units = listed((f"{moment}s" for moment in moments), "or")
        raise Refused(f"For {bare[1]} what: {units}?")
    if not (ending := _FOR.search(text)):
        return text, {}
    count, typed = in_figures(ending["count"]), keyword(ending["unit"])
    unit = typed.removesuffix("s")
    if (ending["for"] or unit in moments) and (is_number(count) or is_dice(count)):
        lasts = values.whole_number(count, 1) if is_number(count) else count
        return text[: ending.start()], {"lasts": lasts, "unit": values.one_of(unit, moments)}
    if unit in moments and (ending["for"] or typed != unit or keyword(count) in _VAGUE):
        raise Refused(f'Say how long as in "for 2 {unit}s". {_QUOTES}')
    return text, {}


def _until(typed: re.Match[str], state: BaseState[Any]) -> Given:
    unit, owner = keyword(typed["unit"]), typed["owner"] or ""
    to_its_end = keyword(typed["edge"] or "") == "end" or bool(typed["ends"])
    whose = () if keyword(owner) in _THE_BEARER else (_fighter_called(owner, state),)
    if unit == TURN:
        return {"until": Found(whose), "through": to_its_end}
    if whose:
        raise Refused(f'A {unit} is everyone\'s. Say "until {owner} next turn", or "for 1 {unit}".')
    return {"lasts": 1 + bool(typed["next"] and to_its_end), "unit": unit}


def _fighter_called(owner: str, state: BaseState[Any]) -> int:
    named: list[tuple[str, int]] = [(each.name, each.id) for each in state.standing()]
    if matches(owner, named):
        return pick(owner, named, "fighter")
    name = re.sub(r"(?i)'s$|(?<=s)'$|s$", "", owner.translate(STRAIGHT_QUOTES))
    return pick(unquoted(name), named, "fighter still standing")

"""The words that could come next in a line, of those that the viewer may know."""

from collections.abc import Callable, Iterable, Sequence

from kiai.commands.keyed import SetKeys
from kiai.commands.words import leading_name, leading_phrase
from kiai.kernel.edits.slots import slots
from kiai.kernel.offers import AnyField, Flag, Offer, OneOf, SeveralOf, Target, Text, is_required
from kiai.kernel.schema import choices_of
from kiai.names import fold, keyword, matches
from kiai.table.commands.amending import Amend
from kiai.table.commands.command import TableCommand, TableContext
from kiai.table.commands.effects import AddCondition, AddModifier
from kiai.table.commands.registry import commands_of
from kiai.table.commands.setting import SetCommand
from kiai.table.output.odds import VICTORY
from kiai.table.parse.lines import find_command


def completions(
    text: str, following: Callable[[list[list[str]]], Iterable[list[str]]]
) -> dict[str, int]:
    """Each word that could finish the text, and where in that it would start.

    `following` gives the next words for each of several starts of a line.
    """
    # A name may have spaces, so the unfinished one can start at any word.
    starts = [0, *(place + 1 for place, character in enumerate(text) if character == " ")]
    found: dict[str, int] = {}
    for start, words in zip(starts, following([text[:n].split() for n in starts]), strict=True):
        typed = fold(text[start:])
        typed += " " if typed and text.endswith(" ") else ""
        for word in words:
            if f" {typed}" in (f" {fold(word)}" if start else f" {fold(word)[: len(typed)]}"):
                found.setdefault(word, start)
    return found


def next_words(at: TableContext, verbs: Sequence[Offer], words: list[str]) -> list[str]:
    """`verbs` are those with which the viewer may answer now."""
    colon = next((n for n, word in enumerate(words, start=1) if word.endswith(":")), 0)
    commands = commands_of(at.system).allowed(at)
    if not (words := words[colon:]):
        return [*(offer.verb for offer in verbs), *(each.word() for each in commands), "odds"]
    if keyword(words[0]) == "odds":
        first = [each.verb for each in verbs] + ([VICTORY] if at.viewer.gm else [])
        return next_words(at, verbs, words[1:]) if words[1:] else first
    for offer in sorted(verbs, key=lambda offer: -len(offer.verb)):
        if any(leading_phrase(words, name) for name in (offer.verb, *offer.aliases)):
            labels = [o.label for field in offer.fields for o in getattr(field, "available", ())]
            return labels + [field.name for field in offer.fields if isinstance(field, Flag)]
    command, rest = find_command(at, words) or (None, [])
    if command is Amend and rest and command in commands:
        is_before = rest[1:2] == ["before"]
        return (["before", "drop"] if not rest[1:] else []) + next_words(
            at, verbs, rest[1 + is_before :]
        )
    return _after(at, command, rest) if command and command in commands else []


def _after(at: TableContext, command: type[TableCommand], words: list[str]) -> list[str]:
    fields = list(command.fields(at))
    if issubclass(command, SetKeys):
        keyed = [field for field in fields if leading_phrase(words, field.name)]
        return _words_for(keyed[:1]) if words else [field.name for field in fields]
    if command is SetCommand and words:
        return _figure_or_value(at, words)
    if command in (AddModifier, AddCondition) and (later := _of_an_effect(at, command, words)):
        return later
    while words and fields:
        field = fields.pop(0)
        typed = leading_name(words, [(word, None) for word in _words_for([field])])[1]
        words = words[typed or is_required(field) :]
    first = next((n for n, field in enumerate(fields, start=1) if is_required(field)), None)
    return _words_for(fields[:first])


def _of_an_effect(at: TableContext, command: type[TableCommand], words: list[str]) -> list[str]:
    count = leading_name(words, [(option.label, None) for option in at.anyone])[1]
    if not count or not (said := [keyword(word) for word in words[count:]]):
        return []
    if said[-1] == "until":
        return [f"{each.name}'s next turn" for each in at.state.standing()]
    if said[-2:-1] == ["for"]:
        return [f"{moment}s" for moment in at.system.moments]
    if said[-1] == "to":
        return list(at.system.rolls)
    return (["to"] if command is AddModifier and "to" not in said else []) + ["for", "until"]


def _words_for(fields: Iterable[AnyField]) -> list[str]:
    words: list[str] = []
    for field in fields:
        if isinstance(field, Target | SeveralOf):
            words += [option.label for option in field.options]
        elif isinstance(field, OneOf):
            words += [str(option.value) for option in field.options]
        elif isinstance(field, Text):
            words += field.suggestions
    return words


def _figure_or_value(at: TableContext, words: list[str]) -> list[str]:
    named = [(option.label, option.value) for option in at.anyone]
    typed, count = leading_name(words, named)
    if not count:
        return []
    known = slots(at.system, at.state.piece(matches(typed, named)[0][1][0]))
    if not words[count:]:
        return list(known)
    if words[count:] == ["max"]:
        return [key.removeprefix("max_") for key in known if key.startswith("max_")]
    keyed = [slot for key, slot in known.items() if leading_phrase(words[count:], key)]
    fills = ["max"] if any(slot.home == "meter" for slot in keyed) else []
    return fills + [choice for slot in keyed for choice in choices_of(slot.kind)]

"""From the words after a command to its form. Most take their fields in order."""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import fields as declared_fields

from kiai import values
from kiai.commands.filling import Found
from kiai.commands.words import closed_up, in_figures, take_name, unquoted
from kiai.encounter.files import OTHER_KINDS_OF_FILE
from kiai.encounter.foes import foe_called
from kiai.errors import Refused
from kiai.kernel.offers import OneOf, Target, Text
from kiai.names import keyword, pick
from kiai.table import standing_orders
from kiai.table.commands import adding, amending, controls, edits, effects, powers, setting
from kiai.table.commands.command import Command, Context
from kiai.table.inputs.amounts import is_dice
from kiai.table.inputs.setting import slots
from kiai.table.parse.effects import read_condition, read_modifier
from kiai.table.parse.line import HEALTH, Given, Line


class Grammar(NamedTuple):
    usage: str
    """What follows the command's word."""
    read: Callable[[Line], Given]


def read_command(at: Context, command: type[Command], words: list[str]) -> Command:
    line = Line(list(words), at)
    given = _GRAMMARS[command].read(line) if command in _GRAMMARS else _in_order(line, command)
    if line.words:
        raise Refused(f'"{line.rest()}" fits nothing in "{usage(command)}".')
    return command.filled(at, given)


def usage(command: type[Command]) -> str:
    if command in _GRAMMARS:
        return f"{command.word()} {_GRAMMARS[command].usage}"
    fields = declared_fields(command)
    blanks = (f.name.upper() if f.required else f"[{f.name.upper()}]" for f in fields)
    return " ".join((command.word(), *blanks))


def _in_order(line: Line, command: type[Command]) -> Given:
    given: Given = {}
    for field in command.fields(line.at):
        if isinstance(field, Target):
            given[field.name] = line.pieces() if line.words or not field.optional else None
        else:
            given[field.name] = line.rest() if isinstance(field, Text) else line.rest().strip("#[]")
    return given


def _key_and_value(command: type[setting.SetKeys]) -> Callable[[Line], Given]:
    def read(line: Line) -> Given:
        key = line.key(command.slots(line.at), f"[{command.table}]")
        return {key: line.rest()}

    return read


def _set(line: Line) -> Given:
    system, ids = line.at.system, line.pieces()
    piece = line.at.state.piece(ids[0])
    figure = line.figure(system, slots(system, piece), piece.health_key, piece.name)
    return {"who": ids, "figure": figure, "value": line.rest()}


def _clear(line: Line) -> Given:
    return {"who": line.pieces(), "name": unquoted(line.rest())}


def _add(line: Line) -> Given:
    words, given = line.words, Given()
    if "=" not in (typed := " ".join(words)) and words[1:] and not _is_known(line, typed):
        first, *rest = closed_up(typed).split()
        words[:] = ["1" if keyword(first) == "another" else in_figures(first), *rest]
    if len(words) > 1 and (words[0].isdecimal() or ("=" not in words[1] and is_dice(words[0]))):
        given["count"] = words.pop(0)
        line.skip("more")
    text = line.rest()
    first, *pairs = adding.split_pairs(text)
    name, given["figures"] = unquoted(first.rstrip(",;:")), text.removeprefix(first)
    if _is_a_file(name):
        return given | {"sheet": name}
    is_new = {"like", "sheet"} & set(map(keyword, pairs[::2]))
    if not is_new and (models := adding.models_called(line.at.state, name)):
        return given | {"like": Found(models)}
    return given | {"name": name}


def _is_known(line: Line, name: str) -> bool:
    """The "Two" of "Two Face" is no count."""
    at = line.at
    return _is_a_file(name) or bool(
        adding.models_called(at.state, name) or foe_called(at.system, name)
    )


def _is_a_file(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".toml", *OTHER_KINDS_OF_FILE)


def _give(line: Line) -> Given:
    return {"who": line.pieces(), "count": line.count(), "what": _one_of(line, powers.GiveSome)}


def _unlock(line: Line) -> Given:
    return {"who": line.pieces(), "form": _one_of(line, powers.UnlockSome)}


def _one_of(line: Line, command: type[Command]) -> str:
    """The rest of the line as the option that it names, of the field after the fighter."""
    field = list(command.fields(line.at))[1]
    assert isinstance(field, OneOf)
    return line.option(field)


def _revive(line: Line) -> Given:
    ids = line.pieces(removed_too=True)
    line.skip("with", "at", "to")
    if line.words[1:] and keyword(line.words[-1]) in HEALTH:
        del line.words[-1]
    return {"who": ids, "health": line.rest()}


def _order(line: Line) -> Given:
    ids = line.pieces()
    line.skip("goes", "go", "acts", "act", "to")
    where = keyword(line.words.pop(0)).rstrip(".!") if line.words else ""
    if where in ("first", "last"):
        return {"who": ids, "where": where}
    if where in ("before", "after"):
        return {"who": ids, "where": where, "beside": line.pieces()}
    raise Refused(
        'Say where in the order: "first", "last", "before NAME" or "after NAME". '
        'A standing order starts with "always".'
    )


def _place(line: Line) -> Given:
    named = [(piece.name, Found([piece.id])) for piece in line.at.state.pieces()]
    ids = take_name(line.words, named, "fighter")
    line.skip("at", "to")
    return {"who": ids, "to": line.rest()}


def _end(line: Line) -> Given:
    sides = dict.fromkeys(fighter.side for fighter in line.at.state.standing())
    typed = unquoted(line.rest())
    if keyword(typed) in ("", "fight", "the fight", "draw"):
        return {}
    if keyword(typed) in {"turn", "my turn", "action"} - set(map(keyword, sides)):
        raise Refused('"end" ends the whole fight. To give an action up, type "pass".')
    return {"winner": pick(typed, [(side, side) for side in sides], "side")}


def _dice(line: Line) -> Given:
    words, kinds = line.words, [option.value for option in controls.ChooseDice.KINDS]
    if words and keyword(words[-1]) not in kinds:
        words.append(words.pop(0))
    if not words or keyword(words[-1]) not in kinds:
        raise Refused('End the line with "real", "all" (big pools too) or "auto".')
    return {"kind": words.pop(), "who": line.pieces() if words else None}


def _always(line: Line) -> Given:
    line.skip("always")
    names_nobody = not line.words or standing_orders.verbs_of_order(line.at.system, line.words)
    ids = None if names_nobody else line.pieces()
    return {"who": ids, "order": line.rest()}


_WHICH_ENTRY = (
    'Say which entry and how: "amend 41 LINE", "amend 41 before LINE", "amend 41 drop" or '
    '"replace 41.2 FACES". "log" and "rolls" show the numbers.'
)


def _amend(line: Line) -> Given:
    if len(line.words) < 2:
        raise Refused(_WHICH_ENTRY)
    entry, how = line.words.pop(0).strip("#[]"), keyword(line.words[0])
    if how == ("before" if line.words[1:] else "drop"):
        del line.words[0]
        return {"entry": entry, "how": how, "line": line.rest()}
    return {"entry": entry, "line": line.rest()}


def _replace(line: Line) -> Given:
    if len(line.words) < 2:
        raise Refused(_WHICH_ENTRY)
    entry, _, roll = line.words.pop(0).partition(".")
    line.skip("with")
    return {"entry": entry.strip("#[]"), "roll": roll, "faces": line.rest()}


def _open_or_close(line: Line) -> Given:
    return {"what": values.one_of(line.rest(), ("health", "odds"))}


_GRAMMARS: dict[type[Command], Grammar] = {
    adding.AddFighters: Grammar("[N] NAME [like=FIGHTER] [KEY=VALUE]...", _add),
    controls.Always: Grammar("[WHO] ANSWER", _always),
    controls.Next: Grammar("[WHO] ANSWER", _always),
    controls.ChooseDice: Grammar("[WHO] real|all|auto", _dice),
    controls.Close: Grammar("health|odds", _open_or_close),
    controls.Open: Grammar("health|odds", _open_or_close),
    edits.ChangeOrder: Grammar("WHO first|last|before NAME|after NAME", _order),
    edits.EndFight: Grammar("[SIDE]", _end),
    edits.PlacePiece: Grammar("FIGHTER X Y", _place),
    edits.ReviveSome: Grammar("WHO [HEALTH]", _revive),
    effects.AddCondition: Grammar("WHO NAME [HOW LONG]", read_condition),
    effects.AddModifier: Grammar("WHO AMOUNT [to ROLL] [NAME] [HOW LONG]", read_modifier),
    effects.Lift: Grammar("WHO [NAME]", _clear),
    amending.Amend: Grammar("REVISION LINE|before LINE|drop", _amend),
    amending.ReplaceRoll: Grammar("ROLL FACES", _replace),
    powers.GiveSome: Grammar("WHO [N] NAME", _give),
    powers.UnlockSome: Grammar("WHO FORM", _unlock),
    setting.SetFigure: Grammar("WHO FIELD VALUE", _set),
    setting.SetScene: Grammar("KEY VALUE", _key_and_value(setting.SetScene)),
    setting.SetSwitch: Grammar("SWITCH VALUE", _key_and_value(setting.SetSwitch)),
}

"""The GM's `add`: more of a kind, a character from a sheet file, or a newcomer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

import msgspec
from msgspec.structs import replace

from kiai.commands.amounts import is_dice
from kiai.commands.command import Ids
from kiai.commands.filling import Found
from kiai.commands.reading import Given, Words
from kiai.commands.words import MAX_LINE, closed_up, unquoted
from kiai.contract.system import AnySystem
from kiai.encounter.files import OTHER_KINDS_OF_FILE
from kiai.encounter.foes import foe_called, foes_of
from kiai.encounter.setting import typed_value
from kiai.encounter.sheet_files import SheetFolder
from kiai.encounter.sides import foes_first, makes_a_third_side, which_side
from kiai.encounter.walk import Walk, key_of, read_as
from kiai.errors import Refused, blaming
from kiai.kernel.edits.presence import TOO_MANY, Add
from kiai.kernel.offers import AnyField, Flag, Number, Target, Text
from kiai.kernel.records import MAX_NAME, MAX_PIECES
from kiai.kernel.schema import fields_of, whole_number_type
from kiai.kernel.state import REMOVED, BaseFighter, BaseState
from kiai.names import fold, in_figures, keyword, listed, pick, quoted, suggestion
from kiai.table.apply import Input
from kiai.table.commands.command import StoryCommand, TableContext, options_for


class AddCommand(StoryCommand, frozen=True, tag="add"):
    """Add fighters: more of a kind, a ready-made foe, a sheet file, or a newcomer with its keys."""

    usage = "[N] NAME [like=FIGHTER] [KEY=VALUE]..."
    at_fault = "figures"

    count: int | str | None = None
    like: Ids = ()
    sheet: str = ""
    name: str = ""
    side: str = ""
    hidden: bool = False
    figures: str = ""

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        kinds: dict[str, Ids] = {}
        for fighter in at.state.fighters:
            kinds[fighter.sheet.name] = (*kinds.get(fighter.sheet.name, ()), fighter.id)
        yield Number("count", "how many", 1, MAX_PIECES, 1, dice=True)
        yield Target("like", "fighter to copy", options_for(list(kinds.items())), optional=True)
        yield Text("sheet", "sheet file")
        yield Text("name", "name", longest=MAX_NAME)
        yield Text("side", "side", longest=MAX_NAME, suggestions=tuple(foes_first(at.state.sides)))
        yield Flag("hidden", "hidden")
        yield Text("figures", "other figures", longest=MAX_LINE)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        left, given = words.left, Given()
        if "=" not in (typed := " ".join(left)) and left[1:] and not _is_known(at, typed):
            first, *rest = closed_up(typed).split()
            left[:] = ["1" if keyword(first) == "another" else in_figures(first), *rest]
        if len(left) > 1 and (left[0].isdecimal() or ("=" not in left[1] and is_dice(left[0]))):
            given["count"] = left.pop(0)
            words.skip("more")
        text = words.rest()
        first, *pairs = split_pairs(text)
        name = unquoted(first.rstrip(",;:"))
        given["figures"] = text.removeprefix(first)
        if _is_a_file(name):
            return given | {"sheet": name}
        is_new = {"like", "sheet"} & set(map(keyword, pairs[::2]))
        if not is_new and (models := models_called(at.state, name)):
            return given | {"like": Found(models)}
        return given | {"name": name}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        system, table = at.system, self._table(at)
        numbers = {key: whole_number_type(f.type) for key, f in fields_of(system.sheet).items()}
        dice = {key: text for key, text in table.items() if numbers.get(key) and is_dice(str(text))}
        table |= dict.fromkeys(dice, 2)  # a stand-in, so that the rest of the sheet can be checked
        if type(self.count) is int and len(at.state.pieces()) + self.count > MAX_PIECES:
            raise Refused(TOO_MANY, field="count")
        walk = Walk()
        sheets = SheetFolder(at.folder, system, walk)
        with blaming("sheet"):
            merged = sheets.with_sheet(table)
            walk.refuse_if_flawed()
        sheet = read_as(merged, system.sheet)
        if sheet.enters or sheet.carrier:
            raise Refused(
                'Whoever is added comes in now, and alone. For a bystander, go on with "set WHO '
                'with NAME".'
            )
        sides = foes_first(each.side for each in at.state.fighters if each.out != REMOVED)
        if (side := sheet.starting_side) and makes_a_third_side(side, sides):
            if "side" not in table:
                raise Refused(
                    f"{which_side(sides)} Add it to the line, as in side={sides[0]}.", field="side"
                )
            at.notes.append(f"{quoted(side)} is a new side, beside {listed(sides)}.")
        batch = f" {turns}" if (turns := at.fight.journal.count_of_rewinds()) else ""
        return [Add(msgspec.to_builtins(sheet), len(at.state.fighters), dice, batch)]

    def _table(self, at: TableContext) -> dict[str, Any]:
        """The newcomer as an encounter file would have them."""
        state, own = at.state, ("count", "sheet", "name", "side", "hidden")
        table = {key: getattr(self, key) for key in own if getattr(self, key)}
        table |= _read_figures(at.system, self.figures)
        like = self.like
        if model := str(table.pop("like", "")):
            named = [(fighter.name, (fighter.id,)) for fighter in state.fighters]
            like = models_called(state, model) or pick(model, named, "fighter")
        if like and "sheet" not in table:
            models = [state.fighters[id] for id in like]
            # One more of a kind that is all in hiding would give the others away by its name.
            hidden = not self.name and all(each.hidden for each in models)
            return _usual_sheet(models) | {"hidden": hidden} | table
        is_only_placed = table.keys() <= {"count", "name", "side", "at", "hidden"}
        if is_only_placed and (foe := foe_called(at.system, self.name)):
            return table | {"name": foe.name, "sheet": foe.name}
        if table.keys() - {"count", "name", "side", "at"}:
            return table
        known = (
            *(each.sheet.name for each in state.fighters),
            *(f.name for f in foes_of(at.system)),
        )
        hint = suggestion(self.name, known)
        raise Refused(
            f'There is no "{self.name}" to copy. {hint} A newcomer needs keys, as in side=X.'
            if self.name
            else "Say whom to copy, or give a newcomer's name and figures.",
            field="like",
        )


def models_called(state: BaseState[Any], name: str) -> Ids:
    """Those of exactly that name, or of that kind."""
    return tuple(
        each.id
        for each in state.fighters
        if fold(name) in map(fold, (each.name, each.sheet.name, f"{each.sheet.name}s"))
    )


def _usual_sheet(models: Sequence[BaseFighter]) -> dict[str, Any]:
    """As most of them are: one may have changed sides, or been given other figures."""
    [(usual, _)] = Counter(map(_fresh_sheet, models)).most_common(1)
    table: dict[str, Any] = msgspec.json.decode(usual)
    return table


def _fresh_sheet(model: BaseFighter) -> bytes:
    fresh = replace(model.written, count=None, at=None, hidden=False, surprised=False, now={})
    return msgspec.json.encode(replace(fresh, side=model.side or None, enters=None, carrier=None))


def _read_figures(system: AnySystem, figures: str) -> dict[str, Any]:
    table = {}
    stray, *pairs = split_pairs(figures)
    if stray:
        raise Refused(f"Write each figure with an equals sign, as in key=5, not {quoted(stray)}.")
    for key, text in zip(pairs[::2], pairs[1::2], strict=True):
        key = key_of(key, system.sheet)
        table[key] = typed_value(system.sheet, key, text.rstrip(",; "))
    return table


def split_pairs(text: str) -> list[str]:
    """What comes first, then each key and its value. What is in brackets or quotes stays whole."""
    parts, start, depth = [], 0, 0
    for token in re.finditer(r'"[^"]*"|[\[{]|[\]}]|(?<![^\s,;])([\w-]+) ?= ?', text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[1] and not depth:
            parts += [text[start : token.start()].strip(), token[1]]
            start = token.end()
    return [*parts, text[start:].strip()]


def _is_known(at: TableContext, name: str) -> bool:
    """The "Two" of "Two Face" is no count."""
    return _is_a_file(name) or bool(models_called(at.state, name) or foe_called(at.system, name))


def _is_a_file(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".toml", *OTHER_KINDS_OF_FILE)

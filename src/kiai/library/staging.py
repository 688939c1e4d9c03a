"""A draft's scene: the names that its lists offer, and a pattern laid over it."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import chain
from typing import Any

from msgspec.structs import replace

from kiai.encounter.foes import foes_of
from kiai.encounter.party import PLACING
from kiai.encounter.patterns import Cast, Pattern
from kiai.encounter.sides import FOES
from kiai.errors import EncounterError, Refused
from kiai.kernel.phrases import ALWAYS, EVERYONE, Known
from kiai.kernel.powers.library import Powers
from kiai.kernel.records import MAX_PIECES
from kiai.kernel.schema import extra_of
from kiai.kernel.state import HOLDS
from kiai.library.drafts import Draft, side_of
from kiai.library.dropdowns import Offered, when_rows, whom_row, whom_text
from kiai.library.fields import Widget
from kiai.library.typed import Typed

_OF_A_BYSTANDER = (
    "name",
    "side",
    "count",
    "at",
    "hidden",
    "enters",
    "bystander",
    "with",
    "note",
    "size",
    "look",
)
_STAND_INS = {"Heroes": "Rival", FOES: "Soldier"}
"""The kind of ready-made fighter that fills a side which a pattern needs."""


def offered_by(draft: Draft, powers: Powers) -> Offered:
    typed, party = draft.typed, draft.joined_by()
    sheets = [each for each in typed.get("fighter", ()) if not draft.only_places(each)]
    sheets += party.fighters if party else []
    groups = {each["name"]: _count_of(each) for each in sheets if "name" in each}
    fighters = [each for name, count in groups.items() for each in _numbered(name, count)]
    sizes = Counter({EVERYONE: len(fighters)})
    for each in sheets:
        sizes[side_of(each)] += _count_of(each)
    several = {name: count for name, count in groups.items() if count > 1}
    lists: Iterator[Any] = (
        reduce(lambda at, key: at.get(key, {}), p, typed) for p in draft.system.setup.THINGS
    )
    things = [each["name"] for each in chain.from_iterable(lists) if "name" in each]
    forms = [form for each in sheets for form in each.get("forms", ())]
    forms = [each.get("name", "") if isinstance(each, dict) else each for each in forms]
    borne = (*powers.names("condition"), *HOLDS, *forms, *powers.names("form"))
    who = (*fighters, *several, *draft.sides, *things, EVERYONE)
    known: Known = {
        "who": list(dict.fromkeys(who)),
        "zone": [each["name"] for each in typed.get("zone", ()) if "name" in each],
        "cue": [each["name"] for each in typed.get("cue", ()) if "name" in each],
        "condition or form": list(filter(None, dict.fromkeys(borne))),
    }
    return Offered(known, dict(sizes) | groups, fighters)


def _count_of(sheet: Typed) -> int:
    count = str(sheet.get("count", "")).strip()
    return min(int(count), MAX_PIECES) if count.isdecimal() and len(count) < 7 else 1


def _numbered(name: str, count: int) -> Iterator[str]:
    return (f"{name} {n}" if count > 1 else name for n in range(1, count + 1))


def offer_names(widget: Widget, offered: Offered, sides: list[str], powers: Powers) -> None:
    """Whatever a scene names is chosen from a list."""
    extra = extra_of(widget.type) if widget.type else {}
    if widget.kind == "when":
        phrase = offered.phrase(widget.value) if widget.value else None
        if phrase is not None or not widget.value:
            usual = "choose…" if widget.required else ALWAYS
            blank = widget.hint or ("at the start" if widget.key == "enters" else usual)
            widget.rows = list(when_rows(phrase, extra["when"], blank, offered))
            widget.drawn = "" if phrase is None else str(phrase) or ALWAYS
    elif widget.kind == "whom":
        whom = offered.whom(widget.value)
        widget.rows, widget.drawn = [whom_row(*whom, offered)], whom_text(*whom)
    elif widget.key == "with" or widget.path.startswith(("goal.", "cue.", "zone.")):
        lists = {"side": sides, "fighter": offered.fighters, "forms": powers.names("form")}
        if widget.kind == "text" and (kind := extra.get("refers") or extra.get("naming")):
            names = [*lists.get(kind, widget.choices), widget.value]
            widget.kind, widget.choices = "choice", list(filter(None, dict.fromkeys(names)))


def is_of_use(widget: Widget, holder: Typed, draft: Draft) -> bool:
    """Whether a field of a sheet or a zone is worth showing. One that is filled in always is."""
    if holder.get(widget.key, []) != []:
        return True
    if widget.path.startswith("fighter") and draft.only_places(holder):
        return widget.key in PLACING
    if holder.get("bystander"):
        return widget.key in (*_OF_A_BYSTANDER, draft.system.fighter.health_key)
    return widget.key != "with" and (widget.key != "cover" or bool(widget.choices))


def lay_over(draft: Draft, typed: Typed, pattern: Pattern) -> str:
    """Add the pattern's tables to `typed`, and a ready-made fighter for each side that it lacks.

    Returns the path of the table to read first.
    """
    typed["fighter"] = [each for each in typed.get("fighter", ()) if draft.is_begun(each)]
    draft = replace(draft, typed=typed)
    for side, kind in list(_STAND_INS.items())[::-1]:
        if len(draft.sides) < 2 and side not in draft.sides:
            foe = next(each for each in foes_of(draft.system) if each.note.startswith(kind))
            [table] = _as_typed(draft, {"fighter": [{"sheet": foe.name, "side": side}]})["fighter"]
            typed["fighter"].insert(len(typed["fighter"]) if side == FOES else 0, table)
    try:
        additions = pattern.make(Cast(draft.encounter()))
    except EncounterError:
        raise Refused(
            "A pattern is fitted to the fighters. Fill in or mend what is marked."
        ) from None
    for key, tables in _as_typed(draft, additions).items():
        typed[key] = [*typed.get(key, ()), *tables]
    key = "goal" if "goal" in additions else next(iter(additions))
    return f"{key}.{len(typed[key]) - len(additions[key])}"


def _as_typed(draft: Draft, tables: dict[str, Any]) -> Typed:
    return Draft.of({"system": draft.system_id, **tables}).typed

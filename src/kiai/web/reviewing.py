"""A draft looked over: each error by its field, and each fighter's derived figures."""

import contextlib
from typing import Any

from msgspec import Struct

from kiai.encounter import values
from kiai.encounter.checking import check
from kiai.encounter.walk import read_as, type_info
from kiai.errors import EncounterError, KiaiError
from kiai.web.drafts import LABEL, Draft
from kiai.web.widgets import Schema, Widget


class Review(Struct):
    errors: dict[str, str]
    """By a field's path. Those of no one field are under the empty path."""
    warnings: list[str]
    figures: list[dict[str, Any]]


def widgets_of(draft: Draft) -> list[Widget]:
    return Schema(draft.system).widgets(type_info(draft.system.setup), draft.typed)


def review(draft: Draft) -> Review:
    try:
        encounter = draft.encounter()
    except EncounterError as error:
        lines = [line.removeprefix(f"{LABEL}: ") for line in str(error).split("\n")]
        figures = [_figures_alone(draft, table) for table in draft.tables().get("fighter", ())]
        return Review(_by_field(draft, lines), [], figures)
    state = encounter.start()
    first = {fighter.sheet.name: fighter for fighter in reversed(state.fighters)}
    figures = [draft.system.figures(state, first[sheet.name]) for sheet in encounter.setup.fighter]
    return Review({}, check(encounter).warnings, figures)


def _by_field(draft: Draft, lines: list[str]) -> dict[str, str]:
    """The reader's own errors, so that the form and a file can never disagree."""
    paths: dict[str, list[str]] = {}
    for widget in (each for top in widgets_of(draft) for each in top.walk()):
        paths.setdefault(widget.where, []).append(widget.path)
        if widget.key == "name":  # two of the same name are reported by that name alone
            paths.setdefault(f"{values.shown(widget.value)}, name", []).append(widget.path)
    errors: dict[str, str] = {}
    for line in lines:
        where = max((each for each in paths if line.startswith(f"{each}: ")), key=len, default="")
        for path in paths.get(where, [""]):
            errors[path] = f"{errors.get(path, '')} {line.removeprefix(f'{where}: ')}".strip()
    return errors


def _figures_alone(draft: Draft, table: dict[str, Any]) -> dict[str, Any]:
    """For one fighter whose own fields are right, while the rest is still being typed."""
    system = draft.system
    with contextlib.suppress(KiaiError):
        sheet = read_as({"name": "?"} | table | {"count": 1}, system.sheet)
        state = system.start(system.setup(fighter=(sheet,)))
        return system.figures(state, state.fighters[0])
    return {}

"""Where a draft's scene names something, so that it can follow a change of that name."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import NamedTuple

from msgspec.structs import replace

from kiai.errors import KeyPath
from kiai.kernel.phrases import Clause, Phrase
from kiai.kernel.schema import extra_of
from kiai.library.drafts import Draft
from kiai.library.dropdowns import whom_text
from kiai.library.fields import Widget, key_path
from kiai.library.review import every_widget, names_offered
from kiai.library.typed import value_at
from kiai.names import fold

NEW = "\0"
"""It stands for the new name, whatever that will be."""


class ScriptMention(NamedTuple):
    path: KeyPath
    written: str
    template: str

    def renamed(self, name: str) -> "ScriptMention":
        return self._replace(written=self.template.replace(NEW, name))


def mentions_of(draft: Draft, path: KeyPath) -> Iterator[ScriptMention]:
    """Each field that names what would be gone if the field at that path said something else."""
    value_at(typed := deepcopy(draft.typed), path[:-1])[path[-1]] = NEW
    return mentions_lost(draft, replace(draft, typed=typed))


def mentions_lost(draft: Draft, other: Draft) -> Iterator[ScriptMention]:
    """Each field that names what the `other` calls `NEW`."""
    offered, later = names_offered(draft), names_offered(other)
    before: Mapping[str, list[str]] = {**offered.known, "side": draft.sides}  # type: ignore[dict-item]
    after: Mapping[str, list[str]] = {**later.known, "side": other.sides}  # type: ignore[dict-item]

    def new(kind: str, name: str) -> str:
        """One of a group keeps their number."""
        if fold(name) not in map(fold, before[kind]) or fold(name) in map(fold, after[kind]):
            return name
        numbered = f"{NEW} {name.rpartition(' ')[2]}"
        is_one_of_many = numbered in after[kind] and name not in offered.sizes
        return numbered if is_one_of_many else NEW

    def clause(each: Clause) -> Clause:
        return replace(each, **{key: new(kind, name) for key, kind, name in each.names()})

    def template(widget: Widget) -> str:
        if widget.kind == "whom":
            who, zone = offered.whom(widget.value)
            return whom_text(new("who", who), new("zone", zone))
        if widget.kind == "when" and (phrase := offered.phrase(widget.value)):
            return str(Phrase(tuple(map(clause, phrase.clauses)), phrase.joiner))
        is_a_side = widget.kind == "choice" and extra_of(widget.type).get("refers") == "side"
        return new("side", widget.value) if is_a_side else ""

    for widget in every_widget(draft):
        if widget.value and NEW in (text := template(widget)):
            yield ScriptMention(key_path(widget.path), widget.value, text)

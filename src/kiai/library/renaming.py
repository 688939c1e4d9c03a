"""When something in a draft is renamed, whatever names it follows, and its figures stay."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import inspect

from kiai.contract.system import AnySystem
from kiai.errors import KeyPath
from kiai.kernel.powers.library import SHEET_KEYS
from kiai.kernel.schema import extra_of, type_info
from kiai.library.drafts import Draft, side_of
from kiai.library.fields import fields_in, item_of, kind_of
from kiai.library.mentions import ScriptMention, mentions_of
from kiai.library.review import every_widget
from kiai.library.typed import Typed, value_at
from kiai.names import keyword

_ALIKE = {"forms": "form", "conditions": "condition", "item": "technique"}
"""A name for an item is looked for among the techniques too, so the two share their names."""


class _Named(NamedTuple):
    """A field that holds the name of some kind of thing."""

    path: KeyPath
    kind: str
    defines: bool = False

    @property
    def fighter(self) -> KeyPath:
        """The one whose sheet it is on, if any. Their own name is on none."""
        return self.path[:2] if self.path[0] == "fighter" and self.kind != "fighter" else ()


class Renaming(NamedTuple):
    """One name as it is being retyped. Its users are found once, whatever it passes through."""

    path: KeyPath
    name: str
    users: list[KeyPath]
    mentions: list[ScriptMention]
    like: str = ""
    """The name from which the entry took its figures, and goes on taking them."""

    @classmethod
    def begin(cls, draft: Draft, path: KeyPath) -> "Renaming":
        """`draft` is as it was before the name at that path was touched."""
        name, mentions = _name_at(draft.typed, path), list(mentions_of(draft, path))
        fields = _named(draft.system, type_info(draft.system.setup), draft.typed, ())
        alike = [each for each in fields if _means(draft.typed, each, name)]
        renamed = next((each for each in alike if each.path == path and each.defines), None)
        like = name if _takes_figures_from_its_name(draft, path[:-1]) else ""
        if not renamed:
            return cls(path, name, [], mentions, like)
        alike = [each for each in alike if each.kind == renamed.kind and each is not renamed]
        users = (each for each in alike if _is_served(draft.system, each, renamed, alike, name))
        return cls(path, name, [each.path for each in users], mentions, like)

    def followed(self, draft: Draft) -> "Renaming":
        """Gives its users the name as it now is. While that is empty, they wait."""
        typed = draft.typed
        if self.like:
            (entry := value_at(typed, self.path[:-1])).pop("like", None)
            if not _takes_figures_from_its_name(draft, self.path[:-1]):
                entry["like"] = self.like
        if not (name := _name_at(typed, self.path)):
            return self
        for *within, last in self.users:
            holder = value_at(typed, tuple(within))
            holder[last] = name + _number_after(self.name, holder[last])
        mentions = [each.renamed(name) for each in self.mentions]
        for each in mentions:
            value_at(typed, each.path[:-1])[each.path[-1]] = each.written
        return self._replace(name=name, mentions=mentions)

    def is_waiting(self, typed: Typed) -> bool:
        """Whether the name has been cleared, and is yet to be typed again."""
        return bool(self.users or self.mentions) and not _name_at(typed, self.path)

    def holds_in(self, typed: Typed) -> bool:
        """Whether its users still have the name that it last gave them."""
        try:
            return all(
                value_at(typed, each.path) == each.written for each in self.mentions
            ) and all(
                keyword(value_at(typed, each)).startswith(keyword(self.name)) for each in self.users
            )
        except LookupError:
            return False


def fields_naming(draft: Draft, fighter: str) -> list[KeyPath]:
    """Those that hold only that name, such as a cue's speaker."""
    fields = _named(draft.system, type_info(draft.system.setup), draft.typed, ())
    return [
        each.path
        for each in fields
        if each.kind == "fighter" and not each.defines and _means(draft.typed, each, fighter)
    ]


def names_something(path: KeyPath) -> bool:
    return path[-1] == "name" or (path[-1] == "side" and path[0] == "fighter")


def _name_at(typed: Typed, path: KeyPath) -> str:
    record = value_at(typed, path[:-1])
    return side_of(record) if path[-1] == "side" else str(record.get("name", ""))


def _takes_figures_from_its_name(draft: Draft, path: KeyPath) -> bool:
    if path[-2:-1] == ("fighter",) or "like" in value_at(draft.typed, path):
        return False
    place = ".".join(map(str, path))
    fields = (each for each in every_widget(draft) if each.path.startswith(f"{place}."))
    return any(each.implied or each.implied_words for each in fields)


def _number_after(name: str, mention: str) -> str:
    """One of a group is named with their number."""
    found = re.fullmatch(rf"{re.escape(keyword(name))}( \d+)", keyword(mention))
    return found[1] if found else ""


def _means(typed: Typed, field: _Named, name: str) -> bool:
    mention = value_at(typed, field.path)
    is_a_member = field.kind == "fighter" and not field.defines and _number_after(name, mention)
    return keyword(mention) == keyword(name) or bool(is_a_member)


def _is_served(
    system: AnySystem, user: _Named, renamed: _Named, alike: list[_Named], name: str
) -> bool:
    """Whether the name means the renamed table to that user, and not another that shares it."""
    rivals = {each.fighter for each in alike if each.defines}
    if user.defines or () in rivals or user.path[:-1] == renamed.path[:-1]:
        return False
    if renamed.fighter in ((), user.fighter):
        return True
    is_lent = "own" in renamed.path and not system.powers.bundled(renamed.kind, name)
    return is_lent and user.fighter not in rivals


def _named(system: AnySystem, kind: inspect.Type, typed: Typed, path: KeyPath) -> Iterator[_Named]:
    for key, field in fields_in(system, kind).items():
        value = typed.get(key)
        extra = extra_of(field.type)
        here = (*path, key)
        table = extra.get("refers") or _ALIKE.get(extra.get("naming", ""))
        if table and isinstance(value, str):
            yield _Named(here, table)
        elif table and isinstance(value, list):
            yield from (_Named((*here, place), table) for place in range(len(value)))
        elif isinstance(value, dict):
            yield from _named(system, field.type, value, here)
        elif kind_of(field.type) == "records":
            for place, record in enumerate(value or ()):
                if isinstance(record, dict):
                    yield from _of_a_record(system, key, record, (*here, place))
                    yield from _named(system, item_of(field.type), record, (*here, place))


def _of_a_record(system: AnySystem, key: str, record: Typed, path: KeyPath) -> Iterator[_Named]:
    """On a sheet, an entry that is more than a name gives that name its meaning there."""
    table = SHEET_KEYS.get(key, key)
    if table not in ("fighter", *system.powers.kinds()):
        return
    kind = _ALIKE.get(table, table)
    if "like" in record:
        yield _Named((*path, "like"), kind)
    if "name" in record:
        is_its_own = key == table or any(each for k, each in record.items() if k != "name")
        yield _Named((*path, "name"), kind, defines=is_its_own)

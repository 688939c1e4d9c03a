"""The GM's commands that hand out a form, a technique or an item, or open a locked form."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import ClassVar

from kiai.contract.system import AnySystem
from kiai.errors import Refused, blaming
from kiai.kernel.offers import AnyField, Number, OneOf, Option
from kiai.kernel.powers.forms import forms_of, is_open
from kiai.kernel.powers.library import SHEET_KEYS, Powers
from kiai.kernel.records import MAX_NUMBER
from kiai.table.apply import Input
from kiai.table.commands.command import Context, ForFighters, Ids, who
from kiai.table.inputs import powers


def on_offer(system: AnySystem, known: Powers) -> dict[str, str]:
    """Each name, and the key of the sheet that it goes under."""
    found = dict.fromkeys(system.sheet.BUILT_IN, "techniques")
    for key, table in SHEET_KEYS.items():
        found |= dict.fromkeys(known.names(table), key)
    return found


def giving(key: str, ids: Ids, what: str, count: int | str) -> Input:
    with blaming("count"):
        if count != 1 and key != "items":
            raise Refused(f"Only an item is counted, and {what} is not one.")
    if isinstance(count, str):
        return powers.Give(ids, key, what, dice=count)
    return powers.Give(ids, key, what, count)


@lru_cache(maxsize=64)  # each of the GM's views has them all
def _options(names: tuple[str, ...]) -> tuple[Option, ...]:
    return tuple(Option(name, name) for name in names)


class GiveSome(ForFighters, frozen=True, tag="give"):
    """Hand out a form, a technique or an item: one of the encounter's, or a bundled one."""

    aliases: ClassVar[tuple[str, ...]] = ("grant", "teach")

    what: str
    count: int | str = 1

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        options = _options(tuple(on_offer(at.system, at.state.powers)))
        yield who(at.fighters)
        yield OneOf("what", "form, technique or item", options)
        yield Number("count", "how many", 1, MAX_NUMBER, 1, dice=True)

    def inputs(self, at: Context) -> Sequence[Input]:
        key = on_offer(at.system, at.state.powers)[self.what]
        return [giving(key, self.who, self.what, self.count)]


def _locked(at: Context) -> dict[str, None]:
    state = at.state
    bearers = (me for me in state.standing() if me.sheet.forms)
    return {
        n: None
        for me in bearers
        for n, f in forms_of(state, me).items()
        if not is_open(state, me, f)
    }


class UnlockSome(ForFighters, frozen=True, tag="unlock"):
    """Open a form that is locked, whatever it waits for."""

    form: str

    @classmethod
    def barred(cls, at: Context) -> str:
        return "" if _locked(at) else "Nobody has a form that is locked"

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        every = (
            name for me in at.state.fighters if me.sheet.forms for name in forms_of(at.state, me)
        )
        yield who(at.fighters)
        yield OneOf("form", "form", tuple(Option(n, n) for n in _locked(at) | dict.fromkeys(every)))

    def inputs(self, at: Context) -> Sequence[Input]:
        return [powers.Unlock(self.who, self.form)]

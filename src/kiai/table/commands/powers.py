"""The GM's commands that hand out a form, a technique or an item, or open a locked form."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from kiai.commands.reading import Given, Words
from kiai.kernel.edits.gifts import Unlock, giving, on_offer
from kiai.kernel.offers import AnyField, Number, OneOf, Option
from kiai.kernel.powers.forms import forms_of, is_open
from kiai.kernel.records import MAX_NUMBER
from kiai.table.apply import Input
from kiai.table.commands.command import ForFighters, TableContext, who


def _gifts(at: TableContext) -> OneOf:
    names = tuple(on_offer(at.system, at.state.powers))
    return OneOf("what", "form, technique or item", _options(names))


@lru_cache(maxsize=64)  # each of the GM's views has them all
def _options(names: tuple[str, ...]) -> tuple[Option, ...]:
    return tuple(Option(name, name) for name in names)


class GiveCommand(ForFighters, frozen=True, tag="give"):
    """Hand out a form, a technique or an item: one of the encounter's, or a bundled one."""

    usage = "WHO [N] NAME"
    aliases = ("grant", "teach")

    what: str
    count: int | str = 1

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(at.fighters)
        yield _gifts(at)
        yield Number("count", "how many", 1, MAX_NUMBER, 1, dice=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        return {"who": at.take_who(words), "count": words.count(), "what": words.option(_gifts(at))}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        key = on_offer(at.system, at.state.powers)[self.what]
        return [giving(key, self.who, self.what, self.count)]


def _locked(at: TableContext) -> dict[str, None]:
    state = at.state
    bearers = (me for me in state.standing() if me.sheet.forms)
    return {
        n: None
        for me in bearers
        for n, f in forms_of(state, me).items()
        if not is_open(state, me, f)
    }


class UnlockCommand(ForFighters, frozen=True, tag="unlock"):
    """Open a form that is locked, whatever it waits for."""

    form: str

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return "" if _locked(at) else "Nobody has a form that is locked"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        every = (
            name for me in at.state.fighters if me.sheet.forms for name in forms_of(at.state, me)
        )
        yield who(at.fighters)
        yield OneOf("form", "form", tuple(Option(n, n) for n in _locked(at) | dict.fromkeys(every)))

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Unlock(self.who, self.form)]

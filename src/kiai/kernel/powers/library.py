"""An encounter's own conditions, forms and techniques, and behind them those that are bundled."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self, TypeVar

from msgspec.structs import replace

from kiai.kernel.powers.entries import NOTHING, Condition, Form, Power, Technique
from kiai.kernel.records import NOT_IN_A_FILE, Handle, Record
from kiai.kernel.rulings import Origin, load_table
from kiai.names import keyword

if TYPE_CHECKING:
    from kiai.kernel.sheets import BaseSetup, BaseSheet

E = TypeVar("E", bound=Power)

TABLES = ("condition", "form", "technique", "item")
SHEET_KEYS = {"forms": "form", "techniques": "technique", "items": "item"}
"""Each key of a sheet, and the table in which its names are looked for."""
_LOOKS_IN = {"item": ("item", "technique"), "technique": ("technique", "item")}


class Kit(NamedTuple):
    """What a sheet's names stand for."""

    forms: dict[str, Form]
    techniques: dict[str, Technique]
    locked: set[str]
    """The forms that have a `when`."""


class Powers(Record, frozen=True, kw_only=True, dict=True):
    """A system's subclass has its bundled entries beside it, in `powers.toml`, by origin."""

    condition: tuple[Condition, ...] = ()
    form: tuple[Form, ...] = ()
    technique: tuple[Technique, ...] = ()
    item: tuple[Technique, ...] = ()
    borrowed: Annotated[tuple[tuple[str, str], ...], NOT_IN_A_FILE] = ()
    """The kind and name of each table that is some character's own, and is here for the others."""

    @classmethod
    def kinds(cls) -> tuple[str, ...]:
        """The kinds of table, which are keys of an encounter and of a sheet file."""
        return tuple(key for key in cls.__struct_fields__ if key != "borrowed")

    @classmethod
    def of(cls, setup: "BaseSetup[Any]") -> Self:
        own = cls(**{kind: getattr(setup, kind) for kind in cls.kinds()})
        return own.borrowing_from((*setup.fighter, *setup.offstage))

    def every_entry(self) -> Iterator[tuple[str, Any]]:
        """Each table, after its kind."""
        return ((kind, each) for kind in self.kinds() for each in getattr(self, kind))

    def entries(self) -> Iterator[tuple[str, Any]]:
        """The tables that are not borrowed."""
        return (each for each in self.every_entry() if (each[0], each[1].name) not in self.borrowed)

    def having(self, entries: Iterable[tuple[str, Any]]) -> Self:
        """With those tables too. Of two that are alike in kind and name, the first stands."""
        tables = {kind: {keyword(e.name): e for e in getattr(self, kind)} for kind in self.kinds()}
        for kind, entry in entries:
            tables[kind].setdefault(keyword(entry.name), entry)
        return replace(self, **{kind: tuple(each.values()) for kind, each in tables.items()})

    def borrowing_from(self, sheets: Iterable["BaseSheet"]) -> Self:
        """A character's own table serves the others only if its name would be unknown to them."""
        new: dict[tuple[str, str], Any] = {}
        for kind, entry in (each for sheet in sheets if sheet.own for each in sheet.own.entries()):
            if not (self.own(kind, entry.name) or self.bundled(kind, entry.name)):
                new.setdefault((kind, keyword(entry.name)), entry)
        if not new:
            return self
        entries = [(kind, entry) for (kind, _), entry in new.items()]
        names = ((kind, entry.name) for kind, entry in entries)
        return replace(self.having(entries), borrowed=(*self.borrowed, *names))

    def for_sheet(self, sheet: "BaseSheet") -> Self:
        """What names mean to that character: the encounter's table, or else their own."""
        if not (own := sheet.own):
            return self
        if (known := self._for_sheets.get(id(own))) is None:
            powers = type(self)().having((*self.entries(), *own.entries(), *self.every_entry()))
            known = self._for_sheets[id(own)] = powers, own  # kept alive, as in `kit`
        found: Self = known[0]
        return found

    @classmethod
    def by_origin(cls) -> dict[Origin, Self]:
        bundled: dict[Origin, Self] = _load(cls)
        return bundled

    @classmethod
    def every_bundled(cls, table: str) -> Iterator[tuple[Origin, Any]]:
        """Each entry, after its origin."""
        for origin, powers in cls.by_origin().items():
            yield from ((origin, entry) for entry in getattr(powers, table))

    @classmethod
    def bundled(cls, table: str, name: str) -> Any:
        for each in _LOOKS_IN.get(table, (table,)):
            for _, entry in cls.every_bundled(each):
                if keyword(entry.name) == keyword(name):
                    return entry
        return None

    def names(self, table: str) -> list[str]:
        entries = (*getattr(self, table), *(entry for _, entry in self.every_bundled(table)))
        return list({keyword(entry.name): entry.name for entry in entries}.values())

    def own(self, table: str, name: str) -> Any:
        """The encounter's table of that name, as it is written."""
        tables = (entry for each in _LOOKS_IN.get(table, (table,)) for entry in getattr(self, each))
        return next((entry for entry in tables if keyword(entry.name) == keyword(name)), None)

    def find(self, table: str, name: str) -> Any:
        """With all that it takes from another. None if there is no such entry."""
        if (key := (table, keyword(name))) not in self._found:
            self._found[key] = self.bundled(table, name)  # what a `like` in a circle comes to
            if own := self.own(table, name):
                self._found[key] = self._completed(table, own)
        return self._found[key]

    def on_a_sheet(self, table: str, given: str | E) -> E | None:
        if isinstance(given, str):
            found: E | None = self.find(table, given)
            return found
        if (key := (table, given)) not in self._found:
            self._found[key] = self._completed(table, given)
        entry: E = self._found[key]
        return entry

    def _completed(self, table: str, entry: E) -> E:
        like = entry.like or entry.name
        base = None if keyword(like) == NOTHING else self.find(table, like)
        return entry.over(base) if base else entry

    def kit(self, sheet: "BaseSheet") -> Kit:
        if (kit := self._kits.get(id(sheet))) is None:
            learnt = (each for each in sheet.techniques if each not in sheet.BUILT_IN)
            theirs = self.for_sheet(sheet)
            forms = _staged(sheet, [theirs.on_a_sheet("form", each) for each in sheet.forms])
            techniques = (theirs.on_a_sheet("technique", each) for each in learnt)
            found = Kit(
                {each.name: each for each in forms},
                {each.name: each for each in techniques if each},
                {each.name for each in forms if each.lock},
            )
            kit = self._kits[id(sheet)] = found, sheet  # kept alive, so that its id stays its own
        return kit[0]

    def stocked(self, item: Technique) -> Technique:
        """As a fighter starts with it: as many as the sheet says, or else as its table does."""
        return replace(item, count=self.carried(item).count)

    def carried(self, item: Technique) -> Technique:
        if (found := self._found.get(key := ("carried", item))) is None:
            found = self._found[key] = self.on_a_sheet("item", item) or item
        entry: Technique = found
        return entry

    def original(self, entry: Power) -> Power | None:
        """The bundled entry that works just as it does, under whatever name."""
        if (key := ("original", entry)) not in self._found:
            others = (each for _, each in self.every_bundled(entry.KIND))
            bundled = self.bundled(entry.KIND, entry.name), *others
            keys = entry.in_effect().given()
            alike = (each for each in bundled if each and each.in_effect().given() == keys)
            self._found[key] = next(alike, None)
        original: Power | None = self._found[key]
        return original

    @classmethod
    def ruling_for(cls, entry: Power) -> str:
        """The id of the ruling that sets a bundled entry out."""
        return f"{entry.KIND} {keyword(entry.name)}".replace(" ", "-")

    @cached_property
    def handle(self) -> Handle:
        return Handle(self)

    @cached_property
    def _found(self) -> dict[tuple[str, object], Any]:
        return {}

    @cached_property
    def _for_sheets(self) -> dict[int, tuple[Any, object]]:
        return {}

    @cached_property
    def _kits(self) -> dict[int, tuple[Kit, object]]:
        return {}


def _staged(sheet: "BaseSheet", forms: list[Form | None]) -> list[Form]:
    """A stage that comes after a form that they lack comes after the one that they have like it."""
    known = {keyword(each.name) for each in forms if each}
    likes = {keyword(e.like): e.name for e in sheet.forms if isinstance(e, Form) and e.like}
    return [
        replace(each, after=likes[each.comes_after])
        if each.comes_after in likes.keys() - known
        else each
        for each in forms
        if each
    ]


@cache
def _load(kind: Any) -> dict[Origin, Any]:
    package = kind.__module__.rpartition(".")[0]
    if not (files(package) / "powers.toml").is_file():
        return {}
    return load_table(package, "powers.toml", dict[Origin, kind])

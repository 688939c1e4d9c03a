"""`give` and `take`. The GM gives anything at no cost, and a player what they have."""

import difflib
from collections.abc import Iterable

from msgspec.structs import replace

from kiai.commands.reading import Given, Words
from kiai.commands.words import spaced_out, unquoted
from kiai.contract.growth import names_in
from kiai.contract.signatures import PATTERNS
from kiai.encounter.adventures import thing_key
from kiai.errors import Refused, blaming
from kiai.kernel.edits.edit import roll_for_gm
from kiai.kernel.edits.gifts import giving, on_offer
from kiai.kernel.offers import AnyField, Number, Text
from kiai.kernel.records import MAX_NAME, MAX_NUMBER
from kiai.names import keyword, matches, pick, quoted
from kiai.saga.belongings import Belonging, belonging, belongings, so_many, with_more
from kiai.saga.commands.command import ForMembers, SagaContext, who_among
from kiai.saga.naming import THE_PARTY, nameable
from kiai.saga.seats import THE_GM
from kiai.saga.solo import SoloFight
from kiai.saga.state import AnyMember
from kiai.table.seats import Named

_NEARLY = 0.85
_KNOWN = "techniques", "forms"


def defined(at: SagaContext) -> dict[str, str]:
    """Each form, technique and item, with the key of the sheet that it goes under."""
    known = on_offer(at.system, at.system.powers.of(at.state.surroundings))
    return {name: key for name, key in known.items() if name not in PATTERNS}


def _had(at: SagaContext) -> list[str]:
    """By the viewer's own characters."""
    members = filter(at.viewer.runs, at.state.members)
    return list(dict.fromkeys(each.name for member in members for each in belongings(member)))


def _receivers(at: SagaContext) -> Named:
    """For a player, the others come first."""
    if at.viewer.gm:
        return at.named
    named = (each for each in nameable(at.state, THE_GM) if each[0] not in THE_PARTY)
    return sorted(named, key=lambda each: each in at.named)


def same_thing(typed: str, names: Iterable[str]) -> str | None:
    named = [(name, name) for name in names]
    wanted = thing_key(spaced_out(typed, named) or typed)
    return next((name for name, _ in named if thing_key(name) == wanted), None)


def _among(typed: str, names: list[str], what: str) -> str:
    typed, named = unquoted(typed), [(name, name) for name in names]
    part = typed if matches(typed, named) else typed.removesuffix("s")
    return same_thing(typed, names) or pick(part, named, what)


def _known_or_new(typed: str, known: list[str], carried: list[str]) -> str:
    """Part of a name will do only for one that the game knows. "Gold" need be no "Gold Key"."""
    bare, named, names = unquoted(typed).strip(), [(n, n) for n in known], [*known, *carried]
    if not keyword(bare) or len(bare) > MAX_NAME:
        raise Refused(f"Name the thing, in at most {MAX_NAME} characters.")
    if (same := same_thing(bare, names)) or bare != typed:
        return same or bare
    if matches(bare, named) or matches(bare.removesuffix("s") or bare, named):
        return _among(bare, known, "form, technique or item")
    spellings = {keyword(name): name for name in names}
    within = [keyword(name) for name in carried if matches(bare, [(name, name)])]
    if close := within or difflib.get_close_matches(keyword(bare), spellings, 1, _NEARLY):
        raise Refused(
            f'Did you mean "{spellings[close[0]]}"? If {quoted(bare)} is something else, which '
            "is only carried, put it in quotes."
        )
    return bare


def change_stock(at: SagaContext, member: AnyMember, thing: Belonging, change: int) -> None:
    if thing.key and change < 0 and at.state.is_fighting(member):
        raise Refused(f"{member.name}'s things are in the open episode, until it is recorded.")
    changed = with_more(member, thing, change)
    at.put(changed.with_sheet(at.solo(member).revised(changed.sheet)) if thing.key else changed)


class GiveThing(ForMembers, frozen=True, tag="give"):
    """Hand over something of yours. The GM gives any form, technique, item or other thing."""

    usage = "WHO [N] NAME"
    for_players = True

    what: str
    count: int | str = 1

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if at.gm or _had(at) else "You have nothing to give"

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        names = tuple(dict.fromkeys([*_had(at), *(defined(at) if at.gm else ())]))
        what = Text("what", "what", longest=2 * MAX_NAME, required=True, suggestions=names)
        return (
            who_among(_receivers(at)),
            what,
            Number("count", "how many", 1, MAX_NUMBER, 1, dice=at.gm),
        )

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        ids = at.take_who(words, _receivers(at))
        return {"who": ids, "count": words.count(), "what": words.rest()}

    def run(self, at: SagaContext) -> None:
        with blaming("what"):
            if at.gm:
                carried = [name for each in at.state.members for name in each.carries]
                name = _known_or_new(self.what, list(defined(at)), carried)
            else:
                name = _among(self.what, _had(at), "thing of yours called")
        if not at.gm and self.who[1:] and isinstance(self.count, int):
            giver, thing = _giver(at, name, self.who)
            if thing.held < (wanted := self.count * len(self.who)):
                each = f"{self.count:,} for each makes {wanted:,}"
                raise Refused(f"{giver.name} has only {thing.held:,}, and {each}.", field="count")
        ForMembers.run(replace(self, what=name), at)

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        if not at.gm:
            assert isinstance(self.count, int)
            giver, thing = _giver(at, self.what, (member.id,))
            change_stock(at, giver, thing, -self.count)
            change_stock(at, member, thing, self.count)
            at.tell(f"{giver.name} gives {member.name} {self.count:,} {thing.name}.")
        elif key := defined(at).get(self.what):
            gift = giving(key, (0,), self.what, self.count)
            at.edit(member, lambda _: gift)
        else:
            at.play(member, lambda solo: self._carrying(solo, member))

    def _carrying(self, solo: SoloFight, member: AnyMember) -> AnyMember:
        count = self.count
        count = max(1, roll_for_gm(solo.fight, count)) if isinstance(count, str) else count
        solo.fight.tell("{} gets {}.", solo.me, so_many(count, self.what))
        return with_more(member, Belonging(self.what), count)


def _giver(at: SagaContext, name: str, to: tuple[int, ...]) -> tuple[AnyMember, Belonging]:
    for member in filter(at.viewer.runs, at.state.members):
        if (member.id,) != to and (thing := belonging(member, name)):
            return member, thing
    raise Refused(f"You have no {name} to give {at.state.members[to[0]].name}.")


class TakeThing(ForMembers, frozen=True, tag="take"):
    """Spend or drop something of yours. The GM takes away any form, technique or thing."""

    usage = "WHO [N] NAME"
    aliases = ("spend",)
    for_players = True
    at_fault = "what"

    what: str
    count: int = 1

    @classmethod
    def _names(cls, at: SagaContext) -> list[str]:
        sheets = (each.sheet for each in at.state.members if at.gm)
        known = (name for each in sheets for key in _KNOWN for name in names_in(getattr(each, key)))
        return list(dict.fromkeys([*_had(at), *known]))

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if cls._names(at) else "There is nothing to take or to spend"

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        what = Text(
            "what", "what", longest=2 * MAX_NAME, required=True, suggestions=tuple(cls._names(at))
        )
        return *super().fields(at), what, Number("count", "how many", 1, MAX_NUMBER, 1)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        return {"who": at.take_who(words), "count": words.count(), "what": words.rest()}

    def run(self, at: SagaContext) -> None:
        ForMembers.run(replace(self, what=_among(self.what, self._names(at), "thing called")), at)

    def _key(self, member: AnyMember) -> str | None:
        return next((k for k in _KNOWN if self.what in names_in(getattr(member.sheet, k))), None)

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        has_it = belonging(member, self.what) or (at.gm and self._key(member))
        return "" if has_it else f"{member.name} has no {self.what}"

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        if thing := belonging(member, self.what):
            change_stock(at, member, thing, -self.count)
            deed = (
                f"{member.name} {'loses' if at.gm else 'spends'} {so_many(self.count, thing.name)}"
            )
            at.tell_with_balance(deed, f", and has {thing.held - self.count:,} left")
        elif key := self._key(member):
            kept = (e for e in getattr(member.sheet, key) if names_in([e]) != [self.what])
            sheet = at.solo(member).revised(replace(member.sheet, **{key: tuple(kept)}))
            at.put(member.with_sheet(sheet))
            at.tell(f"{member.name} loses {self.what}.")

"""`give`: from the GM, anything at no cost; from a player, what they carry."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from kiai.commands.reading import Given, Words
from kiai.errors import Refused
from kiai.kernel.edits.gifts import giving, on_offer
from kiai.kernel.offers import AnyField, Number, OneOf, Option
from kiai.kernel.records import MAX_NUMBER
from kiai.names import keyword
from kiai.saga.commands.command import ForMembers, SagaContext, who_among
from kiai.saga.naming import THE_PARTY, nameable
from kiai.saga.seats import THE_GM
from kiai.saga.state import AnyMember
from kiai.table.seats import Named


def _carried(at: SagaContext) -> Iterator[tuple[AnyMember, str, Any]]:
    """Each thing of the viewer's own characters, with its owner and the key that it is under."""
    for member in filter(at.viewer.runs, at.state.members):
        for key in member.sheet.CARRIED:
            yield from ((member, key, thing) for thing in getattr(member.sheet, key))


def _receivers(at: SagaContext) -> Named:
    """For a player, the others come first."""
    if at.viewer.gm:
        return at.named
    named = (each for each in nameable(at.state, THE_GM) if each[0] not in THE_PARTY)
    return sorted(named, key=lambda each: each in at.named)


def _on_offer(at: SagaContext) -> dict[str, str]:
    return on_offer(at.system, at.system.powers.of(at.state.surroundings))


def _what(at: SagaContext) -> OneOf:
    if at.viewer.gm:
        return OneOf("what", "form, technique or item", tuple(Option(n, n) for n in _on_offer(at)))
    names = dict.fromkeys(thing.name for _, _, thing in _carried(at))
    return OneOf("what", "thing of yours", tuple(Option(name, name) for name in names))


class GiveThing(ForMembers, frozen=True, tag="give"):
    """Hand over something that you carry. The GM gives any form, technique or item, at no cost."""

    usage = "WHO [N] ITEM"
    for_players = True

    what: str
    count: int | str = 1

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        count = Number("count", "how many", 1, MAX_NUMBER, 1, dice=at.viewer.gm)
        return who_among(_receivers(at)), _what(at), count

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        ids = at.take_who(words, _receivers(at))
        return {"who": ids, "count": words.count(), "what": words.option(_what(at))}

    def run(self, at: SagaContext) -> None:
        owned = [(owner, thing) for owner, _, thing in _carried(at) if thing.name == self.what]
        givers = [(owner, thing) for owner, thing in owned if (owner.id,) != self.who]
        if not at.viewer.gm and givers and self.who[1:] and isinstance(self.count, int):
            (giver, thing), wanted = givers[0], self.count * len(self.who)
            if thing.held < wanted:
                each = f"{self.count:,} for each makes {wanted:,}"
                raise Refused(f"{giver.name} has only {thing.held:,}, and {each}.", field="count")
        super().run(at)

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        if at.viewer.gm:
            gift = giving(_on_offer(at)[self.what], (0,), self.what, self.count)
            at.edit(member, lambda _: gift)
            return
        assert isinstance(self.count, int)
        owned = [each for each in _carried(at) if each[2].name == self.what]
        if not (others := [each for each in owned if each[0].id != member.id]):
            raise Refused(f"You have no {self.what} to give {member.name}.")
        giver, key, thing = others[0]
        if at.state.is_fighting(giver):
            raise Refused(f"{giver.name}'s things are in the open episode, until it is recorded.")
        if thing.held < self.count:
            raise Refused(f"{giver.name} has only {thing.held:,}.", field="count")
        for each, change in ((giver, -self.count), (member, self.count)):
            sheet = replace(each.sheet, **{key: _changed(each, key, thing, change)})
            at.put(each.with_sheet(at.solo(each).revised(sheet)))
        at.tell(f"{giver.name} gives {member.name} {self.count:,} {thing.name}.")


def _changed(member: AnyMember, key: str, thing: Any, change: int) -> tuple[Any, ...]:
    things = {keyword(each.name): each for each in getattr(member.sheet, key)}
    own = things.get(keyword(thing.name))
    if own and replace(own, name=thing.name, count=thing.count) != thing:
        raise Refused(f"{member.name} has a different {own.name} already.")
    things[keyword(thing.name)] = replace(thing, count=(own.held if own else 0) + change)
    return tuple(each for each in things.values() if each.count != 0)

"""A fight summed up, from the facts that one viewer has heard."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from kiai.kernel.facts import Fact
from kiai.table.history.saved_fight import SavedFight
from kiai.table.history.upgrading import last_without_facts
from kiai.table.output.story import names_at, story
from kiai.table.output.views import table_view
from kiai.table.seats import Viewer

_MOST_HIGHLIGHTS = 10


class Milestone(Struct, frozen=True):
    revision: int
    when: str
    """The heading that it came under."""
    text: str


class Share(Struct, frozen=True):
    key: str
    name: str
    dealt: int
    taken: int


class Recap(Struct, frozen=True):
    result: str
    biggest: Milestone | None
    milestones: list[Milestone]
    """Each fall, return and change of form."""
    shares: list[Share]

    @property
    def highlights(self) -> list[str]:
        """A few sentences, which end as the fight did."""
        told = [*self.milestones[-_MOST_HIGHLIGHTS:], *([self.biggest] if self.biggest else [])]
        return [each.text for each in sorted(told, key=lambda e: (e.revision, e != self.biggest))]

    def lines(self) -> Iterator[str]:
        yield self.result
        yield from [f"The biggest blow: {self.biggest.text}"] if self.biggest else []
        yield from (f"{each.when}: {each.text}" for each in self.milestones)
        yield from (f"{s.name} dealt {s.dealt:,}, and took {s.taken:,}." for s in self.shares)


def recap(fight: SavedFight, viewer: Viewer) -> Recap:
    dealt, taken, names = _untold_totals(fight, viewer)
    when, most, biggest, milestones = "At the start", 0, None, []
    ways: dict[tuple[str | None, str | None], str | None] = {}
    for told in story(fight, viewer, 0).entries:
        name_of = names_at(fight, viewer, told.revision)
        for event in told.events:
            if event.kind == "heading":
                when = event.text
            for fact in event.facts_to_tell:
                names |= {key: name_of(key) for key in (fact.actor, fact.target) if key}
                if fact.kind in ("attack", "clash", "use"):
                    ways[fact.cause, fact.actor] = fact.name
                if text := _milestone(fact, names):
                    milestones.append(Milestone(told.revision, when, text))
                if fact.kind == "damage" and fact.blow and fact.target:
                    taken[fact.target] += fact.blow
                    if fact.actor and fact.actor != fact.target:
                        dealt[fact.actor] += fact.blow
                        if fact.blow > most:
                            most = fact.blow
                            words = _blow(fact, ways.get((fact.cause, fact.actor)), names)
                            biggest = Milestone(told.revision, when, words)
    keys = sorted(dealt | taken, key=lambda key: -dealt[key])
    shares = [Share(key, names[key], dealt[key], taken[key]) for key in keys]
    return Recap(_result(fight, viewer), biggest, milestones, shares)


def _untold_totals(
    fight: SavedFight, viewer: Viewer
) -> tuple[Counter[str], Counter[str], dict[str, str]]:
    """What each dealt and took, and their names, in the entries that have no facts."""
    now = fight.snapshot()
    then = fight.snapshot(last_without_facts(fight.journal, fight.head.shows))
    seat = viewer.seat(now)
    seen = {then.keys[f.id]: f for f in then.state.fighters if seat.sees(now.state.piece(f.id))}
    dealt = Counter({key: each.dealt for key, each in seen.items()})
    taken = Counter({key: each.taken for key, each in seen.items()})
    return dealt, taken, {key: now.state.piece(each.id).name for key, each in seen.items()}


def has_risen_since_the_end(fight: SavedFight, viewer: Viewer) -> bool:
    """Whether a fight that is over has had a loser revived, or added, as the viewer can see."""
    now, at = fight.snapshot(), fight.journal.lineage(fight.head.shows)
    while at.parent is not None and fight.snapshot(at.parent).state.over:
        at = fight.journal.lineage(at.parent)
    stood = {each.id for each in fight.snapshot(at.revision).state.standing()}
    seat = viewer.seat(now)
    risen = (each for each in now.state.taking_turns() if each.id not in stood and seat.sees(each))
    return any(each.side != now.state.winner for each in risen)


def _result(fight: SavedFight, viewer: Viewer) -> str:
    snapshot = fight.snapshot()
    view = table_view(fight.system, snapshot, viewer.seat(snapshot))
    if not view.over:
        return (
            f"{view.clock}, and waiting for {'the GM' if view.waits_for_gm else view.waiting_on}."
        )
    if has_risen_since_the_end(fight, viewer):
        return "The fight had ended, but someone is back on their feet."
    return view.result


def _milestone(fact: Fact, names: dict[str, str]) -> str:
    if fact.kind == "transform" and fact.actor:
        return f"{names[fact.actor]} transforms: {fact.name}."
    if fact.kind == "fall" and fact.target:
        return f"{names[fact.target]} is out of the fight" + (
            "." if fact.name == "out" else f": {fact.name}."
        )
    if fact.kind == "cue" and fact.name:
        return f"{fact.name}."
    return f"{names[fact.target]} is back up." if fact.kind == "rise" and fact.target else ""


def _blow(damage: Fact, attack: str | None, names: dict[str, str]) -> str:
    assert damage.actor
    assert damage.target
    way = f", by {attack}" if attack else ""
    return f"{names[damage.actor]} did {damage.blow:,} to {names[damage.target]}{way}."

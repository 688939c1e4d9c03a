"""The story in brief: a sentence for each action and what came of it, with no arithmetic.

It is made from what the viewer has heard, so it can hold no secret.
"""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from kiai.kernel.events import Event, Kind, Part
from kiai.kernel.facts import Fact
from kiai.table.history.timeline import SavedFight
from kiai.table.output.story import Story, names_at
from kiai.table.seats import Viewer

_TOUCHES = "heal", "condition", "recover"
_AS_TOLD = {"say", "help", "revert", "join", "leave", "reveal", "rise"}
"""A line with one of these facts is already as short as it could be."""
_DEEDS = {"attack", "transform", "use", "charge", "aim"}
_FULL_STOP = Part(".")


def briefly(fight: SavedFight, viewer: Viewer, story: Story) -> Story:
    """It has the same entries. One that was all upkeep has no events."""
    entries = []
    for told in story.entries:
        input = fight.journal.entry(told.revision).input
        # The first release's answers have no time, and its events no facts.
        if input["do"] == "start" or "time" in input.get("asked", ()):
            name_of = names_at(fight, viewer, told.revision)
            events = _Brief(name_of, is_an_action=input["do"] != "start").of(told.events)
        else:
            events = list(map(in_short, told.events))
        entries.append(replace(told, events=events))
    return replace(story, entries=entries)


def in_short(event: Event) -> Event:
    """Its own words, without arithmetic, meters or rulings."""
    parts = (part for part in event.parts if not part.working)
    return replace(event, parts=tuple(p for p in parts if p.style not in ("meter", "ruling")))


def _kinds(event: Event) -> set[str]:
    return {fact.kind for fact in event.causes_first}


class _Brief:
    """Of one entry."""

    def __init__(self, name_of: Callable[[str], str], *, is_an_action: bool) -> None:
        self._name_of, self._lines = name_of, list[Event]()
        self._wants_a_lead = is_an_action
        self._aimed_at: set[str | None] = set()
        """Those whose healing and conditions are the action's doing, and not upkeep."""
        self._cause: tuple[Part, ...] = ()
        """The last piece of upkeep, which is told after all if harm comes of it."""

    @property
    def _last_fact(self) -> Fact | None:
        return self._lines[-1].facts[-1] if self._lines and self._lines[-1].facts else None

    @property
    def _has_just_used(self) -> bool:
        return bool(self._lines) and "use" in _kinds(self._lines[-1])

    def of(self, events: Sequence[Event]) -> list[Event]:
        ahead = [fact for event in events for fact in event.causes_first]
        for event in events:
            facts, ahead = event.causes_first, ahead[len(event.causes_first) :]
            self._take(event, facts, ahead)
        if self._wants_a_lead and (pushes := [e for e in events if "clash" in _kinds(e)]):
            self._lines.insert(0, replace(in_short(pushes[-1]), kind="action"))
        return self._lines

    def _take(self, event: Event, facts: list[Fact], ahead: list[Fact]) -> None:
        kinds = _kinds(event)
        is_a_deed = event.kind == "action" and any(part.style == "name" for part in event.parts)
        is_lead = is_a_deed and self._wants_a_lead and "say" not in kinds
        # Such as a form's strain, whose cause is in no fact.
        tells_its_own_harm = is_a_deed and "damage" in kinds and not kinds & _DEEDS
        is_said_by_facts = kinds & {*_DEEDS, "damage", "heal"} and not tells_its_own_harm
        is_as_told = (
            event.kind in ("heading", "narration")
            or kinds & {*_AS_TOLD, "fall"}
            or (event.kind == "action" and "clash" in kinds)
            or is_lead
            or tells_its_own_harm
        )
        if event.kind in ("heading", "action"):
            self._cause = ()
            if not is_a_deed and kinds <= {"recover", "condition"}:
                self._aimed_at.clear()  # as when a round ends
        if event.kind == "heading" or is_lead:
            self._wants_a_lead = False
        if is_as_told and not is_said_by_facts:
            self._tell_as_told(replace(in_short(event), kind=_level(event)))
            return
        if is_a_deed and kinds <= {"move", "recover"}:
            self._cause = (*in_short(event).parts, Part(" "))
        for place, fact in enumerate(facts):
            self._tell(fact, [*facts[place + 1 :], *ahead])

    def _tell(self, fact: Fact, ahead: list[Fact]) -> None:
        actor, target, name = self._who(fact.actor), self._who(fact.target), fact.name or ""
        match fact.kind:
            case "attack":
                self._attack(fact, ahead)
            case "aim" if fact.ranged and not any(f.kind == "attack" for f in ahead):
                self._begin(fact, actor, f" fires {name} at ", target, ".")
            case "damage":
                self._damage(fact)
            case "use" if not any(f.kind == "attack" and f.name == name for f in ahead):
                self._aimed_at |= {f.target for f in ahead if f.kind in _TOUCHES}
                on = (" on ", target) if fact.target not in (None, fact.actor) else ()
                self._begin(fact, actor, f" uses {name}", *on, ".")
            case "charge":
                verb = " fails to charge" if fact.hit is False else " charges"
                self._begin(fact, actor, f"{verb} {name}." if name else " powers up.")
            case "transform":
                self._aimed_at.add(fact.actor)
                self._begin(fact, actor, f" transforms: {name}!")
            case "revert":
                self._begin(fact, actor, f" is no longer in {name}.")
            case "heal" if fact.actor and fact.target in self._aimed_at:
                gain = f" is healed for {fact.blow:,}." if fact.blow else " is healed."
                self._go_on(fact, target, gain)
            case "condition" if self._cause:
                self._begin(fact, *self._cause, target, f" is {name}.")
            case "condition" if fact.target in self._aimed_at:
                self._go_on(fact, target, f" is {name}.")
            case "recover" if fact.target in self._aimed_at and self._has_just_used:
                self._go_on(fact, target, f" is no longer {name}.")
            case "fall":
                self._go_on(fact, target, " goes down!")
            case "rise":
                self._go_on(fact, target, " is back up!")

    def _attack(self, fact: Fact, ahead: list[Fact]) -> None:
        self._aimed_at.add(fact.target)
        name = fact.name or "something unseen"
        is_own = fact.actor in (None, fact.target)
        what = [name[0].upper() + name[1:]] if is_own else [self._who(fact.actor), f"'s {name}"]
        was_met = next((f.kind for f in ahead if f.kind in ("attack", "clash")), "") == "clash"
        verb = " hits " if fact.hit else " is met by " if was_met else " misses "
        self._begin(fact, *what, verb, self._who(fact.target), ".")

    def _damage(self, fact: Fact) -> None:
        amount = Part("damage" if fact.figure is None else f"{fact.figure:,}", "damage")
        words = self._who(fact.target), " takes ", "no damage" if fact.figure == 0 else amount, "."
        last = self._last_fact
        if self._cause:
            self._begin(fact, *self._cause, *words)
        elif (place := self._hit_that_did(fact)) is not None:
            line = self._lines[place]
            end = line.parts.index(_FULL_STOP)
            harm = (" for ", amount) if fact.figure != 0 else (", to no effect",)
            opening = replace(line, parts=line.parts[:end])
            self._lines[place] = _with(opening, fact, (*harm, *line.parts[end:]))
        elif fact.figure != 0:
            goes_on = fact.target in self._aimed_at or (last and last.kind == "clash")
            (self._go_on if goes_on else self._begin)(fact, *words)

    def _hit_that_did(self, damage: Fact) -> int | None:
        """The place of its line. Other attacks may be told between a hit and its damage."""
        for place, line in reversed([*enumerate(self._lines)]):
            for fact in reversed(line.facts or ()):
                if fact.target == damage.target and fact.kind in ("attack", "damage"):
                    return place if fact.hit and damage.actor in (None, fact.actor) else None
        return None

    def _who(self, key: str | None) -> Part:
        return Part(self._name_of(key), "name") if key else Part("Someone")

    def _begin(self, fact: Fact, *words: Part | str) -> None:
        self._wants_a_lead, self._cause = False, ()
        self._add(_with(Event("action", ()), fact, words))

    def _add(self, line: Event) -> None:
        """What is done in reply goes before the attack, so as not to part that from its damage."""
        last = self._last_fact
        cuts_in = _kinds(line) & {"say", "charge"} and last and last.kind == "attack" and last.hit
        self._lines.insert(len(self._lines) - bool(cuts_in), line)

    def _tell_as_told(self, line: Event) -> None:
        """A form that is lost in a fall shares its line, so that a fight's last is the fall."""
        if "revert" in _kinds(line) and self._lines and "fall" in _kinds(self._lines[-1]):
            fall = self._lines.pop()
            parts, facts = (*fall.parts, Part(" "), *line.parts), fall.facts or ()
            line = replace(fall, parts=parts, facts=(*facts, *(line.facts or ())))
        self._add(line)

    def _go_on(self, fact: Fact, *words: Part | str) -> None:
        if (
            self._lines
            and self._lines[-1].kind == "action"
            and "say" not in _kinds(self._lines[-1])
        ):
            self._lines.append(_with(self._lines.pop(), fact, (" ", *words)))
        else:
            self._begin(fact, *words)


def _level(event: Event) -> Kind:
    return "action" if event.kind == "detail" else event.kind


def _with(line: Event, fact: Fact, words: Iterable[Part | str]) -> Event:
    parts = (Part(each) if isinstance(each, str) else each for each in words)
    return replace(line, parts=(*line.parts, *parts), facts=(*(line.facts or ()), fact))

"""The story in brief: a sentence for each action and what came of it, with no arithmetic.

It is made from what the viewer has heard, so it can hold no secret.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from kiai.kernel.events import Event, Part
from kiai.kernel.facts import Fact
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output.gist import a_line_for_each_deed, with_gathering_folded
from kiai.table.output.story import Story, names_at
from kiai.table.seats import Viewer

_DEEDS = {"attack", "transform", "use", "charge", "aim"}
_AS_TOLD = {"say", "help", "revert", "join", "leave", "reveal", "rise", "fall"}
"""A line with one of these facts is already as short as it could be."""
_RESULTS = ("damage", "condition", "fall")
_FULL_STOP = Part(".")


def briefly(fight: SavedFight, viewer: Viewer, story: Story, *, with_rolls: bool = False) -> Story:
    """It has the same entries. One that was all upkeep has no events."""
    entries = []
    for told in story.entries:
        brief = _Brief(names_at(fight, viewer, told.revision), with_rolls=with_rolls)
        for _, events in groupby(told.events, key=lambda event: (event.cause, event.source)):
            brief.take(list(events))
        entries.append(replace(told, events=a_line_for_each_deed(brief.lines)))
    return replace(story, entries=with_gathering_folded(entries))


def in_short(event: Event) -> Event:
    """Its own words, without arithmetic, meters or rulings."""
    parts = (part for part in event.parts if not (part.working or part.minor))
    return replace(event, parts=tuple(p for p in parts if p.style not in ("meter", "ruling")))


def _kinds(event: Event) -> set[str]:
    return {fact.kind for fact in event.facts_to_tell}


class _Brief:
    def __init__(self, name_of: Callable[[str], str], *, with_rolls: bool) -> None:
        self._name_of, self._with_rolls = name_of, with_rolls
        self.lines: list[Event] = []
        self._first = 0
        """The place of the first line of the cause that is being told."""
        self._past: list[Fact] = []
        self._ahead: list[Fact] = []

    def take(self, events: Sequence[Event]) -> None:
        """Tell the events of one cause."""
        if events[0].source in ("gm", "scene"):
            self.lines += map(in_short, events)
            return
        self._first = len(self.lines)
        self._past = []
        self._ahead = [fact for event in events for fact in event.facts_to_tell]
        for event in events:
            is_as_told = not _kinds(event) & _DEEDS and self._is_told_as_it_is(event, events)
            if is_as_told:
                self._add_as_told(event)
            for fact in event.facts_to_tell:
                self._past.append(self._ahead.pop(0))
                if not (is_as_told or (event.minor and fact.kind == "charge")):
                    self._tell(fact)

    def _is_told_as_it_is(self, event: Event, whole: Sequence[Event]) -> bool:
        kinds = _kinds(event)
        if event.minor or (event.kind == "detail" and kinds & {"damage", "heal"}):
            return False
        if event.kind in ("heading", "narration") or kinds & _AS_TOLD:
            return True
        if event.kind != "action":
            is_a_push = "clash" in kinds and not any(each.kind == "action" for each in whole)
            return is_a_push and event is whole[-1]
        if event.source == "action":
            return "roll" not in kinds
        later = {kind for each in whole[1:] for kind in _kinds(each)}
        does_harm = kinds <= {"move", "recover"} and later & {"damage", "condition"}
        return bool(does_harm or kinds & {"damage", "clash"})

    def _has(self, *kinds: str, target: str | None = None) -> bool:
        """Whether such a fact has come so far."""
        return any(f.kind in kinds and target in (None, f.target) for f in self._past)

    def _tell(self, fact: Fact) -> None:
        actor = self._who(fact.actor)
        target = self._who(fact.target)
        name = fact.name or ""
        match fact.kind:
            case "attack":
                self._attack(fact)
            case "aim" if fact.ranged and not any(f.kind == "attack" for f in self._ahead):
                self._begin(fact, actor, f" fires {name} at ", target, ".")
            case "damage":
                self._damage(fact)
            case "use" if not any(f.kind == "attack" and f.name == name for f in self._ahead):
                on = (" on ", target) if fact.target not in (None, fact.actor) else ()
                self._begin(fact, actor, f" uses {name}", *on, ".")
            case "charge" if fact.hit is False:
                self._begin(fact, actor, f"'s {name} fizzles.")
            case "charge":
                self._begin(fact, actor, f" charges {name}." if name else " powers up.")
            case "transform":
                self._begin(fact, actor, f" transforms: {name}!")
            case "revert":
                self._begin(fact, actor, f" is no longer in {name}.")
            case "heal" if fact.actor and self._has("use", "transform"):
                gain = f" is healed for {fact.blow:,}." if fact.blow else " is healed."
                self._go_on(fact, target, gain)
            case "condition" if self._is_a_result(fact):
                self._go_on(fact, target, f" is {name}.")
            case "recover" if self._has("use") and not self._has("attack", "rise"):
                self._go_on(fact, target, f" is no longer {name}.")
            case "fall":
                self._go_on(fact, target, " goes down!")
            case "rise":
                self._go_on(fact, target, " is back up!")

    def _is_a_result(self, condition: Fact) -> bool:
        """Whether it has been done to them. An attacker's own "charging" has not."""
        if self._has("use", "transform") or self._has("attack", target=condition.target):
            return True
        is_upkeep = len(self.lines) > self._first and self.lines[self._first].source == "upkeep"
        return is_upkeep and not self._has("attack", "damage")

    def _attack(self, fact: Fact) -> None:
        name = fact.name or "something unseen"
        is_own = fact.actor in (None, fact.target)
        what = [name[0].upper() + name[1:]] if is_own else [self._who(fact.actor), f"'s {name}"]
        then = next((f.kind for f in self._ahead if f.kind in ("attack", "clash")), "")
        verb = " hits " if fact.hit else " is met by " if then == "clash" else " misses "
        results = [f for f in self._ahead if f.target == fact.target and f.kind in _RESULTS]
        if fact.hit and results and all(f.kind == "damage" and f.figure == 0 for f in results):
            verb = " bounces off "
        rolls = (
            " ({:,} against {:,})".format(*fact.rolls) if fact.rolls and self._with_rolls else ""
        )
        self._begin(fact, *what, verb, self._who(fact.target), *filter(None, [rolls]), ".")

    def _damage(self, fact: Fact) -> None:
        amount = Part("damage" if fact.figure is None else f"{fact.figure:,}", "damage")
        if (place := self._line_of_the_hit(fact)) is not None:
            line = self.lines[place]
            end = line.parts.index(_FULL_STOP)
            harm = (" for ", amount) if fact.figure != 0 else ()
            opening = replace(line, parts=line.parts[:end])
            self.lines[place] = _with(opening, fact, (*harm, *line.parts[end:]))
        elif fact.figure != 0:
            is_anothers = self._has("attack") and not self._has("attack", target=fact.target)
            tell = self._begin if is_anothers else self._go_on
            tell(fact, self._who(fact.target), " takes ", amount, ".")
        elif len(self.lines) > self._first and not self._has("attack"):
            self._go_on(fact, self._who(fact.target), " takes no damage.")

    def _line_of_the_hit(self, damage: Fact) -> int | None:
        """One action may have several hits. A second harm from one is told by itself."""
        for place in reversed(range(self._first, len(self.lines))):
            for fact in reversed(self.lines[place].facts or ()):
                if fact.target == damage.target and fact.kind in ("attack", "damage"):
                    return place if fact.hit and damage.actor in (None, fact.actor) else None
        return None

    def _who(self, key: str | None) -> Part:
        return Part(self._name_of(key), "name") if key else Part("Someone")

    def _begin(self, fact: Fact, *words: Part | str) -> None:
        self._add(_with(Event("action", (), cause=fact.cause or "", source="action"), fact, words))

    def _add(self, line: Event) -> None:
        """What is done in reply goes before the attack, so as not to part that from its damage."""
        last = self.lines[-1].facts[-1] if self.lines and self.lines[-1].facts else None
        cuts_in = _kinds(line) & {"say", "charge"} and last and last.kind == "attack" and last.hit
        self.lines.insert(-1 if cuts_in else len(self.lines), line)

    def _add_as_told(self, event: Event) -> None:
        self._add(replace(in_short(event), kind="action" if event.kind == "detail" else event.kind))

    def _go_on(self, fact: Fact, *words: Part | str) -> None:
        last = self.lines[-1] if len(self.lines) > self._first else None
        if last and last.kind == "action" and "say" not in _kinds(last):
            self.lines[-1] = _with(last, fact, (" ", *words))
        else:
            self._begin(fact, *words)


def _with(line: Event, fact: Fact, words: Iterable[Part | str]) -> Event:
    parts = (Part(each) if isinstance(each, str) else each for each in words)
    return replace(line, parts=(*line.parts, *parts), facts=(*(line.facts or ()), fact))

"""An adventure: scenes that lead to each other, with the fights and pictures that they name."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta, Struct

from kiai.contract.system import AnySystem
from kiai.encounter.party import Party
from kiai.encounter.sides import PARTY
from kiai.errors import Problem, Refused
from kiai.kernel.records import MAX_NUMBER, MAX_TITLE, Amount, Flaw, Name, Note, Record, Repeats
from kiai.kernel.scenery import Scenery, drawn_place
from kiai.names import Lookup, fold, label, quoted, suggestion
from kiai.systems import SYSTEMS
from kiai.values import whole_number

MOST_HEROES, MOST_CHOICES = 5, 20
_File = Annotated[str, Meta(min_length=1, max_length=255)]
_Backdrop = Annotated[str, Meta(min_length=1, max_length=255, extra={"read": drawn_place})]


class SkillCheck(Struct, frozen=True):
    skill: str
    against: int | None = None

    def __str__(self) -> str:
        return label(self.skill) + (f" against {self.against:,}" if self.against else "")


def read_check(system: AnySystem, typed: str) -> SkillCheck:
    if not (found := re.fullmatch(r"(\D.*?)[\s:,]+(\d[\d,]*)", typed.strip())):
        raise Refused(
            f'{quoted(typed)} is not a skill and a number, as in "{system.skills[0]} 12".'
        )
    skill = Lookup("skill", dict.fromkeys(system.skills)).spelling(found[1])
    return SkillCheck(skill, whole_number(found[2], 1, MAX_NUMBER))


class Reward(NamedTuple):
    amount: int
    name: str


def read_reward(typed: str) -> Reward:
    """As in "Iron Key" or "3 Senzu Beans"."""
    found = re.fullmatch(r"(\d[\d,]*) (.+)", typed)
    return Reward(whole_number(found[1], 1, MAX_NUMBER), found[2]) if found else Reward(1, typed)


_Counted = Annotated[Name, Meta(extra={"read": read_reward})]


class SceneChoice(Record, frozen=True, kw_only=True):
    text: Annotated[str, Meta(min_length=1, max_length=MAX_TITLE)]
    next: Name
    failed: Name | None = None
    check: Name | None = None
    needs: _Counted | None = None

    def flaws(self) -> Iterator[Flaw]:
        if self.failed and not self.check:
            yield "failed", 'Only a choice with a "check" can fail.'


class SceneTable(Record, frozen=True, kw_only=True):
    OTHER_KEYS: ClassVar[dict[str, str]] = {"choice": "choices", "levels": "level"}

    name: Name
    text: Note = ""
    backdrop: _Backdrop | None = None
    choices: tuple[SceneChoice, ...] = ()
    fight: _File | None = None
    tournament: _File | None = None
    chance: Annotated[int, Meta(ge=1, le=100, extra={"unit": "%"})] | None = None
    next: Name | None = None
    failed: Name | None = None
    xp: Amount = 0
    level: Repeats = 0
    rest: bool = False
    gives: tuple[_Counted, ...] = ()

    @property
    def encounter(self) -> str | None:
        return self.fight or self.tournament

    @property
    def picture(self) -> str | None:
        return Scenery(backdrop=self.backdrop).picture

    @property
    def is_an_ending(self) -> bool:
        """Whether the story can end at it: at once, or when its fight is won."""
        return not (self.choices or self.next)

    def links(self) -> Iterator[tuple[tuple[str | int, ...], str]]:
        """Each scene that it names, after the path to that name."""
        for key in ("next", "failed"):
            yield from [((key,), name)] if (name := getattr(self, key)) else []
            for place, choice in enumerate(self.choices):
                yield from [(("choices", place, key), to)] if (to := getattr(choice, key)) else []

    def flaws(self) -> Iterator[Flaw]:
        if self.fight and self.tournament:
            yield "tournament", "A scene has a fight or a tournament, and not both."
        if self.choices and (self.encounter or self.next):
            yield "choices", 'They say what comes next, so the scene has no "next" and no fight.'
        if len(self.choices) > MOST_CHOICES:
            yield "choices", f"The limit is {MOST_CHOICES} choices."
        for key in ("chance", "failed") if not self.encounter else ():
            if getattr(self, key):
                yield key, 'It is for a scene with a "fight" or a "tournament".'


class Plot(Record, frozen=True, kw_only=True):
    """What `adventure.toml` says, beside its system."""

    title: Annotated[str, Meta(min_length=1, max_length=MAX_TITLE)]
    note: Note = ""
    scene: tuple[SceneTable, ...] = ()

    def place_of(self, name: str) -> int:
        return [fold(each.name) for each in self.scene].index(fold(name))

    def problems(self, system: AnySystem) -> list[Problem]:
        """Between scenes. The ways through it are followed only once every name is right."""
        if not self.scene:
            return [
                Problem(("scene",), "It is missing. An adventure needs at least one [[scene]].")
            ]
        return [*self._wrong_names(), *self._unplayable(system)] or list(self._dead_ends())

    def _wrong_names(self) -> Iterator[Problem]:
        names = {fold(each.name): each.name for each in self.scene}
        for place, scene in enumerate(self.scene):
            if self.place_of(scene.name) != place:
                yield Problem(("scene", place, "name"), f'Two scenes are called "{scene.name}".')
            for path, name in scene.links():
                if fold(name) not in names:
                    hint = suggestion(name, names.values())
                    yield Problem(("scene", place, *path), f'There is no scene "{name}". {hint}')

    def _unplayable(self, system: AnySystem) -> Iterator[Problem]:
        for place, scene in enumerate(self.scene):
            if scene.level and not system.growth.levelling:
                yield Problem(("scene", place, "level"), f"{system.title} has no levels. Give xp.")
            for number, choice in enumerate(scene.choices):
                try:
                    _ = choice.check and read_check(system, choice.check)
                except Refused as refusal:
                    yield Problem(("scene", place, "choices", number, "check"), str(refusal))

    def _dead_ends(self) -> Iterator[Problem]:
        onward = [{self.place_of(name) for _, name in each.links()} for each in self.scene]
        back = [{n for n, each in enumerate(onward) if to in each} for to in range(len(onward))]
        reached = _reach({0}, onward)
        may_end = _reach({n for n, each in enumerate(self.scene) if each.is_an_ending}, back)
        for place in range(len(self.scene)):
            if place not in reached:
                yield Problem(("scene", place), "It cannot be reached: no way leads to it.")
            elif place not in may_end:
                yield Problem(("scene", place), "It is in a loop with no way out to an ending.")

    def warnings(self) -> Iterator[str]:
        given = {thing_key(read_reward(each).name) for scene in self.scene for each in scene.gives}
        for scene in self.scene:
            for choice in scene.choices:
                if choice.needs and thing_key(read_reward(choice.needs).name) not in given:
                    yield f'In "{scene.name}", a choice needs {choice.needs}, which no scene gives.'
            if scene.choices and all(each.needs for each in scene.choices):
                yield f'A party with nothing that "{scene.name}" needs may take any choice there.'


def thing_key(name: str) -> str:
    """The same for "Dragon Ball" and "dragon balls"."""
    return fold(name).removesuffix("s")


def _reach(starts: set[int], links: list[set[int]]) -> set[int]:
    found, newest = starts, starts
    while newest := {to for each in newest for to in links[each]} - found:
        found = found | newest
    return found


def stand_in(system: AnySystem) -> Party:
    """A party of one, with which to read a fight before anyone has come."""
    hero = {"name": "A hero of the party", "side": PARTY, **system.sheet.OF_A_BYSTANDER}
    return Party(system.id, [hero], {}, dict(system.growth.switches))


class Adventure(Struct, frozen=True):
    """It has been checked, and needs no file."""

    system_id: str
    plot: Plot
    encounters: dict[str, dict[str, Any]]
    """The tables of each file that a scene names."""
    pictures: dict[str, bytes] = {}

    def __post_init__(self) -> None:
        """For the copy in a saga that has come from elsewhere."""
        named = {each.encounter for each in self.plot.scene if each.encounter}
        if (
            self.system_id not in SYSTEMS.entries
            or named - self.encounters.keys()
            or self.plot.problems(self.system)
        ):
            raise ValueError("The adventure is not whole.")

    @property
    def system(self) -> AnySystem:
        return SYSTEMS[self.system_id]

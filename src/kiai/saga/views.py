"""A saga as one viewer may know it. The party has no secrets from itself."""

from typing import Any

from msgspec import Struct

from kiai.encounter.adventures import SkillCheck
from kiai.kernel.looks import Look
from kiai.kernel.offers import Offer
from kiai.kernel.sheets import Meter
from kiai.names import listed, sentence
from kiai.saga.purchases import Purchase
from kiai.saga.recording import Aftermath


class CharacterView(Struct, frozen=True):
    name: str
    xp: int
    """What is left to spend."""
    out: bool
    dead: bool
    absence: str
    meters: dict[str, Meter]
    sheet: dict[str, Any]
    carries: dict[str, int]
    asked: SkillCheck | None
    """What the GM waits for them to roll."""
    bot: bool

    @property
    def marks(self) -> list[str]:
        """Why they join no fight."""
        return [
            word
            for word in ("dead" if self.dead else ("out" if self.out else ""), self.absence)
            if word
        ]


class EpisodeView(Struct, frozen=True):
    title: str
    winner: str | None
    recorded: bool = False
    goal: str | None = None
    fled: list[str] = []
    died: list[str] = []
    never_came: list[str] = []

    @property
    def in_words(self) -> str:
        fates = {"fled": self.fled, "died": self.died, "never came": self.never_came}
        told = [f"{listed(names)} {what}." for what, names in fates.items() if names]
        return " ".join([*([sentence(self.goal)] if self.goal else []), *told])


class BoutView(Struct, frozen=True):
    number: int
    """0 for a bye."""
    fighters: list[str | None]
    winner: str | None
    how: str = ""
    is_open: bool = False
    by_hand: bool = False
    has_replay: bool = False


class BracketView(Struct, frozen=True):
    title: str
    champion: str | None
    rounds: list[list[BoutView]]
    looks: dict[str, Look]
    members: list[str]


class ChoiceView(Struct, frozen=True):
    text: str
    reason: str
    """Why it cannot be taken."""
    check: SkillCheck | None


class SceneView(Struct, frozen=True):
    text: str
    over: bool
    choices: list[ChoiceView]
    backdrop: str | None
    """One of Kiai's drawn places."""
    picture: str | None
    """What tells the adventure's own picture for it from any other."""


class QuestView(Struct, frozen=True):
    title: str
    note: str
    has_gm: bool
    over: bool


class NextStep(Struct, frozen=True):
    """What `go on` would do."""

    step: str
    words: str
    reason: str
    """Why the viewer cannot take it now."""


class SagaView(Struct, frozen=True):
    system: str
    title: str
    revision: int
    characters: list[CharacterView]
    episodes: list[EpisodeView]
    rules: dict[str, Any]
    """Every switch and price."""
    commands: tuple[Offer, ...]
    taken_back: list[str]
    """The viewer's own lines that the GM has lately undone."""
    turned_down: str | None
    """The name of the viewer's character, if the GM has declined them."""
    adventure: QuestView | None
    scene: SceneView | None
    bracket: BracketView | None
    onward: NextStep | None


class Dossier(Struct, frozen=True):
    """All that a page shows of one character."""

    view: CharacterView
    look: Look
    player: str
    """Empty, unless they are the viewer's to run."""
    standing: list[str]
    figures: dict[str, int | str]
    """What the rules derive from the sheet."""
    belongings: dict[str, str]
    """Each list and text of the sheet, in words."""
    powers: dict[str, str]
    raises: list[Purchase]
    lessons: list[Purchase]
    drawbacks: dict[str, list[str]]
    """For each lesson, why it would be of no use to them yet."""
    remark: str = ""
    can_grow: bool = False

    @property
    def scores(self) -> dict[str, int]:
        return {key: value for key, value in self.view.sheet.items() if type(value) is int}


class OpenEpisode(Struct, frozen=True):
    """The open episode, and what recording it would do."""

    title: str
    stem: str
    seen: int = 0
    over: bool = False
    winner: str | None = None
    aftermaths: list[Aftermath] = []
    trouble: str = ""
    """Why it cannot be read, or recorded."""

"""The four kinds of thing in a data folder: where each is, what to say of it, and renaming it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar, NamedTuple

from kiai.contract.system import AnySystem
from kiai.encounter.sheet_files import system_called
from kiai.errors import SaveError
from kiai.kernel.ending import verdict
from kiai.library import characters, drafts
from kiai.library.folders import CHARACTERS, ENCOUNTERS, FIGHTS, SAGAS
from kiai.names import counted
from kiai.saga.journal import JOURNAL
from kiai.saga.saga import Saga
from kiai.systems import SYSTEMS
from kiai.table.seats import THE_GM
from kiai.table.table import Table

_SECONDS_FOR_A_GLANCE = 0.25  # at a journal that another program has locked


class Summary(NamedTuple):
    title: str
    system: AnySystem
    people: tuple[str, ...] = ()
    status: str = ""
    parts: tuple[str, ...] = ()
    """More that a search should find."""
    identity: str = ""
    has_gm: bool = True


class Shelf(ABC):
    name: ClassVar[str]
    suffix: ClassVar[str] = ""
    inside: ClassVar[str] = ""

    def folders(self) -> Iterable[str]:
        return [self.name]

    def keys(self, data: Path) -> Iterator[str]:
        """Paths from the data folder. Whatever has the suffix is there, readable or not."""
        for folder in self.folders():
            names = os.listdir(data / folder) if os.path.isdir(data / folder) else ()  # noqa: PTH112, PTH208
            for name in names:
                if name.endswith(self.suffix) and not name.startswith("."):
                    yield f"{folder}/{name}"

    @abstractmethod
    def summary(self, path: Path) -> Summary: ...

    @abstractmethod
    def rename(self, path: Path, title: str) -> Path:
        """Returns where it now is. If that is elsewhere, the old file is still there too."""


class SagaShelf(Shelf):
    name, inside = SAGAS, JOURNAL

    def summary(self, path: Path) -> Summary:
        if ":" in path.name:
            raise SaveError(path, "Its name has a colon. Rename it.")
        with Saga(path, _SECONDS_FOR_A_GLANCE).reading() as saga:
            status = counted(len(saga.episodes), "episode")
            if episode := saga.open_episode:
                status += f'. "{episode.title}" is open'
            titles = tuple(each.title for each in saga.episodes)
            return Summary(
                saga.title, saga.system, tuple(saga.names), status, titles, has_gm=saga.has_gm
            )

    def rename(self, path: Path, title: str) -> Path:
        Saga(path).rename(title)
        return path


class FightShelf(Shelf):
    name, suffix = FIGHTS, ".kiai"

    def summary(self, path: Path) -> Summary:
        with Table.at(path, _SECONDS_FOR_A_GLANCE).reading() as fight:
            view, identity = fight.view(THE_GM, commands=()), fight.identity
        if not view.over:
            status = f"{view.clock}, waiting for {view.waiting_on}"
        else:
            status = verdict(view.winner)
        people = tuple(each.name for each in view.fighters)
        return Summary(view.title or path.stem, SYSTEMS[view.system], people, status, (), identity)

    def rename(self, path: Path, title: str) -> Path:
        Table.at(path).rename(title)
        return path


class EncounterShelf(Shelf):
    name, suffix = ENCOUNTERS, ".json"

    def summary(self, path: Path) -> Summary:
        draft = drafts.read(path)
        return Summary(draft.title, draft.system, draft.names)

    def rename(self, path: Path, title: str) -> Path:
        drafts.rename(path, title)
        return path


class CharacterShelf(Shelf):
    name, suffix = CHARACTERS, ".toml"

    def folders(self) -> Iterable[str]:
        return (f"{self.name}/{system}" for system in SYSTEMS.entries)

    def summary(self, path: Path) -> Summary:
        sheet = characters.own_keys(characters.tables_in(path))
        system, name = system_called(path.parent.name), str(sheet.get("name", path.stem))
        return Summary(name, system, status=str(sheet.get("note", "")))

    def rename(self, path: Path, title: str) -> Path:
        return characters.copy_as(path, system_called(path.parent.name), title)


SHELVES: dict[str, Shelf] = {
    each.name: each for each in (SagaShelf(), FightShelf(), EncounterShelf(), CharacterShelf())
}

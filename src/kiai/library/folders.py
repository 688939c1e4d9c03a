"""Where things are kept when nobody says where."""

import os
import secrets
from datetime import date
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from kiai import storing
from kiai.errors import NoSuchLink
from kiai.names import printable, slug
from kiai.saga.journal import EPISODES

SAGAS, FIGHTS, ENCOUNTERS, CHARACTERS = "sagas", "fights", "encounters", "characters"
TRASH = "trash"


def data_folder() -> Path:
    return user_data_path("kiai", appauthor=False)


def subfolder(data: Path, name: str) -> Path:
    try:
        (data / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise storing.cannot("keep files there", data, error) from None
    return data / name


class Location(NamedTuple):
    """Of a fight or a draft, by itself or in a saga. With no name, it is the saga itself."""

    name: str = ""
    saga: str = ""

    @classmethod
    def read(cls, text: str) -> "Location":
        """From an address or a stored link, which has it as `str` gives it."""
        kind, _, rest = text.partition(":")
        saga, _, name = rest.partition(":")
        return cls(name, saga) if kind == "saga" and saga else cls(text)

    @classmethod
    def of_file(cls, key: str) -> "Location":
        shelf, _, file = key.partition("/")
        return cls(saga=file) if shelf == SAGAS else cls(file.removesuffix(".kiai"))

    @property
    def owner(self) -> "Location":
        """The fight or saga whose identity a link holds. For an episode, that is its saga."""
        return Location(saga=self.saga) if self.saga else self

    def moved_with(self, owner: "Location") -> "Location":
        return self._replace(saga=owner.saga) if self.saga else owner

    def __str__(self) -> str:
        return ":".join(filter(None, ["saga", self.saga, self.name])) if self.saga else self.name


def child(folder: Path, name: str) -> Path:
    """The name comes from a link, and must lead nowhere else."""
    if (folder / name).name != name or name.startswith(".") or printable(name) != name:
        raise NoSuchLink
    return folder / name


def saga_folder(data: Path, name: str) -> Path:
    return child(data / SAGAS, name)


def save_at(data: Path, where: Location) -> Path:
    folder = saga_folder(data, where.saga) / EPISODES if where.saga else data / FIGHTS
    return child(folder, f"{where.name}.kiai")


def unused_save(data: Path, title: str) -> Path:
    folder, stem = subfolder(data, FIGHTS), f"{date.today()}-{slug(title) or 'fight'}"
    return storing.unused(folder, stem, ".kiai")


def unused_saga(data: Path, title: str) -> Path:
    stem = slug(title) or "saga"
    return storing.unused(subfolder(data, SAGAS), f"{stem}-{secrets.token_hex(2)}", "")


def looks_like_a_save(path: Path) -> bool:
    """Rather than like an encounter file: by its name, or else by how it starts."""
    if path.suffix.lower() == ".kiai":
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"

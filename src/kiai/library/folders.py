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


class InSaga(NamedTuple):
    """A saga, or one of its episodes or drafts, as a link names it."""

    saga: str
    part: str = ""

    @classmethod
    def read(cls, name: str) -> "InSaga | None":
        kind, *rest = name.split(":", 2)
        return cls(*rest) if kind == "saga" and rest else None

    def __str__(self) -> str:
        return f"saga:{self.saga}{':' * bool(self.part)}{self.part}"


def child(folder: Path, name: str) -> Path:
    """The name comes from a link, and must lead nowhere else."""
    if (folder / name).name != name or name.startswith(".") or printable(name) != name:
        raise NoSuchLink
    return folder / name


def saga_folder(data: Path, name: str) -> Path:
    return child(data / SAGAS, name)


def save_called(data: Path, name: str) -> Path:
    if where := InSaga.read(name):
        return child(saga_folder(data, where.saga) / EPISODES, f"{where.part}.kiai")
    return child(data / FIGHTS, f"{name}.kiai")


def unused_save(data: Path, title: str) -> Path:
    folder, stem = subfolder(data, FIGHTS), f"{date.today()}-{slug(title) or 'fight'}"
    return storing.unused(folder, stem, ".kiai")


def unused_saga(data: Path, title: str) -> Path:
    stem = slug(title) or "saga"
    return storing.unused(subfolder(data, SAGAS), f"{stem}-{secrets.token_hex(2)}", "")


def owner_of(name: str) -> str:
    """The fight or saga whose identity a link holds. For an episode, that is its saga."""
    return str(InSaga(where.saga)) if (where := InSaga.read(name)) else name


def link_name(key: str) -> str:
    """What links call the fight or saga at that path from the data folder."""
    shelf, _, file = key.partition("/")
    return str(InSaga(file)) if shelf == SAGAS else file.removesuffix(".kiai")


def looks_like_a_save(path: Path) -> bool:
    """Rather than like an encounter file: by its name, or else by how it starts."""
    if path.suffix.lower() == ".kiai":
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"

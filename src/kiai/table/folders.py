"""Where fights are kept when nobody says where."""

import itertools
import re
from datetime import date
from pathlib import Path

from platformdirs import user_data_path

from kiai.errors import SaveError


def data_folder() -> Path:
    return user_data_path("kiai", appauthor=False)


def subfolder(data: Path, name: str) -> Path:
    try:
        (data / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(f"{data}: Cannot keep files there: {error.strerror}.") from None
    return data / name


def slug(title: str) -> str:
    """A name that is safe in a file's name and in an address."""
    return "-".join(re.findall("[a-z0-9]+", title.lower()))[:40].strip("-")


def unused_save(data: Path, title: str) -> Path:
    folder, stem = subfolder(data, "fights"), f"{date.today()}-{slug(title) or 'fight'}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := folder / f"{name}.kiai").exists())

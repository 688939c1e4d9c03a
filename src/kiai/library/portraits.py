"""The portraits that the GM has given, remembered by name for later fights."""

import hashlib
from pathlib import Path

from kiai import storing
from kiai.library.folders import subfolder
from kiai.names import fold
from kiai.table.table import Table

_FOLDER = "portraits"


def _file_name(name: str) -> str:
    return f"{hashlib.sha256(fold(name).encode()).hexdigest()[:16]}.webp"


def remember(data: Path, name: str, image: bytes | None) -> None:
    path = subfolder(data, _FOLDER) / _file_name(name)
    storing.write(path, image) if image else storing.delete(path)


def hand_out(data: Path, table: Table) -> None:
    remembered = {file.name for file in data.glob(f"{_FOLDER}/*.webp") if file.is_file()}
    with table.reading() as fight:
        first = {role.sheet_name: role.name for role in fight.unportrayed()}
    for kind, name in first.items():
        if _file_name(kind) in remembered:
            table.set_portrait(name, (data / _FOLDER / _file_name(kind)).read_bytes())

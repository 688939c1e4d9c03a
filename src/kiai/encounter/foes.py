"""The ready-made foes. Each serves wherever a sheet file would."""

from functools import cache
from importlib.resources import files as package_files
from typing import Any, NamedTuple

from kiai.contract.system import AnySystem
from kiai.encounter import files
from kiai.encounter.own_tables import named_by, sheet_file
from kiai.encounter.sides import FOES
from kiai.names import keyword


class Foe(NamedTuple):
    name: str
    note: str
    parsed: dict[str, Any]


@cache
def foes_of(system: AnySystem) -> tuple[Foe, ...]:
    if not (file := package_files(__package__) / "bestiary" / f"{system.id}.toml").is_file():
        return ()
    tables = files.loads(file.read_text("utf-8"))
    return tuple(
        Foe(
            sheet["name"],
            sheet["note"],
            sheet_file(system, sheet | {"side": FOES}, named_by(system, sheet, tables)),
        )
        for sheet in tables["fighter"]
    )


def foe_called(system: AnySystem, name: str) -> Foe | None:
    typed = keyword(name)
    return next(
        (f for f in foes_of(system) if typed in (keyword(f.name), keyword(f"{f.name}s"))), None
    )

"""The figures of a stronger or weaker copy of a sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.schema import fields_of, whole_number_type
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseFighter


class ScaledFigure(NamedTuple):
    key: str
    attribute: str
    before: int
    after: int
    is_written: bool


def scaled_figures(
    sheet: BaseSheet, fighter: type[BaseFighter], might: float, health: float
) -> Iterator[ScaledFigure]:
    """A figure that the rules derive follows by itself, unless it is a meter's maximum."""
    for key, field in fields_of(type(sheet)).items():
        is_written = getattr(sheet, field.name) is not None
        if not ((is_written and key in sheet.MIGHT) or key in fighter.METERS):
            continue
        before, kind = sheet.figure(field.name), whole_number_type(field.type)
        if before is None or before <= 0 or not kind:
            continue
        factor = health if key == fighter.health_key else might
        after = min(max(1, round(before * factor)), kind.le or MAX_NUMBER)
        yield ScaledFigure(key, field.name, before, after, is_written)

"""`kiai roll`."""

import re
from typing import Annotated

import typer

from kiai.cli.options import AsJson, Seed, print_json
from kiai.errors import DiceError
from kiai.names import printable

Expression = Annotated[list[str], typer.Argument(metavar="EXPR", help="Dice notation.")]


def roll(
    expression: Expression,
    faces: Annotated[
        str | None, typer.Option(metavar="2,3,4", help="What real dice showed, in order.")
    ] = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice, and say how the notation was read.

    Example: kiai roll "3d6+4 kick" --faces 2,3,4
    """
    from kiai.dice import rolling

    rolled = rolling.roll(" ".join(expression), seed=seed, faces=_faces(faces))
    if as_json:
        print_json(rolled)
    else:
        comment = f"  # {printable(rolled.comment)}" if rolled.comment else ""
        print(f"{rolled.read_as}: {rolled.working} = {rolled.total:,}{comment}")


def _faces(typed: str | None) -> list[int] | None:
    if typed is None:
        return None
    words = re.findall(r"[^\s,]+", typed)
    if not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise DiceError("--faces takes whole numbers with commas between them, as in 2,3,4.")
    return [int(word) for word in words]

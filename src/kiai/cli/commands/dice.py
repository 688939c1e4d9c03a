"""`kiai roll` and `kiai odds`."""

import re
from typing import Annotated

from kiai.cli.options import AsJson, Seed, argument, option, print_json
from kiai.errors import DiceError
from kiai.names import printable

Notation = Annotated[list[str], argument("EXPR", "Dice notation.")]


def roll(
    expression: Notation,
    faces: Annotated[str | None, option("2,3,4", "What real dice showed, in order.")] = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice, and say how the notation was read.

    Example: kiai roll "3d6+4 kick" --faces 2,3,4
    """
    from kiai.dice import rolling

    rolled = rolling.roll(" ".join(expression), seed=seed, faces=_faces(faces))
    if as_json:
        figures = {key: getattr(rolled, key) for key in ("total", "read_as", "working")}
        print_json(figures, comment=printable(rolled.comment))
    else:
        print(printable(str(rolled)))


def odds(
    expression: Notation,
    at_least: Annotated[int | None, option("N", "The chance of this total or more.")] = None,
    beats: Annotated[str | None, option("EXPR", "The chance of rolling higher than this.")] = None,
    as_json: AsJson = False,
) -> None:
    """Work out the exact distribution of a roll.

    Example: kiai odds 4d6kh3 --at-least 15
    """
    from kiai.dice.odds import chance, odds

    if at_least is not None and beats is not None:
        raise DiceError("Ask for either --at-least or --beats, not both.")
    mine, asked, probability = chance(" ".join(expression))
    if asked and (at_least is not None or beats is not None):
        raise DiceError("Ask one question at a time.")
    asked = asked and f"a roll that {asked}"
    if at_least is not None:
        probability, asked = mine.at_least(at_least), f"{at_least:,} or more"
    elif beats is not None:
        theirs = odds(beats)
        probability, asked = mine.beats(theirs), f"beating {theirs.read_as}"
    if as_json:
        figures = {"mean": mine.mean, "deviation": mine.deviation, "probability": probability}
        print_json({"read_as": mine.read_as, **figures, "chances": list(mine.chances().items())})
        return
    from kiai.cli.render.charts import draw_odds

    draw_odds(mine, at_least, asked, probability)


def _faces(typed: str | None) -> list[int] | None:
    if typed is None:
        return None
    words = re.findall(r"[^\s,]+", typed)
    if not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise DiceError("--faces takes whole numbers with commas between them, as in 2,3,4.")
    return [int(word) for word in words]

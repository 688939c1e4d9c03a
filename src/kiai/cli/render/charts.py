"""A distribution, as bars in the terminal."""

from itertools import groupby

from rich.text import Text

from kiai.cli.render.screen import Screen
from kiai.dice.odds import Odds
from kiai.kernel.arithmetic import divide_up
from kiai.names import percent

_ROWS = 32
_WIDTH = 40
_UNSEEN = 1e-4  # of the likeliest total: rarer ones at either end share a row


def draw_odds(odds: Odds, at_least: int | None, asked: str, probability: float | None) -> None:
    screen, rows = Screen(), _rows(odds.chances())
    screen.title(f"{odds.read_as}: mean {odds.mean:,.2f}, deviation {odds.deviation:,.2f}")
    tallest = max(chance for _, _, chance in rows)
    table = [[Text(heading, "dim") for heading in ("total", "chance", "or more", "")]]
    for low, high, chance in rows:
        colour = "green" if at_least is not None and low >= at_least else "cyan"
        totals = Text(f"{low:,}" if low == high else f"{low:,} to {high:,}")
        or_more = Text(percent(odds.at_least(low)), "dim")
        drawn = Text(bar(chance / tallest, _WIDTH), colour)
        table.append([totals, Text(percent(chance)), or_more, drawn])
    screen.columns(table, right=(0, 1, 2))
    if probability is not None:
        screen.lines([f"The chance of {asked} is {percent(probability)}."], "bold")


def bar(share: float, width: int) -> str:
    whole, eighths = divmod(int(share * width * 8 + 0.5), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def _rows(chances: dict[int, float]) -> list[tuple[int, int, float]]:
    totals = list(chances)
    groups = [[total] for total in totals]
    if len(totals) > _ROWS:
        least = max(chances.values()) * _UNSEEN
        seen = [total for total in totals if chances[total] >= least]
        size = divide_up(seen[-1] - seen[0] + 1, _ROWS - 2)

        def row(total: int) -> int:
            return _ROWS if total > seen[-1] else max(-1, (total - seen[0]) // size)

        groups = [list(group) for _, group in groupby(totals, row)]
    return [(group[0], group[-1], sum(chances[total] for total in group)) for group in groups]

"""A recap as a page draws it, with each fighter's health over time."""

from typing import NamedTuple

from kiai.table.output.recap import Recap, Share
from kiai.table.output.story import Story
from kiai.table.reader import Reader
from kiai.table.seats import Viewer
from kiai.web.render.scenes import Album, StageFigure, figures_of

_SAMPLES = 48
_MOST_ROWS = 12


class HealthRow(NamedTuple):
    figure: StageFigure
    share: Share
    outline: str
    """The area under their health, in a box of 100 by 20."""


class DrawnRecap(NamedTuple):
    recap: Recap
    rows: list[HealthRow]
    left_out: int


def drawn_recap(fight: Reader, viewer: Viewer, story: Story, album: Album) -> DrawnRecap:
    """Where health is secret, the chart follows the words that were told of it."""
    recap, revisions = fight.recap(viewer), [told.revision for told in story.entries]
    last = len(revisions) - 1
    places = sorted({step * last // _SAMPLES for step in range(_SAMPLES + 1)})
    views = [fight.view_at(viewer, revisions[place]) for place in places]
    healths = [{each.key: each.share_of_health for each in view.in_order} for view in views]
    shares = {each.key: each for each in recap.shares}
    now = fight.view_at(viewer, fight.revision(viewer))
    carriers = {each.key for each in now.things if each.side}
    rows = [
        HealthRow(
            figure,
            shares.get(figure.key, Share(figure.key, figure.name, 0, 0)),
            _outline([each.get(figure.key, 0) for each in healths]),
        )
        for figure in figures_of(now, album)
        if not figure.thing or figure.key in shares or figure.key in carriers
    ]
    busiest = sorted(rows, key=lambda row: -row.share.dealt - row.share.taken)[:_MOST_ROWS]
    shown = sorted(busiest, key=lambda row: row.figure.side)
    return DrawnRecap(recap, shown, len(rows) - len(shown))


def _outline(healths: list[float]) -> str:
    width = 100 / len(healths)
    steps = (f"V{20 - 20 * each:.1f}H{width * place:.1f}" for place, each in enumerate(healths, 1))
    return f"M0 20{''.join(steps)}V20z"

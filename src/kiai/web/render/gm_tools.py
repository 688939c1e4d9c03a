"""All that the GM's tools and a fighter's menu show. It seldom changes, so each is drawn once."""

from typing import NamedTuple

from kiai.contract.system import AnySystem
from kiai.encounter.sides import FOES, foes_first
from kiai.kernel.offers import Offer, Option
from kiai.library.catalog import Recruit
from kiai.table.output.report import PlayedBy, Report

_ELSEWHERE = (
    "auto", "undo", "redo", "amend", "rolls", "replace", "amend accept", "amend cancel", "sheet",
    "recap", "next", "take back", "allow take back", "refuse take back",
)  # fmt: skip
"""The commands that have their own places on the page. Any other gets a tool."""


class Menu(NamedTuple):
    system: AnySystem
    name: str
    meters: tuple[tuple[str, str], ...]
    out: bool
    hidden: bool
    played: PlayedBy | None
    gm: bool
    eyes: str
    """The token with which the GM sees as their player does."""
    dice: tuple[Option, ...]


class Tools(NamedTuple):
    system: AnySystem
    token: str
    offers: tuple[Offer, ...]
    recruits: tuple[Recruit, ...]
    sides: tuple[str, ...]
    usual_side: str
    has_board: bool
    over: bool
    open_health: bool
    open_odds: bool

    @classmethod
    def of(
        cls, system: AnySystem, view: Report, token: str, recruits: tuple[Recruit, ...]
    ) -> "Tools":
        return cls(
            system,
            token,
            offers=tuple(offer for offer in view.commands if offer.verb not in _ELSEWHERE),
            recruits=recruits,
            sides=tuple(dict.fromkeys([*foes_first(each.side for each in view.fighters), FOES])),
            usual_side=FOES if any(each.side == FOES for each in view.fighters) else "",
            has_board=view.board is not None,
            over=view.over,
            open_health=view.open_health,
            open_odds=view.open_odds,
        )

"""What something waits for, such as a locked form."""

import re
from abc import abstractmethod
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from kiai.errors import Refused
from kiai.names import in_figures, keyword, quoted

if TYPE_CHECKING:
    from kiai.kernel.state import BaseFighter, BaseState


class When(Struct, frozen=True, tag_field="when"):
    @abstractmethod
    def holds(self, state: "BaseState[Any]", me: "BaseFighter") -> bool:
        """`me` is whoever waits."""


class FromRound(When, frozen=True, tag="round"):
    number: int

    def holds(self, state: "BaseState[Any]", me: "BaseFighter") -> bool:
        return state.round >= self.number

    def __str__(self) -> str:
        return f"round {self.number:,}"


class Wounded(When, frozen=True, tag="health"):
    percent: int

    def holds(self, state: "BaseState[Any]", me: "BaseFighter") -> bool:
        health = me.meter(me.health_key)
        return 100 * health.now <= self.percent * health.max

    def __str__(self) -> str:
        return "half health" if self.percent == 50 else f"{self.percent}% health"


class AllyFalls(When, frozen=True, tag="ally"):
    def holds(self, state: "BaseState[Any]", me: "BaseFighter") -> bool:
        allies = (f for f in state.fighters if f.side == me.side and f.character != me.character)
        return any(ally.has_fallen for ally in allies)

    def __str__(self) -> str:
        return "an ally falls"


class GMSays(When, frozen=True, tag="gm"):
    def holds(self, state: "BaseState[Any]", me: "BaseFighter") -> bool:
        return False

    def __str__(self) -> str:
        return "the GM says"


_SHARES = {"half": 50, "quarter": 25, "third": 33}
_HEALTH = re.compile(
    r"(?:at |below |under )?(?:a |one )?(?:(half|quarter|third)|([0-9]{1,3}) ?(?:%|percent))"
    r"(?: of)?(?: health| hp| hits)?"
)


@lru_cache(maxsize=256)
def read_when(typed: str) -> When | None:
    text = re.sub(r"^(when|once|until) |\.$", "", keyword(typed))
    if (share := _HEALTH.fullmatch(text)) and 0 < int(share[2] or 1) < 100:
        return Wounded(_SHARES.get(share[1]) or int(share[2]))
    if round := re.fullmatch(r"(?:from |in |on )?round (\w{1,6})", text):
        if (number := in_figures(round[1])).isdecimal():
            return FromRound(int(number))
    if re.fullmatch(r"(an? )?(ally|friend) (falls|is out|goes down)", text):
        return AllyFalls()
    if re.fullmatch(r"(the )?gm( says( so)?)?", text):
        return GMSays()
    if text == "always":
        return None
    raise Refused(
        f'{quoted(typed)} is not allowed. Write "half health", "25% health", "round 3", '
        '"an ally falls", "the GM says" or "always".'
    )

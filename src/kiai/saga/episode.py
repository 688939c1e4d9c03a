"""One fight of a saga, as the saga knows it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

STEM = r"[0-9]+(?:-[a-z0-9]+)*"
"""Of an episode's file. It can lead nowhere outside the saga's folder."""


class Overruling(Struct, frozen=True):
    """The GM has `set` a key of a member's sheet while they were in the open episode."""

    member: int
    key: str
    revision: int
    """The saga's, with it."""
    fight: int
    """The episode's entry at that moment."""


class Fate(Struct, frozen=True, omit_defaults=True):
    """Someone who did not see the fight out."""

    name: str
    what: Literal["fled", "died", "never came"]
    member: int | None = None
    is_secret: bool = False
    """Whether only the GM knew of them."""


class Episode(Struct, frozen=True, omit_defaults=True):
    title: str
    stem: Annotated[str, Meta(pattern=rf"\A{STEM}\Z")]
    cast: dict[int, int]
    """The fighter of each member who is in it."""
    source: str = ""
    """The prepared fight from which it started, if it was one in the saga's folder."""
    status: Literal["open", "recorded", "discarded"] = "open"
    winner: str | None = None
    goal: str = ""
    """The one by which it was won."""
    fates: tuple[Fate, ...] = ()
    overrulings: tuple[Overruling, ...] = ()
    is_overtaken: bool = False
    """Whether it was reopened after a later one was recorded. It then heals nobody."""
    step: int | None = None
    """The saga's, as it began, if it is a fight of a tournament or an adventure."""
    bout: int = 0

"""The ways in. The port that a request came by decides what it may do, and no header does."""

import re
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple, Self

from kiai.errors import Refused
from kiai.names import quoted

DOORS_WITH_A_TOKEN = ("api", "s", "t", "tools")
DOORS_FOR_ALL = ("", "static", "art")
_DOORS = ("gm", *DOORS_WITH_A_TOKEN, *DOORS_FOR_ALL)


class PublicAddress(NamedTuple):
    """Where a proxy or a tunnel shows Kiai."""

    origin: str
    root: str = ""
    """The path under that host, with no slash at its end."""

    def __str__(self) -> str:
        return self.origin + self.root

    @classmethod
    def read(cls, typed: str) -> Self:
        wrong = Refused(
            f"{quoted(typed)} is not an address for players. "
            "Give one such as https://kiai.example.org or https://example.org/kiai."
        )
        import httpx  # it is slow to load, and seldom needed

        try:
            url = httpx.URL(typed.strip())
        except httpx.InvalidURL:
            raise wrong from None
        host, root = url.netloc.decode(), url.path.rstrip("/")
        is_plain = re.fullmatch(r"[-\w.:\[\]]+(/[-\w.~]+)*", host + root, re.ASCII)
        has_more = url.userinfo or url.query or url.fragment
        if url.scheme not in ("http", "https") or not is_plain or has_more:
            raise wrong
        if root and (first := root.split("/")[1]) in _DOORS:
            raise Refused(f"Kiai's own pages are under /{first}. Choose another path, as in /kiai.")
        usual_port = ":443" if url.scheme == "https" else ":80"
        return cls(f"{url.scheme}://{host.removesuffix(usual_port)}", root)


@dataclass
class Entrance:
    is_local: bool = False
    """Whether it is for the computer that runs Kiai."""
    public: PublicAddress | None = None
    admits_the_gm: bool = True
    is_shut: bool = False


ENTRANCE = ContextVar[Entrance]("entrance")
"""The one that the request in hand came by."""


def root() -> str:
    """What each address in an answer must start with."""
    entrance = ENTRANCE.get(None)
    return entrance.public.root if entrance and entrance.public else ""

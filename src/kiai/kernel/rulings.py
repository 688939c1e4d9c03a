"""Rulings: how Kiai reads a rule, and on whose authority. Each is written once, in TOML."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")
Origin = Literal["book", "site", "reading", "house"]

ORIGINS = {
    "book": "stated on the game's combat pages",
    "site": "found elsewhere on the author's site",
    "reading": "Kiai's interpretation of an unclear or inconsistent text",
    "house": "Kiai's own, to fill a gap",
}


CITED_AS = {
    "book": "by the book",
    "site": "from the game's site",
    "reading": "Kiai's reading",
    "house": "house rule",
}
OWN = "own"
"""Cited in place of a ruling, for an entry that the GM has written."""


class Ruling(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    topic: str
    origin: Origin
    text: str
    switch: str | None = None


def load_table(package: str, name: str, shape: type[T]) -> T:
    """A TOML file that ships inside a system's package."""
    return msgspec.convert(tomllib.loads((files(package) / name).read_text("utf-8")), shape)


@cache
def load_rulings(package: str) -> dict[str, Ruling]:
    topics = load_table(package, "rulings.toml", dict[str, dict[str, dict[str, str]]])
    return {
        id: msgspec.convert({"id": id, "topic": topic, **ruling}, Ruling)
        for topic, rulings in topics.items()
        for id, ruling in rulings.items()
    }

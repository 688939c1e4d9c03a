"""How a piece is drawn. None of it changes a rule."""

import hashlib
import re
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, TypeAlias, get_args

from msgspec import Meta
from msgspec.structs import asdict, replace

from kiai.errors import Refused
from kiai.kernel.records import Name, Record, also_called
from kiai.names import keyword, listed, quoted, unnumbered

Creature: TypeAlias = Literal["person", "ape", "robot", "dinosaur", "hound", "drone"]
Object: TypeAlias = Literal[
    "crate", "rock", "tree", "wall", "house", "tower", "device", "car", "tank", "aircraft", "boat",
]  # fmt: skip
Body: TypeAlias = Literal[Creature, Object]
Build: TypeAlias = Literal["slim", "sturdy", "mighty", "round"]
Skin: TypeAlias = Literal[
    "fair", "tan", "brown", "dark", "green", "blue", "violet", "pink", "red", "grey"
]
Hair: TypeAlias = Literal[
    "spiky", "swept", "crop", "bob", "long", "ponytail", "topknot", "mohawk", "curls", "bald",
    "flame",
]  # fmt: skip
Clothes: TypeAlias = Literal["gi", "armor", "jacket", "robe", "suit"]
Color: TypeAlias = Literal[
    "black", "white", "grey", "brown", "red", "orange", "gold", "green", "teal", "blue", "violet",
    "pink",
]  # fmt: skip
Extra: TypeAlias = Literal[
    "tail", "antennae", "horns", "ears", "wings", "cape", "scarf", "headband", "visor", "glasses",
    "beard", "helmet", "hat",
]  # fmt: skip
OBJECTS: tuple[Object, ...] = get_args(Object)

_SIZES = {"tiny": 0.5, "small": 0.75, "normal": 1.0, "large": 1.4, "huge": 2.0, "giant": 3.5}
_SMALLEST, _LARGEST = 0.25, 10
_USUAL_SIZES = {"house": 1.9, "tower": 2.2, "tree": 1.5, "tank": 1.4, "aircraft": 1.5, "boat": 1.7}


def read_size(typed: str) -> float:
    """In times the height of a person."""
    number = typed.lower().replace(",", ".").strip("x× ")
    size = float(number) if re.fullmatch(r"[0-9]{0,3}\.?[0-9]{1,3}", number) else 0
    if not _SMALLEST <= (size := _SIZES.get(keyword(typed), size)) <= _LARGEST:
        raise Refused(
            f"{quoted(typed)} is not a size. Give a number from {_SMALLEST} to {_LARGEST}, where a "
            f"person is 1, or {listed(_SIZES, 'or')}."
        )
    return size


Size = Annotated[
    Name,
    Meta(description="as drawn: a person is 1", examples=[*_SIZES], extra={"read": read_size}),
]
_Color = Annotated[Color, also_called({"gray": "grey", "purple": "violet", "yellow": "gold"})]


class Look(Record, frozen=True, kw_only=True):
    """Whatever is left out follows from the name and the race."""

    OTHER_KEYS: ClassVar[dict[str, str]] = {"colour": "color", "hair_colour": "hair_color"}

    body: Annotated[Body, also_called({"beast": "dinosaur", "machine": "robot"})] | None = None
    build: Build | None = None
    skin: Annotated[Skin, also_called({"gray": "grey", "purple": "violet"})] | None = None
    hair: Hair | None = None
    hair_color: _Color | None = None
    clothes: Clothes | None = None
    color: _Color | None = None
    trim: _Color | None = None
    extras: tuple[Literal[Extra, "none"], ...] = ()

    def over(self, base: "Look") -> "Look":
        return replace(base, **{key: each for key, each in asdict(self).items() if each})

    def __str__(self) -> str:
        chosen = {
            key: listed(each) if key == "extras" else each for key, each in asdict(self).items()
        }
        return ", ".join(f"{key.replace('_', ' ')} {each}" for key, each in chosen.items() if each)


# A name must keep its look for good, so nothing below may ever be changed or reordered.
_DRAWN_FROM = {
    "build": "slim slim sturdy sturdy sturdy mighty round",
    "skin": "fair tan brown dark",
    "hair": "spiky swept crop bob long ponytail topknot mohawk curls bald",
    "hair_color": "black black brown brown red white grey teal violet blue green pink",
    "clothes": "gi gi armor jacket robe suit",
    "color": "red green teal blue violet pink black brown white",
    "trim": "white gold black grey orange",
    "extras": "none none none scarf headband glasses cape",
}
_BY_RACE = {
    "namek": Look(skin="green", hair="bald", extras=("antennae", "ears")),
    "half": Look(),
    "saiya": Look(hair_color="black", extras=("tail",)),
    "android": Look(clothes="suit", trim="grey", extras=("visor",)),
    "alien": Look(skin="blue", extras=("horns",)),
    "changeling": Look(skin="violet", clothes="armor", extras=("horns", "tail")),
    "cell": Look(skin="grey", hair="mohawk", clothes="armor", extras=("wings",)),
    "konack": Look(skin="pink", extras=("ears",)),
}
_BODY_WORDS: dict[Body, str] = {
    "dinosaur": "dinosaur dino raptor rex lizard dragon beast",
    "hound": "hound wolf dog tiger lion fox bear boar",
    "ape": "ape gorilla yeti",
    "robot": "robot mech mecha golem automaton",
    "drone": "drone probe",
    "device": "device bomb beacon generator machine console reactor",
    "crate": "crate box barrel",
    "rock": "rock boulder stone cliff",
    "tree": "tree palm oak pine",
    "wall": "wall fence barricade gate sandbags",
    "house": "house hut building shed barn temple shop",
    "tower": "tower pillar column lighthouse",
    "tank": "tank personnel",
    "aircraft": "jet plane helicopter flier ship spaceship",
    "boat": "boat submarine destroyer cruiser battleship carrier",
    "car": "car jeep truck van bus train motorcycle",
}


def body_for(name: str, *, is_alive: bool) -> Body | None:
    """What the words of a name suggest. A fighter is no object, whatever they are called."""
    words = re.findall(r"\w+", keyword(name))
    bodies = (body for body, each in _BODY_WORDS.items() if set(each.split()).intersection(words))
    return next((body for body in bodies if not (is_alive and body in OBJECTS)), None)


@lru_cache(maxsize=1_024)
def completed_look(look: Look | None, name: str, race: str, *, is_alive: bool) -> Look:
    usual = usual_look(name, race, body_for(name, is_alive=is_alive) or "person")
    return look.over(usual) if look else usual


@lru_cache(maxsize=1_024)
def usual_look(name: str, race: str = "", body: Body = "person") -> Look:
    """It has every key. All of a group look alike."""
    dice = hashlib.sha256(keyword(unnumbered(name)).encode()).digest()
    picks = {
        key: (options := each.split())[die % len(options)]
        for (key, each), die in zip(_DRAWN_FROM.items(), dice, strict=False)
    }
    look = replace(Look(body=body), **picks | {"extras": (picks["extras"],)})
    return next((each for word, each in _BY_RACE.items() if word in keyword(race)), Look()).over(
        look
    )


def size_of(look: Look, typed: str | None) -> float:
    return read_size(typed) if typed else _USUAL_SIZES.get(look.body or "", 1)

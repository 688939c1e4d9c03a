"""A draft on its map: the picture that it is fought on, and where each thing starts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kiai import pictures
from kiai.encounter.loading import Encounter
from kiai.errors import KeyPath, NoSuchLink
from kiai.kernel.events import GM, wording
from kiai.kernel.records import Point
from kiai.kernel.scenery import Scenery
from kiai.kernel.state import BaseFighter
from kiai.kernel.views import Asking, View, view
from kiai.library import drafts
from kiai.library.drafts import Draft
from kiai.library.typed import Typed, value_at
from kiai.names import fold


def keep_picture(draft: Draft, picture: bytes, name: str) -> tuple[str, tuple[int, int] | None]:
    """Its new name, beside the draft, and any grid that its old name gives."""
    grid = Scenery(backdrop=name).grid_of(*pictures.size_of_backdrop(picture))
    return drafts.keep_picture(Path(draft.folder), pictures.backdrop_from(picture)).stem, grid


def kept_picture(draft: Draft, stem: str) -> bytes:
    if not (stem.isalnum() and (file := Path(draft.folder, f"{stem}.webp")).is_file()):
        raise NoSuchLink
    return file.read_bytes()


def opening_view(encounter: Encounter) -> View:
    """Each piece's key is its id. Those who enter later are there too, as if hidden."""
    state = encounter.start()
    for piece in (each for each in state.pieces() if each.offstage):
        piece.offstage, piece.out, piece.hidden = False, "", True
    seen = view(encounter.system, state, GM, Asking(0, wording("")))
    return replace(seen, waiting_on=None)


def put(draft: Draft, typed: Typed, key: str, at: Point) -> None:
    """`key` is a piece's, or "zone" and a number. A group moves as one.

    Everyone else is given the place that they have, which might otherwise follow this one's.
    """
    encounter = replace(draft, typed=typed).encounter()
    if key.startswith("zone"):
        typed["zone"][int(key.removeprefix("zone"))]["at"] = _text(at)
        return
    moved = encounter.start().piece(int(key))
    if moved.carrier is not None:
        moved = encounter.start().piece(moved.carrier)
    for table, ids, was in _tables(draft, typed, encounter):
        if moved.id in ids:
            table["at"] = _text((was[0] + at[0] - moved.at[0], was[1] + at[1] - moved.at[1]))
        else:
            table.setdefault("at", _text(was))


def _text(at: Point) -> str:
    return "{}, {}".format(*at)


def _tables(
    draft: Draft, typed: Typed, encounter: Encounter
) -> Iterator[tuple[dict[str, Any], list[int], Point]]:
    """Each that places something, with the ids of all that go with it, and where it is now."""
    state, sheets = encounter.start(), typed.setdefault("fighter", [])
    aboard = {
        me.id: name for me in state.fighters if (name := encounter.system.posture(state, me).aboard)
    }
    for sheet in (each for each in encounter.setup.fighter if not each.carrier):
        made: list[BaseFighter] = [me for me in state.fighters if me.sheet.name == sheet.name]
        if made[0].id not in aboard:
            own = (each for each in sheets if fold(each.get("name", "")) == fold(sheet.name))
            if (table := next(own, None)) is None:
                sheets.append(table := {"name": sheet.name})
            yield table, [me.id for me in made], sheet.at or made[0].at
    paths: dict[str, KeyPath] = {name: path for path, name in encounter.setup.other_names().items()}
    for thing in (each for each in state.things if each.name in paths):
        crew = [id for id, name in aboard.items() if name == thing.name]
        yield value_at(typed, paths[thing.name]), [thing.id, *crew], thing.at


def add_object(draft: Draft, typed: Typed) -> str:
    """Returns its path. In a game with no things of its own, it is a bystander."""
    *within, key = path = (draft.system.setup.THINGS or [("fighter",)])[-1]
    table: Typed = {"name": "Rock"} | ({"bystander": True} if key == "fighter" else {})
    for step in within:
        typed = typed.setdefault(step, {})
    taken = {fold(each.get("name", "")) for each in typed.setdefault(key, [])}
    names = (f"Rock {n}" if n > 1 else "Rock" for n in range(1, len(taken) + 2))
    typed[key].append(table | {"name": next(each for each in names if fold(each) not in taken)})
    return ".".join((*path, str(len(typed[key]) - 1)))

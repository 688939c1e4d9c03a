"""What is being built in the builder: an encounter, a saga's next fight, or a saga's own tables."""

import hashlib
import os
import secrets
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai import storing
from kiai.contract.system import AnySystem
from kiai.encounter.adventures import Adventure
from kiai.encounter.foes import foe_called
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.own_tables import Tables, name_of
from kiai.encounter.party import Party
from kiai.encounter.sheet_files import SheetFolder, system_called
from kiai.encounter.sides import FOES, PARTY, foes_first, which_side
from kiai.encounter.walk import TOP, Walk
from kiai.errors import EncounterError, NoSuchLink, SaveError
from kiai.journal.file import NEWER
from kiai.kernel.powers.library import TABLES
from kiai.kernel.records import MAX_PIECES
from kiai.kernel.schema import type_info
from kiai.library.fields import SHAPE, SIDELESS
from kiai.library.folders import ENCOUNTERS, Location, child, saga_folder, subfolder
from kiai.library.typed import Converter, Posted, PostedForm, Typed
from kiai.saga.episode import Episode
from kiai.saga.reader import SagaReader
from kiai.saga.saga import Saga
from kiai.systems import SYSTEMS

VERSION = 3
_OWN = "own-"
"""The prefix of a working copy of a saga's tables, before their fingerprint."""
IN_USE = threading.RLock()


class Draft(Struct, omit_defaults=True):
    """An encounter as it has been typed so far, mistakes and all."""

    purpose: ClassVar[Literal["encounter", "episode", "tables"]] = "encounter"

    system_id: str
    typed: dict[str, Any]
    version: int = 1
    folder: str = ""
    """Where it has been read from, and where its picture is. This is never stored."""
    members: dict[str, str] = {}
    """In a saga, the name by which it knows each member, under their key."""

    @staticmethod
    def of(tables: dict[str, Any]) -> "Draft":
        """From the tables of a file. Only their system has to be right."""
        tables = Walk().keyed(tables)
        system = system_called(tables.pop("system", None))
        typed = Converter(system).from_file(type_info(system.setup), _with_foes(system, tables))
        return Draft(system.id, typed, VERSION)

    @property
    def system(self) -> AnySystem:
        return SYSTEMS[self.system_id]

    @property
    def title(self) -> str:
        return str(self.typed.get("title", "Untitled"))

    @property
    def names(self) -> tuple[str, ...]:
        fighters = [each for each in self.typed.get("fighter", ()) if "name" in each]
        return tuple(f"{each.get('count', '')} {each['name']}".strip() for each in fighters)

    def typed_in(self, posted: Posted) -> Typed:
        """An episode's switches are the saga's, unless it says otherwise."""
        form = PostedForm(self.system, posted, "rules." if self.joined_by() else None)
        return form.typed(type_info(self.system.setup))

    @property
    def is_blank(self) -> bool:
        return not any(self.typed.values())

    def joined_by(self) -> Party | None:
        return None

    def newcomer(self) -> dict[str, Any]:
        """The keys with which a fighter starts."""
        return {}

    def is_begun(self, fighter: Typed) -> bool:
        return {key: each for key, each in fighter.items() if each != []} != self.newcomer()

    def tables(self) -> dict[str, Any]:
        party, fighters = self.joined_by(), self.typed.get("fighter", ())
        owners = [self.typed, party.tables if party else {}, *(f.get("own", {}) for f in fighters)]
        defined = {name_of(each) for own in owners for kind in TABLES for each in own.get(kind, ())}
        tables = Converter(self.system, defined).to_file(type_info(self.system.setup), self.typed)
        return {"system": self.system_id, **tables}

    @property
    def sides(self) -> list[str]:
        """Those that there are so far, with the foes' first."""
        fighters = (each for each in self.typed.get("fighter", ()) if not _is_sideless(each))
        sides = [side_of(each) for each in fighters if not self.only_places(each)]
        return foes_first([PARTY, *sides] if self.joined_by() else sides)

    def only_places(self, fighter: Typed) -> bool:
        """Whether the table says only where and when a member of the party starts."""
        party, given = self.joined_by(), {key for key, each in fighter.items() if each != []}
        return bool(party and party.is_placed_by(fighter.get("name", ""), given - {"name"}))

    def encounter(self) -> Encounter:
        return self.against(self.joined_by())

    def against(self, party: Party | None, least_sides: int = 2) -> Encounter:
        fighters, where = enumerate(self.typed.get("fighter", ())), TOP.key("fighter")
        sideless = (where.item(n, each.get("name")) for n, each in fighters if _is_sideless(each))
        unasked = [each.key("side").problem(which_side(self.sides)) for each in sideless]
        folder = Path(self.folder) if self.folder else None
        try:
            encounter = from_tables(
                self.tables(), "This encounter", folder=folder, party=party, least_sides=least_sides
            )
        except EncounterError as error:
            raise EncounterError.of([*unasked, *error.problems]) if unasked else error from None
        if unasked:
            raise EncounterError.of(unasked)
        return encounter


def side_of(fighter: Typed) -> str:
    """A fighter with none is a side alone, and a bystander with none is on none."""
    return str(fighter.get("side") or ("" if fighter.get("bystander") else fighter.get("name", "")))


def _is_sideless(fighter: Typed) -> bool:
    return fighter.get(SHAPE) == SIDELESS and "side" not in fighter


def _with_foes(system: AnySystem, tables: dict[str, Any]) -> dict[str, Any]:
    """A ready-made foe that is only named gets its figures, to be seen and changed."""
    sheets = SheetFolder(None, system, Walk())

    def filled(fighter: object) -> object:
        is_a_foe = isinstance(fighter, dict) and foe_called(system, str(fighter.get("sheet")))
        return sheets.with_sheet(fighter) if is_a_foe else fighter

    if not isinstance(fighters := tables.get("fighter"), list) or len(fighters) > MAX_PIECES:
        return tables
    return tables | {"fighter": list(map(filled, fighters))}


class EpisodeDraft(Draft, kw_only=True):
    """It has only the foes."""

    purpose = "episode"

    party: Party

    def joined_by(self) -> Party:
        return self.party

    def newcomer(self) -> dict[str, Any]:
        return {"side": FOES}


class TablesDraft(Draft):
    purpose = "tables"

    def own(self) -> Tables:
        tables = super().tables()
        return {key: tables[key] for key in self.system.powers.kinds() if key in tables}

    def tables(self) -> dict[str, Any]:
        return {"system": self.system_id, **self.own()}

    def encounter(self) -> Encounter:
        return from_tables(self.tables(), "The saga", least_sides=0)


def _place(data: Path, where: Location) -> Path:
    folder = saga_folder(data, where.saga) if where.saga else data
    return child(folder / ENCOUNTERS, f"{where.name}.json")


def path_of(data: Path, where: Location) -> Path:
    if not os.path.lexists(path := _place(data, where)):
        raise NoSuchLink
    return path


def read(path: Path) -> Draft:
    with IN_USE:
        draft = storing.read_json(path, Draft)
    if draft.system_id not in SYSTEMS.entries:
        raise SaveError(path, f'It is for "{draft.system_id}", which this Kiai does not know.')
    if draft.version > VERSION:
        raise SaveError(path, NEWER)
    converter, kind = Converter(draft.system), type_info(draft.system.setup)
    if not converter.fits(kind, draft.typed):
        raise SaveError(path, "It is damaged: it is not an encounter as the builder writes one.")
    if draft.version < VERSION:
        draft.typed = converter.upgraded(kind, draft.typed, draft.version)
    return replace(draft, version=VERSION, folder=str(path.parent))


def write(path: Path, draft: Draft) -> None:
    with IN_USE:
        stored = Draft(draft.system_id, draft.typed, VERSION, members=draft.members)
        storing.write(path, msgspec.json.encode(stored))


def rename(path: Path, title: str) -> None:
    with IN_USE:
        (draft := read(path)).typed["title"] = title
        write(path, draft)


def is_a_working_copy(where: Location) -> bool:
    return where.name.startswith(_OWN)


def members_of(saga: SagaReader) -> dict[str, str]:
    return {key: name for key, (name, _) in saga.members.items()}


def create(data: Path, tables: dict[str, Any], saga: str = "") -> Location:
    draft = Draft.of(tables)
    if saga:
        with Saga(saga_folder(data, saga)).reading() as reader:
            draft.members = members_of(reader)
    _begin(_place(data, where := Location(secrets.token_hex(6), saga)), draft)
    return where


def copy_fights(data: Path, adventure: Adventure, saga: str) -> None:
    """Each becomes one of the saga's prepared fights."""
    folder = subfolder(saga_folder(data, saga), ENCOUNTERS)
    for tables in adventure.encounters.values():
        scene = tables.get("scene", {})
        if picture := adventure.pictures.get(scene.get("backdrop", "")):
            scene = scene | {"backdrop": keep_picture(folder, picture).name}
        create(data, tables | {"scene": scene}, saga)


def keep_picture(folder: Path, encoded: bytes) -> Path:
    storing.write(file := folder / f"{hashlib.sha256(encoded).hexdigest()[:12]}.webp", encoded)
    return file


def _begin(path: Path, draft: Draft) -> None:
    subfolder(path.parent, ".")
    write(path, draft)


def yet_to_play(folder: Path, episodes: Iterable[Episode]) -> list[Path]:
    """A saga's fights that are being prepared, and from which no episode has started."""
    played, paths = {each.source for each in episodes}, folder.glob(f"{ENCOUNTERS}/*.json")
    return [each for each in paths if not (each.name.startswith(_OWN) or each.stem in played)]


def _fingerprint(tables: Tables) -> str:
    return _OWN + hashlib.sha256(msgspec.json.encode(tables)).hexdigest()[:12]


def working_copy(data: Path, saga: str, *, afresh: bool) -> Location:
    """Of the saga's own tables as they now are, with whatever has been typed into it."""
    with Saga(saga_folder(data, saga)).reading() as reader:
        tables = reader.tables()
    where = Location(_fingerprint(tables), saga)
    with IN_USE:
        if not os.path.lexists(path := _place(data, where)) or afresh:
            _begin(path, Draft.of({"system": reader.system.id, **tables}))
    return where


def hand_in(data: Path, where: Location, draft: TablesDraft) -> None:
    """A working copy becomes the saga's own, unless those have changed since it was made."""
    saga = Saga(saga_folder(data, where.saga))
    saga.redefine(lambda tables: _fingerprint(tables) == where.name, draft.own())
    storing.delete(_place(data, where))

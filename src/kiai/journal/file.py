"""One SQLite file, to which every accepted input appends an entry. See docs/saves.md."""

import hashlib
import os
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai import storing
from kiai.errors import SaveError
from kiai.journal import leftovers
from kiai.journal.leftovers import address_of
from kiai.kernel.dice import Rolled
from kiai.kernel.events import Event

SECONDS_TO_WAIT = 30
NEWER = "It was made by a newer Kiai. Update Kiai to open it."
BUSY = "Another program is using it."
ENTRY_VERSION = 2
_MOST_BYTES = 64_000_000
"""The most that one entry may hold, unpacked."""
_TABLES = (
    "CREATE TABLE fight (system TEXT NOT NULL, seed TEXT NOT NULL, proposal TEXT)",
    """CREATE TABLE entry (
        revision INTEGER PRIMARY KEY, shows INTEGER NOT NULL, parent INTEGER, undo_to INTEGER,
        redo_to INTEGER, question INTEGER NOT NULL, state_version INTEGER NOT NULL,
        record BLOB NOT NULL, moment BLOB NOT NULL
    )""",
)
_PORTRAITS = """CREATE TABLE IF NOT EXISTS portrait (
    owner TEXT PRIMARY KEY, digest INTEGER NOT NULL, image BLOB NOT NULL
) WITHOUT ROWID"""
_TITLE = "CREATE TABLE IF NOT EXISTS title (title TEXT NOT NULL, revision INTEGER NOT NULL)"
_AUDIENCES = """CREATE TABLE IF NOT EXISTS audience (
    revision INTEGER PRIMARY KEY, sides TEXT NOT NULL, lineup INTEGER NOT NULL
)"""
"""These three are outside the history. Each is made when it is first needed."""
NO_PORTRAIT = b""
"""As an image, it says that the drawn figure is wanted, whatever other portrait would serve."""


class Lineage(NamedTuple):
    """Where an entry stands among the others, by revision."""

    revision: int
    shows: int
    """The played entry whose snapshot it holds: itself, unless it is an undo or a redo."""
    parent: int | None
    """The played entry before it in the story."""
    undo_to: int | None
    """The played entry from which its line started."""
    redo_to: int | None
    question: int
    """The revision at which its open question was first asked."""
    state_version: int


class Audience(NamedTuple):
    """Who is shown an entry that not everyone is, beside the GM."""

    revision: int
    sides: frozenset[str | None] = frozenset()
    lineup: int = 0
    """It is the same for entries at which everyone was on the same side."""


class Entry(Struct, frozen=True, omit_defaults=True):
    """What came in, and what came of it."""

    input: dict[str, Any]
    line: str = ""
    rolls: list[Rolled] = []
    events: list[Event] = []
    version: int = 1


SharedReads: TypeAlias = dict[tuple[str, tuple[object, ...]], Any]

_LINEAGE = ", ".join(Lineage._fields)
_AudienceRow: TypeAlias = tuple[Annotated[int, msgspec.Meta(gt=0)], str, int]


@lru_cache(maxsize=64)
def _sides(stored: str) -> frozenset[str | None]:
    return msgspec.json.decode(stored, type=frozenset[str | None])


@lru_cache(maxsize=8)  # everyone at a table reads the same few
def _unpacked(packed: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    unpacked = unpacker.decompress(packed, _MOST_BYTES)
    if not unpacker.eof:
        raise zlib.error
    return unpacked


class Journal:
    """One connection to a save. It waits `patience` seconds for another program to let go.

    Given `rows`, it asks the file only what is not already there, and adds what it learns.
    """

    KIND: ClassVar[str] = "save"
    APPLICATION_ID: ClassVar[int] = int.from_bytes(b"KIAI")
    FORMAT_VERSION: ClassVar[int] = 2

    def __init__(
        self,
        path: Path | None,
        label: str,
        patience: float = SECONDS_TO_WAIT,
        rows: SharedReads | None = None,
    ) -> None:
        self.path, self.label, self._patience, self._rows = path, label, patience, rows
        self._connected: sqlite3.Connection | None = None

    @property
    def _connection(self) -> sqlite3.Connection:
        self._connected = self._connected or self._connect()
        return self._connected

    def _connect(self) -> sqlite3.Connection:
        if self.path and not os.path.isfile(self.path):  # noqa: PTH113 - `is_file` may raise
            raise SaveError(self.label, f"There is no such {self.KIND}.")
        if self.path:
            leftovers.settle(self.path, self.label)
        return sqlite3.connect(
            address_of(self.path.absolute()) if self.path else ":memory:",
            timeout=self._patience,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )

    def check_format(self) -> None:
        if self._one("PRAGMA application_id")[0] != self.APPLICATION_ID:
            raise self._foreign()
        if self._one("PRAGMA user_version")[0] > self.FORMAT_VERSION:
            raise SaveError(self.label, NEWER)

    def check_whole(self) -> None:
        """For a file from elsewhere: it holds a journal and nothing else, and every entry reads."""
        self.check_format()
        objects = set(self._all("SELECT type, name FROM sqlite_master"))
        if objects - {("table", "portrait"), ("table", "title"), ("table", "audience")} != {
            ("table", "fight"),
            ("table", "entry"),
        }:
            raise self.damaged()
        for digest in self.portraits().values():
            self.portrait(digest)
        self.audiences(self.head().revision)
        if self._one("PRAGMA integrity_check") != ("ok",):
            raise self.damaged()
        for revision in range(self.head().revision + 1):
            self.lineage(revision), self.entry(revision), self.snapshot(revision)

    def copy_to(self, path: Path) -> None:
        """Copy it as it stands at one moment, whoever is writing."""
        with self._as_save_error(), closing(sqlite3.connect(path)) as copy:
            self._connection.execute("BEGIN")
            try:
                self.check_format()  # takes the lock with patience; the copy would wait for ever
                self._connection.backup(copy)
            finally:
                self._connection.rollback()

    def create(self, system: str, seed: int, first: Entry, state: object, version: int) -> None:
        """Its entry 0 is given an identity."""
        self._connection.execute(f"PRAGMA application_id = {self.APPLICATION_ID}")
        self._connection.execute(f"PRAGMA user_version = {self.FORMAT_VERSION}")
        for statement in _TABLES:
            self._connection.execute(statement)
        self._connection.execute(
            "INSERT INTO fight (system, seed) VALUES (?, ?)", (system, str(seed))
        )
        first = replace(first, input=first.input | {"id": new_identity()})
        self.append(Lineage(0, 0, None, None, None, 0, version), first, msgspec.json.encode(state))

    def close(self) -> None:
        if self._connected:
            self._connected.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. It takes the lock first, so that what is read inside it stays true."""
        with self._as_save_error():
            # To spill a long line's pages early, SQLite would shut readers out until its end.
            self._connection.execute("PRAGMA cache_spill = OFF")
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    @contextmanager
    def decoding(self) -> Iterator[None]:
        try:
            yield
        except (zlib.error, msgspec.MsgspecError, ValueError):
            raise self.damaged() from None

    def damaged(self) -> SaveError:
        return SaveError(self.label, f"The {self.KIND} is damaged, and has been left as it is.")

    def _foreign(self) -> SaveError:
        return SaveError(self.label, f"It is not a Kiai {self.KIND}.")

    @contextmanager
    def _as_save_error(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:  # of SQLite's own message, which quotes the damaged bytes
            raise self.damaged() from None
        except sqlite3.Error as error:
            name, trouble = getattr(error, "sqlite_errorname", ""), f"Cannot use it ({error})."
            if name == "SQLITE_NOTADB":
                raise self._foreign() from None
            if name in ("", "SQLITE_ERROR") or name.startswith("SQLITE_CORRUPT"):
                raise self.damaged() from None
            if name == "SQLITE_FULL" or (self.path and storing.has_no_room(self.path.parent)):
                trouble = storing.DISK_FULL
            if name.startswith("SQLITE_BUSY"):
                trouble = BUSY
            raise SaveError(self.label, f"{trouble} Nothing has changed.") from None

    def _all(self, query: str, *parameters: object) -> Any:
        rows = {} if self._rows is None else self._rows
        if (query, parameters) not in rows:
            with self._as_save_error():
                rows[query, parameters] = self._connection.execute(query, parameters).fetchall()
        return rows[query, parameters]

    def _one(self, query: str, *parameters: object) -> Any:
        if not (rows := self._all(query, *parameters)):
            raise self.damaged()
        return rows[0]

    def system_and_seed(self) -> tuple[str, int]:
        row = self._one("SELECT system, seed FROM fight")
        with self.decoding():
            system, seed = msgspec.convert(row, tuple[str, str])
            return system, int(seed)

    def identity(self) -> str:
        """What tells it from any other that has had its name. Its copies have the same.

        It is empty for a journal of the first two releases.
        """
        return str(self.entry(0).input.get("id", ""))

    def head(self) -> Lineage:
        return self._lineage(f"SELECT {_LINEAGE} FROM entry ORDER BY revision DESC LIMIT 1")

    def lineage(self, revision: int) -> Lineage:
        return self._lineage(f"SELECT {_LINEAGE} FROM entry WHERE revision = ?", revision)

    def _lineage(self, query: str, *parameters: object) -> Lineage:
        with self.decoding():
            lineage = msgspec.convert(self._one(query, *parameters), Lineage)
        earlier = lineage.parent, lineage.undo_to, lineage.redo_to
        leads_back = all(0 <= each < lineage.revision for each in earlier if each is not None)
        if not (leads_back and 0 <= lineage.shows <= lineage.revision):
            raise self.damaged()
        return lineage

    def count_of_rewinds(self) -> int:
        """How many entries are an undo, a redo or the start of an amendment."""
        query = "SELECT count(*) FROM entry WHERE revision AND parent IS NOT revision - 1"
        return int(self._one(query)[0])

    def entry(self, revision: int) -> Entry:
        with self.decoding():
            return msgspec.json.decode(self._blob("record", revision), type=Entry)

    def snapshot(self, revision: int) -> bytes:
        with self.decoding():
            return self._blob("moment", revision)

    def _blob(self, column: Literal["record", "moment"], revision: int) -> bytes:
        row = self._one(f"SELECT {column} FROM entry WHERE revision = ?", revision)
        return _unpacked(msgspec.convert(row, tuple[bytes])[0])

    def fingerprint(self, revision: int) -> int:
        """What tells this entry from one of the same number in another version of the save."""
        query = "SELECT seed, record, moment FROM fight LEFT JOIN entry ON revision = ?"
        return zlib.crc32(repr(self._one(query, revision)).encode())

    def append(self, lineage: Lineage, record: Entry, snapshot: bytes) -> None:
        if self._one("PRAGMA user_version")[0] < self.FORMAT_VERSION:
            self._connection.execute(f"PRAGMA user_version = {self.FORMAT_VERSION}")
        record = replace(record, version=ENTRY_VERSION)
        blobs = zlib.compress(msgspec.json.encode(record)), zlib.compress(snapshot)
        self._connection.execute(f"INSERT INTO entry VALUES ({'?, ' * 8}?)", (*lineage, *blobs))

    def proposal(self) -> str | None:
        """The amendment that the GM has been shown, and has yet to accept."""
        with self.decoding():
            return msgspec.convert(self._one("SELECT proposal FROM fight"), tuple[str | None])[0]

    def propose(self, proposal: str | None) -> None:
        self._connection.execute("UPDATE fight SET proposal = ?", (proposal,))

    def _has_table(self, name: str) -> bool:
        return (name,) in self._all("SELECT name FROM sqlite_master")

    def audiences(self, until: int) -> list[Audience]:
        """In order. An entry that has none is shown to everyone."""
        if not self._has_table("audience"):
            return []
        rows = self._all("SELECT * FROM audience WHERE revision <= ? ORDER BY revision", until)
        with self.decoding():
            return [
                Audience(revision, _sides(sides), lineup)
                for revision, sides, lineup in msgspec.convert(rows, list[_AudienceRow])
            ]

    def keep_audience(self, audience: Audience) -> None:
        revision, sides, lineup = audience
        row = revision, msgspec.json.encode(sorted(sides, key=str)).decode(), lineup
        self._connection.execute(_AUDIENCES)
        self._connection.execute("REPLACE INTO audience VALUES (?, ?, ?)", row)

    def title_since(self, revision: int) -> str | None:
        """The one that it has been given outside the history, if that was at or after then."""
        if not self._has_table("title"):
            return None
        with self.decoding():
            title, given_at = msgspec.convert(self._one("SELECT * FROM title"), tuple[str, int])
        return title if given_at >= revision else None

    def retitle(self, title: str) -> None:
        self._connection.execute(_TITLE)
        self._connection.execute("DELETE FROM title")
        self._connection.execute("INSERT INTO title VALUES (?, ?)", (title, self.head().revision))

    def portraits(self) -> dict[str, int]:
        """Each owner's digest. That of `NO_PORTRAIT` is 0."""
        if not self._has_table("portrait"):
            return {}
        with self.decoding():
            rows = self._all("SELECT owner, digest FROM portrait")
            return dict(msgspec.convert(rows, list[tuple[str, int]]))

    def portrait(self, digest: int) -> bytes:
        with self.decoding():
            row = self._one("SELECT image FROM portrait WHERE digest = ? LIMIT 1", digest)
            return msgspec.convert(row, tuple[bytes])[0]

    def keep_portrait(self, owner: str, image: bytes | None) -> None:
        self._connection.execute(_PORTRAITS)
        self._connection.execute("DELETE FROM portrait WHERE owner = ?", (owner,))
        if image is not None:
            digest = int.from_bytes(hashlib.sha256(image).digest()[:6]) if image else 0
            self._connection.execute(
                "INSERT INTO portrait VALUES (?, ?, ?)", (owner, digest, image)
            )

    def parting(self, old: int, new: int) -> tuple[int, list[int]]:
        """Where the stories up to two played entries part, and the newer one's entries after."""
        after = []
        while old != new:
            if new > old:
                after.append(new)
                new = self.lineage(new).parent or 0
            else:
                old = self.lineage(old).parent or 0
        return old, after[::-1]


def new_identity() -> str:
    return secrets.token_hex(4)

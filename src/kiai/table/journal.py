"""A save: one SQLite file, to which every accepted input appends an entry. See docs/saves.md."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from kiai.errors import SaveError
from kiai.kernel.events import Event
from kiai.table.moment import Rolled

APPLICATION_ID = int.from_bytes(b"KIAI")
FORMAT_VERSION = 1

_SECONDS_TO_WAIT = 30
_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE fight (system TEXT NOT NULL, seed TEXT NOT NULL, proposal TEXT)",
    """CREATE TABLE entry (
        revision INTEGER PRIMARY KEY, shows INTEGER NOT NULL, parent INTEGER, undo_to INTEGER,
        redo_to INTEGER, question INTEGER NOT NULL, state_version INTEGER NOT NULL,
        record BLOB NOT NULL, moment BLOB NOT NULL
    )""",
)


class Links(NamedTuple):
    """Where an entry stands among the others, by revision."""

    revision: int
    shows: int
    """The played entry whose moment it holds: itself, unless it is an undo or a redo."""
    parent: int | None
    """The played entry before it in the story."""
    undo_to: int | None
    """The played entry from which its line started."""
    redo_to: int | None
    question: int
    """The revision at which its open question was first asked."""
    state_version: int


class Record(Struct, frozen=True, omit_defaults=True):
    """What came in, and what came of it."""

    input: dict[str, Any]
    line: str = ""
    rolls: list[Rolled] = []
    events: list[Event] = []


_LINKS = ", ".join(Links._fields)


class Journal:
    def __init__(self, connection: sqlite3.Connection, label: str) -> None:
        self._connection = connection
        self.label = label

    @classmethod
    def _connect(cls, path: Path | None) -> "Journal":
        label = str(path or "The fight")
        address = f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:"
        with _as_save_error(label):
            connection = sqlite3.connect(
                address,
                timeout=_SECONDS_TO_WAIT,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        return cls(connection, label)

    @classmethod
    @contextmanager
    def creating(cls, path: Path | None, system: str, seed: int) -> Iterator["Journal"]:
        """A new save, which exists only if the whole block succeeds. With no path, in memory."""
        try:
            if path:
                path.touch(exist_ok=False)
        except FileExistsError:
            raise SaveError(f"{path} already exists, and Kiai never overwrites a file.") from None
        except OSError as error:
            raise SaveError(f"{path}: Cannot make it: {error.strerror}.") from None
        journal = cls._connect(path)
        try:
            with journal.writing():
                for statement in _SCHEMA:
                    journal._connection.execute(statement)
                journal._connection.execute(
                    "INSERT INTO fight (system, seed) VALUES (?, ?)", (system, str(seed))
                )
                yield journal
        except BaseException:
            journal.close()
            if path:
                path.unlink()
            raise

    @classmethod
    def open(cls, path: Path) -> "Journal":
        if not os.path.isfile(path):  # noqa: PTH113 - `Path.is_file` raises on an overlong name
            raise SaveError(f"{path}: There is no such save.")
        journal = cls._connect(path)
        try:
            if journal._one("PRAGMA application_id")[0] != APPLICATION_ID:
                raise SaveError(f"{path}: It is not a Kiai save.")
            if journal._one("PRAGMA user_version")[0] > FORMAT_VERSION:
                raise SaveError(newer(path))
        except SaveError:
            journal.close()
            raise
        return journal

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. It takes the lock first, so that what is read inside it stays true."""
        with _as_save_error(self.label):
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
        except (zlib.error, msgspec.MsgspecError, TypeError, ValueError):
            raise SaveError(_damaged(self.label)) from None

    def _one(self, query: str, *parameters: object) -> Any:
        with _as_save_error(self.label):
            row = self._connection.execute(query, parameters).fetchone()
        if row is None:
            raise SaveError(_damaged(self.label))
        return row

    def system_and_seed(self) -> tuple[str, int]:
        system, seed = self._one("SELECT system, seed FROM fight")
        with self.decoding():
            return str(system), int(seed)

    def head(self) -> Links:
        return self._links(f"SELECT {_LINKS} FROM entry ORDER BY revision DESC LIMIT 1")

    def links(self, revision: int) -> Links:
        return self._links(f"SELECT {_LINKS} FROM entry WHERE revision = ?", revision)

    def _links(self, query: str, *parameters: object) -> Links:
        with self.decoding():
            links = msgspec.convert(self._one(query, *parameters), Links)
        if links.parent is not None and links.parent >= links.revision:
            raise SaveError(_damaged(self.label))
        return links

    def record(self, revision: int) -> Record:
        [stored] = self._one("SELECT record FROM entry WHERE revision = ?", revision)
        with self.decoding():
            return msgspec.json.decode(zlib.decompress(stored), type=Record)

    def moment(self, revision: int) -> bytes:
        [stored] = self._one("SELECT moment FROM entry WHERE revision = ?", revision)
        with self.decoding():
            return zlib.decompress(stored)

    def append(self, links: Links, record: Record, moment: bytes) -> None:
        blobs = zlib.compress(msgspec.json.encode(record)), zlib.compress(moment)
        self._connection.execute(f"INSERT INTO entry VALUES ({'?, ' * 8}?)", (*links, *blobs))

    def proposal(self) -> str | None:
        """The amendment that the GM has been shown, and has yet to accept."""
        proposal: str | None = self._one("SELECT proposal FROM fight")[0]
        return proposal

    def propose(self, proposal: str | None) -> None:
        self._connection.execute("UPDATE fight SET proposal = ?", (proposal,))

    def parting(self, old: int, new: int) -> tuple[int, list[int]]:
        """Where the stories up to two played entries part, and the newer one's entries after."""
        after = []
        while old != new:
            if new > old:
                after.append(new)
                new = self.links(new).parent or 0
            else:
                old = self.links(old).parent or 0
        return old, after[::-1]


def newer(label: object) -> str:
    return f"{label}: It was made by a newer Kiai. Update Kiai to open it."


def _damaged(label: str) -> str:
    return f"{label}: The save is damaged, and has been left as it is."


@contextmanager
def _as_save_error(label: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            raise SaveError(f"{label}: It is not a Kiai save.") from None
        if name in ("", "SQLITE_ERROR") or name.startswith("SQLITE_CORRUPT"):
            raise SaveError(_damaged(label)) from None
        raise SaveError(f"{label}: Cannot use it ({error}). Nothing has changed.") from None


def looks_like_a_save(path: Path) -> bool:
    """Rather than like an encounter file: by its name, or else by how it starts."""
    if path.suffix.lower() == ".kiai":
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"

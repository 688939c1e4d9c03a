"""The rollback journal that SQLite leaves beside a file when Kiai is killed in a commit.

SQLite plays it back into whatever file has that name, which would damage a backup that has been
copied there since. Its layout is at https://www.sqlite.org/fileformat.html.
"""

import os
import shutil
import sqlite3
import tempfile
import threading
from contextlib import closing, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from kiai import storing
from kiai.errors import SaveError

_COUNTER = slice(24, 28)
"""In a file's first page, how many commits it has had."""
_SETTLING = threading.Lock()


def address_of(path: PurePath, mode: str = "rw") -> str:
    """A URI, so that a missing file is not made. SQLite takes no host in one, as in //nas/games."""
    escaped = quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")
    return f"file:///{escaped}?mode={mode}"


def settle(path: Path, label: str) -> None:
    """Play a leftover journal back if it is this file's, and otherwise set it aside."""
    # On Windows a stat opens the file, which puts off its deletion at the end of a commit. Under
    # Wine the next reader would then take it for a leftover, and take the commit back.
    if not os.access(leftover := path.with_name(f"{path.name}-journal"), os.F_OK):
        return
    # Closing a file drops this process's locks on it, so it is read only if nobody is writing.
    with _SETTLING:
        if _error_on_reading(path, "ro") != "SQLITE_READONLY_ROLLBACK":
            return
        try:
            with suppress(FileNotFoundError):  # another program has just settled it
                if not _belongs(leftover, path):
                    storing.set_aside(leftover)
        except OSError as error:
            raise SaveError(label, f"Cannot read it: {error.strerror}.") from None
        _error_on_reading(path, "rw")


def _error_on_reading(path: Path, mode: str) -> str:
    address = address_of(path.absolute(), mode)
    try:
        with closing(sqlite3.connect(address, timeout=0, uri=True)) as connection:
            connection.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return error.sqlite_errorname
    return ""


def _belongs(leftover: Path, path: Path) -> bool:
    """A file that is not whole without it needs it. So does one that it leaves whole and recent."""
    with tempfile.TemporaryDirectory() as scratch:
        alone = Path(shutil.copyfile(path, Path(scratch, "alone")))
        if not _is_whole(alone):
            return True
        played = Path(shutil.copyfile(path, Path(scratch, "played")))
        shutil.copyfile(leftover, Path(scratch, "played-journal"))
        return _is_whole(played) and _commits(alone) - _commits(played) in (0, 1)


def _is_whole(path: Path) -> bool:
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        return bool(connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)])
    return False


def _commits(path: Path) -> int:
    with path.open("rb") as file:
        return int.from_bytes(file.read(_COUNTER.stop)[_COUNTER])

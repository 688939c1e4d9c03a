"""Writing a file whole or not at all, whenever the disk fills or the power goes."""

import contextlib
import errno
import itertools
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from kiai.errors import SaveError

T = TypeVar("T")

WINDOWS = os.name == "nt"
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\..*)?", re.IGNORECASE)
_SECONDS_BETWEEN_TRIES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


DISK_FULL = "The disk is full. Free some space, as by emptying Kiai's trash, and try again."
_LITTLE_ROOM = 64_000


def has_no_room(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        return shutil.disk_usage(folder).free < _LITTLE_ROOM
    return False


def is_for_lack_of_room(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def cannot(deed: str, path: object, error: OSError) -> SaveError:
    """`deed` is what has failed, such as "write it"."""
    is_full = is_for_lack_of_room(error)
    return SaveError(path, DISK_FULL if is_full else f"Cannot {deed}: {error.strerror}.")


def write(path: Path, content: bytes, *, overwrite: bool = True, private: bool = False) -> None:
    """Only its owner can read a `private` file."""
    with whole(path, overwrite=overwrite, private=private) as part, part.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def whole(path: Path, *, overwrite: bool, private: bool = False) -> Iterator[Path]:
    """An empty file to fill, which becomes `path` only if the block succeeds."""
    target, part = _target_and_part(path)
    try:
        part.touch(0o600 if private else 0o666, exist_ok=False)
        yield part
        (_replace if overwrite else _claim)(part, target)
    except FileExistsError:
        raise SaveError(path, "It already exists, and Kiai never overwrites a file.") from None
    except OSError as error:
        raise cannot("write it", path, error) from None
    finally:
        with contextlib.suppress(OSError):
            part.unlink()


@contextlib.contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """An empty folder to fill, which becomes `path` only if the block succeeds."""
    target, part = _target_and_part(path)
    try:
        if os.path.lexists(target) and (not target.is_dir() or any(target.iterdir())):
            raise SaveError(path, "It already exists, and Kiai never overwrites anything.")
        part.mkdir()
        yield part
        if target.is_dir():
            target.rmdir()  # Windows cannot rename onto even an empty one
        _patiently(lambda: part.rename(target))
    except OSError as error:
        raise cannot("write it", path, error) from None
    finally:
        shutil.rmtree(part, ignore_errors=True)


def _target_and_part(path: Path) -> tuple[Path, Path]:
    check_name(path)
    target = Path(os.path.realpath(path))
    return target, target.parent / f".kiai-{secrets.token_hex(6)}.part"


def unused(folder: Path, stem: str, suffix: str) -> Path:
    """A path with that stem, or else with a number after it."""
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    paths = (folder / (each + suffix) for each in stems)
    return next(path for path in paths if not os.path.lexists(path))


@contextlib.contextmanager
def deleted_on_failure(path: Path) -> Iterator[None]:
    """Delete a new file unless the block succeeds."""
    try:
        yield
    except BaseException:
        with contextlib.suppress(SaveError):
            delete(path)
        raise


def move(path: Path, to: Path) -> None:
    """A file or a folder, to where nothing is yet."""
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        _patiently(lambda: path.rename(to))
    except OSError as error:
        raise cannot("move it", path, error) from None


def read_json(path: Path, shape: type[T]) -> T:
    if not os.path.isfile(path):  # noqa: PTH113 - `Path.is_file` may raise
        raise SaveError(path, "It is not a file, or is a link to one that has gone.")
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except OSError as error:
        raise SaveError(path, f"Cannot read it: {error.strerror}.") from None
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
        raise SaveError(path, "It is damaged or cut off.") from None


def set_aside(path: Path) -> Path:
    try:
        return path.rename(path.with_name(f"{path.name}.{secrets.token_hex(2)}.damaged"))
    except OSError as error:
        raise SaveError(path, f"It is damaged, and cannot be moved: {error.strerror}.") from None


def check_name(path: Path) -> None:
    if WINDOWS and _DEVICE.fullmatch(path.name):
        raise SaveError(path, "To Windows that is a device, not a file. Choose another name.")


def delete(path: Path) -> None:
    try:
        _patiently(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise SaveError(path, f"Cannot delete it: {error.strerror}.") from None


def _claim(part: Path, target: Path) -> None:
    """The name is taken first, so that of two who want it only one gets it."""
    target.touch(exist_ok=False)
    try:
        _replace(part, target)
    except BaseException:
        target.unlink()
        raise


def _replace(part: Path, target: Path) -> None:
    _patiently(lambda: part.replace(target))


def _patiently(change: Callable[[], object]) -> None:
    """Windows cannot replace or delete a file for as long as anyone is reading it."""
    for seconds in _SECONDS_BETWEEN_TRIES if WINDOWS else ():
        with contextlib.suppress(PermissionError):
            change()
            return
        time.sleep(seconds)
    change()

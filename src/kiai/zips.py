"""Unpacking a zip file that may have come from anyone."""

import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from kiai.errors import SaveError

MAX_BYTES = 250_000_000
"""The limit on the file, and on all that is in it."""
MAX_FILES = 5_000
TOO_LARGE = f"It is over the limit for an import: {MAX_BYTES // 10**6} MB, or {MAX_FILES:,} files."
CLUTTER = re.compile(r"/$|^__MACOSX/|(?:^|/)(?:\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)$")
"""Folders, and what a desktop leaves in them."""

_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_OF_A_BAD_ZIP = zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError

Naming = Callable[[list[str]], dict[str, str]]
"""From all the names in a zip, those to take, each with its safe name in the folder."""


def unpack(file: Path, folder: Path, label: str, naming: Naming, damaged: str) -> None:
    try:
        size = file.stat().st_size
        packed = file.open("rb")
    except OSError as error:
        raise SaveError(label, f"Cannot read it: {error.strerror}.") from None
    with packed:
        if size > MAX_BYTES:
            raise SaveError(label, TOO_LARGE)
        try:
            with zipfile.ZipFile(packed) as archive:
                for own, member in _members(archive, label, naming).items():
                    (target := folder / own).parent.mkdir(exist_ok=True)
                    with archive.open(member) as source, target.open("xb") as copy:
                        shutil.copyfileobj(source, copy)
        except (*_OF_A_BAD_ZIP, FileExistsError):
            raise SaveError(label, damaged) from None


def _members(archive: zipfile.ZipFile, label: str, naming: Naming) -> dict[str, zipfile.ZipInfo]:
    """zipfile reads no more of a member than the size that it declares."""
    every = archive.infolist()
    if len(every) > 2 * MAX_FILES or sum(each.file_size for each in every) > MAX_BYTES:
        raise SaveError(label, TOO_LARGE)
    own = naming([each.orig_filename for each in every])
    kept = [each for each in every if each.orig_filename in own]
    members = {own[each.orig_filename]: each for each in kept}
    if len(members) > MAX_FILES + 1:
        raise SaveError(label, TOO_LARGE)
    if any(stat.S_ISLNK(each.external_attr >> 16) for each in kept):
        raise SaveError(label, "It holds a link to a file outside itself.")
    is_odd = any(each.header_offset < 0 or each.compress_type not in _METHODS for each in kept)
    if is_odd or len(members) < len(kept):
        raise zipfile.BadZipFile
    return members

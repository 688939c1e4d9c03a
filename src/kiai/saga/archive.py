"""A saga as one zip file, to move it or to keep it safe."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec

from kiai import storing
from kiai.errors import SaveError
from kiai.journal.file import BUSY, Journal
from kiai.names import quoted
from kiai.saga.episode import STEM
from kiai.saga.journal import ENCOUNTERS, EPISODES, JOURNAL, SavedSaga, episode_path
from kiai.saga.reader import SagaReader
from kiai.saga.seats import THE_GM
from kiai.table.history.saved_fight import SavedFight
from kiai.zips import CLUTTER, MAX_BYTES, MAX_FILES, TOO_LARGE, unpack

_CONTENTS = "contents.json"
"""It names every other file, so that one that has been taken out or put in is noticed."""
_DRAFT = re.compile(rf"{ENCOUNTERS}/[0-9a-f]{{12}}\.(?:json|webp)")
"""A fight that is being prepared, or a picture for one."""
_OURS = re.compile(rf"{re.escape(JOURNAL)}|{EPISODES}/{STEM}\.kiai|{_DRAFT.pattern}")
_THE_JOURNAL = re.compile(rf"(?:[^/.][^/]*/)?{re.escape(JOURNAL)}")
_UNFINISHED = re.compile(r"(?:^|/)own-\w+\.json$")
"""The builder's working copies."""
_LONGEST_CONTENTS = 100 * MAX_FILES
_DAMAGED = "It is damaged, or is not a saga that Kiai has exported."


def export(folder: Path, file: Path) -> list[str]:
    """Its journal, every episode that it has ever named, and the fights being prepared.

    Returns a sentence on each episode that cannot be read, and is left out.
    """
    with storing.whole(file, overwrite=False) as part, tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        with SavedSaga.store(folder).journal() as journal:
            journal.copy_to(copy / JOURNAL)
        notes = _copy_episodes(folder, copy)
        files = {_name(each, copy): each for each in copy.rglob("*") if each.is_file()}
        drafts = {_name(each, folder): each for each in (folder / ENCOUNTERS).glob("*")}
        files |= {name: each for name, each in drafts.items() if _DRAFT.fullmatch(name)}
        if len(files) > MAX_FILES or sum(f.stat().st_size for f in files.values()) > MAX_BYTES:
            raise SaveError(folder, f"{TOO_LARGE} Copy its folder instead.")
        with zipfile.ZipFile(part, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(_CONTENTS, msgspec.json.encode(sorted(files)))
            for name in sorted(files):
                archive.write(files[name], name)
    return notes


def left_out(folder: Path) -> list[str]:
    """What `export` would say."""
    with tempfile.TemporaryDirectory() as scratch:
        with SavedSaga.store(folder).journal() as journal:
            journal.copy_to(Path(scratch, JOURNAL))
        return _copy_episodes(folder, Path(scratch))


def _copy_episodes(folder: Path, copy: Path) -> list[str]:
    """`copy` has the journal already."""
    (copy / EPISODES).mkdir()
    notes = []
    for stem, title in _episodes(copy, str(folder)).items():
        save = episode_path(folder, stem)
        try:
            with closing(Journal(save, str(save))) as journal:
                journal.copy_to(episode_path(copy, stem))
            _check_episode(copy, stem)
        except SaveError as error:
            if error.trouble == storing.DISK_FULL or error.trouble.startswith(BUSY):
                raise
            episode_path(copy, stem).unlink(missing_ok=True)
            if title or save.exists():
                notes.append(
                    f'The episode "{title or stem}" ({save.name}) is left out. {error.trouble}'
                )
    return notes


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _episodes(folder: Path, label: str) -> dict[str, str]:
    """Each that could be brought back, with its title if it is part of the saga as it stands."""
    with SavedSaga.store(folder, label).reading() as saga:
        stems: dict[str, str] = {}
        for revision in range(saga.head.revision + 1):
            stems |= {each.stem: "" for each in saga.state(revision).episodes[-1:]}
        return stems | {each.stem: each.title for each in saga.state().told_episodes}


def restore(file: Path, folder: Path, label: str) -> None:
    """Nothing is at `folder` until all of it has been read and checked."""
    with storing.whole_folder(folder) as part:
        (_copy if file.is_dir() else _unpack)(file, part, label)
        try:
            _check(part)
        except SaveError as error:
            raise SaveError(label, f"{Path(error.file).name}: {error.trouble}") from None


def _copy(source: Path, folder: Path, label: str) -> None:
    """An export that has been unzipped, or a saga's own folder."""
    paths = (each for depth in ("*", "*/*", "*/*/*") for each in source.glob(depth))
    files = {_name(each, source): each for each in islice(paths, 2 * MAX_FILES) if each.is_file()}
    names = _own_names(files, label)
    if len(names) > MAX_FILES or sum(files[name].stat().st_size for name in names) > MAX_BYTES:
        raise SaveError(label, TOO_LARGE)
    for name, own in names.items():
        if own != _CONTENTS:
            (folder / own).parent.mkdir(exist_ok=True)
            shutil.copyfile(files[name], folder / own)


def _own_names(names: Iterable[str], label: str) -> dict[str, str]:
    """Each file's name within the saga, which may be inside one more folder."""
    plain = {name: name.replace("\\", "/") for name in names}
    plain = {name: each for name, each in plain.items() if not _is_clutter(each)}
    roots = [each.removesuffix(JOURNAL) for each in plain.values() if _THE_JOURNAL.fullmatch(each)]
    if len(roots) != 1:
        raise SaveError(label, _DAMAGED)
    own = {name: each.removeprefix(roots[0]) for name, each in plain.items()}
    for name, each in own.items():
        if not (plain[name].startswith(roots[0]) and (each == _CONTENTS or _OURS.fullmatch(each))):
            raise SaveError(label, f"It holds {quoted(name)}, which is no part of a saga.")
    return own


def _is_clutter(name: str) -> bool:
    return bool(CLUTTER.search(name) or _UNFINISHED.search(name))


def _unpack(file: Path, folder: Path, label: str) -> None:
    unpack(file, folder, label, partial(_own_names, label=label), _DAMAGED)
    try:
        with (folder / _CONTENTS).open("rb") as contents:
            named = msgspec.json.decode(contents.read(_LONGEST_CONTENTS))
    except (FileNotFoundError, msgspec.DecodeError, ValueError, RecursionError):
        raise SaveError(label, _DAMAGED) from None
    (folder / _CONTENTS).unlink()
    if named != sorted(_name(each, folder) for each in folder.rglob("*") if each.is_file()):
        raise SaveError(label, _DAMAGED)


def _check_episode(folder: Path, stem: str) -> None:
    with closing(Journal(episode_path(folder, stem), f"{stem}.kiai")) as journal:
        journal.check_whole()
        SavedFight(journal).snapshot()


def _check(folder: Path) -> None:
    with SavedSaga.store(folder, JOURNAL).journal() as journal:
        journal.check_whole()
    for stem in _episodes(folder, JOURNAL):
        if episode_path(folder, stem).exists():
            _check_episode(folder, stem)
    with SavedSaga.store(folder, JOURNAL).reading() as saga:
        SagaReader(saga).view(THE_GM)

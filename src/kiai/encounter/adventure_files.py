"""Reading an adventure from its folder or its zip, which may have come from a stranger."""

import io
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from functools import cache, partial
from importlib.resources import files as package_files
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from kiai import storing, zips
from kiai.contract.system import AnySystem
from kiai.encounter import backdrops, files
from kiai.encounter.adventures import MOST_HEROES, Adventure, Plot, SceneTable, stand_in
from kiai.encounter.bracket import MOST_ENTRANTS
from kiai.encounter.knockout import Knockout
from kiai.encounter.loading import from_tables
from kiai.encounter.own_tables import as_tables
from kiai.encounter.scaling import standing_alone
from kiai.encounter.sheet_files import system_called
from kiai.encounter.walk import Walk, Where
from kiai.errors import EncounterError, KiaiError, Refused, SaveError
from kiai.kernel.scenery import Scenery
from kiai.kernel.schema import type_info
from kiai.names import Lookup, keyword, quoted, suggestion
from kiai.pictures import BACKDROP, backdrop_from, picture_in

PLOT = "adventure.toml"
_TAKEN = ".toml", ".png", ".jpg", ".jpeg", ".webp"
_PRYING = re.compile(r"^/|^\w:|(?:^|/)\.\.(?:/|$)")
_UNPORTABLE = re.compile(r"[:\0-\x1f]")
"""On Windows, a colon would name a drive or a stream."""
_MOST_RIVALS = MOST_ENTRANTS - MOST_HEROES
_DAMAGED = "It is damaged, or is not a zip file."


@cache
def bundled_adventures() -> Lookup[Path]:
    found = Path(str(package_files(__package__) / "stories")).iterdir()
    return Lookup("adventure", {each.name: each for each in sorted(found)})


@cache
def bundled_plot(name: str) -> tuple[AnySystem, Plot]:
    """Enough to list it by, which is far quicker than reading its fights."""
    return _plot_in(bundled_adventures().find(name), name)


@cache
def bundled_adventure(name: str) -> Adventure:
    return _read(bundled_adventures().find(name), name)


def is_an_adventure(source: str) -> bool:
    """Rather than an encounter or a save."""
    path = Path(source)
    if os.path.lexists(path):
        return path.is_dir() or path.suffix.lower() == ".zip" or path.name.lower() == PLOT
    return keyword(source) in map(keyword, bundled_adventures().entries)


def load_adventure(source: str) -> Adventure:
    """From a folder, its `adventure.toml`, a zip, or a bundled one's name."""
    if os.path.lexists(source):
        path = Path(source)
        return adventure_in(path.parent if path.name.lower() == PLOT else path, source)
    if is_an_adventure(source):
        return bundled_adventure(source)
    hint = suggestion(source, bundled_adventures().entries)
    raise EncounterError(f"{source}: There is no such folder, zip or bundled adventure. {hint}")


def adventure_in(path: Path, label: str) -> Adventure:
    """It is read from a copy of its own files, so that it can name no other."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            if path.is_dir():
                _copy(path, Path(scratch), label)
            else:
                zips.unpack(path, Path(scratch), label, partial(_own_names, label=label), _DAMAGED)
        except OSError as error:
            raise storing.cannot("read it", label, error) from None
        return _read(Path(scratch), label)


def write_out(name: str, folder: Path) -> None:
    source = bundled_adventures().find(name)
    with storing.whole_folder(folder) as part:
        for each in source.iterdir():
            shutil.copyfile(each, part / each.name)


def zipped(name: str) -> bytes:
    """A bundled one."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w", strict_timestamps=False) as archive:
        for each in sorted(bundled_adventures().find(name).iterdir()):
            archive.write(each, each.name)
    return packed.getvalue()


def _copy(source: Path, folder: Path, label: str) -> None:
    found = [each.name for each in islice(source.iterdir(), zips.MAX_FILES + 1)]
    own = _own_names(found, label)
    if link := next((name for name in own if (source / name).is_symlink()), None):
        raise SaveError(label, f"{quoted(link)} is a link, which may lead outside it.")
    own = {name: each for name, each in own.items() if (source / name).is_file()}
    if (
        len(found) > zips.MAX_FILES
        or sum((source / n).stat().st_size for n in own) > zips.MAX_BYTES
    ):
        raise SaveError(label, zips.TOO_LARGE)
    for name, each in own.items():
        shutil.copyfile(source / name, folder / each)


def _own_names(names: Iterable[str], label: str) -> dict[str, str]:
    """The files that an adventure could name: those beside its plot, which may be in one folder."""
    plain = {name: name.replace("\\", "/") for name in names}
    if prying := next((name for name, each in plain.items() if _PRYING.search(each)), None):
        raise SaveError(label, f"It holds {quoted(prying)}, which leads outside it.")
    paths = {
        name: PurePosixPath(each) for name, each in plain.items() if not zips.CLUTTER.search(each)
    }
    plots = [each for each in paths.values() if each.name.lower() == PLOT and len(each.parts) < 3]
    if len(plots) != 1:
        raise SaveError(label, f"An adventure has one {PLOT}, and this has {len(plots) or 'none'}.")
    own = {
        name: PLOT if path == plots[0] else path.name
        for name, path in paths.items()
        if path.parent == plots[0].parent and path.suffix.lower() in _TAKEN
        if not _UNPORTABLE.search(path.name)
    }
    for name in own.values():
        storing.check_name(Path(name))
    return own


def _plot_in(folder: Path, label: str) -> tuple[AnySystem, Plot]:
    walk, file = Walk(), f"{label}: {PLOT}"
    raw = files.parse(files.read_text(folder / PLOT, file), file)
    try:
        raw = walk.keyed(raw)
        system = system_called(raw.pop("system", None))
        raw["scene"] = list(map(_counting_levels, as_tables(raw.get("scene", []))))
        plot: Plot = walk.read(raw, type_info(Plot))
        for problem in () if walk.problems else plot.problems(system):
            walk.report(Where.within(plot, problem.path), problem.message)
        walk.refuse_if_flawed()
    except Refused as error:
        raise _of(label, error) from None
    return system, plot


def _counting_levels(scene: object) -> object:
    """`level = true` is one."""
    if not isinstance(scene, dict):
        return scene
    is_a_flag = {key for key in scene if keyword(key) == "level" and isinstance(scene[key], bool)}
    return scene | {key: int(scene[key]) for key in is_a_flag}


def _of(label: str, error: KiaiError) -> EncounterError:
    problems = list(map(str, error.problems)) or [str(error)]
    return EncounterError("\n".join(f"{label}: {each}" for each in problems))


def _read(folder: Path, label: str) -> Adventure:
    system, plot = _plot_in(folder, label)
    reading, walk = _Reading(folder, system), Walk()
    try:
        for place, scene in enumerate(plot.scene):
            key = "fight" if scene.fight else "tournament"
            for at, read in ((key, reading.encounter_of), ("backdrop", reading.picture_of)):
                try:
                    read(scene)
                except KiaiError as error:
                    walk.report(Where.within(plot, ("scene", place, at)), str(error))
        walk.refuse_if_flawed()
    except Refused as error:
        raise _of(label, error) from None
    return Adventure(system.id, plot, reading.encounters, reading.pictures)


class _Reading:
    """Each fight is tried with one hero who stands in for the party."""

    def __init__(self, folder: Path, system: AnySystem) -> None:
        self._folder, self._party = folder, stand_in(system)
        self.encounters: dict[str, dict[str, Any]] = {}
        self.pictures: dict[str, bytes] = {}

    def encounter_of(self, scene: SceneTable) -> None:
        if not (name := scene.encounter):
            return
        if name not in os.listdir(self._folder):  # noqa: PTH208
            hint = suggestion(name, (each.name for each in self._folder.glob("*.toml")))
            raise Refused(f"There is no file {quoted(name)} beside {PLOT}. {hint}")
        raw = files.parse(files.read_text(self._folder / name, name), name)
        raw = {"system": self._party.system} | Walk().keyed(raw)
        encounter = from_tables(raw, name, folder=self._folder, party=self._party)
        if scene.tournament and len(Knockout.of(encounter).entrants) - 1 > _MOST_RIVALS:
            raise Refused(f"It may have {_MOST_RIVALS} entrants, to leave room for the heroes.")
        self.encounters[name] = standing_alone(encounter, self._party)
        self._keep(encounter.setup.scene)

    def picture_of(self, scene: SceneTable) -> None:
        self._keep(Scenery(backdrop=scene.backdrop))

    def _keep(self, scenery: Scenery) -> None:
        if (name := scenery.picture) and name not in self.pictures:
            file = backdrops.file_of(scenery, self._folder)
            self.pictures[name] = backdrop_from(picture_in(file, BACKDROP))

"""Cover: smoke, light and objects."""

from functools import lru_cache

from kiai.kernel.arithmetic import Modifier, total_of
from kiai.systems.zt import tables
from kiai.systems.zt.sheets import Covered
from kiai.systems.zt.state import Fighter, State, Thing


@lru_cache(maxsize=256)
def _cover(
    scene: tuple[str, ...], covered: Covered | None = None, by: str = ""
) -> tuple[Modifier, ...]:
    modifiers = tuple((tables.SCENE_COVER[name].modifier, name) for name in scene)
    if covered in tables.OBJECT_COVER:
        return (*modifiers, (tables.OBJECT_COVER[covered], by))
    return modifiers


def _haze(state: State, target: Fighter | Thing) -> tuple[str, ...]:
    """The thickest smoke and the poorest light, of the scene and of the zones that they are in."""
    if not target.zones:
        return state.scene.cover
    in_zones = filter(None, (state.script.zones[id].cover for id in target.zones))
    names = [*state.scene.cover, *map(tables.SCENE_COVER.spelling, in_zones)]
    names.sort(key=lambda name: tables.SCENE_COVER[name].modifier)
    return tuple({tables.SCENE_COVER[name].kind: name for name in names}.values())


def smoke_and_light(state: State, target: Fighter) -> tuple[Modifier, ...]:
    return _cover(_haze(state, target))


def shelter(state: State, target: Fighter | Thing) -> Thing | None:
    """The object that the target is behind."""
    return None if target.behind is None else state.thing(target.behind)


def fully_covered(state: State, target: Fighter | Thing) -> bool:
    return target.behind is not None and state.thing(target.behind).covered == "full"


def cover(state: State, target: Fighter | Thing, *, past_object: bool) -> tuple[Modifier, ...]:
    """The modifiers that make the target harder to hit."""
    if thing := None if past_object else shelter(state, target):
        return _cover(_haze(state, target), thing.covered, thing.name)
    return _cover(_haze(state, target))


def cover_dv(state: State, target: Fighter) -> int:
    thing = shelter(state, target)
    return _dv(_haze(state, target), thing.covered if thing else None)


@lru_cache(maxsize=256)
def _dv(scene: tuple[str, ...], covered: Covered | None) -> int:
    return total_of(_cover(scene, covered))


def leave_cover_of(state: State, thing: Thing) -> None:
    """The thing has moved, and shelters nobody."""
    for fighter in state.fighters:
        if fighter.behind == thing.id:
            fighter.behind = None

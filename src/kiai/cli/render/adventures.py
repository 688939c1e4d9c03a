"""An adventure in a terminal: what `check` and `sim` say of one."""

from functools import partial
from pathlib import Path

from kiai.cli.options import print_json
from kiai.cli.render.results import draw_rates
from kiai.cli.render.screen import Screen
from kiai.encounter.adventure_files import load_adventure
from kiai.names import counted, listed
from kiai.saga.playthroughs import USUAL_HEROES, USUAL_TIMES, Playthroughs, play_through
from kiai.saga.saga import Saga
from kiai.sim.running import Simulator
from kiai.sim.sizing import sized


def show_checked(source: str, *, as_json: bool) -> None:
    adventure = load_adventure(source)
    plot, warnings = adventure.plot, list(adventure.plot.warnings())
    scenes, endings = [s.name for s in plot.scene], [s.name for s in plot.scene if s.is_an_ending]
    if as_json:
        checked = {"system": adventure.system_id, "title": plot.title, "scenes": scenes}
        print_json(checked, endings=endings, fights=list(adventure.encounters), warnings=warnings)
        return
    (screen := Screen()).title(plot.title)
    sizes = counted(len(scenes), "scene"), counted(len(adventure.encounters), "fight")
    screen.lines([f"It has no errors: {listed(sizes)}, ending in {listed(endings, 'or')}."])
    screen.lines((f"Warning: {each}" for each in warnings), "yellow")


def played_through(
    source: str, party: str | None, heroes: int | None, how: Simulator
) -> Playthroughs:
    adventure, sizer = load_adventure(source), partial(sized, simulator=how)
    times = USUAL_TIMES if how.fights is None else how.fights
    if party is None:
        return play_through(
            adventure, USUAL_HEROES if heroes is None else heroes, times, how.seed, sizer
        )
    with Saga(Path(party)).reading() as saga:
        return saga.ventures.play_through(adventure, times, how.seed, sizer)


def show_played(played: Playthroughs, *, as_json: bool) -> None:
    if as_json:
        print_json(played)
        return
    (screen := Screen()).title(played.title)
    screen.aside(
        f"{counted(played.played, 'play-through')} by {listed(played.heroes)}, seed {played.seed}"
    )
    screen.lines([""])
    draw_rates(screen, "Ends there", {each.scene: each for each in played.endings})
    length = {key: f"{each:.1f}" for key, each in played.length.items()}
    told = (
        "On average: {scenes} scenes, {fights} fights, {rounds} rounds, {questions} questions each."
    )
    screen.lines(["", told.format_map(length)])
    screen.lines(
        [f"{played.unfinished:,} never reached an ending."] if played.unfinished else [], "yellow"
    )

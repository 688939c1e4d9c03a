"""`kiai sim`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from kiai import storing
from kiai.cli.options import (
    AsJson,
    Bots,
    Rules,
    Seed,
    WithParty,
    argument,
    is_an_adventure,
    load_encounter,
    option,
    pairs,
    party_in,
)
from kiai.errors import Refused
from kiai.names import listed, printable

_POINTS_FOR_A_TITLE = 3


def _points(typed: str) -> float:
    return float(typed.rstrip(" %"))


def sim(
    encounter: Annotated[
        str, argument("ENCOUNTER|SAVE", "A file, an example's name, a saved fight or an adventure.")
    ],
    fights: Annotated[
        int | None, option("N", "By default, enough to know each win rate to one point.")
    ] = None,
    within: Annotated[
        float | None, option("POINTS", "Stop at that precision instead.", parser=_points)
    ] = None,
    seed: Seed = None,
    workers: Annotated[int | None, option("N", "One for each core.")] = None,
    bots: Bots = None,
    rules: Rules = None,
    party: WithParty = None,
    heroes: Annotated[int | None, option("N", "For an adventure: that many new ones (3).")] = None,
    tournament: Annotated[bool, typer.Option("--tournament", help="As a knockout.")] = False,
    compare: Annotated[str | None, option("SWITCH[=A,B]", "Compare values of a switch.")] = None,
    sweep: Annotated[str | None, option('"WHO FIGURE=A..B"', "Try a range of one figure.")] = None,
    steps: Annotated[int, option("N", "How many values a sweep tries.")] = 7,
    find: Annotated[
        str | None, option("SIDE=PERCENT", "With --sweep: seek the value for a win rate.")
    ] = None,
    balance: Annotated[
        str | None, option("SIDE=PERCENT", "Scale the other sides to get that win rate.")
    ] = None,
    write: Annotated[str | None, option("FILE", "With --balance: write it to a new file.")] = None,
    tell: Annotated[
        Literal["typical", "upset"] | None, typer.Option(help="Tell one fight, blow by blow.")
    ] = None,
    csv: Annotated[str | None, option("FILE", "Write the results as CSV.")] = None,
    html: Annotated[str | None, option("FILE", "Write a report with charts.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play many fights, to see whether an encounter is fair, or who wins a save from here.

    Example: kiai sim warlord --sweep "Warlord hits=300..900" --html report.html
    """
    from kiai.cli.render import results
    from kiai.encounter import scaling
    from kiai.encounter.knockout import Knockout
    from kiai.library.folders import looks_like_a_save
    from kiai.sim import balancing, seeking, whatif
    from kiai.sim.titles import Titles

    what_ifs = _named(compare=compare, sweep=sweep, balance=balance)
    if len(what_ifs) > 1:
        raise Refused(f"Vary one thing at a time: {listed(what_ifs, 'or')}.")
    if find and not sweep:
        raise Refused('--find needs a figure to vary, as in --sweep "Warlord hits=300..900".')
    if write is not None and not balance:
        raise Refused("--write is for a balanced encounter. Give --balance too, as in Heroes=60.")
    if tell and what_ifs:
        raise Refused(f"--tell goes with a single simulation, not with {what_ifs[0]}.")
    if fights is not None and within is not None:
        raise Refused("Say when to stop in one way: --fights or --within.")
    if balance and within is None:
        within = 100 * balancing.USUAL_MARGIN
    is_a_story = is_an_adventure(encounter)
    of_one_fight = [*what_ifs, *_named(tell=tell, csv=csv, html=html, bot=bots)]
    if is_a_story:
        of_one_fight += _named(rule=rules, within=within, tournament=tournament)
    if (is_a_story or tournament) and of_one_fight:
        raise Refused(f"{of_one_fight[0]} is for a single encounter.")
    if heroes is not None and (party or not is_a_story):
        raise Refused("--heroes is for an adventure that is given no --party.")
    if tournament and fights is None and within is None:
        within = _POINTS_FOR_A_TITLE
    files = results.report_files(csv=csv, html=html)
    chosen = pairs(bots, "--bot", "Heroes=search")
    simulating = results.simulating(fights, within, seed, chosen, workers)
    if is_a_story:
        from kiai.cli.render import adventures

        with simulating as simulator:
            played = adventures.played_through(encounter, party, heroes, simulator)
        adventures.show_played(played, as_json=as_json)
        return
    if tournament:
        loaded = load_encounter(encounter, rules, party_in(party), least_sides=1)
        with simulating as simulator:
            titles = simulator("Tournaments", Titles(loaded.system, Knockout.of(loaded)))
        results.present_titles(titles, as_json=as_json)
        return
    if looks_like_a_save(Path(encounter)):
        if others := [*what_ifs, *_named(rule=rules, party=party)]:
            raise Refused(f"A save is simulated as it stands, and so takes no {others[0]}.")
        results.of_a_save(Path(encounter), simulating, tell, files, as_json=as_json)
        return
    if write is not None:
        results.check_new_file(Path(write))
    loaded = load_encounter(encounter, rules, joining := party_in(party))
    with simulating as simulator:
        if compare:
            study = whatif.compare(loaded, compare, simulator)
        elif sweep and find:
            swept, goal = whatif.read_sweep(loaded, sweep), seeking.read_goal(loaded, find)
            study = seeking.seek(loaded, swept, goal, simulator)
        elif sweep:
            study = whatif.sweep(loaded, whatif.read_sweep(loaded, sweep), steps, simulator)
        elif balance:
            study = balancing.balance(loaded, seeking.read_goal(loaded, balance), simulator)
        else:
            study = whatif.plain(loaded, simulator)
    results.present(loaded, study, tell, as_json=as_json)
    results.write(loaded, study, files)
    if write is not None and study.found is None:
        print(f"Nothing is written to {printable(write)}.", file=sys.stderr)
    elif write is not None:
        text = scaling.as_a_file(scaling.changed(loaded, study.changes), joining)
        storing.write(Path(write), text.encode(), overwrite=False)
        print(f"{printable(write)} is written.", file=sys.stderr)


def _named(**options: object) -> list[str]:
    return [f"--{name}" for name, value in options.items() if value]

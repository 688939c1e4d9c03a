"""Fights played by pressing the buttons that a page draws, as a newcomer would."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

from bench.timing import Rows
from kiai import Table, load, simulate
from kiai.encounter.foes import foes_of
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import PARTY
from kiai.errors import Refused
from kiai.kernel.offers import is_required, suggested
from kiai.saga.creation import Choices, Wizard
from kiai.systems import SYSTEMS
from kiai.table.output.picks import Pick
from kiai.table.parse.courses import LINE
from kiai.table.seats import THE_GM, Viewer
from kiai.web.render.choices import Keypad, keypads

BUNDLED = (
    "showdown-zt", "showdown-combo", "showdown-fireball",
    "hostage-on-the-dam", "the-marsh-beacon", "out-of-the-mine",
)  # fmt: skip
GAMES = "zt", "combo", "fireball"
FIGHTS, FIGHTS_WITH_EACH_FOE, MOST_PRESSES = 200, 10, 600
LINES_BEFORE = 250.45
"""The mean for the saves of the same fights, as 08a83b9 tells them: with every action."""


@cache
def encounter(name: str) -> Encounter:
    """A bundled one or, for "game/foe", three new characters against that foe in a new saga."""
    if name in BUNDLED:
        return load(name)
    system, foe = SYSTEMS[name.partition("/")[0]], name.partition("/")[2]
    wizard = Wizard(system, system.setup(fighter=()), seed=1)
    made = (wizard.surprise(Choices(f"Hero {n}", throw=n)).sheet() for n in range(3))
    fighters = [*(as_written(each) | {"side": PARTY} for each in made), {"sheet": foe}]
    rules = dict(system.growth.switches)
    return from_tables({"system": system.id, "rules": rules, "fighter": fighters}, name)


def against_each_foe(game: str) -> list[str]:
    return [f"{game}/{foe.name}" for foe in foes_of(SYSTEMS[game])]


def heroes_of(name: str) -> str:
    return encounter(name).start().sides[0]


def seated(name: str, seed: int) -> tuple[Table, Viewer]:
    return _against_bots(encounter(name), heroes_of(name), seed)


def _against_bots(encounter: Encounter, heroes: str, seed: int) -> tuple[Table, Viewer]:
    table = Table.new(encounter, seed=seed)
    for side in {each.side for each in encounter.cast if not each.bystander} - {heroes}:
        table.do(f"bot side {side}")
    return table, table.player(f"side {heroes}")


def questions(table: Table, player: Viewer) -> Iterator[tuple[int, list[Pick], bool]]:
    """Each that is put to the player. The tactician answers any other."""
    for _ in range(MOST_PRESSES):
        with table.reading() as fight:
            picker, id = fight.picker(player), fight.question_id(player)
            if not (picker or fight.may_answer(THE_GM)):
                return
            picks = picker.picks() if picker else []
        if picks:
            yield id, picks, any(each.offer.story for each in picks)
        else:
            table.do("auto")


def press_the_first(table: Table, player: Viewer, id: int, pads: list[Keypad]) -> None:
    pick = pads[0].keys[0].pick
    assert pick
    table.answer(id, pick.offer.verb, pick.given, player)


def wins_by_the_first_button(encounter: Encounter, seed: int) -> bool:
    table, player = _against_bots(encounter, PARTY, seed)
    for id, picks, is_turn in questions(table, player):
        press_the_first(table, player, id, keypads(picks, is_turn=is_turn, gm=False))
    return table.view().winner == PARTY


def _first_button(name: str, seed: int) -> tuple[bool, int, int, list[int]]:
    """Whether they won, their taps, the most phases aloft, and the questions in each ki battle."""
    table, player = seated(name, seed)
    taps, battles, asked = 0, list[int](), Counter[str]()
    for id, picks, is_turn in questions(table, player):
        if is_turn:
            battles += asked.values()
            asked.clear()
        elif any(each.offer.verb in ("spend", "join") for each in picks):
            asked[table.view(player).waiting_on or ""] += 1
        press_the_first(table, player, id, keypads(picks, is_turn=is_turn, gm=False))
        taps += 1
    told = "\n".join(each.text for entry in table.story().entries for each in entry.events)
    aloft = [int(each) for each in re.findall(r"aloft .*\((\d+) phases?\)", told)]
    won = table.view().winner == heroes_of(name)
    return won, taps, max(aloft, default=0), [*battles, *asked.values()]


def _taps_by_hand(name: str, seed: int) -> int:
    """The same advice, an answer at a time, with only the plain buttons. Figures count nothing."""
    table, player = seated(name, seed)
    taps = 0
    for id, picks, is_turn in questions(table, player):
        line = re.sub(r"( \d+ times)?( then .*)?$", "", picks[0].given[LINE], count=1)
        pads = keypads([p for p in picks if p.offer.verb != LINE], is_turn=is_turn, gm=False)
        depths = {"": -1}
        depths |= {pad.id: depths.setdefault(pad.id, depths[pad.back] + 1) for pad in pads}
        ways = [
            depths[pad.id] + 1 + bool(key.opens)
            for pad in pads
            for key in pad.keys
            if key.pick and not key.pick.lacks and line.startswith(key.pick.offer.verb)
        ]
        taps += min(ways, default=1)
        table.do(line, player, id)
    return taps


def attempts(pick: Pick) -> Iterator[dict[str, Any]]:
    """Its form as it opens, with each target in turn. Nothing, if more must be filled in."""
    fields, target = pick.offer.fields, pick.target
    usual = {each.name: suggested(each) for each in fields if each is not target}
    if not (pick.lacks or pick.offer.verb == "improvise") and all(
        usual[f.name] is not None for f in fields if f is not target and is_required(f)
    ):
        usual = {name: value for name, value in usual.items() if value not in (None, (), "")}
        aims = [{target.name: each.value} for each in target.available] if target else [{}]
        yield from (pick.given | usual | aim for aim in aims)


def faults(name: str, seed: int) -> tuple[int, list[str]]:
    """How many presses were tried, and each that was refused or read like another."""
    table, player = seated(name, seed)
    tried, found = 0, list[str]()
    for id, picks, is_turn in questions(table, player):
        pads = keypads(picks, is_turn=is_turn, gm=False)
        titles = Counter(key.title for pad in pads for key in pad.keys if key.pick)
        found += [f"Twice: {title}" for title, count in titles.items() if count > 1]
        for pick in picks:
            for fields in attempts(pick):
                tried += 1
                if reason := _refusal(table, player, pick.offer.verb, fields):
                    found.append(f"{pick.title} {fields}: {reason}")
        press_the_first(table, player, id, pads)
    return tried, found


def _refusal(table: Table, player: Viewer, verb: str, fields: dict[str, Any]) -> str:
    with table.reading() as fight:
        try:
            fight.check_answer(player, verb, fields)
        except Refused as refusal:
            return str(refusal)
    return ""


def _brief_lines(seed: int) -> int:
    (table := Table.new(load("showdown-zt"), seed=seed)).play_out()
    with table.reading() as fight:
        return sum(
            len(each.events) for each in fight.briefly(THE_GM, fight.story(THE_GM, 0)).entries
        )


def _runs(names: list[str], fights: int) -> tuple[list[str], list[int]]:
    pairs = list(itertools.product(names, range(fights)))
    return [name for name, _ in pairs], [seed for _, seed in pairs]


def newcomers() -> Rows:
    groups = {f"`{name}`": ([name], FIGHTS) for name in BUNDLED}
    groups |= {f"a new {g} party": (against_each_foe(g), FIGHTS_WITH_EACH_FOE) for g in GAMES}
    aloft, battles, taps, taps_by_hand = 0, list[int](), 0, 0
    with ProcessPoolExecutor() as pool:
        for words, (names, fights) in groups.items():
            played = list(pool.map(_first_button, *_runs(names, fights)))
            rate = statistics.mean(won for won, *_ in played)
            theirs = statistics.mean(
                simulate(encounter(n), 10 * fights, seed=1).win_rates[heroes_of(n)].rate
                for n in names
            )
            measured = f"{rate:.0%} against the tactician's {theirs:.0%}"
            yield f"The first button wins {words}", measured, "10 points", abs(rate - theirs) <= 0.1
            game = encounter(names[0]).system.id
            battles += [n for *_, asked in played for n in asked] if game == "fireball" else []
            if game == "zt":
                taps += sum(each[1] for n, each in enumerate(played) if n % fights < fights // 5)
                taps_by_hand += sum(pool.map(_taps_by_hand, *_runs(names, fights // 5)))
                aloft = max(aloft, *(each[2] for each in played)) if names[1:] else aloft
        everywhere = [name for names, _ in groups.values() for name in names]
        tried = list(pool.map(faults, *_runs(everywhere, 1)))
        lines = statistics.mean(pool.map(_brief_lines, range(20)))
    share = taps / taps_by_hand
    yield "ZT heroes' taps, against plain buttons", f"{share:.0%}", "67%", share <= 2 / 3
    found = [each for _, some in tried for each in some]
    measured = f"{len(found)} of {sum(count for count, _ in tried):,}"
    yield "Buttons and targets that are refused, or read alike", measured, "none", not found
    yield "The most phases aloft, in a new ZT saga", str(aloft), "4", aloft <= 4
    usual = statistics.median(battles)
    yield "A player's questions in a ki battle, at the median", f"{usual:g}", "3", usual <= 3
    measured = f"{lines:.0f} against {LINES_BEFORE:.0f}"
    yield "Lines in the brief story of `showdown-zt`", measured, "half", 2 * lines <= LINES_BEFORE

"""Nothing that a seat gets depends on anyone hidden: the same fight, with and without them."""

from random import Random

import msgspec
import pytest

from kiai.bots.random_bot import RandomBot
from kiai.encounter.loading import from_tables
from kiai.errors import EncounterError, Refused
from kiai.kernel.offers import SeveralOf, Target
from kiai.systems import SYSTEMS
from kiai.table.output.exports import events_of
from kiai.table.seats import Viewer
from tests.stress.inventing import Inventor, invent
from tests.table.evening import Evening, combo, zt


def seen_by(table, name):
    """But for the numbers of revisions, which count the GM's entries too."""
    viewer = table.player(name) if name else Viewer()
    view = msgspec.to_builtins(table.view(viewer)) | {"revision": None}
    view["question"] = view["question"] and view["question"] | {"id": None}
    return view, events_of(table.story(viewer))


def twins(system, seed):
    """The second has one or two more fighters, hidden, and likely to tie with someone."""
    random = Random(seed)
    tables = invent(random, system, fighters=3, scenes=0)[1]
    sheets = [
        sheet | {"hidden": False, "side": sheet.get("side", "Loners")}
        for sheet in tables["fighter"]
    ]
    more = list(sheets)
    for number in range(random.randint(1, 2)):
        lurker = random.choice(sheets) | {"name": f"Lurker{number}", "hidden": True}
        lurker |= {"side": random.choice(["Lurkers", sheets[0]["side"]])}
        lurker.pop("at", None)
        if random.random() < 0.5:
            lurker["at"] = [Inventor(random).number(-40, 40) + 50 * number for _ in "xy"]
        more.insert(random.randint(0, len(more)), lurker)
    real_dice = ["everyone"] * (seed % 2)
    return [
        Evening.new(from_tables(tables | {"fighter": each}, "twin"), seed=seed, real_dice=real_dice)
        for each in (sheets, more)
    ]


def by_name(state, question, verb):
    fields = {}
    for field in question.offer(state, type(verb)).fields:
        fields[field.name] = value = getattr(verb, field.name)
        if isinstance(field, Target) and value is not None:
            fields[field.name] = state.piece(value).name
        elif isinstance(field, SeveralOf):
            fields[field.name] = [state.piece(id).name for id in value]
    return fields


def lie_low(table):
    """False once anyone hidden has been found or struck, which does tell of them."""
    while not table.state.over and (moment := table._now()[1]).asked.hidden:
        table.do("auto" if moment.wanted else table.view().question.default)
    lurkers = [each for each in table.state.fighters if each.sheet.hidden]
    targets = {getattr(step, "who", None) for step in table.state.stack}
    return all(f.hidden and not (f.taken or f.out or f.dealt or f.id in targets) for f in lurkers)


@pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)
def test_a_fight_looks_the_same_with_and_without_those_who_are_hidden(system):
    compared = 0
    for seed in range(24):
        try:
            plain, haunted = twins(system, seed)
        except EncounterError:  # a lurker was given someone's space
            continue
        knowing = {each.side for each in haunted.state.fighters if each.hidden}
        outsider = next((f.name for f in plain.state.fighters if f.side not in knowing), None)
        bot = RandomBot(seed)
        for _ in range(14):
            if plain.state.over or not lie_low(haunted):
                break
            for name in {None, outsider}:
                assert seen_by(haunted, name) == seen_by(plain, name), (seed, name)
            compared += 1
            if not answer_both(plain, haunted, bot):
                break
    assert compared > 200


def answer_both(plain, haunted, bot):
    """False if a hidden ally, whom this fighter knows of, is in the way."""
    moment = plain._now()[1]
    if moment.wanted:
        return plain.do("auto") and haunted.do("auto")
    state, question = moment.state, moment.state.stack[-1]
    verb = bot(state, question)
    for table in (plain, haunted):
        try:
            table.answer(table.view().question.id, verb.word(), by_name(state, question, verb))
        except Refused:
            assert any(f.hidden and f.side == moment.asked.side for f in table.state.fighters)
            return False
    return True


def test_a_hidden_fighter_beyond_the_edge_is_on_the_board_of_those_who_know():
    spy = combo("Spy", 5, side="Bob", hidden=True, at=[17, 12])
    table = Evening.of("combo", combo("Ann", at=[0, 0]), combo("Bob", at=[3, 0]), spy)
    assert table.view(Viewer()).board.corners == ((-10, -10), (13, 10))
    assert table.view(table.player("Bob")).board.corners == ((-10, -10), (17, 12))
    table.type("move 15 10", "unhide spy")
    assert table.view(Viewer()).board.corners == ((-10, -10), (15, 10))


def test_what_a_hidden_fighter_is_behind_comes_into_sight_with_them():
    sniper = zt("Sniper", side="Bo", hidden=True, behind={"name": "Rock"})
    table = Evening.of("zt", zt("Joe", 50), zt("Bo"), sniper)
    assert table.view(Viewer()).things == ()
    table.type("unhide sniper")
    assert [thing.name for thing in table.view(Viewer()).things] == ["Rock"]

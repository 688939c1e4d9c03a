"""A GM who edits, undoes and amends at random."""

from random import Random

import msgspec

from kiai.bots.random_bot import RandomBot
from kiai.errors import KiaiError
from kiai.kernel.edits.slots import slots, table_slots
from kiai.table.answering import by_bot, play_on
from kiai.table.apply import play
from kiai.table.seats import Viewer
from kiai.table.snapshot import restore

VALUES = ["0", "1", "3", "40", "+5", "-5", "-1000", "true", "false", "none", "Rebels", "full"]
SWITCH_VALUES = [*VALUES, "hex", "square", "phase", "round", "whole", "per-point", "add", "10"]


def meddle(table, random):
    view, state = table.view(), table.state
    piece = random.choice(state.pieces() or state.fighters)
    who, revision = f'"{piece.name}"', random.randint(max(1, view.revision - 8), view.revision)
    key = random.choice(list(slots(table.system, piece)))
    moment = random.choice(table.system.moments)
    kind = random.choice(table.system.rolls)
    edits = [
        *[f"set {who} {key} {random.choice(VALUES)}"] * 6,
        f"set {who} {piece.health_key} {random.choice(['0', '1', '+9'])}",
        f"set {who} side {random.choice(state.fighters).side}",
        f"rule {random.choice(list(table_slots(state, 'rules')))} {random.choice(SWITCH_VALUES)}",
        f"modifier {who} {random.randint(-30, 30):+} {kind} luck for 1 {moment}",
        f"place {who} {random.randint(-4, 4)} {random.randint(-4, 4)}",
        f"dice {who} {random.choice(['real', 'all', 'auto'])}",
        *(f"{word} {who}" for word in ("remove", "hide", "unhide", "revive", "revive", "add")),
    ]
    edit = random.choice(edits)
    others = ["undo", "undo", "redo", "reopen", "end", "amend accept", "amend accept"]
    others += [f"amend {revision} before {edit}", f"amend {revision} auto"]
    return random.choice([edit, edit, random.choice(others)])


def evening(table, seed, turns):
    """Whatever the GM has done, the fight can be shown to anyone, stored, and played on."""
    random, bot = Random(seed), RandomBot(seed)
    for _ in range(turns):
        line = meddle(table, random)
        try:
            table.do(line)
        except KiaiError:
            pass
        except Exception as fault:
            fault.add_note(f"seed {seed}, line: {line}")
            raise
        if table.view().over and random.random() < 0.5:
            table.do("undo")
        check_well_formed(table)
        for _ in range(random.randrange(4)):
            moment = table._now()[1]
            if not moment.state.over:
                player = bot if random.random() < 0.7 else table.system.tactician
                with table._store.writing() as fight:
                    answer = by_bot(fight.system, moment, player)
                    fight.append(play(fight.system, fight.seed, moment, answer))
                    play_on(fight)


def check_well_formed(table):
    system, moment = table._now()
    table.view(Viewer())
    assert (table.view().question is None) == moment.state.over
    stored = msgspec.json.decode(msgspec.json.encode(moment))
    assert restore(system, stored, system.state_version) == moment
    for piece in moment.state.pieces():
        assert all(0 <= piece.meter(key).now <= piece.meter(key).max for key in piece.METERS), piece

"""Saves and encounter files of released versions. They are never regenerated or edited.

Beside each save, a JSON file has what it showed and told when it was made.
"""

import json
import shutil
from copy import copy
from pathlib import Path

import msgspec
import pytest

from kiai import KiaiError, Table, load
from kiai.kernel import events, teller
from kiai.kernel.powers.figures import refigure
from kiai.table.answering import UNFINISHED
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output.exports import events_of
from tests.table.evening import head_of

HERE = Path(__file__).parent
SAVES = sorted(HERE.glob("*/*.kiai"))
every_save = pytest.mark.parametrize(
    "save", SAVES, ids=lambda path: f"{path.parent.name}-{path.stem}"
)


@pytest.fixture
def table(save, tmp_path):
    with Table.open(shutil.copy(save, tmp_path)) as opened:
        yield opened


def in_memory(table):
    """A copy that is quick to play on."""
    twin = SavedFight.store(None)
    with table._store.reading() as fight:
        fight.journal._connection.backup(twin._place._connection)
    return Table(twin)


def open_question(table):
    moment = table._now()[1]
    if not moment.state.over:
        return "real dice" if moment.wanted else moment.state.stack[-1].tag()
    return None


def as_it_was(table):
    view = table.view()
    meters = {each.name: msgspec.to_builtins(each.meters) for each in view.fighters + view.things}
    told = [event.text for event in events_of(table.story())]
    return {
        "revision": view.revision,
        "waiting_on": view.waiting_on,
        "meters": meters,
        "told": told,
    }


@every_save
def test_it_opens_whole(save, table):
    assert as_it_was(table) == json.loads(save.with_suffix(".json").read_text("utf-8"))


@every_save
def test_it_undoes_to_its_start_and_plays_on_from_every_kind_of_question(table):
    table, seen = in_memory(table), set()
    while True:
        if (kind := open_question(table)) and kind not in seen:
            seen.add(kind)
            branch = in_memory(table)
            assert branch.play_out().notes == (() if branch.view().over else (UNFINISHED,))
            assert branch.view().revision > table.view().revision
        if head_of(table).shows == 1:
            break
        table.do("undo")
    with pytest.raises(KiaiError, match="nothing to undo"):
        table.do("undo")


def rolls_of(table):
    with table._store.reading() as fight:
        entries = (fight.journal.entry(each.revision) for each in table.story().entries)
        return [roll for record in entries for roll in record.rolls]


def reword_everything(system, monkeypatch):
    def compose(kind, template, values, released=events.compose):
        return released(kind, f"Hark! {template}", values)

    monkeypatch.setattr(type(system), "clock", lambda *_: "Some time or other")
    for module in (events, teller):
        monkeypatch.setattr(module, "compose", compose)


@every_save
def test_it_replays_to_its_end_on_its_own_dice_whatever_the_wording(table, monkeypatch):
    rolls = rolls_of(table)
    reword_everything(table.system, monkeypatch)
    amendment = table.do("amend 1 before narrate Long ago.").amendment
    assert "+ Hark! Long ago." in amendment.story
    assert (amendment.stopped, amendment.skipped, amendment.figures) == ("", (), ())
    table.do("amend accept")
    assert rolls_of(table) == rolls


def test_the_saves_hold_every_released_input_verb_and_question(tmp_path):
    found = set()
    for save in SAVES:
        with SavedFight.store(Path(shutil.copy(save, tmp_path))).reading() as fight:
            system = fight.system.id
            for revision in range(1, fight.head.revision + 1):
                input = fight.journal.entry(revision).input
                found |= {input["do"], (system, input.get("verb", {}).get("verb"))}
                found.add(f"{system} answer to {fight.snapshot(revision).state.stack[-1].tag()}")
    schema = json.loads(max(HERE.glob("*/schema.json")).read_text("utf-8"))

    def tags(root):
        return {
            schema["records"][each["record"]]["tag"][1] for each in schema["roots"][root]["any"]
        }

    questions = {root for root in schema["roots"] if " answer to " in root}
    verbs = {(root.split()[0], tag) for root in questions for tag in tags(root)}
    assert found >= questions | verbs | tags("input") | {"undo", "redo"}


@pytest.mark.parametrize(
    "file", sorted(HERE.glob("*/encounters/*.toml")), ids=lambda path: path.stem
)
def test_an_encounter_file_loads_whole(file):
    expected = json.loads((file.parent / "meters.json").read_text("utf-8"))[file.stem]
    pieces = load(file).start().pieces()
    assert {each.name: [each.meter(key).now for key in each.METERS] for each in pieces} == expected


def test_a_form_in_an_old_zt_save_has_the_same_figures_once_it_is_an_effect(tmp_path):
    checked = 0
    for save in HERE.glob("1/*.kiai"):
        with SavedFight.store(Path(shutil.copy(save, tmp_path))).reading() as fight:
            for state in (fight.snapshot(each).state for each in range(fight.head.revision)):
                for stored in (me for me in state.fighters if me.form):
                    refigure(state, afresh := copy(stored))
                    assert afresh == stored
                    checked += 1
    assert checked > 20


def test_each_seat_keeps_its_own_numbers(tmp_path):
    with Table.open(shutil.copy(HERE / "3" / "fireball-secrets.kiai", tmp_path)) as table:
        assert [table.view(table.player(name)).revision for name in ("Kaku", "Cell")] == [7, 4]

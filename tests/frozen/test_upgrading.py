"""What the releases stored in another shape means the same, and gains what is new."""

import re
import shutil
from pathlib import Path

import pytest

from tests.table.evening import Evening

HERE = Path(__file__).parent


@pytest.fixture
def opened(tmp_path):
    return lambda name: Evening.open(shutil.copy(HERE / f"{name}.kiai", tmp_path))


def test_a_stored_order_follows_its_target_through_renames_before_and_after(opened):
    table = opened("2/zt-orders")
    table.type("set masked man name Bardo")
    assert table.view().played["Ann"].all_orders == ["next kick Brute", "always punch Bardo"]
    table.type("always ann take it", "always bo pass", "always bardo pass", "always cy pass")
    table.type(*["auto"] * 2)
    targets = re.findall(r"standing order.\nAnn punches: .* against (\w+)", table.told())
    assert targets[:3] == ["Thug", "Brute", "Bardo"]


def test_a_stored_request_takes_back_the_move_that_it_meant(opened):
    table = opened("2/zt-orders")
    table.type("allow take back")
    assert "Ann punches" not in table.told()
    assert (table.waiting_on, table.view().requests) == ("Ann", ())


def test_an_old_blow_has_one_figure_for_every_seat(opened):
    table = opened("2/zt-showdown")
    with table.reading() as fight:
        gm, spectator = (fight.recap(table.player(each)) for each in ("GM", "spectator"))
    assert gm.biggest
    assert (gm.biggest, gm.shares) == (spectator.biggest, spectator.shares)


def test_the_recap_of_a_first_release_save_has_its_stored_totals(opened):
    table = opened("1/zt-stricken")
    with table.reading() as fight:
        shares = {
            each.name: (each.dealt, each.taken) for each in fight.recap(table.player("GM")).shares
        }
    stored = {f.name: (f.dealt, f.taken) for f in table.state.fighters if f.dealt or f.taken}
    assert shares == stored != {}

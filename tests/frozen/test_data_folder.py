"""A released data folder: its links still open their seats, and its encounters mean the same."""

import json
import shutil
from pathlib import Path

import pytest

from kiai.encounter.loading import from_tables, from_text
from kiai.encounter.varying import tables_of
from kiai.kernel.powers.forms import forms_of
from tests.web.conftest import Running

FOLDERS = sorted(Path(__file__).parent.glob("*/data"))


@pytest.fixture(params=FOLDERS, ids=lambda path: path.parent.name)
def released(request, tmp_path):
    running = Running(Path(shutil.copytree(request.param, tmp_path / "data")))
    yield running.http, json.loads(request.param.with_suffix(".json").read_text("utf-8"))
    running.stop()


def test_each_link_opens_its_own_seat(released):
    http, made = released
    seats = [http.get(f"/api/{made[each]}/view").json() for each in ("tien", "spectator")]
    assert [list(view["played"]) for view in seats] == [["Tien"], []]
    gms = http.get(f"/api/{made['fight']}/view")
    if made["gm"] in made["fight"]:  # the first release's held the key to everything
        assert gms.status_code == 404
    else:
        assert list(gms.json()["played"]) == ["Nappa", "Tien"]


def meaning(encounter):
    """A form is now named on the sheet, where its figures were once copied in."""
    state, tables = encounter.start(), tables_of(encounter)
    forms = [forms_of(state, me).values() for me in state.fighters]
    for sheet in tables["fighter"]:
        sheet.pop("forms", None)
    return tables, [[(form.name, form.pace, form.trait) for form in each] for each in forms]


def test_each_encounter_means_what_it_did(released):
    http, made = released
    for name, setup in made["encounters"].items():
        file = http.get(f"/gm/{made['gm']}/build/{name}/file").text
        now = from_text(file, name)
        then = from_tables(setup | {"system": now.system.id}, name)
        assert meaning(now) == meaning(then)


def without_new_keys(now, then):
    if isinstance(then, list):
        return [without_new_keys(*pair) for pair in zip(now, then, strict=True)]
    if isinstance(then, dict):
        kept = {key: now[key] for key in then}
        return {k: e if k == "sheet" else without_new_keys(e, then[k]) for k, e in kept.items()}
    return now


def test_each_saga_opens_whole_and_goes_on(released):
    http, made = released
    for saga in made.get("sagas", ()):
        own = http.get(f"/api/{saga['player']}/saga").json()
        assert without_new_keys(own, saga["view"]) == saga["view"]
        assert http.get(f"/s/{saga['player']}?sheet").status_code == 200
        assert list(http.get(f"/api/{own['table']}/view").json()["played"]) == ["Rook"]
        assert "The bridge" in http.get(f"/gm/{made['gm']}/saga/{saga['name']}").text
        gm = f"{saga['gm']}/saga"
        for token, line in ((saga["episode"], "auto all"), (gm, "record 5"), (gm, "undo 8")):
            assert http.post(f"/api/{token}/line", json={"line": line}).status_code == 200, line


def test_a_kept_character_is_still_offered(released):
    http, made = released
    builders = [http.get(f"/gm/{made['gm']}/build/{name}").text for name in made["encounters"]]
    assert sum("<b>Goku</b>" in page for page in builders) == 2  # the two that are ZT's

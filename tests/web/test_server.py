"""Keys, the data folder, and what one visitor or one fight can do to another."""

import os
import re
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from kiai import Table
from kiai.errors import Refused
from kiai.host import rate_limits
from kiai.web.server import Server
from tests.table.evening import zt
from tests.web.conftest import Running


@pytest.fixture
def gm(running):
    return running.fight("zt", zt("Joe", 50), zt("Bo"))


def save_of(running, token):
    return running.host.fights / f"{token.partition('~')[2]}.kiai"


def test_a_fights_token_opens_that_fight_alone(running, gm):
    http, own, other = running.http, running.host.tokens.gm, running.fight("zt", zt("A"), zt("B"))
    pages = [f"/t/{gm}{rest}" for rest in ("", "/panels?since=0", "/seats", "/log")]
    assert not [page for page in (*pages, f"/tools/{gm}") if own in page + http.get(page).text]
    key, name = gm.partition("~")[0], other.partition("~")[2]
    for path in (f"/gm/{key}", f"/gm/{gm}", f"/api/{key}~{name}/view"):
        assert http.get(path).status_code == 404
    eyes = running.eyes(other, 0)
    assert http.get(f"/api/{eyes.replace('.0~', '~')}/view").status_code == 404


def test_a_fights_token_works_until_the_gms_link_is_renewed_and_never_holds_that(running, gm):
    holding_it = f"/api/{running.host.tokens.gm}~{gm.partition('~')[2]}/view"
    assert running.http.get(holding_it).status_code == 404
    running.host.tokens.renew_gm()
    assert running.http.get(f"/api/{gm}/view").status_code == 404


def test_a_deleted_fights_token_does_not_open_the_next_of_its_name(running, gm):
    save_of(running, gm).unlink()
    assert running.fight("zt", zt("A"), zt("B")).partition("~")[2] == gm.partition("~")[2]
    assert running.http.get(f"/api/{gm}/view").status_code == 404


def test_a_second_server_on_the_folder_says_where_the_first_is(running):
    with pytest.raises(Refused, match=re.escape(running.server.gm_link)):
        Server(running.data, 0)


def test_a_link_is_listed_as_its_own_fighters_even_when_they_are_absent(running, gm):
    running.line(gm, "add Ann like=joe")
    running.seat(gm, "Ann")
    running.line(gm, "undo", "add Ninja like=bo")
    assert re.findall('seat">\\s*<h3>(.*)</h3>', running.http.get(f"/t/{gm}/seats").text) == [
        "Ann (absent)"
    ]


@pytest.mark.parametrize(
    ("route", "body", "count"),
    [
        (
            "/api/{fight}/command",
            {"json": {"command": "narrate", "fields": {"text": "Boom."}}},
            lambda host, table: table.view().revision,
        ),
        (
            "/api/{fight}/line",
            {"json": {"line": "narrate Boom."}},
            lambda host, table: table.view().revision,
        ),
        (
            "/t/{fight}/seats/spectator",
            {},
            lambda host, _: len(host.tokens._stored.seats),
        ),
        (
            "/gm/{gm}/start/warlord",
            {},
            lambda host, _: len(list(host.fights.iterdir())),
        ),
    ],
)
def test_a_post_that_is_sent_twice_has_one_effect(running, gm, route, body, count):
    address, table = route.format(fight=gm, gm=running.host.tokens.gm), running.table(gm)
    before = count(running.host, table)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: running.http.post(f"{address}?once=a", **body), range(4)))
    assert (
        len({(each.status_code, each.text, each.headers.get("location")) for each in answers}) == 1
    )
    assert count(running.host, table) == before + 1
    running.http.post(f"{address}?once=b", **body)
    assert count(running.host, table) == before + 2


def test_a_page_is_told_the_story_afresh_when_the_save_is_replaced(running, gm, tmp_path):
    with Table.open(shutil.copy(save_of(running, gm), tmp_path / "other.kiai")) as other:
        other.do("narrate There.")
    running.line(gm, "narrate Here.")
    seen = running.http.get(f"/t/{gm}/panels?since=0").json()
    shutil.copy(tmp_path / "other.kiai", save_of(running, gm))
    news = running.http.get(f"/t/{gm}/panels?since=2&edition={seen['edition']}&browser=b").json()
    assert (news["taken_back_to"], "There." in news["story"]) == (0, True)


def test_a_locked_save_holds_up_no_other_fight(running, gm):
    other, links = running.fight("zt", zt("A"), zt("B")), [running.seat(gm) for _ in range(50)]
    with closing(sqlite3.connect(save_of(running, gm))) as lock, ThreadPoolExecutor(50) as pool:
        lock.execute("BEGIN EXCLUSIVE")
        stuck = [pool.submit(running.http.get, f"/api/{each}/view") for each in links]
        home = running.http.get(f"/gm/{running.host.tokens.gm}").text
        running.line(other, "pass")
        assert not any(each.done() for each in stuck)
        lock.rollback()
        assert {each.result().status_code for each in stuck} == {200}
    assert "Another program is using it" in home


def test_a_spectators_line_is_refused_without_the_write_lock(running, gm):
    spectator = running.seat(gm)
    with closing(sqlite3.connect(save_of(running, gm))) as lock:
        lock.execute("BEGIN IMMEDIATE")
        answer = running.http.post(f"/api/{spectator}/line", json={"line": "a:" * 2000})
    assert answer.json() == {"error": "You have no fighter in this fight."}


def test_a_link_that_has_had_too_much_is_refused_and_nobody_else_is(running, gm):
    greedy, modest = running.seat(gm), running.seat(gm)
    running.host.visitor(greedy).allowance.charge(rate_limits.BURST + rate_limits.LONGEST_WAIT)
    statuses = [running.http.get(f"/api/{each}/view").status_code for each in (greedy, modest, gm)]
    assert statuses == [429, 200, 200]


ODD = {
    "fights/gone.kiai": lambda path: path.symlink_to("nowhere"),
    "fights/folder.kiai": Path.mkdir,
    "fights/\udcff.kiai": Path.touch,
    "encounters/gone.json": lambda path: path.symlink_to("nowhere"),
    "encounters/pipe.json": lambda path: os.mkfifo(path),
    "encounters/cut.json": lambda path: path.write_text('{"system_id": "zt", "ty'),
    "encounters/three.json": lambda path: path.write_text(
        '{"system_id":"zt","typed":{"fighter":3}}'
    ),
    "encounters/chess.json": lambda path: path.write_text('{"system_id": "chess", "typed": {}}'),
    "characters/zt/pipe.toml": lambda path: os.mkfifo(path),
    "characters/zt/\udcff.toml": Path.touch,
}


@pytest.mark.skipif(sys.platform != "linux", reason="it makes files that only Linux allows")
def test_each_odd_file_gets_a_card_and_harms_nothing_else(running, gm):
    for name, make in ODD.items():
        (running.data / name).parent.mkdir(parents=True, exist_ok=True)
        make(running.data / name)
    home = running.http.get(f"/gm/{running.host.tokens.gm}").text
    cards = re.findall('class="card trouble lines">(.*?):', home)
    named = [ascii(name)[1:-1] for name in ODD]
    assert (sorted(cards), "Resume" in home) == (sorted(named), True)
    assert running.http.get(f"/t/{gm}").status_code == 200


def test_damaged_links_are_set_aside_and_said_to_be(tmp_path):
    (tmp_path / "links.json").write_text('{"gm": "ab')
    running = Running(tmp_path)
    home = running.http.get(f"/gm/{running.host.tokens.gm}").text
    running.stop()
    [aside] = tmp_path.glob("links.json.*")
    assert (aside.read_text(), aside.name in home) == ('{"gm": "ab', True)


def test_a_message_keeps_its_full_stops_when_the_data_folder_is_a_dot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    running = Running(Path())
    gm = running.fight("zt", zt("Joe"), zt("Bo"))
    save_of(running, gm).write_bytes(b"nonsense" * 20)
    answer = running.http.get(f"/api/{gm}/view")
    running.stop()
    assert answer.status_code == 503
    assert re.fullmatch(r"fights.[-\w]+\.kiai: It is not a Kiai save\.", answer.json()["error"])


def test_a_script_is_served_as_one_and_no_other_name_is(running):
    assert "text/javascript" in running.http.get("/static/page.js").headers["content-type"]
    assert running.http.get("/static/%00").status_code == 404


def test_the_pages_tools_answer_as_the_terminal_does(running, gm):
    for words, ruling in (("armour", "zt armor"), ("kaioken", "zt kaio-ken")):
        assert ruling in running.http.get(f"/tools/{gm}/rulings", params={"words": words}).json()
    [box] = running.http.post(f"/tools/{gm}/roll", data={"dice": "odds 3d6"}).json()["lines"]
    assert (running.line(gm, "odds 3d6")["notes"], "mean 10.50" in box) == ([box], True)
    assert (
        "undo [COUNT]: Take back one whole line, or several." in running.line(gm, "help")["notes"]
    )


def test_a_page_is_sent_only_the_panels_that_have_changed_and_no_view_with_its_move(running, gm):
    seen = running.http.get(f"/t/{gm}/panels?since=0").json()
    move = {"line": "narrate Boom."}
    reply = running.http.post(f"/api/{gm}/line", json=move, headers={"kiai-page": "true"}).json()
    news = running.http.get(f"/t/{gm}/panels?since=1&drawn={seen['drawn']}").json()
    assert ("view" in reply, "roster" in seen["panels"]) == (False, True)
    assert ("roster" in news["panels"], "Boom." in news["story"]) == (False, True)


def test_a_costly_replay_does_not_hold_up_its_players_next_move(running):
    duel = running.fight("zt", zt("Joe", 50), zt("Bo"))
    visitor = running.host.visitor(joe := running.seat(duel, "Joe"))
    visitor.exporting._allowance.charge(rate_limits.BURST + rate_limits.LONGEST_WAIT)
    assert running.http.get(f"/t/{joe}/replay").status_code == 429
    assert running.http.post(f"/api/{joe}/line", json={"line": "pass"}).status_code == 200

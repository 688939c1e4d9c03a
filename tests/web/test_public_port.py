"""The port that a proxy reaches: what it opens, what it costs, and what it refuses."""

import gzip
import json
import re
from contextlib import ExitStack

import httpx
import pytest

from kiai import load
from kiai.errors import Refused, TooMuchAtOnce
from kiai.host.tokens import Venue
from kiai.library.folders import Location
from kiai.web import limits
from kiai.web.app import routes_of
from kiai.web.entrances import PublicAddress
from tests.cli.running import kiai
from tests.saga.campaign import Campaign
from tests.table.evening import zt

URL = "https://games.example/kiai"
AS_IF_LOCAL = {
    "host": "127.0.0.1:8642",
    "x-forwarded-for": "127.0.0.1",
    "x-forwarded-host": "localhost",
    "x-forwarded-prefix": "/gm",
    "x-real-ip": "127.0.0.1",
    "forwarded": "for=127.0.0.1;host=localhost",
}


@pytest.fixture
def gm(running):
    return running.fight("zt", zt("Joe", 50), zt("Bo"))


@pytest.fixture
def public(running):
    """Called, it opens the port and gives a client of it."""
    with ExitStack() as clients:

        def opened(**how):
            address = f"http://127.0.0.1:{running.share(URL, **how)}"
            return clients.enter_context(httpx.Client(base_url=address, trust_env=False))

        yield opened


@pytest.fixture
def no_limits(monkeypatch):
    monkeypatch.setattr("kiai.web.guard._SECONDS_BEFORE_A_REFUSAL", 0)
    for name in ("on_wrong_tokens", "on_posts"):
        monkeypatch.setattr(limits, name, lambda: limits.Limit(""))


@pytest.fixture
def stopped_clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    return now


def every_route(running, token):
    """Each that takes a token, with this one."""
    for route in routes_of(running.host).routes:
        path, count = re.subn(r"\{(token|gm):str\}", token, route.path)
        path = re.sub(r"\{\w+:int\}", "0", re.sub(r"\{\w+:str\}", "saga", path))
        yield from ((method, path) for method in route.methods - {"OPTIONS"} if count)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.usefixtures("no_limits")
def test_no_token_of_the_gms_opens_any_route_whatever_the_headers(running, gm, public):
    (running.data / "sagas").mkdir()
    Campaign.of(running.data / "sagas", "zt")
    host, http, fight = running.host, public(), gm.partition("~")[2]
    own = host.tokens.gm
    tokens = (
        own,
        gm,
        f"{own}~{fight}",
        running.eyes(gm, 0),
        host.tokens.gm_token(Venue(Location(saga="saga"), "")),
    )
    before, wrong = files_in(running.data), http.get("/t/wrong").content
    tried = [route for token in tokens for route in every_route(running, token)]
    for method, path in tried:
        answer = http.request(method, path, headers=AS_IF_LOCAL, json={"line": "pass"})
        assert (answer.status_code, answer.content) == (404, wrong), path
    assert (len(tried) > 300, files_in(running.data)) == (True, before)
    for path in (f"/kiai/gm/{own}", f"/kiai//gm//{own}/", f"/%67m/{own}", f"/kiai/kiai/t/{gm}"):
        assert http.get(path).status_code == 404
    for path in (f"/static/..%2Fgm%2F{own}", "/static/..%2F..%2Fserver.py"):
        assert http.get(path).status_code == 404


@pytest.mark.usefixtures("no_limits")
def test_a_players_token_opens_only_a_players_routes_and_shows_none_of_the_gms(running, gm, public):
    (running.data / "sagas").mkdir()
    saga = Campaign.of(running.data / "sagas", "zt")
    token = running.invite(saga, "Rook")
    http, joe = public(), running.seat(gm, "Joe")
    before, secrets = files_in(running.data), (running.host.tokens.gm, gm, str(running.data))
    for method, path in (*every_route(running, joe), *every_route(running, token)):
        if path.endswith("/events"):
            continue
        answer = http.request(method, path, headers=AS_IF_LOCAL, json={"line": "undo"})
        assert answer.status_code == 404 or not ("/gm/" in path or "/seats" in path), path
        assert answer.status_code < 500
        assert not [each for each in secrets if each in answer.text]
    assert files_in(running.data) == before


def test_with_gm_anywhere_the_gm_gets_in_but_cannot_change_who_else_does(running, gm, public):
    http, home = public(gm_anywhere=True), f"/gm/{running.host.tokens.gm}"
    page = http.get(home).text
    assert {each.split("/")[1] for each in re.findall(r'"(/[^"]*)"', page)} == {"kiai"}
    assert http.post(f"{home}/start/warlord").headers["location"].startswith("/kiai/t/")
    refused = http.post(f"{home}/network", data={"phones": "in"}, headers=AS_IF_LOCAL)
    assert (refused.status_code, running.server.lan) == (400, [])


def test_invitations_give_the_public_address_and_the_gms_own_pages_keep_theirs(running, gm, public):
    http, joe = public(), running.seat(gm, "Joe")
    assert f'value="{URL}/t/{joe}"' in running.http.get(f"/t/{gm}/seats").text
    for client, start in ((http, "/kiai/art/"), (running.http, "/art/")):
        roster = client.get(f"/t/{joe}/panels?since=0").json()["panels"]["roster"]
        assert all(each.startswith(start) for each in re.findall('src="(.*?)"', roster))


def test_a_post_is_taken_from_the_public_origin_alone(running, gm, public):
    http, line = public(), f"/kiai/api/{running.seat(gm, 'Joe')}/line"
    for origin, status in (("https://other.example", 403), ("https://games.example", 200)):
        assert (
            http.post(line, json={"line": "pass"}, headers={"origin": origin}).status_code == status
        )


def test_updates_and_events_are_compressed(running, public):
    gm = running.host.gm_token(running.host.start(load("warlord")))
    http, aki = public(), running.seat(gm, "Aki")
    seen = http.get(f"/t/{aki}/panels?since=0").json()
    running.line(gm, "auto")
    asked = {"since": seen["revision"], "edition": seen["edition"], "drawn": seen["drawn"]}
    with http.stream("GET", f"/t/{aki}/panels", params=asked) as answer:
        sent = b"".join(answer.iter_raw())
    assert (len(sent) < 4_500, json.loads(gzip.decompress(sent))["revision"]) == (True, 2)
    with http.stream("GET", f"/api/{aki}/events") as stream:
        assert stream.headers["content-encoding"] == "gzip"
        assert next(line for line in stream.iter_lines() if line.startswith("data:"))


@pytest.mark.usefixtures("stopped_clock")
def test_wrong_tokens_and_a_flood_of_lines_are_refused_and_nobody_else_is(
    running, gm, public, monkeypatch
):
    monkeypatch.setattr("kiai.web.guard._SECONDS_BEFORE_A_REFUSAL", 0)
    http, joe, bo = public(), running.seat(gm, "Joe"), running.seat(gm, "Bo")
    assert [http.get(f"/t/{n}").status_code for n in range(22)] == [404] * 20 + [429] * 2
    lines = [http.post(f"/api/{bo}/line", json={"line": "help"}).status_code for _ in range(42)]
    assert lines == [200] * 40 + [429] * 2
    assert http.post(f"/api/{joe}/line", json={"line": "pass"}).status_code == 200
    assert http.get(f"/t/{bo}").status_code == http.get("/static/page.js").status_code == 200


def test_a_link_may_have_twenty_streams(running, gm, public):
    http, events = public(), f"/api/{running.seat(gm)}/events"
    with ExitStack() as held:
        streams = [held.enter_context(http.stream("GET", events)) for _ in range(21)]
        assert [each.status_code for each in streams] == [200] * 20 + [429]


def test_a_limit_recovers_at_its_rate_and_counts_what_is_under_way(stopped_clock):
    limit = limits.Limit("No.", burst=2, per_second=4, at_once=2)
    with limit.taking_one(), limit.taking_one():
        stopped_clock[0] += 0.25
        with pytest.raises(TooMuchAtOnce), limit.taking_one():
            pass
    with limit.taking_one(), pytest.raises(TooMuchAtOnce), limit.taking_one():
        pass


def test_a_room_that_nobody_is_in_is_closed_and_opens_again(running, gm):
    left, busy = running.host.room(gm), running.host.room(running.fight("zt", zt("A"), zt("B")))
    left.visited_at -= 3_601
    running.host.close_empty_rooms()
    assert list(running.host._rooms.values()) == [busy]
    assert running.line(gm, "pass")["view"]["revision"] == 2


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (" HTTPS://Kiai.Example.org:443/ ", "https://kiai.example.org"),
        ("http://example.org:8080/games/kiai/", "http://example.org:8080/games/kiai"),
        ("https://würfel.example", "https://xn--wrfel-kva.example"),
    ],
)
def test_a_public_address_is_read_as_a_browser_would_spell_it(typed, read):
    assert str(PublicAddress.read(typed)) == read


@pytest.mark.parametrize(
    "typed",
    ["", "example.org", "ftp://a.example", "https://", "https://a.example/t", "https://a.example?x",
     "https://me@a.example", 'https://a.example/"x', "https://a.example:x", "https://a.example//x"],
)  # fmt: skip
def test_any_other_address_is_refused(typed):
    with pytest.raises(Refused, match="/kiai"):
        PublicAddress.read(typed)


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["--share"], "not both"), (["--port", 9, "--public-port", 9], "must differ")],
)
def test_flags_that_do_not_go_together_are_refused(tmp_path, flags, said):
    ran = kiai("serve", "--data", tmp_path, "--public-url", URL, *flags)
    assert (ran.code, said in ran.err) == (2, True)

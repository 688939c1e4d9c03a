import json
import re

import pytest

from kiai.table.table import Table
from tests.table.evening import zt


@pytest.fixture
def gm(running):
    return running.fight("zt", zt("Joe", 50), zt("Bo"))


def next_event(lines):
    return json.loads(next(line for line in lines if line.startswith("data:"))[5:])


def test_a_chat_bot_can_play_from_the_view_alone(running, gm):
    joe = running.seat(gm, "Joe")
    question = running.http.get(f"/api/{joe}/view").json()["question"]
    [punch] = [offer for offer in question["offers"] if offer["verb"] == "punch"]
    target = punch["fields"][0]["options"][0]["value"]
    answer = {"question": question["id"], "verb": "punch", "fields": {"target": target}}
    view = running.http.post(f"/api/{joe}/answer", json=answer).json()["view"]
    assert (target, view["waiting_on"], view["question"]) == ("Bo", "Bo", None)
    again = running.http.post(f"/api/{joe}/answer", json=answer)
    assert (again.status_code, "already answered" in again.json()["error"]) == (409, True)
    running.line(gm, "evade")
    [told] = running.http.get(f"/api/{joe}/history?since={view['revision']}").json()["entries"]
    assert told["events"][0]["parts"][0] == {"text": "Joe", "style": "name"}


def test_the_stream_tells_of_each_change_even_by_another_process(running, gm):
    with running.http.stream("GET", f"/api/{gm}/events?since=1") as stream:
        lines = stream.iter_lines()
        assert next_event(lines)["view"]["revision"] == 1
        running.line(gm, "pass")
        assert next_event(lines)["view"]["waiting_on"] == "Bo"
        with Table.open(next(running.host.fights.iterdir())) as elsewhere:
            elsewhere.do("undo")
        assert (history := next_event(lines)["history"])["taken_back_to"] == 1
        assert history["entries"] == []


def test_a_secret_line_is_no_news_to_a_player_and_leaves_no_gap(running, gm):
    joe = running.seat(gm, "Joe")
    with running.http.stream("GET", f"/api/{joe}/events?since=1") as stream:
        lines = stream.iter_lines()
        asked = next_event(lines)["view"]["question"]["id"]
        running.line(gm, "always bo evade", "undo", "redo", "narrate Rain.")
        news = next_event(lines)
    history = news["history"]
    assert (history["taken_back_to"], history["entries"][0]["revision"]) == (None, 2)
    assert running.http.get(f"/t/{joe}/panels?since=1").json()["revision"] == 2
    page = running.http.get(f"/t/{joe}").text
    assert set(re.findall(r'data-(?:revision|question|keep)="(\d+)"', page)) == {"1", "2"}
    played = running.http.post(f"/api/{joe}/answer", json={"question": asked, "verb": "pass"})
    assert [each["revision"] for each in played.json()["history"]["entries"]] == [3]


def test_odds_are_for_the_gm_until_they_are_opened(running, gm):
    joe, punch = running.seat(gm, "Joe"), {"verb": "punch"}
    assert "not opened" in running.http.post(f"/api/{joe}/odds", json=punch).json()["error"]
    running.line(gm, "open odds")
    assert 0.45 < running.http.post(f"/api/{joe}/odds", json=punch).json()["hits"] < 0.6


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[1]",
        b'{"question": 1}',
        b'{"question": 1, "verb": "nap"}',
        b'{"question": 1, "verb": "punch", "fields": {"target": ["Bo"]}}',
        b'{"question": 1, "verb": "punch", "fields": {"target": 1}}',
        b'{"question": 1, "verb": "punch", "fields": {"speed": 3}}',
        b'{"question": 1, "verb": "move", "fields": {"to": {"x": 1}}}',
        b'{"question": 1, "verb": "say", "fields": {"words": "\\u001b[2J"}}',
        b"[" * 100_000,
    ],
    ids=lambda body: body[:70].decode(),
)
def test_a_bad_answer_is_refused_and_changes_nothing(running, gm, body):
    response = running.http.post(f"/api/{gm}/answer", content=body)
    assert (response.status_code, running.table(gm).view().revision) == (400, 1)
    assert response.json()["error"]


def test_the_schema_describes_the_api_and_nothing_else(running):
    schema = running.http.get("/api/openapi.json").json()
    routes = {path.removeprefix("/api/{token}/") for path in schema["paths"]}
    of_a_saga = {"saga", "saga/line", "saga/command", "saga/fight", "saga/portrait"}
    of_a_saga |= {"saga/tournament", "saga/bouts/{number}", "saga/adventure", "saga/practice"}
    of_a_fight = {"view", "history", "events", "answer", "line", "command", "odds", "portrait"}
    assert routes == of_a_fight | of_a_saga
    assert "waiting_on" in schema["components"]["schemas"]["Report"]["properties"]


def test_a_command_is_given_from_its_offer_and_a_refusal_names_its_field(running, gm):
    offers = {each["verb"]: each for each in running.http.get(f"/api/{gm}/view").json()["commands"]}
    who = offers["set"]["fields"][0]["options"][1]["value"]
    given = {"command": "set", "fields": {"who": who, "figure": "hits", "value": "-30"}}
    played = running.http.post(f"/api/{gm}/command", json=given).json()
    [fact] = played["history"]["entries"][0]["events"][0]["facts"]
    assert fact.pop("cause")
    assert fact == {"kind": "damage", "target": played["view"]["fighters"][1]["key"], "amount": 30}
    given["fields"]["value"] = "lots"
    refused = running.http.post(f"/api/{gm}/command", json=given)
    assert (refused.status_code, refused.json()["path"]) == (400, ["value"])
    assert running.http.post(f"/api/{running.seat(gm, 'Joe')}/command", json=given).is_client_error

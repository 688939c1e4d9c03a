"""What each of a saga's tokens opens, and what it does not."""

import tomllib

import pytest

from kiai.library import drafts
from kiai.library.folders import Location
from tests.saga.campaign import Campaign
from tests.web.forms import submitted

FOES = 'system = "zt"\ntitle = "The ford"\n[[fighter]]\nsheet = "Road Thug"'


@pytest.fixture
def saga(running):
    (running.data / "sagas").mkdir()
    return Campaign.of(running.data / "sagas", "zt")


@pytest.fixture
def gm(running, saga):
    return running.host.gm_token(Location(saga="saga"))


@pytest.fixture
def rook(running, saga):
    return running.invite(saga, "Rook")


def post(running, token, route, **body):
    return running.http.post(f"/api/{token}/saga/{route}", json=body)


def test_a_program_runs_an_episode_from_start_to_record(running, gm, rook):
    assert post(running, rook, "fight", encounter=FOES).status_code == 400
    table = post(running, gm, "fight", encounter=FOES, seed=1).json()["saga"]["table"]
    own = running.http.get(f"/api/{rook}/saga").json()["table"]
    assert list(running.http.get(f"/api/{own}/view").json()["played"]) == ["Rook"]
    running.line(table, "end party")
    recorded = post(running, gm, "command", command="record", fields={"xp": 20}).json()["saga"]
    [episode] = recorded["episodes"]
    assert (episode["title"], episode["winner"], episode["recorded"]) == ("The ford", "Party", True)
    bought = post(running, rook, "line", line="raise rook hits 20").json()["saga"]
    assert bought["characters"][0]["meters"]["hits"] == {"now": 170, "max": 170}
    assert post(running, rook, "line", line="xp rook 5").status_code == 400
    refunded = post(running, rook, "command", command="retract").json()["saga"]
    assert refunded["characters"][0]["xp"] == 20


def test_nothing_that_a_player_receives_depends_on_the_fight_being_prepared(running, rook):
    def received():
        paths = ("/s/{}?sheet", "/s/{}/pulse", "/s/{}/story", "/s/{}/make", "/api/{}/saga")
        return [running.http.get(path.format(rook)).content for path in paths]

    before = received()
    secret = {"system": "zt", "title": "Ambush", "fighter": [{"sheet": "Viceroy Umbel"}]}
    name = drafts.create(running.data, secret, "saga").name
    simulating = running.http.get(f"{running.server.gm_link}/build/saga:saga:{name}/dial")
    assert (simulating.status_code, received()) == (200, before)
    assert not any(running.host.tokens.gm.encode() in each for each in before)


def test_a_token_opens_only_its_own_saga_and_its_episodes(running, saga, gm, rook):
    fight = running.fight("combo", {"name": "Ann"}, {"name": "Bob"}).partition("~")[2]
    saga.fight()
    saga.type("undo")
    key = gm.partition("~")[0]
    for path in (
        f"/t/{rook}", f"/t/{rook}~{fight}", f"/t/{rook}~..",
        f"/t/{rook}~..%5C..%5Cfights%5C{fight}", f"/t/{rook}~001-the-ford/seats",
        f"/gm/{rook}/saga/saga", f"/gm/{gm}/saga/saga", f"/t/{key}~{fight}",
        f"/api/{key}~saga:other/saga", f"{running.server.gm_link}/saga/..%5Cfights",
    ):  # fmt: skip
        assert running.http.get(path).status_code == 404, path
    assert "Rook" not in running.http.get(f"/s/{gm}").text
    assert running.http.get(f"/t/{rook}~001-the-ford").headers["location"].endswith(f"/s/{rook}")


def test_a_revoked_or_replaced_link_opens_nothing(running, saga, rook):
    saga.fight()
    table = running.http.get(f"/s/{rook}").headers["location"]
    assert running.http.get(table).status_code == 200
    replaced = {"player": saga.player("Rook").player}
    running.http.post(f"{running.server.gm_link}/saga/saga/invite", data=replaced)
    assert [running.http.get(path).status_code for path in (table, f"/s/{rook}")] == [404, 404]


def test_a_players_episodes_share_one_ration(running, rook):
    visitors = {id(running.host.visitor(rook + tail)) for tail in ("", "~1", "~2")}
    assert (len(visitors), bool(running.host.visitor(rook).allowance)) == (1, True)


def test_a_files_own_switch_and_its_named_foes_survive_the_builder(running, saga):
    text = FOES + "\ncount = 3\n[rules]\nlethal = true"
    page = f"{running.server.gm_link}/saga/saga"
    builder = running.http.post(f"{page}/upload", content=text).json()["go"]
    stored = running.http.post(builder, data=submitted(running.http.get(builder).text)).json()
    assert "This encounter has lethal = true, unlike the saga." in stored["warnings"]
    assert tomllib.loads(running.http.get(f"{builder}/file").text)["rules"] == {"lethal": True}
    assert "3 Road Thug" in running.http.get(page).text


def test_a_purchase_is_refused_if_its_price_has_changed_since_it_was_shown(running, saga, rook):
    saga.type("xp rook 100", "rule hit price 5")
    fields = {"who": "Rook", "figure": "hits", "quoted": 1}
    assert post(running, rook, "command", command="raise", fields=fields).status_code == 409
    assert saga["Rook"].xp == 100


def test_a_closed_episode_says_so(running, saga, rook):
    saga.fight("end party")
    table = f"/t/{rook}~001-the-ford"
    assert "is closed" not in running.http.get(table).text
    saga.type("record")
    assert "is closed" in running.http.get(table).text


def test_a_technique_that_they_could_not_use_is_marked_before_it_is_chosen(running, saga, rook):
    warning = "can never pay the 25 ki for Spirit Bomb"
    assert warning not in running.http.get(f"/s/{rook}").text
    saga.type("set rook power 1")
    assert warning in running.http.get(f"/s/{rook}").text
    assert warning in running.http.get(f"/s/{rook}/make").text


def test_a_secret_note_leaves_no_mark_on_a_players_numbers(running, saga, rook):
    def seen():
        paths = f"/api/{rook}/saga", f"/s/{rook}/pulse", f"/s/{rook}/story"
        return [running.http.get(path).raise_for_status().text for path in paths]

    before, player = seen(), saga.player("Rook")
    revision = saga.view(player).revision
    saga.type("secret Bo is a spy.", "undo", "redo")
    assert seen() == before
    saga.command("note", {"text": "Hello."}, player, revision=revision)
    saga.type("show")
    with saga.reading() as reader:
        lately = reader.chronicle(player, 3)
        assert [each.revision - revision for each in lately.entries] == [2, 1, 0]
        assert reader.chronicle(player, 1, lately.earlier).entries[0].revision == revision - 1

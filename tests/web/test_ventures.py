"""Life between fights, a tournament and an adventure, in Chromium and through the API."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from kiai.encounter.adventure_files import bundled_adventure
from kiai.host.sagas import saga_called
from kiai.library import drafts
from kiai.library.folders import Location
from kiai.saga.creation import Choices
from kiai.saga.seats import SagaViewer
from tests.saga.campaign import Campaign
from tests.saga.test_adventures import files_of
from tests.saga.test_between_fights import A_SKILL
from tests.saga.test_tournaments import open_table
from tests.web.test_sagas import card, press, type_at_the_table, unfold

THUGS = 'title = "The Cup"\n[[fighter]]\nsheet = "Road Thug"\ncount = 6\n'


def a_saga(running, system):
    (folder := running.data / "sagas").mkdir(exist_ok=True)
    return Campaign.of(folder, system)


def fill(page, tool, button, **fields):
    unfold(page, f"tool-{tool}")
    for name, value in fields.items():
        field = page.locator(f"#tool-{tool} [name={name}]")
        field.select_option(value) if field.evaluate("it => !!it.options") else field.fill(value)
    press(page, button, f"#tool-{tool}")


def zip_of(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return {"name": "bell.zip", "mimeType": "application/zip", "buffer": packed.getvalue()}


def test_a_downtime_and_a_tournament_of_eight_in_which_two_players_meet(running, visit):
    saga = a_saga(running, system := "zt")
    thugs = [{"sheet": "Road Thug", "count": 6}]
    drafts.create(running.data, {"system": system, "title": "The Cup", "fighter": thugs}, "saga")
    gm = visit(running.server.gm_link + "/saga/saga")
    rook = visit(f"/s/{running.invite(saga, 'Rook')}", phone=True)
    fill(gm, "secret", "Keep it", text="The referee is bribed")
    fill(gm, "give", "Give", who="Rook", what="zeni", count="50")
    fill(gm, "ask", "Ask", who="Rook", skill=A_SKILL[system], against="5")
    press(rook, "against 5")
    expect(gm.locator(".chronicle")).to_contain_text("Rook rolls")
    expect(card(rook, "Rook")).to_contain_text("zeni x50")
    assert "bribed" not in rook.content()

    gm.locator("[id^=draw-] > summary").click()
    gm.get_by_label("Seed them in order").check()
    press(gm, "Make the draw")
    for bout in range(5):
        press(gm, "On to the next bout")
        gm.wait_for_selector("#record")
        names = [each.name for each in open_table(saga).view().fighters]
        if bout == 4:
            expect(rook.locator(".own")).to_contain_text("Rook")
            assert sorted(names) == ["Bo", "Rook"]
        winner = "Rook" if "Rook" in names else "Bo"
        running.line(table_token(running, gm), f"end {winner}")
        press(gm, "Record it")
        expect(gm.locator("#record")).to_have_count(0)
    expect(gm.locator(".champion")).to_contain_text("Rook")
    expect(rook.locator(".champion")).to_contain_text("Rook")
    assert rook.evaluate("document.documentElement.scrollWidth <= innerWidth")


def table_token(running, gm):
    return gm.get_by_role("link", name="Go to the fight").get_attribute("href").split("/t/")[1]


def test_six_taps_lead_from_the_first_page_to_a_decision_in_a_fight(running, visit):
    phone = visit(running.server.gm_link, phone=True)
    press(phone, "Play: Thirty Minutes")
    press(phone, "Surprise me")
    expect(phone.locator("#verdict")).to_contain_text("Ready")
    for words in ("Join the party", "Begin", "Fight!"):
        press(phone, words)
    phone.wait_for_selector("[data-live]")
    expect(phone.locator(".advice")).to_contain_text("Hit a Dumpling")
    expect(phone.locator("#latest")).not_to_contain_text("Hit a Dumpling")
    revision = phone.locator("#table").get_attribute("data-revision")
    phone.locator(".ask.mine button").first.click()
    expect(phone.locator("#table")).not_to_have_attribute("data-revision", revision)
    assert "4,000" not in phone.content()
    type_at_the_table(phone, "bot")
    press(phone, "Go on with")
    expect(phone.locator(".choices")).to_contain_text("Go and help")
    press(phone, "stronger for me", ".scene")
    expect(phone.get_by_role("button", name="stronger for me")).to_have_count(0)


def test_friends_hand_each_other_to_kiai_and_a_latecomer_is_told_when_they_join(running, visit):
    name = running.host.start_adventure(bundled_adventure("thirty-minutes"), has_gm=False)
    saga = saga_called(running.data, name)

    def join(player):
        with saga.reading() as reader:
            choices = reader.wizard(SagaViewer(player)).completed(Choices(player)).choices
        saga.propose(choices, SagaViewer(player))
        return f"/s/{running.host.link_for(name, player).token}"

    links = {each: join(each) for each in ("Ann", "Bo")}
    saga.do("go on")
    saga.do("go on")
    pages = {each: visit(link, phone=True) for each, link in links.items()}
    expect(visit(join("Cy")).locator("#own")).to_contain_text("joins from the next fight")
    asked = "Ann" if pages["Ann"].locator(".ask.mine").count() else "Bo"
    gone = pages.pop(asked)
    [friend] = pages.values()
    asking = []
    friend.on("dialog", lambda dialog: asking.append(dialog.message))
    press(friend, f"Has {asked} gone?")
    expect(gone.locator("#own")).to_contain_text("Kiai is playing")
    expect(gone.locator("#own .meter").last).to_be_in_viewport(ratio=1)
    press(gone, f"Play {asked} myself")
    expect(gone.locator("#own")).not_to_contain_text("Kiai is playing")
    [question] = asking
    assert question.startswith(f"Let Kiai play {asked} for the rest of this fight?")


def test_a_zip_is_played_from_the_first_page_and_a_prying_one_writes_nothing(running, visit):
    page = visit(running.server.gm_link)
    upload = page.locator("#adventure-zip")
    upload.set_input_files(zip_of(files_of() | {"../secret.toml": ""}))
    expect(page.locator("#adventure-zip-error")).to_contain_text("leads outside it")
    assert not list(running.data.glob("sagas/*"))
    upload.set_input_files(zip_of(files_of(gate={"text": "<b>Shut</b>"})))
    press(page, "Surprise me")
    expect(page.locator("#verdict")).to_contain_text("Ready")
    press(page, "Join the party")
    press(page, "Begin")
    expect(page.locator(".scene")).to_contain_text("<b>Shut</b>")
    assert "They hoped so" not in page.content()


@pytest.fixture
def api(running):
    """A saga, and how to ask its GM's and Rook's API."""
    saga = a_saga(running, "fireball")
    tokens = {
        "gm": running.host.gm_token(Location(saga="saga")),
        "rook": running.invite(saga, "Rook"),
    }

    def ask(who, route, **body):
        path = f"/api/{tokens[who]}/saga/{route}"
        return running.http.post(path, json=body) if body else running.http.get(path)

    return saga, ask


def test_only_the_gm_makes_a_draw_and_anyone_reads_a_bots_bout(api):
    _, ask = api
    assert ask("rook", "tournament", encounter=THUGS).status_code == 400
    ask("gm", "tournament", encounter='system = "fireball"\n' + THUGS, in_order=True)
    [first, *_] = ask("gm", "line", line="go on").json()["saga"]["bracket"]["rounds"]
    assert [bool(each["winner"]) for each in first] == [False, True, False, True]
    assert ask("rook", "bouts/2").json()["entries"]
    assert ask("rook", "bouts/1").status_code == 400


def test_practice_changes_nothing_and_leaves_no_file(running, api):
    saga, ask = api
    before = saga.view(), sorted(running.data.rglob("*"))
    [thug] = [each for each in ask("rook", "practice").json() if each["label"] == "Road Thug"]
    table = ask("rook", "practice", partner=thug["value"]).json()["table"]
    assert running.line(table, "bot")["view"]["over"]
    assert (saga.view(), sorted(running.data.rglob("*"))) == before


def test_the_tv_shows_the_party_and_no_secret_and_can_do_nothing(running, api):
    saga, ask = api
    saga.type("secret Bo is a spy")
    assert ask("gm", "adventure", adventure="thirty-minutes").json()["saga"]["adventure"]
    token = running.host.link_for("saga", "").token
    for path in (f"/s/{token}", f"/s/{token}/story", f"/api/{token}/saga"):
        shown = running.http.get(path).text
        assert ("Rook" in shown, "spy" in shown, "Granny" in shown) == (True, False, False)
    assert running.http.post(f"/api/{token}/saga/line", json={"line": "go on"}).status_code == 400

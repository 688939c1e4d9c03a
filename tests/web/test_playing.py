"""A GM and two phones, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.table.evening import combo, fireball, zt
from tests.web.overruling import open_tool

MARKUP = "<b>[red]*Bo*[/b]<img src=x onerror=alert(1)>"


def caught_up(revision, *pages):
    for page in pages:
        expect(page.locator("#table")).to_have_attribute("data-revision", str(revision))


def key(page, name):
    """The question's button of that title, on whichever of its screens is open."""
    title = re.compile(rf"^\s*{re.escape(name)}\s*$")
    titled = page.locator("#question button").filter(has=page.locator("b", has_text=title))
    return titled.or_(page.locator("#question button", has_text=title)).locator("visible=true")


def tap(page, *names):
    for name in names:
        key(page, name).click()
        expect(page.locator("[data-opens].pressed")).to_have_count(0)


def look_for(page, name):
    """Taps it, among the others if need be."""
    expect(page.locator(".ask.mine")).to_be_visible()
    while not key(page, name).count():
        key(page, "More").or_(key(page, "Other")).click()
        expect(page.locator(".pressed")).to_have_count(0)
    tap(page, name)


def invite(gm, visit, fighter):
    gm.get_by_role("button", name="Invite").click()
    gm.locator("#dialog").get_by_label(fighter, exact=True).check()
    gm.get_by_role("button", name="Make their link").click()
    link = gm.get_by_label(f"The link for {fighter}", exact=True).input_value()
    expect(gm.get_by_alt_text(f"A QR code of the link for {fighter}")).to_be_visible()
    gm.get_by_role("button", name="Close").click()
    return visit(link, phone=True)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("example", "names", "lines", "attack", "reaction"),
    [
        (
            "joe-vs-bloggins",
            ("Joe", "Bloggins"),
            ["place joe 20 0", "set everyone hits 20", "close suggestions"],
            "Punch…",
            "Evade",
        ),
        ("nappa-vs-tien", ("Nappa", "Tien"), ["place tien 1 0"], "Engage…", "Stand"),
        (
            "neo-cell",
            ("Kaku", "Neo Cell"),
            ["remove shin", "set everyone hp 90"],
            "Fusion Bomb Attack…",
            "Fire back: Infinite Lightning Attack",
        ),
    ],
)
def test_a_gm_and_two_phones_play_a_fight_through(
    running, visit, example, names, lines, attack, reaction
):
    gm = visit(running.server.gm_link)
    gm.locator(f'[formaction*="/start/{example}"]').click()
    gm.wait_for_selector("[data-live]")
    token = gm.url.rpartition("/")[2]
    phones = {name: invite(gm, visit, name) for name in names}
    pages = gm, *phones.values()
    caught_up(running.line(token, *lines)["view"]["revision"], *pages)

    first = running.table(token).view().waiting_on
    attacker, defender = phones[first], next(phones[name] for name in names if name != first)
    expect(attacker.locator(".call")).to_have_text("Your decision!")
    expect(defender.locator(".call")).to_have_text(f"Waiting for {first}")
    tap(attacker, attack, next(name for name in names if name != first))
    expect(defender.locator(".call")).to_have_text("Your decision!")
    asked = defender.locator(".ask h2").text_content()

    running.stop()
    expect(defender.locator("#offline")).to_be_visible()
    running.start()
    expect(attacker.locator("#offline")).to_be_hidden()
    defender.reload()
    expect(defender.locator(".ask.mine h2")).to_have_text(asked)
    revision = running.table(token).view().revision
    tap(defender, reaction)
    caught_up(revision + 1, *pages)

    for _ in range(4):
        view = running.table(token).view()
        look_for(phones.get(view.waiting_on, gm), "Let Kiai choose")
        caught_up(view.revision + 1, *pages)
    running.line(token, "auto all")
    view = running.table(token).view()
    for page in pages:
        expect(page.locator(".ask.over")).to_contain_text(f"Victory for {view.winner}")
        assert fits(page)


@pytest.fixture
def duel(running):
    return running.fight("zt", zt("Joe", 50), zt("Bo"))


def test_a_double_tap_acts_once_and_an_old_button_answers_nothing(running, visit, duel):
    joe = running.seat(duel, "Joe")
    phone, asleep = visit(f"/t/{joe}", phone=True), visit(f"/t/{joe}", phone=True)
    asleep.route("**/panels*", lambda route: route.abort())
    asleep.reload()
    key(phone, "Power up").evaluate("b => { b.click(); b.click(); }")
    caught_up(2, phone)
    running.line(duel, "pass")
    tap(asleep, "Power up")
    expect(asleep.locator("#toast")).to_contain_text("already answered")
    assert running.table(duel).view().revision == 3


def test_two_gm_tabs_both_edit_and_both_show_it(visit, duel):
    tabs = visit(f"/t/{duel}"), visit(f"/t/{duel}")
    for tab, change in zip(tabs, ("-30", "-5"), strict=True):
        tab.get_by_label("Options for Joe").click()
        tab.locator("#meter-Joe [name=value]").fill(change)
    for tab in tabs:
        tab.locator("#meter-Joe button").click()
    for tab in tabs:
        expect(tab.locator(".fighter").first).to_contain_text("Hits 565/600")


def test_someone_elses_move_never_wipes_what_i_am_typing(running, visit, duel):
    phone, gm = visit(f"/t/{running.seat(duel, 'Joe')}", phone=True), visit(f"/t/{duel}")
    tap(phone, "Other", "Say…")
    phone.locator("#verb-say input").press_sequentially("You will")
    open_tool(gm, "narrate")
    gm.locator("#form-narrate input").press_sequentially("The ground")
    caught_up(running.line(duel, "add Ann like=bo")["view"]["revision"], phone, gm)
    phone.keyboard.type(" fall")
    expect(phone.locator("#verb-say input")).to_have_value("You will fall")
    caught_up(running.line(duel, "remove ann", "pass")["view"]["revision"], gm)
    gm.keyboard.type(" shakes.\n")
    expect(phone.locator("#story")).to_contain_text("The ground shakes.")


def test_an_undo_that_leaves_my_question_open_keeps_what_i_am_typing(running, visit, duel):
    phone = visit(f"/t/{running.seat(duel, 'Joe')}", phone=True)
    tap(phone, "Other", "Say…")
    phone.locator("#verb-say input").press_sequentially("You will")
    caught_up(running.line(duel, "narrate Rain.", "undo")["view"]["revision"], phone)
    phone.keyboard.type(" fall\n")
    expect(phone.locator("#story")).to_contain_text("You will fall")
    expect(phone.locator("#verb-say")).to_be_hidden()
    expect(phone.locator("#verb-say input")).to_have_value("")


def test_a_name_stays_text(running, visit):
    token = running.fight("zt", zt("Joe", 50), zt(MARKUP), title=MARKUP)
    gm = visit(f"/t/{token}")
    tap(gm, "Punch…", MARKUP)
    expect(gm.locator(".ask h2")).to_contain_text(MARKUP)
    gm.get_by_label(f"Options for {MARKUP}").click()
    gm.locator(".menu[open]").get_by_role("button", name="Real dice", exact=True).click()
    expect(gm.locator("#story")).to_contain_text(f"{MARKUP} now uses real dice.")
    assert gm.locator("img:not(.face, .sky, .picture)").count() == 0


def test_a_tap_on_the_map_moves_or_targets(running, visit):
    token = running.fight(
        "combo",
        combo("Ann", 5, at=[0, 0]),
        combo("Bob", at=[4, 0]),
        combo("Cy", at=[0, 4]),
        rules={"grid": "hex"},
    )
    gm = visit(f"/t/{token}")
    gm.locator('[data-at="3,0"]').click()
    tap(gm, "Move")
    expect(gm.locator(".fighter").first).to_contain_text("at 3, 0")
    gm.locator('.token[data-name="Cy"] .body').click()
    expect(key(gm, "Cy")).to_be_focused()
    expect(key(gm, "Cy")).to_have_attribute("data-chance", re.compile("% to hit"))


def test_an_unavailable_verb_gives_its_reason_and_a_roll_unfolds(running, visit):
    gm = visit(f"/t/{running.fight('combo', combo('Ann', 5, chi=9), combo('Bob'))}")
    gm.get_by_label("Explain").check()
    gm.get_by_text("What is missing").click()
    expect(gm.locator("#asides").get_by_text("Bob is 3 spaces away").first).to_be_visible()
    tap(gm, "Blast…", "Bob")
    caught_up(2, gm)
    expect(gm.locator("#story .dice").last).to_be_hidden()
    gm.locator("#story summary").last.click()
    expect(gm.locator("#story .dice").last).to_be_visible()
    expect(gm.locator("#story .tag").last).to_have_text("house")


def test_a_ki_battle_is_a_tug_of_war(running, visit):
    token = running.fight("fireball", fireball("Kaku"), fireball("Cell"))
    screen = visit(f"/t/{running.seat(token)}")
    [duel] = running.line(token, "fire", "fire back")["view"]["duels"]
    expect(screen.locator(".duel figcaption")).to_contain_text(f"Kaku {duel['strengths'][0]}")
    assert screen.locator("#question button").count() == 0


def test_the_gm_overrules_undoes_and_amends(running, visit, duel):
    gm = visit(f"/t/{duel}")
    caught_up(running.line(duel, "punch", "evade")["view"]["revision"], gm)
    gm.get_by_label("Amend entry 3").click()
    gm.get_by_role("button", name="Put an edit before it…").click()
    open_tool(gm, "modifier")
    for label, value in (("Amount", "50"), ("Name", "high ground"), ("How long", "2")):
        gm.locator("#form-modifier").get_by_label(label).fill(value)
    gm.locator("#form-modifier .go").click()
    expect(gm.locator(".comes", has_text="+ 50 high ground")).to_be_visible()
    gm.get_by_role("button", name="Accept").click()
    expect(gm.locator("#story")).to_contain_text("high ground (+50 all) for 2 rounds")
    expect(gm.locator("#story summary", has_text="Joe's Punch")).to_have_count(1)
    gm.get_by_role("button", name="Undo").click()
    expect(gm.locator("#story")).not_to_contain_text("high ground")

    open_tool(gm, "add")
    gm.locator("#form-add").get_by_label("Name", exact=True).fill("Sniper")
    gm.locator("#form-add").get_by_label("Hidden").check()
    gm.locator("#form-add .go").click()
    expect(gm.locator("#roster")).to_contain_text("Sniper")
    gm.get_by_label("Options for Bo").click()
    gm.get_by_role("link", name="View as this player").click()
    expect(gm.locator(".banner").first).to_contain_text("through Bo's eyes")
    assert "Sniper" not in gm.content()


def test_dice_calculators_and_rules_are_a_tap_away(running, visit, duel):
    phone = visit(f"/t/{running.seat(duel, 'Joe')}", phone=True)
    phone.get_by_role("button", name="Dice & rules").click()
    phone.get_by_label("Dice to roll").fill("2d1+3")
    phone.get_by_role("button", name="Roll", exact=True).click()
    expect(phone.locator("output").first).to_contain_text("= 5")
    phone.locator("summary", has_text="Collision").click()
    phone.locator("details[open]").get_by_label("Distance").fill("500")
    phone.locator("details[open]").get_by_role("button").click()
    expect(phone.locator("details[open] output")).to_contain_text("dice")
    phone.get_by_label("Search the rules").fill("switch wild_die")
    expect(phone.locator("#rulings > p:visible")).to_have_count(1)


def test_a_turn_can_be_taken_by_keyboard_alone(visit, duel):
    gm = visit(f"/t/{duel}")
    key(gm, "Punch…").focus()
    gm.keyboard.press("Enter")
    gm.keyboard.press("Enter")
    expect(gm.locator("#announcer")).to_contain_text("Bo decides")
    gm.keyboard.press("Tab")
    expect(gm.get_by_role("button", name="Evade")).to_be_focused()


def test_a_long_story_is_fetched_back_to_its_start(running, visit, duel):
    running.line(duel, "narrate At first light.", *["pass"] * 205)
    gm = visit(f"/t/{duel}")
    expect(gm.locator("#story")).not_to_contain_text("At first light.")
    gm.get_by_role("button", name="Earlier entries").click()
    expect(gm.locator("#story")).to_contain_text("At first light.")
    expect(gm.locator("#story .entry")).to_have_count(207)


def test_a_tools_refusal_is_shown_at_its_field_and_the_amend_dialog_starts_afresh(
    running, visit, duel
):
    running.line(duel, "pass", "pass")
    gm = visit(f"/t/{duel}")
    open_tool(gm, "modifier")
    gm.locator("#form-modifier").get_by_label("Amount").fill("lots")
    gm.locator("#form-modifier .go").click()
    expect(gm.locator("#form-modifier [name=amount]")).to_be_focused()
    gm.get_by_label("In full").check()
    gm.get_by_label("Amend entry 2").click()
    gm.get_by_label("What should have been done").fill("dance")
    gm.get_by_role("button", name="Show").click()
    expect(gm.locator("#amend-line .error")).not_to_be_empty()
    gm.get_by_role("button", name="Close").click()
    gm.get_by_label("Amend entry 3").click()
    expect(gm.get_by_label("What should have been done")).to_be_empty()
    expect(gm.locator("#amend-line .error")).to_be_empty()


def test_the_first_button_goes_on_by_itself_until_the_player_stops_it(running, visit):
    token = running.fight("zt", zt("Joe", 50), zt("Bo", at=[30, 0]))
    phone = visit(f"/t/{running.seat(token, 'Joe')}", phone=True)
    expect(first := phone.locator("#verbs .key").first).to_contain_text("Suggested: only ki")
    running.line(token, "power up 3 times")
    expect(phone.locator("#question")).to_contain_text("goes on to power up then power up")
    phone.get_by_role("button", name="Stop").click()
    expect(phone.locator("#question")).not_to_contain_text("goes on to")
    running.line(token, "pass")
    best = running.table(token).view(running.table(token).player("Joe")).question.suggestion
    expect(first).to_contain_text(best.title)
    first.click()
    expect(phone.locator(".ask.mine")).to_have_count(0)


def test_the_gm_finds_a_tool_by_typing_or_from_a_figure(running, visit):
    gm = visit(f"/t/{running.fight('zt', zt('Joe', 50), zt('Bo', at=[9, 0]))}")
    tools = gm.locator("#gm_tools > details:visible > summary")
    expect(tools).to_have_count(0)
    gm.fill("#find-tool", "narr")
    expect(tools).to_have_text(["Narrate"])
    gm.get_by_role("button", name="Add…").click()
    expect(tools).to_have_count(4)
    gm.locator('.token[data-name="Bo"] .body').click(button="right")
    gm.locator(".menu[open]").get_by_role("button", name="Modifier…").click()
    gm.keyboard.type("-2\n")
    expect(gm.locator("#story")).to_contain_text("The GM gives Bo")

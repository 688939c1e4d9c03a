"""What an iPhone does unasked: it corrects what is typed, and mutes a page's sounds."""

from playwright.sync_api import expect

from tests.table.evening import zt

CORRECTED = """[...document.querySelectorAll("input, textarea")]
    .filter((box) => ["text", "search", "textarea"].includes(box.type))
    .filter((box) => box.getAttribute("autocorrect") !== "off" || box.spellcheck || box.autocapitalize !== "none")
    .map((box) => box.name)"""  # noqa: E501


def test_only_a_players_own_words_are_corrected_even_after_a_redraw(running, visit):
    token = running.fight("zt", zt("Joe", 50), zt("Bo"))
    gm, phone = visit(f"/t/{token}"), visit(f"/t/{running.seat(token, 'Bo')}", phone=True)
    running.line(token, "pass")
    expect(phone.locator("[name=words]").first).to_be_attached()
    assert set(gm.evaluate(CORRECTED)) == set(phone.evaluate(CORRECTED)) == {"words"}
    expect(phone.locator("#alerts")).to_contain_text("ringer is off or its screen is locked")

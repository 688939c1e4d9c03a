"""A GM and two phones in Chromium, with a proxy between them and Kiai."""

import itertools
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from kiai.table.output.exports import events_of
from tests.saga.campaign import Campaign
from tests.table.evening import zt
from tests.web import test_sagas as sagas
from tests.web.proxies import BadLine, free_port, real_proxy
from tests.web.test_playing import caught_up, invite, look_for, tap


@pytest.fixture
def behind(running, tmp_path):
    """Called, it puts a real proxy in front, and gives the GM's link by way of it."""
    with ExitStack() as started:

        def start(name, root):
            url = f"https://127.0.0.1:{(port := free_port())}{root}"
            to = running.share(url, gm_anywhere=True)
            started.enter_context(real_proxy(name, tmp_path / name, port, root, to))
            return running.server.gm_link.replace(running.url, url)

        yield start


@pytest.mark.parametrize(("proxy", "root"), [("nginx", ""), ("caddy", "/a/kiai")])
def test_a_fight_is_played_through_a_real_proxy_and_across_a_restart(
    running, visit, behind, proxy, root
):
    gm = visit(behind(proxy, root))
    gm.locator('[formaction*="/start/joe-vs-bloggins"]').click()
    gm.wait_for_selector("[data-live]")
    phones = {name: invite(gm, visit, name) for name in ("Joe", "Bloggins")}
    pages, token = (gm, *phones.values()), gm.url.rpartition("/")[2]
    sagas.type_at_the_table(gm, "place joe 20 0")
    first = running.table(token).view().waiting_on
    [other] = phones.keys() - {first}
    tap(phones[first], "Punch…", other)
    expect(phones[other].locator(".call")).to_have_text("Your decision!")

    running.stop()
    for page in pages:
        expect(page.locator("#offline")).to_contain_text("may be behind")
    running.start()
    for _ in range(3):
        view = running.table(token).view()
        look_for(phones[view.waiting_on], "Let Kiai choose")
        caught_up(view.revision + 1, *pages)
    sagas.type_at_the_table(gm, "auto all")
    view = running.table(token).view()
    for page in pages:
        expect(page.locator("#offline")).to_be_hidden()
        expect(page.locator("[data-recap]").last).to_contain_text(view.winner)
        page.evaluate(
            "Promise.all([...document.querySelectorAll('img[src]')].map(i => i.decode()))"
        )


def test_a_saga_is_played_under_a_path_of_nginx_whose_referers_hold_no_token(
    running, visit, behind, tmp_path
):
    (running.data / "sagas").mkdir()
    Campaign.of(running.data / "sagas", "zt")
    gm = visit(behind("nginx", "/kiai") + "/saga/saga")
    phones = [sagas.join(gm, visit, name)[1] for name in ("Cy", "Di")]
    sagas.start(gm, "The ford", "Road Thug")
    for phone, name in zip(phones, ("Cy", "Di"), strict=True):
        expect(phone.locator(".own")).to_contain_text(name)
    sagas.type_at_the_table(gm, "end party")
    sagas.record(gm, "10")
    for phone in phones:
        expect(phone.locator(".episodes li")).to_have_count(1)
    log = (tmp_path / "nginx" / "access.log").read_text()
    referers = set(re.findall(r'" \d+ \d+ "(.*?)"', log))
    assert referers == {"-", gm.url.partition("kiai/")[0]}


@pytest.fixture
def line(running):
    with BadLine() as proxy, proxy.kiai:
        proxy.kiai.base_url = f"http://127.0.0.1:{running.share(proxy.url)}"
        yield proxy
        proxy.shutdown()


@pytest.fixture
def duel(running):
    return running.fight("zt", zt("Joe", 50), zt("Bo"))


def failing(words, fault, times=1):
    count = itertools.count()
    return lambda method, path: fault if words in path and next(count) < times else ""


def test_on_a_bad_line_no_move_is_lost_or_doubled(running, visit, line, duel):
    gm = visit(f"/t/{duel}")
    phones = [visit(f"{line.url}/t/{running.seat(duel, n)}", phone=True) for n in ("Joe", "Bo")]
    for turn, fault in enumerate(BadLine.FAULTS):
        phone, revision = phones[turn % 2], running.table(duel).view().revision
        phone.get_by_label("Type a line").fill(f"say Take {turn}")
        line.fault = failing("/line", fault)
        sagas.press(phone, "Send")
        if "afterwards" in fault:
            caught_up(revision + 1, phone)
        else:
            expect(phone.locator("#typed .error")).to_contain_text("Try again")
        sagas.press(phone, "Send")
        expect(phone.get_by_label("Type a line")).to_have_value("")
        caught_up(revision + 1, gm, *phones)

        line.fault = failing("/answer", fault)
        tap(phone, "Power up")
        if "afterwards" not in fault:
            expect(phone.locator("#toast")).to_contain_text("Try again")
            tap(phone, "Power up")
        caught_up(revision + 2, gm, *phones)
    told = " ".join(event.text for event in events_of(running.table(duel).story()))
    assert (re.findall(r"Take (\d)", told), told.count("powers up")) == (list("0123"), 4)


@pytest.mark.parametrize("fault", ["dropped", "a page of its own"])
def test_a_page_says_that_it_is_behind_until_it_has_caught_up(running, visit, line, duel, fault):
    phone = visit(f"{line.url}/t/{running.seat(duel, 'Bo')}", phone=True)
    line.fault = lambda method, path: fault
    running.line(duel, "narrate One.")
    expect(phone.locator("#offline")).to_contain_text("may be behind")
    running.line(duel, "pass")
    line.fault = lambda method, path: ""
    expect(phone.locator("#offline")).to_be_hidden()
    assert phone.locator(".call").text_content() == "Your decision!"


def test_a_page_that_loses_a_script_on_the_way_loads_itself_again(running, visit, line, duel):
    line.fault = failing("choosing.js", "502")
    phone = visit(f"{line.url}/t/{running.seat(duel, 'Joe')}", phone=True)
    tap(phone, "Power up")
    caught_up(2, phone)
    expect(phone.locator("#unloaded")).to_have_count(0)

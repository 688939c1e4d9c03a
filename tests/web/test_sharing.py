"""`--share` and its button, with a stand-in for cloudflared."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from kiai.web import tunnel
from tests.table.evening import zt
from tests.web import cloudflared
from tests.web.test_sagas import press
from tests.web.test_stage import serious_faults

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only place where Kiai looks, so that no real tunnel can be opened."""
    (folder := tmp_path / "programs").mkdir()
    monkeypatch.setattr(tunnel, "folders", lambda: [str(folder)])
    return folder


def share(running, way="in"):
    return running.http.post(f"{running.server.gm_link}/network", data={"internet": way})


def test_the_invite_dialog_leads_from_nothing_to_a_link_and_closes_in_one_tap(
    running, visit, programs
):
    running.fight("zt", zt("Joe", 50), zt("Bo"))
    gm = visit(running.server.gm_link)
    gm.get_by_role("link", name="Resume").click()
    gm.wait_for_selector("[data-live]")
    press(gm, "Invite")
    press(gm, "Open it to the internet")
    expect(gm.locator("#internet .error")).to_contain_text("not installed")
    expect(gm.locator("#internet a")).to_be_visible()

    cloudflared.install(programs)
    gm.locator("#invite").get_by_label("Joe").check()
    press(gm, "Open it to the internet")
    expect(gm.locator("#internet.open")).to_contain_text("your files and the rest of this computer")
    expect(gm.locator("#invite").get_by_label("Joe")).to_be_checked()
    press(gm, "Make their link")
    link = gm.get_by_label("The link for Joe", exact=True).input_value()
    [(pid, port)] = cloudflared.runs(programs)
    assert running.http.get(link.replace(cloudflared.URL, port)).status_code == 200
    assert running.http.get(gm.url.replace(running.url, port)).status_code == 404
    assert not serious_faults(gm)

    press(gm, "Close it to the internet")
    expect(gm.locator("#dialog")).to_contain_text("only this computer can reach Kiai")
    assert not psutil.pid_exists(pid)
    with pytest.raises(httpx.TransportError):
        running.http.get(port)


def test_it_is_started_once_and_only_when_asked_and_says_so_if_it_stops(running, programs):
    cloudflared.install(programs)
    seats = f"/t/{running.fight('zt', zt('Joe'), zt('Bo'))}/seats"
    running.http.get(seats)
    assert cloudflared.runs(programs) == []
    share(running), share(running)
    [(pid, _)] = cloudflared.runs(programs)
    os.kill(pid, signal.SIGKILL)
    while not running.server.internet.trouble:
        time.sleep(0.02)
    assert "closed by itself" in running.http.get(seats).text
    assert (share(running).status_code, running.server.internet.url) == (200, cloudflared.URL)


@pytest.mark.parametrize(
    ("network", "words"),
    [
        ("offline", "no address.*said was: failed to request quick Tunnel.*no such host$"),
        ("too many tunnels", 'no address.*status_code="429"'),
        ("drops everything", r"no address.*try again\.$"),
        ("resets port 7844", "did not connect.*port 7844.*connection with Cloudflare edge$"),
        ("drops port 7844", r"did not connect.*port 7844.*another network\.$"),
    ],
)
def test_a_tunnel_that_does_not_connect_is_not_called_open_and_leaves_nothing_running(
    running, programs, monkeypatch, network, words
):
    monkeypatch.setattr(tunnel, "SECONDS_TO_OPEN", 2)
    cloudflared.install(programs, network)
    assert re.search(words, share(running).json()["error"])
    [(pid, _)] = cloudflared.runs(programs)
    assert (psutil.pid_exists(pid), running.server.internet.url) == (False, "")


def test_it_opens_on_a_network_that_blocks_udp(running, programs):
    cloudflared.install(programs, "drops UDP")
    assert (share(running).status_code, running.server.internet.url) == (200, cloudflared.URL)


def test_a_users_own_settings_for_cloudflared_do_not_change_what_is_published(
    running, programs, tmp_path, monkeypatch
):
    (tmp_path / ".cloudflared").mkdir()
    (tmp_path / ".cloudflared/config.yml").write_text("ingress:\n- service: http_status:418")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TUNNEL_HELLO_WORLD", "true")
    monkeypatch.setenv("TUNNEL_LOGLEVEL", "error")
    cloudflared.install(programs)
    assert share(running).status_code == 200
    [(_, service)] = cloudflared.runs(programs)
    assert "kiai" in running.http.get(f"{service}/static/page.js").headers


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_share_prints_the_address_and_no_link_of_a_players_and_ends_with_kiai(
    tmp_path, programs, ending
):
    cloudflared.install(programs)
    command = [sys.executable, "-m", "kiai", "serve", "--port=0", "--no-browser", "--share"]
    with subprocess.Popen(
        [*command, "--data", tmp_path / "data"],
        env=os.environ | {"PATH": str(programs)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "/gm/" in process.stdout.readline()
            process.send_signal(ending)
            _, said = process.communicate(timeout=60)
        finally:
            process.kill()
    [(pid, _)] = cloudflared.runs(programs)
    assert (process.returncode, psutil.pid_exists(pid)) == (0, False)
    assert (cloudflared.URL in said, "a-token" in said, len(said.splitlines())) == (True, False, 2)


def test_the_tunnel_ends_even_if_kiai_is_killed_outright(programs):
    cloudflared.install(programs)
    script = (
        "import asyncio, os; from kiai.web import tunnel\n"
        f"tunnel.folders = lambda: [{str(programs)!r}]\n"
        "async def share(): kept = await tunnel.Tunnel.to(9); os.kill(os.getpid(), 9)\n"
        "asyncio.run(share())"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    [(pid, _)] = cloudflared.runs(programs)
    with contextlib.suppress(psutil.NoSuchProcess):
        stand_in = psutil.Process(pid)
        for _ in range(600):
            if stand_in.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.05)
        stand_in.kill()
        pytest.fail("It lives on.")

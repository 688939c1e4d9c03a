import asyncio
import os
import shutil
import threading

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from kiai.encounter.loading import from_text
from kiai.host.tokens import Link, SagaLink
from kiai.table.seats import THE_GM
from kiai.web.entrances import PublicAddress
from kiai.web.internet import Sharing
from kiai.web.server import Server
from tests.table.evening import encounter_text

expect.set_options(timeout=20_000)


class Running:
    """A real server on loopback, in a thread of this process."""

    def __init__(self, data):
        self.data, self.port, self.sharing = data, 0, Sharing()
        self.start()

    def start(self):
        ready = threading.Event()

        async def serve():
            self.server = Server(self.data, self.port, self.sharing)
            self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            async with self.server.listening():
                await self.server.internet.let_in(allowed=bool(self.sharing.address))
                ready.set()
                await self._stop.wait()

        self._thread = threading.Thread(target=lambda: asyncio.run(serve()))
        self._thread.start()
        while not ready.wait(0.05):
            assert self._thread.is_alive()
        self.port, self.host = self.server.port, self.server.host
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=30)

    def stop(self):
        self.http.close()
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def share(self, url, *, gm_anywhere=False):
        """Starts again as with --public-url, and returns the public port."""
        self.stop()
        self.sharing = Sharing(PublicAddress.read(url), 0, gm_anywhere)
        self.start()
        self.sharing = self.sharing._replace(port=self.server.internet.port)
        return self.sharing.port

    def fight(self, system, *fighters, **tables):
        """Returns the GM's token for it."""
        encounter = from_text(encounter_text(system, *fighters, **tables), "test")
        return self.host.gm_token(self.host.start(encounter))

    def table(self, token):
        return self.host.room(token).table

    def seat(self, gm, *names):
        with self.host.seated(gm) as access:
            roles = [each for each in access.fight.roles(THE_GM) if each.name in names]
        link = Link.to(access.venue, roles)
        self.host.tokens.grant(link)
        return link.token

    def eyes(self, gm, character):
        with self.host.seated(gm) as access:
            return self.host.tokens.gm_token(access.venue, character)

    def invite(self, saga, name):
        """Returns the token of that character's player."""
        link = SagaLink(saga.folder.name, saga.player(name).player, identity=saga.identity)
        self.host.tokens.invite(link)
        return link.token

    def line(self, token, *lines):
        for line in lines:
            response = self.http.post(f"/api/{token}/line", json={"line": line})
            assert response.status_code == 200, response.text
        return response.json()


@pytest.fixture(autouse=True)
def dials(request, monkeypatch):
    """They would keep a core busy behind every GM's page, so only a test that asks gets them."""
    if "with_dials" not in request.keywords:
        monkeypatch.setattr("kiai.host.jobs.Jobs.forecast", lambda *_: None)


@pytest.fixture
def running(tmp_path, monkeypatch):
    monkeypatch.setattr("kiai.table.table.secrets.randbits", lambda bits: 7)
    server = Running(tmp_path / "data")
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browser():
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=chromium, args=[*quiet, "--disable-gpu"])


@pytest.fixture
def visit(browser, running):
    """Opens a path in a new browser or `beside` a page. Script errors and foreign requests fail."""
    contexts, faults = [], []

    def open_page(path, *, phone=False, beside=None, **looks):
        size = {"width": 360, "height": 740} if phone else {"width": 1366, "height": 800}
        contexts.append(
            beside.context
            if beside
            else browser.new_context(
                **{"viewport": size, **looks}, has_touch=phone, ignore_https_errors=True
            )
        )
        page, own = contexts[-1].new_page(), (running.url, f"{running.sharing.address}/")
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda said: "Content Security" in said.text and faults.append(said.text)
        )
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path if path.startswith("http") else running.url + path)
        if "/t/" in path:
            page.wait_for_selector("[data-live]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults

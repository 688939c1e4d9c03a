"""The stage in Chromium, with the processor slowed four times: `warlord`, and a crowd."""

import asyncio
import contextlib
import shutil
import statistics
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import httpx

from bench.encounters import mirrors
from bench.server import Served, gm_token, served, warlord
from bench.timing import Rows
from kiai import Table

if TYPE_CHECKING:
    from playwright.async_api import Browser, Page

SLOWER, MOVES, TAPS = 4, 25, 40
PHONE, SCREEN = {"width": 360, "height": 640}, {"width": 1280, "height": 720}

_BYTES = """performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"""
_TIME_TAPS = """window.taps = [];
addEventListener("click", ({ timeStamp }) => requestAnimationFrame(
  () => setTimeout(() => taps.push(performance.now() - timeStamp))), true)"""
_FRAMES_AFTER_A_MOVE = """() => new Promise((done) => {
  new MutationObserver((_, observer) => {
    observer.disconnect();
    let frames = 0;
    const end = performance.now() + 1000;
    const count = () => performance.now() > end ? done(frames) : requestAnimationFrame(
      () => (frames++, count()));
    count();
  }).observe(document.querySelector("#table"), { attributeFilter: ["data-revision"] });
})"""


async def _open(browser: "Browser", url: str, size: dict[str, int]) -> "Page":
    page = await browser.new_page(viewport=size, has_touch=size is PHONE)
    await page.goto(url)
    await page.wait_for_selector("[data-live]")
    await page.wait_for_timeout(1_000)
    tools = await page.context.new_cdp_session(page)
    await tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})
    return page


async def _move(http: httpx.AsyncClient, gm: str) -> int:
    is_over = (await http.get(f"/api/{gm}/view")).json()["over"]
    reply = await http.post(f"/api/{gm}/line", json={"line": "undo 20" if is_over else "auto"})
    return int(reply.json()["view"]["revision"])


async def _frames(page: "Page", http: httpx.AsyncClient, gm: str, moves: int = MOVES) -> list[int]:
    """In the second after each move."""
    counts = []
    for _ in range(moves):
        counting = asyncio.create_task(page.evaluate(_FRAMES_AFTER_A_MOVE))
        await asyncio.sleep(0.2)
        await _move(http, gm)
        counts.append(await counting)
    await page.close()
    return counts


async def _taps(page: "Page", http: httpx.AsyncClient, gm: str) -> list[float]:
    """From each tap to the next frame: opening a screen, going back, and answering."""
    await page.evaluate(_TIME_TAPS)
    while len(taps := await page.evaluate("taps")) < TAPS:
        for key in ("#verbs [data-opens]", "[data-back]", "#verbs [data-pick]"):
            if await (found := page.locator(f"{key}:visible")).count():
                await found.first.tap()
                await page.wait_for_selector("body:not(.busy, :has(.pressed))")
        await page.wait_for_selector(f'[data-revision="{await _move(http, gm)}"]')
        await page.wait_for_timeout(700)
    await page.close()
    return list(taps)


@contextlib.asynccontextmanager
async def chromium() -> AsyncIterator["Browser"]:
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell"), args=["--disable-gpu"]
        )


async def _measure(server: Served) -> tuple[int, list[float], list[int], list[int]]:
    async with server.client() as http, chromium() as browser:
        gm, spectator, player, *_ = await warlord(http, server.link)
        for _ in range(45):
            await _move(http, gm)
        table = f"{http.base_url}/t"
        phone = await _open(browser, f"{table}/{player}", PHONE)
        size, small = await phone.evaluate(_BYTES), await _frames(phone, http, gm)
        large = await _frames(await _open(browser, f"{table}/{spectator}", SCREEN), http, gm)
        taps = await _taps(await _open(browser, f"{table}/{gm}", PHONE), http, gm)
    return size, taps, small, large


async def _in_a_crowd(server: Served) -> list[int]:
    Table.new(mirrors("combo", 100)["Tien"], server.data / "fights" / "crowd.kiai", seed=1)
    gm = gm_token(server, "crowd")
    async with server.client() as http, chromium() as browser:
        return await _frames(await _open(browser, f"{http.base_url}/t/{gm}", SCREEN), http, gm, 8)


def crowded_stage() -> Rows:
    with served() as server:
        frames = statistics.median(asyncio.run(_in_a_crowd(server)))
    yield "Frames in the second after a move, 200 fighters", f"{frames:.0f}", "15", frames >= 15


def stage() -> Rows:
    with served() as server:
        size, taps, *screens = asyncio.run(_measure(server))
    yield "A player's first load", f"{size / 1000:.0f} kB", "400 kB", size < 400_000
    late = statistics.quantiles(taps, n=20, method="inclusive")[-1]
    measured = f"{late:.0f} ms (median {statistics.median(taps):.0f} ms)"
    yield "A tap is acknowledged, 95th percentile", measured, "100 ms", late < 100
    for screen, frames in zip(("a phone", "a shared screen"), screens, strict=True):
        measured = f"{min(frames)} (median {statistics.median(frames):.0f})"
        yield f"Frames in the worst second on {screen}", measured, "30", min(frames) >= 30

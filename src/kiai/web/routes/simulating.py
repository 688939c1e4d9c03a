"""The builder's simulations: its dial, a full report, a what-if, and balancing."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from litestar import Response, get
from litestar.params import FromPath

from kiai.encounter.loading import Encounter
from kiai.errors import NoSuchLink, Refused
from kiai.host import forecasts
from kiai.host.host import Host
from kiai.host.jobs import Job, is_of
from kiai.library.folders import Location
from kiai.library.opening import draft_at
from kiai.library.review import encounter_of
from kiai.library.typed import Typed
from kiai.sim import balancing, reports, seeking, whatif
from kiai.sim.running import MARGIN, Simulator
from kiai.web.render.dials import chances, finding, is_applied
from kiai.web.requests import Done, Request, TheHost, post
from kiai.web.routes.builder import PostedDraft, button
from kiai.web.routes.dials import next_reading

_STEPS = 7
# The report is one file with its styles inside, and has no script.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)

Plan = Callable[[Simulator], whatif.Study]


def _encounter_at(host: Host, name: str) -> Encounter | None:
    return encounter_of(draft_at(host.data, Location.read(name)))


@get("/dial")
async def dial(request: Request, host: TheHost, name: FromPath[str]) -> Done:
    def current() -> Job[Any] | None:
        return forecasts.of_an_encounter(host.jobs, name, _encounter_at(host, name))

    draw = partial(chances, in_full=True)
    return await next_reading(request, name, lambda: asyncio.to_thread(current), draw)


def _start(
    form: PostedDraft, plan: Callable[[Encounter, dict[str, str]], Plan], within: float = MARGIN
) -> Done:
    if not (encounter := encounter_of(form.draft)):
        return {}
    form.host.jobs.start(str(form.where), encounter, plan(encounter, form.fields), within)
    return {"simulating": True}


@button("/simulate")
def simulate(form: PostedDraft) -> Done:
    return _start(form, _what_if)


@button("/balance")
def balance(form: PostedDraft) -> Done:
    def plan(encounter: Encounter, asked: dict[str, str]) -> Plan:
        goal = f"{asked.get('balance-side', '')}={asked.get('balance-wins', '')}"
        return partial(balancing.balance, encounter, seeking.read_goal(encounter, goal))

    return _start(
        form, plan, MARGIN if "balance-closely" in form.fields else balancing.USUAL_MARGIN
    )


@button("/apply")
def apply(form: PostedDraft) -> Done:
    return _rescale(form, back=False)


@button("/put-back")
def put_back(form: PostedDraft) -> Done:
    return _rescale(form, back=True)


def _rescale(form: PostedDraft, *, back: bool) -> Done:
    job, encounter = form.host.jobs.study(str(form.where)), encounter_of(form.draft)
    if not (job and job.result and encounter and (is_applied if back else is_of)(job, encounter)):
        raise Refused("The encounter is no longer as it was, so nothing has changed.")
    names = [sheet.name for sheet in encounter.setup.fighter]
    changes = job.result.changes

    def rescale(typed: Typed) -> None:
        for change in changes:
            before = str(change.before) if change.was_written else ""
            sheet = typed["fighter"][names.index(change.fighter)]
            change.make(sheet, before if back else str(change.after))

    return form.change(rescale)


def _what_if(encounter: Encounter, asked: dict[str, str]) -> Plan:
    if asked.get("if-kind") == "switch":
        values = f"{asked.get('if-switch', '')}={asked.get('if-values', '')}"
        return partial(whatif.compare, encounter, values)
    if asked.get("if-kind") != "figure":
        return partial(whatif.plain, encounter)
    keys = "who", "figure", "from", "to", "side", "wins"
    who, figure, low, high, side, wins = (asked.get(f"if-{key}", "").strip() for key in keys)
    if not (who and low and high):
        raise Refused("Say whose figure to vary, and from what to what.")
    swept = whatif.read_sweep(encounter, f"{who} {figure}={low}..{high}")
    if wins:
        goal = seeking.read_goal(encounter, f"{side}={wins}")
        return partial(seeking.seek, encounter, swept, goal)
    return partial(whatif.sweep, encounter, swept, _STEPS)


@get("/progress", sync_to_thread=True)
def progress(host: TheHost, name: FromPath[str]) -> Done:
    if not (job := host.jobs.study(name)):
        return {"running": False, "ready": False, "error": ""}
    if job.is_running:
        under_way = {"label": job.label, "done": job.done, "total": job.total, "so_far": job.so_far}
        return {"running": True, **under_way}
    found = finding(job, _encounter_at(host, name))
    return {"running": False, "ready": bool(job.result), "error": job.error, "finding": found}


@post("/stop")
async def stop(host: TheHost) -> Done:
    host.jobs.stop()
    return {}


@get("/report", sync_to_thread=True)
def report(host: TheHost, name: FromPath[str]) -> Response[str]:
    job = host.jobs.study(name)
    if not (job and job.result):
        raise NoSuchLink
    outdated = not is_of(job, _encounter_at(host, name))
    html = reports.as_html(job.subject, job.result, outdated=outdated)
    headers = {"content-security-policy": _REPORT_POLICY}
    return Response(html, media_type="text/html", headers=headers)

"""The encounter builder. Every keystroke is stored as it was typed, and checked as a file is."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import tomli_w
from litestar import Response, Router, get, post
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from kiai.encounter.loading import Encounter
from kiai.encounter.varying import numeric_keys
from kiai.encounter.walk import MAX_ENTRIES, fields_of, type_info
from kiai.errors import Refused
from kiai.sim import whatif
from kiai.table.folders import slug
from kiai.web import drafts
from kiai.web.drafts import Draft
from kiai.web.home import only_the_gm, to_table
from kiai.web.pages import download, macro, page, texts
from kiai.web.reviewing import review, widgets_of
from kiai.web.site import Request, Site
from kiai.web.widgets import Schema

_STEPS = 7
# The report is one file with its styles inside, and has no script.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


def _form(site: Site, draft: Draft) -> str:
    kept = drafts.kept(site.characters(draft.system_id))
    return macro("fields.html", "encounter", draft.system, widgets_of(draft), kept)


def _review(draft: Draft) -> dict[str, Any]:
    found = review(draft)
    figures = [macro("fields.html", "figures", each) for each in found.figures]
    return {"errors": found.errors, "warnings": found.warnings, "figures": figures}


@get("/", sync_to_thread=True)
def build(request: Request, name: FromPath[str]) -> Response[str]:
    site = Site.of(request)
    draft = drafts.read(drafts.path_of(site.data, name))
    return page(
        "builder.html",
        gm=site.links.gm,
        name=name,
        system=draft.system,
        widgets=widgets_of(draft),
        kept=drafts.kept(site.characters(draft.system_id)),
        switches=list(fields_of(draft.system.switches)),
        figures=numeric_keys(draft.system),
    )


@post("/", status_code=200)
async def change(request: Request, name: FromPath[str]) -> dict[str, Any]:
    posted: dict[str, list[str]] = {}
    for key, value in texts(await request.form()):
        posted.setdefault(key, []).append(value)
    return await asyncio.to_thread(_change, Site.of(request), name, posted)


def _change(site: Site, name: str, posted: dict[str, list[str]]) -> dict[str, Any]:
    path = drafts.path_of(site.data, name)
    draft = drafts.read(path)
    draft.typed = Schema(draft.system).typed(type_info(draft.system.setup), posted)
    drafts.write(path, draft)
    asked = {key: values[0] for key, values in posted.items()}
    action, _, what = asked.get("do", "").partition(" ")
    done: dict[str, Any] = {}
    if action in ("add", "remove", "keep", "use"):
        done = _restructure(site, draft, action, what, asked)
        drafts.write(path, draft)
        done["form"] = _form(site, draft)
    found = _review(draft)
    if action == "start" and not found["errors"]:
        done["go"] = to_table(site, draft.encounter(), real_dice="real-dice" in asked)
    elif action == "simulate" and not found["errors"]:
        site.studies.start(name, draft.encounter(), _plan(draft.encounter(), asked))
        done["simulating"] = True
    elif action == "download":
        done["go"] = f"/gm/{site.links.gm}/build/{name}/file"
    return found | done


def _restructure(
    site: Site, draft: Draft, action: str, path: str, asked: dict[str, str]
) -> dict[str, Any]:
    """`path` is that of a list to add to, or of an item in one."""
    known = {each.path: each.kind for top in widgets_of(draft) for each in top.walk()}
    owner, _, place = path.rpartition(".")
    is_a_list = action in ("add", "use")
    if known.get(path if is_a_list else owner) != "records" or path not in known:
        raise Refused("The page is out of date. Load it again.")
    items, folder = (
        _list_at(draft.typed, path if is_a_list else owner),
        site.characters(draft.system_id),
    )
    if action == "keep":
        return {"notice": f"{drafts.keep(folder, draft.system, items[int(place)])} is kept."}
    if action == "remove":
        del items[int(place)]
        return {}
    if len(items) >= MAX_ENTRIES:
        raise Refused(f"The limit is {MAX_ENTRIES}.")
    file = asked.get("kept", "")
    items.append(drafts.kept_as_typed(folder, draft.system, file) if action == "use" else {})
    return {"focus": f"{path}.{len(items) - 1}"}


def _list_at(typed: dict[str, Any], path: str) -> list[dict[str, Any]]:
    *steps, last = path.split(".")
    holder: Any = typed
    for step in steps:
        holder = holder[int(step)] if isinstance(holder, list) else holder.setdefault(step, {})
    items: list[dict[str, Any]] = holder.setdefault(last, [])
    return items


def _plan(encounter: Encounter, asked: dict[str, str]) -> Callable[[whatif.Simulate], whatif.Study]:
    what_if = {
        key.removeprefix("if-"): value for key, value in asked.items() if key.startswith("if-")
    }
    if what_if.get("kind") == "switch":
        values = f"{what_if.get('switch', '')}={what_if.get('values', '')}"
        return partial(whatif.compare, encounter, values)
    if what_if.get("kind") != "figure":
        return partial(whatif.plain, encounter)
    who, figure, low, high, side, wins = (
        what_if.get(key, "").strip() for key in ("who", "figure", "from", "to", "side", "wins")
    )
    if not (who and low and high):
        raise Refused("Say whose figure to vary, and from what to what.")
    swept = whatif.read_sweep(encounter, f"{who} {figure}={low}..{high}")
    if wins:
        return partial(
            whatif.seek, encounter, swept, *whatif.read_goal(encounter, f"{side}={wins}")
        )
    return partial(whatif.sweep, encounter, swept, _STEPS)


@get("/file", sync_to_thread=True)
def as_file(request: Request, name: FromPath[str]) -> Response[str]:
    tables = drafts.read(drafts.path_of(Site.of(request).data, name)).tables()
    return download(f"{slug(tables.get('title', '')) or 'encounter'}.toml", tomli_w.dumps(tables))


@get("/progress")
async def progress(request: Request, name: FromPath[str]) -> dict[str, Any]:
    if not (job := Site.of(request).studies.get(name)):
        return {"running": False, "ready": False, "error": ""}
    running = job.thread.is_alive()
    counts = {"label": job.label, "done": job.done, "total": job.total}
    return counts | {
        "running": running,
        "ready": bool(job.report),
        "error": "" if running else job.error,
    }


@post("/stop", status_code=200, sync_to_thread=True)
def stop(request: Request) -> dict[str, Any]:
    Site.of(request).studies.stop()
    return {}


@get("/report")
async def report(request: Request, name: FromPath[str]) -> Response[str]:
    job = Site.of(request).studies.get(name)
    if not (job and job.report):
        raise NotFoundException
    headers = {"content-security-policy": _REPORT_POLICY}
    return Response(job.report, media_type="text/html", headers=headers)


router = Router(
    "/gm/{gm:str}/build/{name:str}",
    route_handlers=[build, change, as_file, progress, stop, report],
    guards=[only_the_gm],
    include_in_schema=False,
)

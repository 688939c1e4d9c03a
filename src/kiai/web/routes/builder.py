"""The encounter builder. Every keystroke is stored as it was typed, and checked as a file is."""

import asyncio
import secrets
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w
from litestar import Response, get
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath, FromQuery
from markupsafe import Markup

from kiai.encounter.loading import Encounter
from kiai.encounter.own_tables import name_of
from kiai.encounter.patterns import PATTERNS
from kiai.encounter.sheets import as_encounter
from kiai.encounter.sides import PARTY, makes_a_third_side
from kiai.encounter.varying import numeric_keys
from kiai.encounter.walk import MAX_ENTRIES
from kiai.errors import KeyPath, KiaiError, Refused
from kiai.host import forecasts
from kiai.host.host import Host
from kiai.host.jobs import Jobs, is_of
from kiai.kernel.powers.library import TABLES
from kiai.kernel.scenery import PLACES
from kiai.kernel.schema import fields_of
from kiai.library import characters, drafts
from kiai.library.drafts import Draft, TablesDraft
from kiai.library.editing import CHANGED_ELSEWHERE, Editor, editor_of
from kiai.library.fields import SHAPE, SIDELESS, WHOLE
from kiai.library.folders import Location
from kiai.library.merging import differences
from kiai.library.opening import draft_at
from kiai.library.placing import opening_view
from kiai.library.review import encounter_of, every_widget, review, sentences, widgets_of
from kiai.library.staging import lay_over
from kiai.library.typed import Typed
from kiai.names import counted, listed, slug
from kiai.web import addresses
from kiai.web.render.art import place_path
from kiai.web.render.dials import finding, is_applied
from kiai.web.render.pages import download, macro, page
from kiai.web.render.scenes import Album, Tableau, scene
from kiai.web.requests import Done, Request, TheHost, host_for, post, posted_in


def _form(host: Host, draft: Draft) -> str:
    recruits = host.catalog.recruits(draft.system)
    places = {name: Album().drawing(place_path(name, "sky")) for name in PLACES}
    return macro("fields.html", "encounter", draft, widgets_of(draft), recruits, PATTERNS, places)


@get("/", sync_to_thread=True)
def build(host: TheHost, name: FromPath[str]) -> Response[str]:
    where = Location.read(name)
    with drafts.IN_USE:
        draft = draft_at(host.data, where)
        revision = editor_of(drafts.path_of(host.data, where)).shown(draft)
    return page(
        "builder.html",
        gm=host.tokens.gm,
        address=addresses.builder(host, where),
        saga=where.saga and addresses.saga(host, where.saga),
        draft=draft,
        revision=revision,
        page=secrets.token_hex(6),
        form=Markup(_form(host, draft)),
        switches=list(fields_of(draft.system.switches)),
        figures=numeric_keys(draft.system),
    )


OUT_OF_DATE = "The page is out of date. Load it again."


class PostedDraft(NamedTuple):
    """The builder's form, which has just been stored."""

    host: Host
    where: Location
    draft: Draft
    fields: dict[str, str]
    editor: Editor

    def change(self, change: Callable[[Typed], object]) -> Done:
        self.editor.change(self.draft, change)
        return redrawn(self)

    @property
    def kept_folder(self) -> Path:
        return self.host.characters(self.draft.system_id)


async def store(
    request: Request, name: str, press: Callable[[PostedDraft], Done] | None = None
) -> Done:
    """The form is stored even if its button is refused, so a refusal is part of the answer."""
    host, posted = host_for(request), dict[str, list[str]]()
    for key, value in await posted_in(request):
        posted.setdefault(key, []).append(value)

    def work() -> Done:
        fields = {key: each[0] for key, each in posted.items()}
        with drafts.IN_USE:
            editor = editor_of(drafts.path_of(host.data, where := Location.read(name)))
            form = PostedDraft(host, where, draft_at(host.data, where), fields, editor)
            done = _take(form, form.draft.typed_in(posted), press)
            done |= {"revision": editor.shown(form.draft), "steps": editor.possible_steps}
        return done | _reviewed(form.draft, host.jobs, name)

    return await asyncio.to_thread(work)


def button(path: str) -> Callable[[Callable[..., Done]], HTTPRouteHandler]:
    """The route stores the form. The function is then given that, and the parameters of `path`."""

    def route(press: Callable[..., Done]) -> HTTPRouteHandler:
        async def handle(request: Request, name: FromPath[str]) -> Done:
            own = {k: each for k, each in request.path_params.items() if k not in ("gm", "name")}
            return await store(request, name, partial(press, **own))

        return post(path)(handle)

    return route


def _take(form: PostedDraft, typed: Typed, press: Callable[[PostedDraft], Done] | None) -> Done:
    """A button on a page that was behind may have stood beside something else."""
    before, page = form.draft.typed, form.fields.get("page", "")
    revision = form.fields.get("revision", "")
    moved = {"moved": form.editor.has_reshaped_since(form.draft, revision)}
    try:
        was_current = form.editor.take(form.draft, typed, page, revision)
    except Refused as clash:
        return redrawn(form) | moved | {"notice": str(clash)}
    if not was_current:
        notice = {"notice": f"{CHANGED_ELSEWHERE} Press again."} if press else {}
        return redrawn(form) | moved | notice
    changed = list(differences(before, form.draft.typed))
    done = redrawn(form) if changed[1:] or any(map(_shows_elsewhere, changed)) else {}
    try:
        return done | (press(form) if press else {})
    except KiaiError as refusal:
        return done | {"notice": str(refusal)}


def _shows_elsewhere(path: KeyPath) -> bool:
    """Whether other fields offer its value, or take theirs from it."""
    return path[-1] in (
        "name",
        "side",
        "count",
        "like",
        "bystander",
        "when",
        "enters",
        "who",
        "backdrop",
    )


def _stage(draft: Draft, encounter: Encounter | None) -> Tableau | None:
    """The page puts its own address before a picture's name."""
    if not encounter:
        return None
    picture = encounter.setup.scene.picture
    return scene(opening_view(encounter), Album(backdrops=[picture] if picture else []))


def _reviewed(draft: Draft, jobs: Jobs, name: str) -> Done:
    found, job = review(draft), jobs.study(name)
    forecasts.of_an_encounter(jobs, name, found.encounter)
    sides, widgets = found.encounter.sides if found.encounter else [], every_widget(draft)
    figures = {at: macro("pieces.html", "figures", each) for at, each in found.figures.items()}
    is_current = not job or is_of(job, found.encounter) or is_applied(job, found.encounter)
    return {
        "stage": _stage(draft, found.encounter) if draft.purpose != "tables" else None,
        "errors": found.errors,
        "warnings": found.warnings,
        "figures": figures,
        "implied": {each.path: each.implied for each in widgets if each.implied},
        "sentences": sentences(draft, widgets) | found.sentences,
        "outdated": not is_current,
        "finding": finding(job, found.encounter),
        "sides": sorted(sides, key=lambda side: side != PARTY),
    }


@post("/")
async def change(request: Request, name: FromPath[str]) -> Done:
    return await store(request, name)


@button("/undo")
def undo(form: PostedDraft) -> Done:
    form.editor.undo(form.draft)
    return redrawn(form)


@button("/redo")
def redo(form: PostedDraft) -> Done:
    form.editor.redo(form.draft)
    return redrawn(form)


@button("/download")
def before_download(form: PostedDraft) -> Done:
    done: Done = {"go": f"{addresses.builder(form.host, form.where)}/file"}
    if errors := review(form.draft).errors:
        count = counted(len(errors), "error")
        done["notice"] = f"The file has {count}, marked here. It cannot be played until mended."
    return done


@button("/start")
def start(form: PostedDraft) -> Done:
    host, where, draft = form.host, form.where, form.draft
    if not review(draft).encounter:
        return {}
    if isinstance(draft, TablesDraft):
        drafts.hand_in(host.data, where, draft)
        return {"go": addresses.saga(host, where.saga)}
    fight = host.start_draft(where, draft, real_dice="real-dice" in form.fields)
    return {"go": addresses.gms_table(host, fight)}


@button("/add/{where:str}")
def add(form: PostedDraft, where: str) -> Done:
    blanks = {"fighter": form.draft.newcomer(), "zone": {"at": "0, 3", "radius": "2"}}
    has_no_board = where == "zone" and (now := encounter_of(form.draft)) and not now.has_a_board
    return _append(form, where, {} if has_no_board else blanks.get(where, {}))


@post("/pick/{where:str}")
async def pick(
    request: Request, name: FromPath[str], where: FromPath[str], choice: FromQuery[str]
) -> Done:
    """One of the names on offer. In the encounter's own tables, it is picked to be changed."""

    def press(form: PostedDraft) -> Done:
        shape = {SHAPE: WHOLE} if where.rpartition(".")[2] in TABLES else {}
        return _append(form, where, {"name": choice} | shape)

    return await store(request, name, press)


@button("/unfold/{where:str}/{place:int}")
def unfold(form: PostedDraft, where: str, place: int) -> Done:
    _check_list(form.draft, where, place)
    done = form.change(lambda typed: _unfold(_list_at(typed, where), place))
    return done | {"focus": f"{where}.{place}"}


@button("/remove/{where:str}/{place:int}")
def remove(form: PostedDraft, where: str, place: int) -> Done:
    _check_list(form.draft, where, place)
    return form.change(lambda typed: _list_at(typed, where).pop(place))


@button("/keep/{place:int}")
def keep(form: PostedDraft, place: int) -> Done:
    if (character := _character(form, place)).would_replace_another(form.kept_folder):
        question = f"A {character.name} is already kept. Replace them with this one?"
        return {"confirm": question, "then": f"replace/{place}"}
    return _keep(form, character)


@button("/replace/{place:int}")
def replace(form: PostedDraft, place: int) -> Done:
    return _keep(form, _character(form, place))


@button("/use/{sheet:str}")
def use(form: PostedDraft, sheet: str) -> Done:
    """A kept character or a ready-made foe. They take the place of a fighter who is still blank."""
    draft = form.draft
    parsed = characters.sheet_called(form.kept_folder, draft.system, sheet)
    [theirs] = Draft.of(as_encounter(parsed, sheet, draft.system)).typed["fighter"]
    newcomer = draft.newcomer() | theirs
    if makes_a_third_side(newcomer.get("side", ""), draft.sides):
        newcomer = {key: each for key, each in newcomer.items() if key != "side"}
        newcomer[SHAPE] = SIDELESS
    begun = [each for each in draft.typed.get("fighter", ()) if draft.is_begun(each)]
    _check_room(len(begun))
    done = form.change(lambda typed: typed.update(fighter=[*begun, newcomer]))
    focus, notice = f"fighter.{len(begun)}", _overruled(draft, theirs)
    return done | {"focus": focus, "asks": SHAPE in newcomer, "notice": notice}


@button("/pattern/{key:str}")
def pattern(form: PostedDraft, key: str) -> Done:
    if key not in PATTERNS:
        raise Refused(OUT_OF_DATE)
    made = list[str]()
    done = form.change(lambda typed: made.append(lay_over(form.draft, typed, PATTERNS[key])))
    notice = f"{PATTERNS[key].title} is set up. Change whatever you like."
    return done | {"notice": notice, "focus": made[0]}


def redrawn(form: PostedDraft) -> Done:
    return {"form": _form(form.host, form.draft)}


def _character(form: PostedDraft, place: int) -> characters.Character:
    _check_list(form.draft, "fighter", place)
    return characters.Character.out_of(form.draft.system, form.draft.tables(), place)


def _keep(form: PostedDraft, character: characters.Character) -> Done:
    character.keep(form.kept_folder)
    return redrawn(form) | {"notice": f"{character.name} is kept."}


def _append(form: PostedDraft, where: str, record: Typed) -> Done:
    _check_list(form.draft, where)
    place = len(_list_at(deepcopy(form.draft.typed), where))
    _check_room(place)
    done = form.change(lambda typed: _list_at(typed, where).append(record))
    return done | {"focus": f"{where}.{place}"}


def _unfold(entries: list[Any], place: int) -> None:
    entry = entries[place]
    entries[place] = ({"name": entry} if isinstance(entry, str) else entry) | {SHAPE: WHOLE}


def _check_list(draft: Draft, path: str, place: int | None = None) -> None:
    """There must be a list at that path, with an item at that place."""
    known = {each.path: each.kind for each in every_widget(draft)}
    if known.get(path) != "records" or (place is not None and f"{path}.{place}" not in known):
        raise Refused(OUT_OF_DATE)


def _check_room(count: int) -> None:
    if count >= MAX_ENTRIES:
        raise Refused(f"The limit is {MAX_ENTRIES}.")


def _overruled(draft: Draft, fighter: Typed) -> str:
    """Which of a newcomer's own tables the encounter has another of."""
    overruled = [
        table["name"]
        for kind, tables in fighter.get("own", {}).items()
        for table in tables
        for ours in draft.typed.get(kind, ())
        if name_of(ours) == name_of(table) and any(differences(ours, table))
    ]
    return f"{listed(overruled)} stays as this encounter has it." if overruled else ""


def _list_at(typed: dict[str, Any], path: str) -> list[dict[str, Any]]:
    *steps, last = path.split(".")
    holder: Any = typed
    for step in steps:
        holder = holder[int(step)] if isinstance(holder, list) else holder.setdefault(step, {})
    items: list[dict[str, Any]] = holder.setdefault(last, [])
    return items


@get("/file", sync_to_thread=True)
def as_file(host: TheHost, name: FromPath[str]) -> Response[str]:
    tables = draft_at(host.data, Location.read(name)).tables()
    return download(f"{slug(tables.get('title', '')) or 'encounter'}.toml", tomli_w.dumps(tables))

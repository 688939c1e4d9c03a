"""Templates into pages. Everything is escaped."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import AnyStr
from urllib.parse import quote

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from litestar import Response
from markupsafe import Markup

from kiai import pictures
from kiai.commands.words import MAX_WORDS
from kiai.encounter.bracket import round_name
from kiai.encounter.reference import about_switch
from kiai.kernel.ending import verdict
from kiai.kernel.offers import is_required, suggested
from kiai.names import counted, label, listed, printable
from kiai.table.output.brief import in_short
from kiai.table.output.gist import weight_of
from kiai.web.entrances import root
from kiai.web.render import choices


class _CompiledTemplates(FileSystemBytecodeCache):
    """They spare each later start a third of a second. A full disk must not stop a page."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


STATIC = {file.name: file for file in (files("kiai.web") / "static").iterdir()}
TEMPLATES = Environment(
    loader=PackageLoader("kiai.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    bytecode_cache=_CompiledTemplates(),
)
TEMPLATES.filters |= {
    "label": lru_cache(maxsize=1_024)(label),
    "about_switch": cache(about_switch),
    "counted": counted,
    "verdict": verdict,
    "round_name": round_name,
    "runs": lambda entries: [
        (key, list(run)) for key, run in groupby(entries, lambda e: e.is_routine)
    ],
    "listed": listed,
    "printable": printable,
    "zip": zip,
    "kind": lambda field: field.__struct_config__.tag,
    "is_required": is_required,
    "suggested": suggested,
    "in_short": in_short,
    "weight_of": weight_of,
    "figure": lambda value: f"{value:,}" if isinstance(value, int) else value,
    "segment": lambda text: quote(text, safe=""),
}
TEMPLATES.globals |= {
    "root": root,
    "MOST_TARGETS": choices.MOST_TARGETS,
    "MOST_PICTURE_BYTES": pictures.PORTRAIT.most_bytes,
    "MOST_BACKDROP_BYTES": pictures.BACKDROP.most_bytes,
    "MAX_WORDS": MAX_WORDS,
}
TEMPLATES.tests["takes_only_a_name"] = lambda offer: [f.name for f in offer.fields] == ["who"]


def compile_the_table() -> None:
    """Compile now, or every viewer who returns to a restarted server would, all at once."""
    for name in ("panels.html", "overrule.html", "telling.html"):
        _macros_of(name)


@cache
def _macros_of(template: str) -> object:
    return TEMPLATES.get_template(template).module


def page(template: str, **values: object) -> Response[str]:
    return Response(TEMPLATES.get_template(template).render(values), media_type="text/html")


def macro(template: str, name: str, *arguments: object) -> str:
    """A piece of a page, for a script to put in its place."""
    return str(getattr(_macros_of(template), name)(*arguments))


def remembered_macro(template: str, name: str, drawn_from: Hashable) -> Markup:
    return _remembered(template, name, drawn_from, root())


@lru_cache(maxsize=8_192)  # enough for all that twenty tables show at once
def _remembered(template: str, name: str, drawn_from: Hashable, _root: str) -> Markup:
    return Markup(macro(template, name, drawn_from))


TEMPLATES.globals |= {"remembered": remembered_macro, "ui": _macros_of("controls.html")}


def fragment(template: str, name: str, *arguments: object) -> Response[str]:
    return Response(macro(template, name, *arguments), media_type="text/html")


def picture(content: AnyStr, media_type: str) -> Response[AnyStr]:
    """Its address changes with it, so a browser may keep it."""
    headers = {"cache-control": "private, max-age=604800, immutable"}
    return Response(content, media_type=media_type, headers=headers)


def download(name: str, content: AnyStr, media_type: str = "text/plain") -> Response[AnyStr]:
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    return Response(content, media_type=media_type, headers={"content-disposition": disposition})

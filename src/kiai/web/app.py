"""The routes put together, and what a mistake looks like from outside."""

import traceback
from importlib.metadata import version
from pathlib import Path

from litestar import Litestar, Response, get
from litestar.datastructures import State
from litestar.exceptions import HTTPException, NotFoundException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.static_files import create_static_files_router
from litestar.types import ASGIApp

from kiai.errors import AlreadyAnswered, KiaiError, SaveError
from kiai.web import api, builder, home, screen, tools
from kiai.web.guard import guarded
from kiai.web.pages import page
from kiai.web.site import NO_SUCH_LINK, Request, Site

MAX_BODY = 2_000_000


@get("/", include_in_schema=False)
async def doorstep() -> Response[str]:
    text = "This is a Kiai table. Ask your GM for your link, or scan their QR code."
    return page("notice.html", text=text)


def _causes(error: HTTPException) -> list[str]:
    """Each field that failed validation."""
    causes = error.extra if isinstance(error.extra, list) else []
    return [f"({each.get('key', 'body')}: {each['message']})" for each in causes]


def _refuse(request: Request, error: Exception) -> Response[object]:
    if isinstance(error, SaveError):
        status, text = 503, str(error).replace(str(Site.of(request).data), "(data folder)")
    elif isinstance(error, KiaiError):
        status, text = 409 if isinstance(error, AlreadyAnswered) else 400, str(error)
    elif isinstance(error, NotFoundException):
        status, text = 404, NO_SUCH_LINK
    elif isinstance(error, RecursionError):
        status, text = 400, "The body is nested too deeply."
    elif isinstance(error, HTTPException):
        status, text = error.status_code, " ".join([error.detail, *_causes(error)])
    else:
        traceback.print_exception(error)
        status, text = 500, "Kiai has a fault. Nothing was changed; the terminal has the details."
    if "text/html" in request.headers.get("accept", ""):
        return Response(
            page("notice.html", text=text).content, status_code=status, media_type="text/html"
        )
    return Response({"error": text}, status_code=status)


def make_app(site: Site) -> ASGIApp:
    static = create_static_files_router("/static", [Path(__file__).with_name("static")])
    app = Litestar(
        [doorstep, static, api.router, screen.router, home.router, builder.router, tools.router],
        state=State({"site": site}),
        exception_handlers={Exception: _refuse},
        request_max_body_size=MAX_BODY,
        logging_config=None,
        # Only the schema: the pages that show it would load their scripts from elsewhere.
        openapi_config=OpenAPIConfig(
            "Kiai",
            version("kiai"),
            path="/api",
            render_plugins=[JsonRenderPlugin()],
            use_handler_docstrings=True,
        ),
    )
    return guarded(app, lambda: site.doors.lan)

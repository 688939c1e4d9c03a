"""The routes put together."""

from importlib.metadata import version
from types import ModuleType
from typing import Any

from litestar import Litestar, Response, Router, get
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.di import Provide
from litestar.handlers import BaseRouteHandler, HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.params import FromPath
from litestar.types import ASGIApp

from kiai.errors import NoSuchLink
from kiai.host.host import Host
from kiai.web import refusals
from kiai.web.once import Once
from kiai.web.render import art
from kiai.web.render.pages import STATIC, page, picture
from kiai.web.requests import fields_in, host_for
from kiai.web.routes import (
    adventures,
    api,
    builder,
    dials,
    home,
    invitations,
    library,
    placing,
    saga,
    saga_api,
    saga_gm,
    simulating,
    table,
    tools,
    wizard,
)

MAX_BODY = 2_000_000

_PATHS = {
    api: "/api/{token:str}",
    saga_api: "/api/{token:str}/saga",
    home: "/gm/{gm:str}",
    adventures: "/gm/{gm:str}",
    library: "/gm/{gm:str}/library",
    builder: "/gm/{gm:str}/build/{name:str}",
    placing: "/gm/{gm:str}/build/{name:str}",
    simulating: "/gm/{gm:str}/build/{name:str}",
    saga_gm: "/gm/{gm:str}/saga/{name:str}",
    saga: "/s/{token:str}",
    wizard: "/s/{token:str}/make",
    table: "/t/{token:str}",
    dials: "/t/{token:str}",
    invitations: "/t/{token:str}/seats",
    tools: "/tools/{token:str}",
}
# Not guessed, since on Windows the registry may say that a script is plain text.
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}


@get("/", include_in_schema=False)
async def doorstep() -> Response[str]:
    text = "This is a Kiai table. Ask your GM for your link, or scan their QR code."
    return page("notice.html", text=text, back="")


@get("/static/{name:str}", include_in_schema=False)
async def static(name: FromPath[str]) -> Response[bytes]:
    if name not in STATIC:
        raise NoSuchLink
    return Response(STATIC[name].read_bytes(), media_type=_MEDIA_TYPES[name.rpartition(".")[2]])


@get("/art/{path:path}", include_in_schema=False)
async def drawing(path: FromPath[str]) -> Response[str]:
    return picture(art.drawing(path), art.MEDIA_TYPE)


def _only_the_gm(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    if not connection.app.state.host.tokens.is_gm(connection.path_params["gm"]):
        raise NoSuchLink


def _router(module: ModuleType, path: str) -> Router:
    """Every handler in the module is a route under that path."""
    handlers = [each for each in vars(module).values() if isinstance(each, HTTPRouteHandler)]
    guards = [_only_the_gm] if path.startswith("/gm/") else []
    is_api = path.startswith("/api/")
    return Router(path, route_handlers=handlers, guards=guards, include_in_schema=is_api)


def routes_of(host: Host) -> Litestar:
    return Litestar(
        [doorstep, static, drawing, *(_router(module, path) for module, path in _PATHS.items())],
        state=State({"host": host}),
        # A bare function would be wrapped, and its signature read, once for each route.
        dependencies={"host": Provide(host_for, sync_to_thread=False), "asked": Provide(fields_in)},
        exception_handlers={Exception: refusals.from_a_route},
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


def make_app(host: Host) -> ASGIApp:
    return Once(routes_of(host), MAX_BODY)

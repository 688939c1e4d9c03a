"""What a mistake looks like from outside."""

import traceback

from litestar import Response
from litestar.datastructures import Headers
from litestar.exceptions import HTTPException, NotFoundException
from litestar.response.base import ASGIResponse
from msgspec import json

from kiai import storing
from kiai.errors import (
    FAULT,
    AlreadyAnswered,
    KiaiError,
    Mendable,
    NoSuchLink,
    SaveError,
    TooMuchAtOnce,
)
from kiai.names import printable
from kiai.web import addresses
from kiai.web.render.pages import page
from kiai.web.requests import Request, host_for
from kiai.web.routes.api import Refusal

_STATUSES: dict[type[KiaiError], int] = {
    NoSuchLink: 404,
    AlreadyAnswered: 409,
    TooMuchAtOnce: 429,
    SaveError: 503,
}


def _worded(headers: Headers, text: str, back: str = "", error: object = None) -> tuple[bytes, str]:
    """The body and its media type: a page for a person, and JSON for a program."""
    if "text/html" in headers.get("accept", ""):
        return page("notice.html", text=text, back=back).content.encode(), "text/html"
    if isinstance(error, Mendable):
        return json.encode({"error": text, "opens": error.opens}), "application/json"
    if isinstance(error, KiaiError) and error.path:
        return json.encode(Refusal(text, error.path, error.reason or text)), "application/json"
    return json.encode({"error": text}), "application/json"


def at_the_door(headers: Headers, error: KiaiError) -> ASGIResponse:
    body, media_type = _worded(headers, str(error))
    return ASGIResponse(body=body, status_code=_STATUSES[type(error)], media_type=media_type)


def _causes(error: HTTPException) -> list[str]:
    """Each field that failed validation."""
    causes = error.extra if isinstance(error.extra, list) else []
    return [f"({each.get('key', 'body')}: {each['message']})" for each in causes]


def from_a_route(request: Request, error: Exception) -> Response[bytes]:
    if isinstance(error, NotFoundException):
        error = NoSuchLink()
    if isinstance(error, OSError) and storing.is_for_lack_of_room(error):
        error = storing.cannot("write it", "A file", error)
    if isinstance(error, KiaiError):
        status, text = _STATUSES.get(type(error), 400), str(error)
        if isinstance(error, SaveError):
            text = printable(error.within(host_for(request).data))
    elif isinstance(error, RecursionError):
        status, text = 400, "The body is nested too deeply."
    elif isinstance(error, HTTPException):
        status, text = error.status_code, " ".join([error.detail, *_causes(error)])
    else:
        traceback.print_exception(error)
        status, text = 500, FAULT
    host, key = host_for(request), request.scope["path"].removeprefix("/gm/").partition("/")[0]
    back = addresses.home(host) if host.tokens.is_gm(key) else ""
    if back and isinstance(error, NoSuchLink):
        text = "That is no longer there. If you deleted it, it is in the trash."
    body, media_type = _worded(request.headers, text, back, error)
    return Response(body, status_code=status, media_type=media_type)

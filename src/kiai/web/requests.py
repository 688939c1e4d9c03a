"""A request, what was posted in it, and the host that serves it."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import litestar
from litestar.di import NamedDependency

from kiai import storing
from kiai.contract.system import AnySystem
from kiai.encounter import files
from kiai.encounter.mending import as_meant
from kiai.errors import Mendable, Refused, SaveError
from kiai.host.host import Host
from kiai.pictures import PORTRAIT, PictureKind

Request: TypeAlias = litestar.Request[Any, Any, Any]
Done: TypeAlias = dict[str, Any]
"""What the page is to do next, such as `go` to an address or show some `notes`."""
TheHost: TypeAlias = NamedDependency[Host]
Fields: TypeAlias = NamedDependency[dict[str, str]]
"""A handler that takes `host: TheHost` or `asked: Fields` is given the host, or the posted form."""

AN_UPLOAD = "The file"
post = partial(litestar.post, status_code=200)


def host_for(request: Request) -> Host:
    host: Host = request.app.state.host
    return host


async def posted_in(request: Request) -> list[tuple[str, str]]:
    """A form's fields, in order."""
    posted = (await request.form()).multi_items()
    return [(name, value) for name, value in posted if isinstance(value, str)]


async def fields_in(request: Request) -> dict[str, str]:
    return dict(await posted_in(request))


async def uploaded_tables(request: Request, system: AnySystem | None = None) -> dict[str, Any]:
    """The body is the file. It is read with no folder, so it can name no file here.

    Slips are mended if the address says `?slips=mend`, and kept if it says `?slips=keep`.
    """
    body, slips = await request.body(), request.query_params.get("slips")

    def read() -> dict[str, Any]:
        text = files.decode(body, AN_UPLOAD)
        try:
            if slips == "keep":
                return files.parse(text, AN_UPLOAD)
            return as_meant(text, AN_UPLOAD, system=system)
        except Mendable as error:
            if slips != "mend":
                raise
            return error.mended

    return await asyncio.to_thread(read)


@asynccontextmanager
async def uploaded_zip(request: Request) -> AsyncIterator[Path]:
    """The body, as a file that lasts for as long as this does."""
    with tempfile.TemporaryDirectory() as scratch:
        with (file := Path(scratch, "upload.zip")).open("wb") as copy:
            async for chunk in request.stream():
                copy.write(chunk)
        try:
            yield file
        except SaveError as error:
            if error.trouble == storing.DISK_FULL:
                raise
            raise Refused(error.within(host_for(request).data)) from None


async def uploaded_picture(request: Request, kind: PictureKind = PORTRAIT) -> bytes:
    """The body. Its route has no limit of its own, so that the refusal can name this one."""
    picture = bytearray()
    async for chunk in request.stream():
        picture += chunk
        kind.check_bytes(len(picture))
    return bytes(picture)

"""The builder's map: the GM's own picture, and dragging things into place."""

import asyncio
from pathlib import PurePath

from litestar import Response, get
from litestar.params import FromPath, FromQuery

from kiai import pictures
from kiai.errors import EncounterError, Refused
from kiai.library import placing
from kiai.library.folders import Location
from kiai.library.opening import draft_at
from kiai.library.typed import Typed
from kiai.web.render.pages import picture
from kiai.web.requests import Done, Request, TheHost, post, uploaded_picture
from kiai.web.routes import builder
from kiai.web.routes.builder import PostedDraft


@post("/backdrop", request_max_body_size=None)
async def upload(
    request: Request, host: TheHost, name: FromPath[str], file: FromQuery[str] = ""
) -> Done:
    """The body is the picture. The page then presses the button that this names."""
    content = await uploaded_picture(request, pictures.BACKDROP)

    def keep() -> Done:
        draft = draft_at(host.data, Location.read(name))
        stem, grid = placing.keep_picture(draft, content, PurePath(file).stem)
        return {"then": "use-picture/{}/{}/{}".format(stem, *grid or (0, 0))}

    return await asyncio.to_thread(keep)


@builder.button("/use-picture/{stem:str}/{columns:int}/{rows:int}")
def use_picture(form: PostedDraft, stem: str, columns: int, rows: int) -> Done:
    def change(typed: Typed) -> None:
        scene = typed.setdefault("scene", {})
        scene.pop("columns", None), scene.pop("rows", None)
        scene["backdrop"] = f"{stem}.webp"
        scene |= {"columns": str(columns), "rows": str(rows)} if columns else {}

    return form.change(change) | {"asks": not columns}


@get("/pictures/{stem:str}", sync_to_thread=True)
def kept(host: TheHost, name: FromPath[str], stem: FromPath[str]) -> Response[bytes]:
    draft = draft_at(host.data, Location.read(name))
    return picture(placing.kept_picture(draft, stem.removesuffix(".webp")), pictures.MEDIA_TYPE)


@builder.button("/put/{key:str}/{x:str}/{y:str}")
def put(form: PostedDraft, key: str, x: str, y: str) -> Done:
    try:
        return form.change(lambda typed: placing.put(form.draft, typed, key, (int(x), int(y))))
    except EncounterError:
        raise Refused(
            "Mend what is marked first. The map shows the last time that all was well."
        ) from None
    except (ValueError, LookupError):
        raise Refused(builder.OUT_OF_DATE) from None


@builder.button("/add-object")
def add_object(form: PostedDraft) -> Done:
    paths: list[str] = []
    done = form.change(lambda typed: paths.append(placing.add_object(form.draft, typed)))
    return done | {"focus": paths[0]}

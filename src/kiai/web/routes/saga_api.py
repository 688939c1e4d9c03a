"""The JSON API of a saga, which its pages use too. See docs/api.md."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from litestar import get
from litestar.params import JSONBody, PathParameter
from msgspec import Struct
from msgspec.structs import asdict

from kiai.encounter import files
from kiai.encounter.loading import from_tables
from kiai.errors import Refused
from kiai.host.host import Host
from kiai.host.sagas import SagaSeat
from kiai.library import characters
from kiai.pictures import portrait_from
from kiai.saga.files import SheetFiles
from kiai.saga.saga import Receipt
from kiai.saga.views import SagaView
from kiai.web.requests import Request, TheHost, post, uploaded_picture
from kiai.web.routes.api import PROBLEMS, Key, Whose

Token = Annotated[str, PathParameter(description="A player's or the GM's, for one saga.")]


class SeatedSaga(SagaView, frozen=True):
    table: str | None
    """This seat's token for the open episode."""


class SagaUpdate(Struct):
    saga: SeatedSaga
    told: tuple[str, ...]
    notes: tuple[str, ...]


class SagaLine(Struct, forbid_unknown_fields=True):
    line: str


class FilledSagaCommand(Struct, forbid_unknown_fields=True):
    command: str
    fields: dict[str, Any] = {}
    revision: int | None = None


class NextFight(Struct, forbid_unknown_fields=True):
    encounter: str
    """The text of a file."""
    seed: int | None = None
    real_dice: tuple[str, ...] = ()


def _view(seat: SagaSeat) -> SeatedSaga:
    with seat.saga.reading() as saga:
        table = seat.token_for(saga.open_episode) if saga.open_episode else None
        return SeatedSaga(**asdict(saga.view(seat.viewer)), table=table)


def _kept(host: Host, seat: SagaSeat) -> SheetFiles:
    with seat.saga.reading() as saga:
        return partial(characters.sheet_called, host.characters(saga.system.id), saga.system)


async def _give(host: Host, token: str, give: Callable[[SagaSeat], Receipt | None]) -> SagaUpdate:
    def update(seat: SagaSeat) -> SagaUpdate:
        receipt = give(seat) or Receipt()
        return SagaUpdate(_view(seat), receipt.told, receipt.notes)

    return await host.in_saga(token, update, plays=True)


@get("/", responses=PROBLEMS)
async def saga(host: TheHost, token: Token) -> SeatedSaga:
    """The saga as this seat may know it."""
    return await host.in_saga(token, _view)


@post("/line", responses=PROBLEMS)
async def saga_line(
    host: TheHost, token: Token, data: JSONBody[SagaLine], once: Key = None
) -> SagaUpdate:
    """Give a line, as to `kiai saga do`. A file that it names is a kept character's."""
    return await _give(host, token, lambda at: at.saga.do(data.line, at.viewer, _kept(host, at)))


@post("/command", responses=PROBLEMS)
async def saga_command(
    host: TheHost, token: Token, data: JSONBody[FilledSagaCommand], once: Key = None
) -> SagaUpdate:
    """Give one of the saga's `commands`, from its fields."""

    def give(seat: SagaSeat) -> Receipt:
        kept = _kept(host, seat)
        return seat.saga.command(data.command, data.fields, seat.viewer, kept, data.revision)

    return await _give(host, token, give)


@post("/fight", responses=PROBLEMS)
async def saga_fight(
    host: TheHost, token: Token, data: JSONBody[NextFight], once: Key = None
) -> SagaUpdate:
    """Start the next episode. The party joins the encounter."""

    def give(seat: SagaSeat) -> None:
        if not seat.viewer.gm:
            raise Refused("Only the GM may start an episode.")
        tables = files.parse(files.decode(data.encounter.encode(), "encounter"), "encounter")
        seat.saga.start(
            lambda party: from_tables(tables, "encounter", party=party), data.seed, data.real_dice
        )

    return await _give(host, token, give)


@post("/portrait", responses=PROBLEMS, request_max_body_size=None)
async def saga_portrait(
    request: Request, host: TheHost, token: Token, who: Whose, once: Key = None
) -> SagaUpdate:
    """The body is a PNG, JPEG or WebP picture. An empty one takes the portrait away."""
    await host.in_saga(token, lambda _: None)
    picture = await uploaded_picture(request)

    def give(seat: SagaSeat) -> None:
        seat.saga.set_portrait(who, portrait_from(picture) if picture else None, seat.viewer)

    update = await _give(host, token, give)
    host.notify_all()
    return update

"""The JSON API of a saga, which its pages use too. See docs/api.md."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from litestar import get
from litestar.params import FromPath, JSONBody, PathParameter
from msgspec import Struct
from msgspec.structs import asdict

from kiai.encounter import files
from kiai.encounter.adventure_files import bundled_adventure
from kiai.encounter.knockout import LAST_ROUND
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.party import Party
from kiai.errors import Refused
from kiai.host.host import Host
from kiai.host.sagas import SagaSeat
from kiai.kernel.offers import Option
from kiai.library import characters
from kiai.pictures import portrait_from
from kiai.saga.files import SheetFiles
from kiai.saga.lineup import Lineup, among_themselves
from kiai.saga.reader import SagaReader
from kiai.saga.saga import Receipt
from kiai.saga.tournaments import Terms
from kiai.saga.views import SagaView
from kiai.table.output.story import Story
from kiai.table.seats import Viewer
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
    encounter: str = ""
    """The text of a file."""
    seed: int | None = None
    real_dice: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    against: tuple[str, ...] = ()


class NextTournament(Struct, forbid_unknown_fields=True):
    encounter: str
    """The text of a file."""
    seed: int | None = None
    in_order: bool = False
    last_round: int = LAST_ROUND
    wounds_carry: bool = False
    only: tuple[str, ...] = ()


class NextAdventure(Struct, forbid_unknown_fields=True):
    adventure: str
    """A bundled one's name."""
    gm: bool = False


class Sparring(Struct, forbid_unknown_fields=True):
    partner: str


class PracticeSeat(Struct):
    table: str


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
        _check_gm(seat, "start an episode")
        against = _encounter_in(data.encounter, 2) if data.encounter else among_themselves
        seat.saga.start(against, data.seed, data.real_dice, lineup=Lineup(data.only, data.against))

    return await _give(host, token, give)


def _check_gm(seat: SagaSeat, deed: str) -> None:
    if not seat.viewer.gm:
        raise Refused(f"Only the GM may {deed}.")


def _encounter_in(text: str, least_sides: int) -> Callable[[Party], Encounter]:
    tables = files.parse(files.decode(text.encode(), "encounter"), "encounter")
    return lambda party: from_tables(tables, "encounter", party=party, least_sides=least_sides)


@post("/tournament", responses=PROBLEMS)
async def saga_tournament(
    host: TheHost, token: Token, data: JSONBody[NextTournament], once: Key = None
) -> SagaUpdate:
    """Make the draw, among the party and the encounter's fighters."""

    def give(seat: SagaSeat) -> Receipt:
        _check_gm(seat, "make a draw")
        terms = Terms(data.seed, data.in_order, data.last_round, data.wounds_carry)
        return seat.saga.draw(_encounter_in(data.encounter, 1), terms, Lineup(data.only))

    return await _give(host, token, give)


@get("/bouts/{number:int}", responses=PROBLEMS)
async def saga_bout(host: TheHost, token: Token, number: FromPath[int]) -> Story:
    """The story of a bout that is over."""

    def tell(seat: SagaSeat, saga: SagaReader) -> Story:
        with saga.ventures.bout(number) as table:
            return table.story(Viewer(gm=seat.viewer.gm))

    return await host.export_from_saga(token, tell)


@post("/adventure", responses=PROBLEMS)
async def saga_adventure(
    host: TheHost, token: Token, data: JSONBody[NextAdventure], once: Key = None
) -> SagaUpdate:
    """Take on a bundled adventure."""

    def give(seat: SagaSeat) -> Receipt:
        _check_gm(seat, "take on an adventure")
        return seat.saga.take_on(bundled_adventure(data.adventure), has_gm=data.gm)

    return await _give(host, token, give)


@get("/practice", responses=PROBLEMS)
async def saga_partners(host: TheHost, token: Token) -> list[Option]:
    """Whom and what this player may practise against."""
    return await host.read_saga(token, lambda seat, saga: saga.ventures.partners(seat.viewer))


@post("/practice", responses=PROBLEMS)
async def saga_practice(
    host: TheHost, token: Token, data: JSONBody[Sparring], once: Key = None
) -> PracticeSeat:
    """Start a practice fight against one of those, by its `value`. It is kept only in memory."""
    begin = partial(host.practise, partner=data.partner)
    return PracticeSeat(await host.in_saga(token, begin, plays=True))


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

"""The Invite dialog: making and revoking the links to one fight."""

from collections.abc import Callable, Iterator

from litestar import Response, get
from litestar.params import FromPath

from kiai.errors import Refused
from kiai.host.host import Access, Host
from kiai.host.tokens import Link
from kiai.table.reader import Reader
from kiai.table.seats import THE_GM
from kiai.web import addresses
from kiai.web.render.invitations import Invitation, network_of
from kiai.web.render.pages import fragment
from kiai.web.requests import Request, TheHost, post, posted_in


def _whose(link: Link, fight: Reader) -> Iterator[str]:
    everyone = fight.roles(THE_GM)
    viewer = link.viewer(everyone)
    runs = fight.roles(viewer)
    for id, name in link.characters.items():
        role = everyone[id] if id in viewer.characters else None
        if not role or role.removed:
            yield f"{role.name if role else name} (absent)"
        else:
            yield role.name if role in runs else f"{role.name} (on another side: needs a new link)"


def _dialog(host: Host, access: Access) -> Response[str]:
    fight, links = access.fight, []
    for link in host.tokens.seats_at(access.venue):
        whose = ", ".join(_whose(link, fight)) or "Spectators"
        whose += f" ({link.note})" if link.note else ""
        links.append(Invitation.to(host, addresses.table(link.token), whose, link.token))
    characters = [r for r in fight.roles(THE_GM) if r.id == r.character and not r.removed]
    return fragment("seats.html", "seats", access.token, links, characters, network_of(host))


@get("/")
async def seats(host: TheHost, token: FromPath[str]) -> Response[str]:
    host.check_gm(token)
    return await host.look(token, lambda access: _dialog(host, access))


async def _change(host: Host, token: str, change: Callable[[Access], None]) -> Response[str]:
    def redraw(access: Access) -> Response[str]:
        change(access)
        return _dialog(host, access)

    host.check_gm(token)
    return await host.play(token, redraw)


@post("/")
async def invite(request: Request, host: TheHost, token: FromPath[str]) -> Response[str]:
    fields = await posted_in(request)

    def grant(access: Access) -> None:
        players = [r for r in access.fight.roles(THE_GM) if ("fighter", str(r.id)) in fields]
        if not players:
            raise Refused("Tick the fighters whom the player runs.")
        host.tokens.grant(Link.to(access.venue, players))

    return await _change(host, token, grant)


@post("/spectator")
async def invite_spectator(host: TheHost, token: FromPath[str]) -> Response[str]:
    return await _change(host, token, lambda access: host.tokens.grant(Link.to(access.venue)))


@post("/revoke")
async def revoke(request: Request, host: TheHost, token: FromPath[str]) -> Response[str]:
    fields = await posted_in(request)

    def end(access: Access) -> None:
        links = host.tokens.seats_at(access.venue)
        host.tokens.revoke(*(link for link in links if ("link", link.token) in fields))

    return await _change(host, token, end)

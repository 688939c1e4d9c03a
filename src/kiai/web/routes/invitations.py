"""The Invite dialog: making and revoking the links to one fight."""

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
from kiai.web.requests import Request, host_for, post, posted_in


def _whose(link: Link, fight: Reader) -> list[str]:
    everyone = fight.roles(THE_GM)
    viewer = link.viewer(everyone)
    runs, names = fight.roles(viewer), []
    for id, name in link.characters.items():
        role = everyone[id] if id in viewer.characters else None
        if not role or role.removed:
            names.append(f"{role.name if role else name} (absent)")
        else:
            names.append(
                role.name + (" (on another side: needs a new link)" if role not in runs else "")
            )
    return names


def _dialog(host: Host, access: Access) -> Response[str]:
    fight, links = access.fight, []
    for link in host.tokens.seats_at(access.venue):
        whose = ", ".join(_whose(link, fight)) or "Spectators"
        whose += f" ({link.note})" if link.note else ""
        links.append(Invitation.to(host, addresses.table(link.token), whose, link.token))
    characters = [r for r in fight.roles(THE_GM) if r.id == r.character and not r.removed]
    return fragment("seats.html", "seats", access.token, links, characters, network_of(host))


@get("/")
async def seats(request: Request, token: FromPath[str]) -> Response[str]:
    host = host_for(request)
    host.check_gm(token)
    return await host.look(token, lambda access: _dialog(host, access))


@post("/")
async def invite(request: Request, token: FromPath[str]) -> Response[str]:
    host, fields = host_for(request), await posted_in(request)
    host.check_gm(token)

    def grant(access: Access) -> Response[str]:
        players = [r for r in access.fight.roles(THE_GM) if ("fighter", str(r.id)) in fields]
        if not players:
            raise Refused("Tick the fighters whom the player runs.")
        host.tokens.grant(Link.to(access.venue, players))
        return _dialog(host, access)

    return await host.play(token, grant)


@post("/spectator")
async def invite_spectator(request: Request, token: FromPath[str]) -> Response[str]:
    host = host_for(request)
    host.check_gm(token)

    def grant(access: Access) -> Response[str]:
        host.tokens.grant(Link.to(access.venue))
        return _dialog(host, access)

    return await host.play(token, grant)


@post("/revoke")
async def revoke(request: Request, token: FromPath[str]) -> Response[str]:
    host, fields = host_for(request), await posted_in(request)
    host.check_gm(token)

    def end(access: Access) -> Response[str]:
        links = host.tokens.seats_at(access.venue)
        host.tokens.revoke(*(link for link in links if ("link", link.token) in fields))
        return _dialog(host, access)

    return await host.play(token, end)

"""Where each page is."""

from urllib.parse import quote

from kiai.host.host import Host
from kiai.library.folders import Location
from kiai.web.entrances import root


def _segment(text: str) -> str:
    return quote(text, safe=":")


def home(host: Host) -> str:
    return f"{root()}/gm/{host.tokens.gm}"


def builder(host: Host, draft: Location) -> str:
    return f"{home(host)}/build/{_segment(str(draft))}"


def saga(host: Host, name: str) -> str:
    """The GM's page of it."""
    return f"{home(host)}/saga/{_segment(name)}"


def in_saga(token: str) -> str:
    """A player's page. What the GM shares with players is under the GM's token."""
    return f"{root()}/s/{_segment(token)}"


def table(token: str) -> str:
    return f"{root()}/t/{_segment(token)}"


def gms_table(host: Host, fight: Location) -> str:
    return table(host.gm_token(fight))


def own_page(host: Host, token: str) -> str:
    """That of whoever holds the token."""
    if not (link := host.tokens.find(token)):
        return home(host)
    if link.where.name:
        return table(token)
    return f"{in_saga(token)}?sheet"


def for_others(host: Host, path: str) -> str:
    start = host.doors.internet.url or f"http://{host.address}:{host.doors.port}"
    return start + path.removeprefix(root())

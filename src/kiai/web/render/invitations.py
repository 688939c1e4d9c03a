"""A link as the GM hands it out."""

import sys
from functools import lru_cache
from typing import NamedTuple

from kiai.host.host import EXPOSURE, Host, reach_of
from kiai.web import addresses, tunnel
from kiai.web.entrances import ENTRANCE


class Invitation(NamedTuple):
    whose: str
    token: str
    url: str
    code: str

    @classmethod
    def to(cls, host: Host, path: str, whose: str, token: str) -> "Invitation":
        url = addresses.for_others(host, path)
        return cls(whose, token, url, _qr_code(url))


@lru_cache(maxsize=256)
def _qr_code(url: str) -> str:
    import segno  # it is slow to load

    return segno.make(url).svg_data_uri(scale=5, light="white")


def network_of(host: Host) -> dict[str, object]:
    internet = host.doors.internet
    return {
        "lan": host.doors.lan,
        "address": host.address,
        "exposure": EXPOSURE,
        "internet": internet,
        "reach": reach_of(internet),
        "is_local": ENTRANCE.get().is_local,
        "lacks_a_tunnel": not (internet.proxy or tunnel.program()),
        "platform": sys.platform,
        "downloads": tunnel.DOWNLOADS,
        "installer": tunnel.WINDOWS_INSTALLER,
    }

"""The server: on loopback always, and on the network or the internet while the GM allows it."""

import asyncio
import contextlib
import gc
import ipaddress
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import ifaddr
import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from kiai import storing
from kiai.errors import Refused, SaveError
from kiai.host.host import EXPOSURE, Host, reach_of
from kiai.library.folders import subfolder
from kiai.web.app import make_app
from kiai.web.entrances import Entrance
from kiai.web.guard import Gate
from kiai.web.internet import PublicPort, Sharing
from kiai.web.listening import Listener, listen, listen_where_possible
from kiai.web.render.pages import compile_the_table

Beside = Callable[[Host], contextlib.AbstractAsyncContextManager[object]]
"""Another front end on the same fights."""

_RESERVED_FOR_EXAMPLES = "198.51.100.1", 9
_WHEREABOUTS = "server.json", "links.json"


def lan_addresses() -> list[str]:
    """This machine's private addresses: the default route's first, then a home router's."""
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    addresses = {ipaddress.IPv4Address(ip) for ip in found if isinstance(ip, str)}
    local = (a for a in addresses if not (a.is_global or a.is_loopback or a.is_link_local))
    usual = default_route()
    return [str(a) for a in sorted(local, key=lambda a: (str(a) != usual, a.packed[0] != 192, a))]


def default_route() -> str:
    """The address from which traffic leaves this machine. Asking for a route sends nothing."""
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_RESERVED_FOR_EXAMPLES)
        return str(probe.getsockname()[0])
    return ""


def _claim(data: Path) -> BaseFileLock:
    """Two servers would each keep their own links, and bring back those that the other revoked."""
    subfolder(data, ".")
    lock = FileLock(data / "server.lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        where = "in another window"
        with contextlib.suppress(SaveError):
            port, gm = (storing.read_json(data / name, dict[str, Any]) for name in _WHEREABOUTS)
            where = f"at {_gm_link(port.get('port'), gm.get('gm'))}"
        raise Refused(
            f"Kiai is already serving {data}, {where}\n"
            "Use that one, or stop it, or give this one another folder with --data."
        ) from None
    except OSError as error:
        raise SaveError(data, f"Cannot keep files there: {error.strerror}.") from None
    return lock


def _gm_link(port: object, token: object) -> str:
    return f"http://127.0.0.1:{port}/gm/{token}"


class Server:
    def __init__(self, data: Path, port: int, sharing: Sharing | None = None) -> None:
        self.lan: list[str] = []
        data = Path(os.path.abspath(data))  # noqa: PTH100 - the GM knows it by its links' names
        with contextlib.ExitStack() as held:
            held.callback(_claim(data).release)
            self.host = Host(data, self)
            self._app = make_app(self.host)
            self.internet = PublicPort(self._app, self.host, sharing or Sharing())
            self._loopback = held.enter_context(listen("127.0.0.1", port))
            self.port: int = self._loopback.getsockname()[1]
            with contextlib.suppress(SaveError):  # on a full disk, the GM comes here to delete
                storing.write(data / _WHEREABOUTS[0], msgspec.json.encode({"port": self.port}))
            self._held = held.pop_all()
        self._phones: Listener | None = None

    @property
    def gm_link(self) -> str:
        return _gm_link(self.port, self.host.tokens.gm)

    async def let_phones_in(self, *, allowed: bool) -> None:
        if allowed and not self._phones:
            if not (sockets := listen_where_possible(lan_addresses(), self.port)):
                raise Refused("This computer is on no local network. Join the phones' Wi-Fi.")
            self._phones = Listener(Gate(self._app, self.host, Entrance()), [*sockets.values()])
            self.lan = list(sockets)
        elif not allowed and self._phones:
            phones = self._phones
            self._phones = None
            self.lan = []
            await phones.stop(self.host)

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        compile_the_table()
        listener = Listener(Gate(self._app, self.host, Entrance(is_local=True)), [self._loopback])
        tidying = asyncio.create_task(self.host.keep_tidy())
        try:
            yield
        finally:
            tidying.cancel()
            await asyncio.gather(
                listener.stop(self.host),
                self.let_phones_in(allowed=False),
                self.internet.let_in(allowed=False),
            )
            self.host.jobs.close()
            self._held.close()


async def _open_up(server: Server, *, lan: bool, internet: bool) -> None:
    if lan:
        await server.let_phones_in(allowed=True)
        print(f"Phones reach it at {server.host.address}. {EXPOSURE}", file=sys.stderr)
    if internet:
        await (public := server.internet).let_in(allowed=True)
        proxy = f" Point your proxy at http://127.0.0.1:{public.port}." if public.proxy else ""
        print(f"Players reach it at {public.url}.{proxy} {reach_of(public)}", file=sys.stderr)


def run(
    data: Path,
    port: int,
    sharing: Sharing,
    *,
    lan: bool,
    share: bool,
    browser: bool,
    beside: Beside,
) -> None:
    async def serve() -> None:
        server, ended = Server(data, port, sharing), asyncio.Event()
        loop = asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(ended.set))
        async with server.listening(), beside(host := server.host):
            await _open_up(server, lan=lan, internet=share or bool(sharing.address))
            if host.tokens.trouble:
                print(host.tokens.trouble, file=sys.stderr)
            print(
                f"Fights are kept in {host.data}. Ctrl-C stops Kiai. The GM's link:",
                file=sys.stderr,
            )
            print(server.gm_link, flush=True)
            if browser:
                threading.Thread(target=webbrowser.open, args=[server.gm_link], daemon=True).start()
            host.jobs.workers.executor()  # so that the first dial need not wait for them
            gc.freeze()  # or each full collection would stop play to look through the imports
            await ended.wait()

    # A move hands the interpreter back dozens of times, and must not wait long for it each time.
    # Windows cannot time a wait of less than a millisecond.
    sys.setswitchinterval(0.001 if storing.WINDOWS else 0.0001)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())

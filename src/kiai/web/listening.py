"""Opening a port, and closing it again."""

import asyncio
import contextlib
import errno
import logging
import socket
from collections.abc import Iterable, Iterator
from typing import Any

import uvicorn

from kiai.errors import Refused
from kiai.host.host import Host
from kiai.web.guard import Gate

_BACKLOG = 2_048
_SECONDS_AFTER_A_FAILURE = 0.1
_CONNECTION_LOST = 59, 64, 121, 1_236
"""Windows' codes for a visitor who has gone, which Python does not make a ConnectionError."""


class PortIsBusy(Refused):
    pass


def listen(address: str, port: int, flag: str = "--port") -> socket.socket:
    try:
        listener = socket.create_server((address, port), backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortIsBusy(
                f"Port {port} is busy. Kiai may already be running; if not, choose another "
                f"port, as in {flag} {port % 65_535 + 1}."
            ) from None
        raise Refused(f"Cannot listen on {address}, port {port}: {error.strerror}.") from None
    # asyncio leaves this off for such a socket, and each answer's body would then wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_where_possible(addresses: Iterable[str], port: int) -> dict[str, socket.socket]:
    """Windows lists the addresses of adapters that are down, and those cannot be bound."""
    sockets, busy = {}, None
    for address in addresses:
        try:
            sockets[address] = listen(address, port)
        except PortIsBusy as refusal:
            busy = refusal
        except Refused:
            continue
    if busy and not sockets:
        raise busy
    return sockets


def _is_a_reset(error: object) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", 0) in _CONNECTION_LOST


def _report_unless_a_reset(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """On Windows, asyncio prints a traceback when a phone hangs up at an awkward moment."""
    if not _is_a_reset(context.get("exception")):
        loop.default_exception_handler(context)


class Listener(uvicorn.Server):
    """Ctrl-C is left to asyncio, so that the event streams can be ended before the listeners."""

    def __init__(self, guard: Gate, sockets: list[socket.socket]) -> None:
        # The access log would print tokens.
        config = uvicorn.Config(
            guard,
            interface="asgi3",
            lifespan="off",
            ws="none",
            access_log=False,
            log_level="warning",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        config.load()
        super().__init__(config)
        self.entrance, self._sockets = guard.entrance, sockets
        asyncio.get_running_loop().set_exception_handler(_report_unless_a_reset)
        self._serving = asyncio.create_task(self.serve(sockets=[]))
        self._accepting = [asyncio.create_task(self._accept(each)) for each in sockets]

    async def _accept(self, listener: socket.socket) -> None:
        """On Windows, asyncio's own server closes the port for good when one accept fails.

        A visitor who resets the connection is enough: see python/cpython#93821.
        """
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            try:
                connection, _ = await loop.sock_accept(listener)
                await loop.connect_accepted_socket(self._protocol, connection)
            except OSError as error:
                # Any other failure, such as having too many files open, may last a while.
                await asyncio.sleep(0 if _is_a_reset(error) else _SECONDS_AFTER_A_FAILURE)

    def _protocol(self) -> asyncio.Protocol:
        return self.config.http_protocol_class(  # type: ignore[call-arg]
            config=self.config, server_state=self.server_state, app_state={}
        )

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def stop(self, host: Host) -> None:
        """A request that has stalled is cut off, which uvicorn would report as a fault."""
        self.entrance.is_shut = True
        host.notify_all()
        for each in self._accepting:
            each.cancel()
        await asyncio.wait(self._accepting)
        for listener in self._sockets:
            listener.close()
        self.should_exit, log = True, logging.getLogger("uvicorn.error")
        log.addFilter(quiet := logging.Filter("nothing"))
        try:
            await self._serving
            for connection in list(self.server_state.connections):
                connection.transport.abort()
            await asyncio.gather(*self.server_state.tasks, return_exceptions=True)
        finally:
            log.removeFilter(quiet)

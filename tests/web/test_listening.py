"""Ports on Windows, where a reset fails an accept and an adapter may be down."""

import asyncio
import errno
import gc
import socket
import struct
import sys
from asyncio.proactor_events import BaseProactorEventLoop
from types import SimpleNamespace

import httpx
import pytest

from kiai.web import server
from kiai.web.server import Server
from tests.table.evening import zt

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs more loopback addresses")


class WindowsLoop(asyncio.SelectorEventLoop):
    """It accepts with asyncio's own code for Windows, over a stand-in for AcceptEx."""

    _start_serving = BaseProactorEventLoop._start_serving
    sock_accept = BaseProactorEventLoop.sock_accept

    def __init__(self):
        super().__init__()
        self._proactor, self._accept_futures = SimpleNamespace(accept=self._begin_accept), {}
        self.failed_accepts = 0

    def _begin_accept(self, listener):
        """On Windows a second task awaits each accept, and nobody asks it how that ended."""
        accepting = self.create_task(self._accept(listener))
        self.create_task(asyncio.wait_for(accepting, None))
        return accepting

    async def _accept(self, listener):
        connection, _ = await super().sock_accept(listener)
        try:
            return connection, connection.getpeername()
        except OSError:
            connection.close()
        self.failed_accepts += 1
        error = OSError(errno.EINVAL, "The specified network name is no longer available")
        error.winerror = 64
        raise error


def connect_and_reset(port):
    with socket.create_connection(("127.0.0.1", port)) as visitor:
        no_lingering = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
        visitor.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_lingering)


@pytest.mark.skipif(sys.platform == "darwin", reason="the stand-in rests on Linux's sockets")
@pytest.mark.filterwarnings("ignore::ResourceWarning")  # on Windows, asyncio drops those sockets
def test_resets_during_accept_neither_close_the_port_nor_print_a_traceback(tmp_path, caplog):
    async def visit():
        kiai = Server(tmp_path, 0)
        async with kiai.listening(), httpx.AsyncClient(trust_env=False, timeout=30) as http:
            for _ in range(3):
                connect_and_reset(kiai.port)
            return (await http.get(kiai.gm_link)).status_code

    with asyncio.Runner(loop_factory=None if sys.platform == "win32" else WindowsLoop) as runner:
        assert runner.run(visit()) == 200
        assert sys.platform == "win32" or runner.get_loop().failed_accepts == 3
    gc.collect()  # a task's failure is reported only when the task is collected
    assert caplog.text == ""


def test_a_reset_while_a_connection_closes_is_not_reported_and_a_fault_still_is(tmp_path, caplog):
    def fail(error):
        raise error

    async def serve():
        async with Server(tmp_path, 0).listening():
            for error in (ConnectionResetError("forcibly closed"), KeyError("a fault")):
                asyncio.get_running_loop().call_soon(fail, error)

    asyncio.run(serve())
    assert [type(each.exc_info[1]) for each in caplog.records] == [KeyError]


@pytest.fixture
def let_phones_in(running, monkeypatch):
    """The adapter of 127.0.0.9 is down, so binding to it fails as it does on Windows."""
    create_server = socket.create_server

    def unless_it_is_down(address, **options):
        if address[0] == "127.0.0.9":
            raise OSError(errno.EADDRNOTAVAIL, "The requested address is not valid in its context")
        return create_server(address, **options)

    def with_adapters(*addresses):
        monkeypatch.setattr(server, "lan_addresses", lambda: addresses)
        return running.http.post(f"{running.server.gm_link}/network", data={"phones": "in"})

    monkeypatch.setattr(socket, "create_server", unless_it_is_down)
    return with_adapters


@on_linux
def test_an_address_that_cannot_be_bound_is_skipped_and_is_in_no_invitation(running, let_phones_in):
    with socket.create_server(("127.0.0.3", running.port)):
        assert let_phones_in("127.0.0.9", "127.0.0.3", "127.0.0.2").status_code == 200
    assert (running.server.lan, running.host.address) == (["127.0.0.2"], "127.0.0.2")
    assert running.http.get(f"http://127.0.0.2:{running.port}/static/page.js").status_code == 200


@on_linux
@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_invite_says_what_to_do_if_phones_time_out(running, let_phones_in, monkeypatch, platform):
    monkeypatch.setattr("kiai.web.render.invitations.sys", SimpleNamespace(platform=platform))
    let_phones_in("127.0.0.2")
    dialog = running.http.get(f"/t/{running.fight('zt', zt('Joe'), zt('Bo'))}/seats").text
    assert "If phones time out" in dialog
    assert ("Private network" in dialog) == (platform == "win32")


@on_linux
def test_with_no_address_left_the_gm_is_told_why(running, let_phones_in):
    assert "on no local network" in let_phones_in("127.0.0.9").json()["error"]
    with socket.create_server(("127.0.0.3", running.port)):
        assert "is busy" in let_phones_in("127.0.0.3", "127.0.0.9").json()["error"]
    assert running.server.lan == []

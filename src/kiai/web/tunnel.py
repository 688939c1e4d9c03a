"""A Cloudflare quick tunnel, which needs no account, by way of the program `cloudflared`."""

import asyncio
import contextlib
import os
import re
import shutil
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from pathlib import Path
from typing import Self

from kiai.errors import Refused
from kiai.names import printable

DOWNLOADS = "https://developers.cloudflare.com/tunnel/downloads/"
WINDOWS_INSTALLER = (
    "https://github.com/cloudflare/cloudflared/releases/latest/download/"
    "cloudflared-windows-amd64.msi"
)
SECONDS_TO_OPEN = 14
"""A page waits 15 for an answer."""

_ADDRESS = re.compile(r"https://(?!api\.)[-a-z0-9]+\.trycloudflare\.com")
_CONNECTED = "Registered tunnel connection"
_NO_COMPLAINT = re.compile(r" INF |Configuration file .* was empty|origin certificate")
_KILL_WHEN_INPUT_ENDS = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


def folders() -> list[str]:
    """With those of its installers: a Kiai that is already running does not get their new PATH."""
    usual = "C:/Program Files (x86)/cloudflared", "/opt/homebrew/bin", "/usr/local/bin"
    return [*os.get_exec_path(), *usual]


def program() -> str | None:
    return shutil.which("cloudflared", path=os.pathsep.join(folders()))


def _options(port: int) -> list[str]:
    return [
        "--no-autoupdate",
        # The rules in a user's own file outrank --url, and would publish some other service.
        *("--config", str(Path(__file__).with_name("empty.yml"))),
        # Otherwise it may try only QUIC, over UDP, which many networks block.
        *("--protocol", "http2"),
        *("--url", f"http://127.0.0.1:{port}"),
    ]


def _environment() -> dict[str, str]:
    """A user's TUNNEL_ variables could redirect the tunnel, silence it or log players' links."""
    return {name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")}


def _why_not_open(*, has_address: bool, complaints: list[str]) -> str:
    if has_address:
        reason = (
            "Cloudflare gave an address, but the tunnel did not connect. This network or a "
            "firewall may block outgoing port 7844. Try again, or try another network."
        )
    else:
        reason = (
            "Cloudflare gave no address. Check that this computer is on the internet, and try "
            "again."
        )
    if not complaints:
        return reason
    # When it gives up, its last line may be only a summary of the one before.
    said = " ".join(printable(each[:300]) for each in complaints[-2:])
    return f"{reason} The last that cloudflared said was: {said}"


class Tunnel:
    def __init__(self, process: Process) -> None:
        assert process.stdout
        self._process, self._output, self.url = process, process.stdout, ""
        self._minder: Process | None = None

    @classmethod
    async def to(cls, port: int) -> Self:
        if not (found := program()):
            raise Refused(
                "Sharing needs cloudflared, a free program from Cloudflare, and it is not "
                f"installed. Get it from {DOWNLOADS} and try again."
            )
        command = found, "tunnel", *_options(port)
        try:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, env=_environment()
            )
        except OSError as error:
            raise Refused(f"Cannot run {found}: {error.strerror}.") from None
        tunnel = cls(process)
        try:
            await tunnel.tie_to_kiai()
            tunnel.url = await tunnel.address_once_connected()
        finally:
            if not tunnel.url:
                await tunnel.close()
        return tunnel

    async def tie_to_kiai(self) -> None:
        """Left behind, it would lead the internet to whatever takes the port next.

        However Kiai ends, the system closes its pipes, and a small process waits on one for that.
        """
        command = sys.executable, "-I", "-S", "-c", _KILL_WHEN_INPUT_ENDS, str(self._process.pid)
        with contextlib.suppress(OSError):
            self._minder = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL
            )

    async def address_once_connected(self) -> str:
        """cloudflared prints the address before it has tried to connect."""
        address, complaints = "", []
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SECONDS_TO_OPEN):
                async for raw in self._output:
                    line = raw.decode(errors="replace").strip()
                    if found := _ADDRESS.search(line):
                        address = found[0]
                    elif address and _CONNECTED in line:
                        return address
                    elif line and not _NO_COMPLAINT.search(line):
                        complaints.append(line)
        raise Refused(_why_not_open(has_address=bool(address), complaints=complaints))

    async def ended(self) -> None:
        """All that it says from here on is dropped, since its complaints quote players' links."""
        while await self._output.read(2**16):
            pass

    async def close(self) -> None:
        """Asked politely, it would go on serving for half a minute."""
        processes = [each for each in (self._minder, self._process) if each]
        for each in processes:
            with contextlib.suppress(ProcessLookupError):
                each.kill()
        for each in processes:
            await each.wait()

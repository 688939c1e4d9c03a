"""A stand-in for cloudflared, which connects to nothing. `install` makes this file a program.

Like the real one, it prints its address before it tries to connect, takes QUIC unless told
otherwise, and lets a configuration file or a variable outrank --url.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path

URL = "https://only-a-stand-in.trycloudflare.com"


def install(folder, network="open"):
    """`network` is one of the cases in `_ask_for_an_address` and `_connect`."""
    program = folder / "cloudflared"
    program.write_text(f"#!{sys.executable}\n{Path(__file__).read_text()}")
    program.chmod(0o755)
    (folder / "network").write_text(network)


def runs(folder):
    """The process id of each, and the service that it would publish."""
    noted = folder / "runs"
    return list(map(json.loads, noted.read_text().splitlines())) if noted.exists() else []


def _log(level, text):
    if level != "INF" or os.environ.get("TUNNEL_LOGLEVEL") != "error":
        print("2026-01-01T20:00:00Z", level, text, file=sys.stderr, flush=True)


def _service(given):
    usual = Path.home() / ".cloudflared" / "config.yml"
    file = given.config or (usual if usual.exists() else None)
    settings = Path(file).read_text() if file else ""
    if file and not settings:
        _log("ERR", f"Configuration file {file} was empty")
    if "ingress:" in settings:
        return settings.split("service:")[1].split()[0]
    return "hello_world" if os.environ.get("TUNNEL_HELLO_WORLD") else given.url


def _ask_for_an_address(network):
    _log("INF", "Terms: https://www.cloudflare.com/website-terms/")
    _log("INF", "Requesting new quick Tunnel on trycloudflare.com...")
    match network:
        case "offline":
            request = 'Post "https://api.trycloudflare.com/tunnel"'
            sys.exit(f"failed to request quick Tunnel: {request}: no such host")
        case "too many tunnels":
            _log("ERR", 'Error unmarshaling QuickTunnel response status_code="429"')
            sys.exit("failed to unmarshal quick Tunnel: invalid character 'e'")
        case "drops everything":
            time.sleep(600)
    _log("INF", f"|  {URL}  |")


def _connect(network, protocol):
    match network, protocol:
        case "drops UDP", "quic":
            _log("ERR", "Failed to dial a quic connection")
        case "resets port 7844", _:
            _log("ERR", "Unable to establish connection with Cloudflare edge")
            _log("INF", "Retrying connection in up to 2s")
        case "drops port 7844", _:
            pass  # the real one says nothing for longer than Kiai waits
        case _:
            _log("INF", f"Registered tunnel connection connIndex=0 protocol={protocol}")
            _log("ERR", f"Request failed dest={URL}/t/a-token")


def _main():
    parser, folder = argparse.ArgumentParser(), Path(__file__).parent
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--no-autoupdate", action="store_true")
    parser.add_argument("--config")
    parser.add_argument("--protocol", choices=["quic", "http2"], default="quic")
    parser.add_argument("--url", required=True)
    given, network = parser.parse_args(), (folder / "network").read_text()
    with (folder / "runs").open("a") as noted:
        print(json.dumps([os.getpid(), _service(given)]), file=noted)
    _ask_for_an_address(network)
    _connect(network, given.protocol)
    time.sleep(600)


if __name__ == "__main__":
    _main()

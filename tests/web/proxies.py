"""What stands between a far player and Kiai: real Caddy and nginx, and a bad line."""

import contextlib
import os
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

# Only the place to listen, the certificate and the working files differ from each one's defaults.
CADDY = """{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    storage file_system {folder}
}}
https://127.0.0.1:{port} {{
    bind 127.0.0.1
    tls internal
    handle_path {root}/* {{
        reverse_proxy 127.0.0.1:{to}
    }}
}}
"""
NGINX = """daemon off; master_process off; pid {folder}/pid; events {{}}
http {{
    access_log {folder}/access.log;
    client_body_temp_path {folder}/body; proxy_temp_path {folder}/proxy;
    fastcgi_temp_path {folder}/f; uwsgi_temp_path {folder}/u; scgi_temp_path {folder}/s;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {folder}/cert.pem; ssl_certificate_key {folder}/key.pem;
        location {root}/ {{ proxy_pass http://127.0.0.1:{to}; }}
    }}
}}
"""
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes "
    "-subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


@contextlib.contextmanager
def real_proxy(name, folder, port, root, to):
    """Caddy takes the root off each path, and nginx leaves it on."""
    if not (program := shutil.which(name) or shutil.which(name, path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {name} on PATH.")
    folder.mkdir()
    config, settings = folder / "config", {"folder": folder, "port": port, "root": root, "to": to}
    if name == "caddy":
        config.write_text(CADDY.format(**settings))
        command = [program, "run", "--adapter", "caddyfile", "--config", config]
    else:
        config.write_text(NGINX.format(**settings))
        subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
        command = [program, "-c", config, "-e", folder / "error.log"]
    with subprocess.Popen(command, env={"HOME": str(folder)}, stderr=subprocess.DEVNULL) as proxy:
        try:
            while not _answers(f"https://127.0.0.1:{port}{root}/"):
                assert proxy.poll() is None, f"{name} would not start"
                time.sleep(0.05)
            yield
        finally:
            proxy.kill()


def _answers(url):
    with contextlib.suppress(httpx.TransportError):
        return httpx.get(url, verify=False, trust_env=False).is_success
    return False


class BadLine(ThreadingHTTPServer):
    """It passes an answer on only once that is whole. `fault` says what befalls each request."""

    FAULTS = "502", "dropped", "502 afterwards", "dropped afterwards"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url, self.fault = f"http://127.0.0.1:{self.server_port}", lambda method, path: ""
        self.kiai = httpx.Client(trust_env=False, timeout=30)
        threading.Thread(target=self.serve_forever, args=[0.05]).start()

    def handle_error(self, request, address):
        """A browser or Kiai has hung up."""


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        fault = self.server.fault(self.command, self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not fault or "afterwards" in fault:
            headers = {**self.headers, "Connection": "close"}
            answer = self.server.kiai.request(
                self.command, self.path, content=body, headers=headers
            )
        if "502" in fault:
            self.send_error(502)
        elif fault == "a page of its own":
            self.send_error(200)
        elif not fault:
            self.send_response(answer.status_code)
            for name, value in answer.headers.items():
                if name not in ("content-encoding", "content-length"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.content)

    do_GET = do_POST = relay  # noqa: N815

    def log_message(self, *_):
        pass

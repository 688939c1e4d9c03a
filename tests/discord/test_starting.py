"""What the host is told when the bot cannot start. Discord is a stand-in on loopback here."""

import asyncio
import json

import discord
import pytest
import yarl
from aiohttp import web
from aiohttp.test_utils import TestServer

from kiai.discord.bot import running
from kiai.discord.channels import Channels
from kiai.discord.settings import BotSettings
from kiai.errors import Refused
from kiai.host.host import Host

TOKEN, GM = "made.up.token", "123456789012345678"


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("KIAI_DISCORD_TOKEN", raising=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", [TOKEN, f' "{TOKEN}"\r\n\r\n'])
def test_a_token_is_read_as_people_paste_it_and_never_shown(tmp_path, text, encoding):
    (tmp_path / "discord-token.txt").write_bytes(text.encode(encoding))
    settings = BotSettings.read(tmp_path, [f"{GM}, {GM}1"])
    assert (settings.token, settings.gms) == (TOKEN, {int(GM), int(f"{GM}1")})
    assert TOKEN not in repr(settings)


@pytest.mark.parametrize(
    ("token", "gm", "advice"),
    [
        ("", GM, r"Paste it into a new file, .*discord-token\.txt"),
        ("a secret of another kind", GM, "should hold a bot's token and nothing else"),
        (TOKEN, "@gina", "type /fight in Discord"),
        (TOKEN, "secret" * 10, "That is not a Discord user's number"),
    ],
)
def test_a_mistake_says_what_to_do(tmp_path, monkeypatch, token, gm, advice):
    monkeypatch.setenv("KIAI_DISCORD_TOKEN", token)
    with pytest.raises(Refused, match=advice) as refusal:
        BotSettings.read(tmp_path, [gm])
    assert "secret" not in str(refusal.value)


def test_without_the_extra_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr("kiai.discord.settings.find_spec", lambda name: None)
    with pytest.raises(Refused, match=r"not installed.*\[discord\]"):
        BotSettings.read(tmp_path, [])


def test_a_damaged_memory_is_set_aside(tmp_path):
    (tmp_path / "discord.json").write_text("{")
    assert "needs /fight again" in Channels(tmp_path).trouble
    assert Channels(tmp_path).trouble == ""


class StandIn:
    """Discord on loopback, for the real discord.py. Each list says how the next tries go."""

    BOT = {"id": "1", "username": "Kiai", "discriminator": "0", "avatar": None}
    APPLICATION = {
        **dict.fromkeys(["name", "description", "verify_key"], ""),
        "id": "2",
        "icon": None,
        "owner": BOT,
        "bot_public": True,
        "bot_require_code_grant": False,
    }

    def __init__(self, logins, connections):
        self.logins, self.connections, self.app = logins, connections, web.Application()
        self.app.router.add_get("/", self.gateway)
        self.app.router.add_route("*", "/{path:.+}", self.api)

    async def api(self, request):
        answers = {"/users/@me": self.BOT, "/oauth2/applications/@me": self.APPLICATION}
        status = self.logins.pop(0) if request.path == "/users/@me" else 200
        answer = answers.get(request.path, []) if status == 200 else {"message": "No", "code": 0}
        body = json.dumps(answer).encode()
        return web.Response(body=body, status=status, content_type="application/json")

    async def gateway(self, request):
        if (outcome := self.connections.pop(0)) == "refused":
            return web.Response(status=503)
        await (socket := web.WebSocketResponse()).prepare(request)
        if outcome == "ready":
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
            while (await socket.receive_json())["op"] != discord.gateway.DiscordWebSocket.IDENTIFY:
                pass
            ready = {"user": self.BOT, "guilds": [], "session_id": "a", "resume_gateway_url": ""}
            await socket.send_json({"op": 0, "s": 1, "t": "READY", "d": ready})
            async for _ in socket:
                pass
        await socket.close()
        return socket


@pytest.fixture
def said_until(tmp_path, monkeypatch, capsys):
    """Runs the bot against a stand-in until it has said those words, and returns all it said."""
    monkeypatch.setattr("kiai.discord.bot.SECONDS_BETWEEN_TRIES", 0)
    monkeypatch.setattr(discord.backoff.ExponentialBackoff, "delay", lambda _: 0)

    async def run(words, stand_in):
        said = ""
        async with TestServer(stand_in.app, host="127.0.0.1") as server, asyncio.timeout(20):
            monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.port}")
            gateway = yarl.URL(f"ws://127.0.0.1:{server.port}/")
            monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
            async with running(BotSettings(TOKEN, frozenset()), Host(tmp_path, None)):
                while words not in (said := said + capsys.readouterr().err):
                    await asyncio.sleep(0.02)
        return said

    return run


@pytest.mark.anyio
async def test_an_outage_is_waited_out_and_a_wrong_token_is_named(said_until):
    said = await said_until("Reset Token", StandIn([503, 503, 401], []))
    assert said.count("The bot keeps trying, and the web table goes on. Discord said: No") == 1
    assert "Nobody is a GM" in said
    assert TOKEN not in said


@pytest.mark.anyio
@pytest.mark.parametrize("failure", ["refused", "closed at once"])
async def test_the_bot_is_said_to_be_on_only_once_the_gateway_has_taken_it(said_until, failure):
    stand_in = StandIn([200] * 3, [failure, failure, "ready"])
    _no_gm, trying, on = (await said_until("is on", stand_in)).splitlines()
    assert trying.endswith("the web table goes on. Discord cannot be reached.")
    assert (on.startswith("The Discord bot Kiai is on"), stand_in.connections) == (True, [])

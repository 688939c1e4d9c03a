"""A Discord server under SimCord, with Kiai's bot, a GM and three others in it."""

import re

from simcord.backend.errors import BackendError

from kiai.discord.bot import DiscordBot
from kiai.discord.dispatcher import Dispatcher
from kiai.discord.herald import Herald
from kiai.encounter.loading import from_text
from kiai.host.host import Host
from kiai.table.output.exports import events_of
from kiai.table.seats import Viewer
from tests.table.evening import encounter_text

_SILENT = 1 << 12


def without_a_fight(data):
    return DiscordBot(Dispatcher(Host(data, None), frozenset()))


def text_of(message):
    return "\n".join([message.content, *(each.description for each in message.embeds)]).strip()


def unescaped(text):
    return re.sub(r"\\(.)", r"\1", text.replace("**", ""))


def without_gathering(lines):
    """How a run of it is folded depends on how much is told at once."""
    return [each for each in lines if not each.endswith(("power up.", "powers up."))]


def controls_of(message):
    """Each button's or dropdown entry's label, with its dropdown's id if any, and its own."""
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    for each in (component for row in rows for component in row["components"]):
        if "options" in each:
            yield from ((o["label"], each["custom_id"], o["value"]) for o in each["options"])
        else:
            yield each["label"], None, each["custom_id"]


def labels_of(message):
    return [label for label, _, _ in controls_of(message)]


def shown(result):
    """The last message that an interaction was answered with. Only its user may see it."""
    message = result.followups[-1] if result.followups else result.response
    assert message.ephemeral
    return message


class Guild:
    def __init__(self, env, data):
        self.env, self.data, self.server = env, data, env.create_guild()
        self.channel = self.server.create_text_channel("arena")
        people = (env.create_user(name) for name in ("gina", "ann", "ben", "cy"))
        self.gm, self.ann, self.ben, self.cy = map(self.server.add_member, people)
        self._take_up(env.bot)

    def _take_up(self, bot):
        self.bot, self.dispatcher, self.host, self._herald = (
            bot,
            bot.dispatcher,
            bot.dispatcher.host,
            None,
        )
        self.dispatcher._gms = frozenset([self.gm.id])

    async def restart(self):
        """Nothing is kept but the data folder."""
        await self.env.restart_bot(bot := without_a_fight(self.data))
        self._take_up(bot)

    @property
    def table(self):
        return self.host.room(self.dispatcher.channels[self.channel.id].link).table

    @property
    def save(self):
        return self.host.fights / f"{self.dispatcher.channels[self.channel.id].fight}.kiai"

    async def fight(self, system, *fighters, seats=(), **tables):
        name = self.host.start(from_text(encounter_text(system, *fighters, **tables), "test"))
        await self.begin(f"fight {name}", seats)

    async def begin(self, what, seats=(), **options):
        panel = await self.slash(self.gm, "fight", what=what, **options)
        await self.told()
        for user, fighter in zip((self.ann, self.ben), seats, strict=False):
            await self.tap(user, await self.tap(user, self.status, "Pick a fighter"), fighter)
            await self.told()
            await self.tap(self.gm, self.status, f"Let {user.name} play")
            await self.told()
        return panel

    async def told(self):
        """One round of what the bot does after each change. Returns the messages that it adds."""
        before = {each.id for each in self.public}
        self._herald = self._herald or Herald(self.bot, self.dispatcher, self.channel.id)
        await self._herald.visit()
        return [each for each in self.public if each.id not in before]

    @property
    def public(self):
        return [each for each in self.channel.history() if not each.flags.ephemeral]

    @property
    def status(self):
        (only,) = [each for each in self.public if each.components]
        return only

    @property
    def story(self):
        posts = (each for each in self.public if each.author.bot and not each.components)
        return unescaped("\n".join(each.content for each in posts))

    @property
    def heard(self):
        """By a spectator at the table."""
        with self.table.reading() as fight:
            told = fight.briefly(Viewer(), fight.story(Viewer(), 0), with_rolls=True)
        return without_gathering(event.text.strip() for event in events_of(told))

    def check_the_story(self):
        lines = self.story.partition("\n### Recap")[0].split("\n")
        told = (each.strip().removeprefix("### ").removeprefix("- ") for each in lines)
        assert without_gathering(told) == self.heard

    @property
    def mentioned(self):
        """By the latest message, going by the request: SimCord's own `mentions` ignores that."""
        last = self._posted_in(self.channel.id)[-1]
        return [int(id) for id in last["allowed_mentions"].get("users", ())]

    @property
    def pinged(self):
        last = self._posted_in(self.channel.id)[-1]
        return [] if last.get("flags", 0) & _SILENT else self.mentioned

    def block(self, word):
        """As a filter of Discord's does: with a 400, every time. SimCord's own spares bots."""

        def filtering(store):
            def unless_blocked(*given, **more):
                if word in repr(given):
                    raise BackendError(400, 200_000, "Message was blocked by automatic moderation")
                return store(*given, **more)

            return unless_blocked

        backend = self.env.backend
        backend.commit_message = filtering(backend.commit_message)
        backend.edit_message = filtering(backend.edit_message)

    def sent_directly(self, user):
        posts = self._posted_in(self.env.backend.dm_channels.get(user.id))
        return [each["content"] for each in posts]

    def _posted_in(self, channel):
        route = "POST", f"/channels/{channel}/messages"
        return [each.json for each in self.env.http_requests if (each.method, each.path) == route]

    async def slash(self, user, name, **options):
        return shown(await user.slash(self.channel, name, **options))

    async def do(self, user, line):
        return await self.slash(user, "do", line=line)

    async def press(self, user, message, label):
        """The button or the dropdown's entry whose label starts so."""
        found = [each for each in controls_of(message) if each[0].startswith(label)]
        assert found, labels_of(message)
        _, dropdown, id = found[0]
        if dropdown:
            return await user.select(message, [id], custom_id=dropdown)
        return await user.click(message, custom_id=id)

    async def tap(self, user, message, *labels):
        for label in labels:
            message = shown(await self.press(user, message, label))
        return message

    async def fill(self, user, message, label, **typed):
        values = {name.replace("_", " "): text for name, text in typed.items()}
        return shown(await user.submit_modal(await self.press(user, message, label), values))

    def check_every_request(self):
        """A server may notify of all messages, so whatever mentions nobody must be silent."""
        for body in self._posted_in(self.channel.id):
            assert body["allowed_mentions"].get("users") or body["flags"] & _SILENT
        for request in self.env.http_requests:
            body = request.json if isinstance(request.json, dict) else {}
            if {"content", "embeds"} & (body := body.get("data", body)).keys():
                assert body["allowed_mentions"]["parse"] == []
                assert len(body["allowed_mentions"].get("users", ())) <= 2

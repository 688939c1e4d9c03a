"""Whatever someone in a channel presses or types, and the private answer to it."""

import asyncio
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from kiai.discord import openings, standing
from kiai.discord.bulletin import is_for_a_player
from kiai.discord.channels import Channel, Channels
from kiai.discord.chat import Chat
from kiai.discord.fillings import WORDS
from kiai.discord.messages import IN_A_ROW, THE_SAGA, Message, Modal, Press, plain
from kiai.discord.panel import FACES, FOR_THEM, Panel
from kiai.discord.saga_desk import SagaDesk
from kiai.discord.saga_panel import is_a_practice, screen_after
from kiai.discord.seating import Seating, links_of
from kiai.errors import KiaiError, Refused
from kiai.host import sagas
from kiai.host.host import Access, Host
from kiai.host.rate_limits import Allowance, Lane
from kiai.host.sagas import SagaSeat, saga_called
from kiai.host.tokens import Link, Venue
from kiai.library.folders import Location
from kiai.saga.reader import SagaReader
from kiai.saga.saga import Receipt
from kiai.table.output.replies import Reply
from kiai.table.parse.completing import completions
from kiai.table.seats import THE_GM


class _BetweenFights(Refused):
    pass


class Caller(NamedTuple):
    user: int
    name: str
    channel: int


class Dispatcher:
    def __init__(self, host: Host, gms: frozenset[int]) -> None:
        self.host, self._gms, self.channels = host, gms, Channels(host.data)
        self.chat = Chat(host)
        self.for_anyone = Lane(Allowance())
        self.looking_at: dict[tuple[int, int], int] = {}
        """The question that each user was last shown in each channel. It only spares a ping."""
        self._refused: dict[Caller, tuple[Press, Mapping[str, str]]] = {}
        """Each user's last modal, if it was refused. It only spares them typing it all again."""
        self.changed = asyncio.Event()
        """Set when a channel gets a fight."""
        self._changing = asyncio.Lock()
        self.sagas = SagaDesk(host, self.channels, self._changing)

    def is_gm(self, caller: Caller) -> bool:
        return caller.user in self._gms

    def _check_gm(self, caller: Caller) -> None:
        if not self.is_gm(caller):
            raise Refused(
                "Only a GM can do that, so nothing has changed. If you run this Kiai, start it "
                f"with --discord-gm {caller.user} to be one."
            )

    def _runs_it(self, caller: Caller) -> bool:
        """In an adventure with no GM, whoever has begun it is a player."""
        return self.is_gm(caller) and self.channels[caller.channel].has_gm

    async def token(self, caller: Caller) -> str:
        """Whoever has no seat sees what the channel does. Between fights, it is for practice."""
        channel = await self.sagas.keep_up(caller.channel)
        if not (watching := self.host.tokens.find(channel.link)):
            raise Refused("This channel's fight has been closed to it. A GM can use /fight again.")
        if channel.saga and not self._runs_it(caller):
            own = channel.seats.get(caller.user, "")
            seat = own if self.host.tokens.find(own) else channel.saga
            token = f"{seat}~{watching.where.name or sagas.PRACTICE}"
        elif self._runs_it(caller):
            token = self.host.tokens.gm_token(Venue(watching.where, watching.identity))
        else:
            link = links_of(channel, self.host.tokens).get(caller.user)
            token = link.token if link else channel.link
        if channel.is_between_fights and not self.host.is_practising(token):
            raise _BetweenFights("No fight is on just now. /saga shows what you can do.")
        return token

    async def _saga_token(self, caller: Caller) -> str:
        if not (await self.sagas.keep_up(caller.channel)).saga:
            raise Refused("This channel follows no saga. A GM can bring one with /begin.")
        return await self.sagas.token(
            caller.channel, caller.user, caller.name, gm=self._runs_it(caller)
        )

    async def panel(self, caller: Caller, here: Press, reply: Reply | None = None) -> Message:
        def draw(access: Access) -> Message:
            panel, channel = Panel(access), self.channels[caller.channel]
            if access.viewer.gm and here.subject != FOR_THEM:
                panel.is_anothers = is_for_a_player(self.host, channel, access)
            if (question := panel.view.question) and not access.room.alone:
                self.looking_at[caller.channel, caller.user] = question.id
            lines, rows = panel.message(here, reply)
            is_free = (
                channel.saga and (panel.view.over or access.room.alone) and len(rows) < IN_A_ROW
            )
            return Message(lines, [*rows, [THE_SAGA]] if is_free else rows)

        try:
            return await self.host.look(await self.token(caller), draw)
        except _BetweenFights:
            return await self.sagas.screen(await self._saga_token(caller), Press("saga"))

    async def _play(self, caller: Caller, move: Callable[[Access], Reply]) -> Message:
        reply = await self.host.play(await self.token(caller), move)
        return await self.panel(caller, Press("panel"), reply)

    async def line(self, caller: Caller, line: str, question: int | None = None) -> Message:
        return await self._play(caller, lambda at: at.room.table.do(line, at.viewer, question))

    async def completions(self, caller: Caller, text: str) -> list[str]:
        def complete(at: Access) -> list[str]:
            found = completions(text, lambda starts: at.fight.next_words(at.viewer, starts))
            return [text[:start] + word for word, start in found.items()]

        return await self.host.look(await self.token(caller), complete)

    async def press(self, caller: Caller, id: str, typed: Mapping[str, str]) -> Message | Modal:
        """`typed` is what was filled in, if it is a modal that has been sent."""
        press = Press.unpacked(id, (await self.sagas.keep_up(caller.channel)).link)
        if typed:
            self._refused[caller] = press.reopening, typed
        result = await self._pressed(caller, press, typed)
        if typed:
            self._refused.pop(caller, None)
        opener, before = self._refused.get(caller, (None, {}))
        return result.holding(before) if opener == press and isinstance(result, Modal) else result

    async def _pressed(
        self, caller: Caller, press: Press, typed: Mapping[str, str]
    ) -> Message | Modal:
        if press.is_for_the_saga:
            done = await self.sagas.pressed(await self._saga_token(caller), press, typed)
            return await self._after(caller, press, done) if isinstance(done, Receipt) else done
        match press.action:
            case "panel":
                return await self.panel(caller, press)
            case "line":
                return await self.line(caller, press.subject, press.at)
            case "rolled":
                return await self.line(caller, typed[FACES], press.at)
            case "send":
                return await self._play(caller, lambda access: _send(access, press, typed))
            case "hand over":
                return await self._play(caller, lambda access: _hand_over(access, press))
            case "join" | "claim" | "players" | "allow" | "refuse" | "unseat":
                return await self._seat(caller, press)
        return await self.host.look(
            await self.token(caller), lambda at: _drawn(Panel(at), press, typed)
        )

    async def _after(self, caller: Caller, press: Press, receipt: Receipt) -> Message:
        """Whoever has just started a fight is taken to it."""
        was, now = self.channels[caller.channel], await self.sagas.keep_up(caller.channel)
        self.host.notify_all()
        if is_a_practice(press) or (was.is_between_fights and not now.is_between_fights):
            return await self.panel(caller, Press("panel"))
        here = Press("saga", subject=screen_after(press))
        return await self.sagas.screen(await self._saga_token(caller), here, receipt)

    async def _seat(self, caller: Caller, press: Press) -> Message:
        if press.action not in ("join", "claim"):
            self._check_gm(caller)
        elif self._runs_it(caller):
            raise Refused("A GM already runs everyone. Press Decide.")
        if self.channels[caller.channel].saga:
            token = await self._saga_token(caller)
            return await self.sagas.seating(caller.channel, caller.user, caller.name, token, press)

        def work(access: Access) -> Message:
            def seating() -> Seating:
                return Seating(self.channels, caller.channel, self.host.tokens, access.fight)

            if press.action == "join":
                return seating().choices(press)
            if press.action == "claim":
                return seating().claim(caller.user, caller.name, press.subject)
            rulings = {"allow": Seating.allow, "refuse": Seating.refuse, "unseat": Seating.unseat}
            done = rulings[press.action](seating(), press) if press.action in rulings else ""
            return seating().players(Press("players", page=press.page), done)

        token = await self.token(caller)
        async with self._changing:
            return await self.host.play(token, work)

    async def start(self, caller: Caller, what: str, since: int, *, real_dice: bool) -> Message:
        self._check_gm(caller)
        host = self.host
        async with self._changing:
            was = await self._vacant(caller)
            fight = await asyncio.to_thread(openings.fight_for, host, what, real_dice=real_dice)
            channel = Channel(caller.channel, caller.user, str(fight), "", since)
            if not (was and was.saga and was.fight == str(fight.owner)):
                await host.look(host.gm_token(fight), lambda at: self._open(channel, was, at))
        self.changed.set()
        host.notify_all()
        return await self.panel(caller, Press("panel"))

    async def begin(self, caller: Caller, what: str, title: str, since: int) -> Message:
        def follow() -> None:
            name, is_new = openings.saga_for(self.host, what, title)
            token = self.host.link_for(
                name, f"channel-{caller.channel}", "A channel in Discord"
            ).token
            with self.host.saga_seat(token).saga.reading() as saga:
                told = 0 if is_new else saga.revision
            seats = was.seats if was and was.saga == token else {}
            where = str(Location(saga=name))
            self.channels.put(
                Channel(caller.channel, caller.user, where, token, since, seats, {}, token, told)
            )
            if was and was.saga != token:
                self._revoke(was)

        self._check_gm(caller)
        async with self._changing:
            was = await self._vacant(caller)
            await asyncio.to_thread(follow)
        self.changed.set()
        self.host.notify_all()
        return await self.panel(caller, Press("panel"))

    async def _vacant(self, caller: Caller) -> Channel | None:
        """What the channel has, if that may be replaced."""
        if (was := self.channels.find(caller.channel)) and await self._is_under_way(was):
            what = "A fight" if was.has_gm else "An adventure"
            raise Refused(f"{what} is under way here. Use /leave first, or another channel.")
        return was

    async def _is_under_way(self, channel: Channel) -> bool:
        try:
            if channel.saga:
                if await self.host.read_saga(channel.saga, _is_adventuring):
                    return True
            if channel.is_between_fights:
                return False
            return not await self.host.look(channel.link, lambda at: at.fight.view(at.viewer).over)
        except KiaiError:
            return False

    def _open(self, channel: Channel, was: Channel | None, access: Access) -> None:
        """Players keep their characters from one episode of a saga to the next."""
        tokens, seats = self.host.tokens, {}
        roles = access.fight.roles(THE_GM)
        for user, link in links_of(was, tokens).items() if was else ():
            ids = sagas.same_characters(self.host.data, link, access.venue)
            if own := [each for each in roles if each.id in ids]:
                seats[user] = Link.to(access.venue, own, link.note)
        watching = Link.to(access.venue, note="a channel in Discord")
        for link in (watching, *seats.values()):
            tokens.grant(link)
        theirs = {user: link.token for user, link in seats.items()}
        self.channels.put(replace(channel, link=watching.token, seats=theirs))
        if was:
            self._revoke(was)

    def _revoke(self, channel: Channel) -> None:
        tokens, own = self.host.tokens, (channel.link, *channel.seats.values())
        tokens.revoke(*(link for link in map(tokens.find, own) if isinstance(link, Link)))
        if channel.saga:
            tokens.uninvite(channel.saga)

    async def close(self, channel: Channel) -> None:
        """Unless it has been given another fight meanwhile."""
        async with self._changing:
            if (now := self.channels.find(channel.id)) and now.link == channel.link:
                await asyncio.to_thread(self.channels.forget, now.id)
                await asyncio.to_thread(self._revoke, now)
        self.host.notify_all()

    async def leave(self, caller: Caller) -> Message:
        self._check_gm(caller)
        await self.close(channel := self.channels[caller.channel])
        way = "/begin" if channel.saga else "/fight"
        return Message([f"Kiai has left this channel. All is kept, and {way} brings it back."])

    async def saga_line(self, caller: Caller, line: str) -> Message:
        """At a fight that is a saga's episode, a player's is for the first of their characters."""
        if self.channels[caller.channel].saga or not line:
            token = await self._saga_token(caller)
            if not line:
                return await self.sagas.screen(token, Press("saga"))
            receipt = await self.host.in_saga(
                token, lambda at: at.saga.do(line, at.viewer), plays=True
            )
            return await self._after(caller, Press("saga"), receipt)

        def give(access: Access) -> Message:
            if not (where := access.venue.where).saga:
                raise Refused("This channel's fight is no episode of a saga.")
            with (saga := saga_called(self.host.data, where.saga)).reading() as reader:
                viewer = reader.viewer_behind(where.name, access.viewer)
            receipt = saga.do(line, viewer)
            return Message(plain(*receipt.told, *receipt.notes) or ["Done."])

        message = await self.host.play(await self.token(caller), give)
        self.host.notify_all()
        return message


def _is_adventuring(_: SagaSeat, saga: SagaReader) -> bool:
    return bool(saga.names) and not saga.has_gm


def _send(access: Access, press: Press, typed: Mapping[str, str]) -> Reply:
    """A modal closes as it is sent, so it cannot be sent twice, and may take its time."""
    filling, table = Panel(access).filling(press), access.room.table
    verb, fields = filling.pick.offer.verb, filling.fields() | dict(typed)
    words = fields.pop(WORDS, "")
    if filling.is_a_command:
        return table.command(verb, fields, access.viewer, revision=None if typed else press.at)
    return table.answer(press.at, verb, fields, access.viewer, words=words)


def _hand_over(access: Access, press: Press) -> Reply:
    return access.room.table.command(press.subject, Panel(access).handed_over(press), access.viewer)


def _drawn(panel: Panel, press: Press, typed: Mapping[str, str]) -> Message | Modal:
    match press.action:
        case "commands":
            return panel.commands(press)
        case "barred":
            return panel.barred()
        case "story":
            return panel.story(press.at)
        case "fighters":
            return standing.everyone(panel.view, press.page)
        case "dice":
            return panel.roll(press)
    return panel.filling(press).step(press, typed, panel.terms)

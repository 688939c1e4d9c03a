"""A channel that follows a saga: who is who in it, and what comes of their presses."""

import asyncio
from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from kiai.discord.channels import Channel, Channels, Claim
from kiai.discord.messages import (
    LATE,
    THE_SAGA,
    Button,
    Message,
    Modal,
    Press,
    bold,
    dropdown,
    plain,
)
from kiai.discord.saga_panel import SagaPanel
from kiai.discord.seating import answers_to, claimed, settled
from kiai.discord.wizard import MAKE, Making
from kiai.errors import AlreadyAnswered, NoSuchLink, Refused
from kiai.host.host import Host
from kiai.host.sagas import SagaSeat
from kiai.host.tokens import Venue, ViaSaga
from kiai.saga.reader import SagaReader
from kiai.saga.saga import Receipt

T = TypeVar("T")


class SagaDesk:
    def __init__(self, host: Host, channels: Channels, changing: asyncio.Lock) -> None:
        self._host, self._channels, self._changing = host, channels, changing

    def _venue(self, channel: Channel) -> Venue:
        if not isinstance(link := self._host.tokens.find(channel.saga), ViaSaga):
            raise NoSuchLink
        return Venue(link.where, link.identity)

    async def keep_up(self, id: int) -> Channel:
        """Its link goes to the episode that is open, or back to the saga."""

        def kept_up() -> Channel:
            if not (was := self._channels[id]).saga:
                return was
            with self._host.saga_seat(was.saga).saga.reading() as saga:
                link = f"{was.saga}~{saga.open_stem}" if saga.open_stem else was.saga
                if (now := replace(was, link=link, has_gm=saga.has_gm)) != was:
                    self._channels.put(now)
            return now

        if not self._channels[id].saga:
            return self._channels[id]
        async with self._changing:
            return await asyncio.to_thread(kept_up)

    async def token(self, id: int, user: int, name: str, *, gm: bool) -> str:
        """For the saga. Whoever has none is given one, as a player with no character yet."""
        host, channel = self._host, self._channels[id]
        if gm:
            return host.tokens.gm_token(self._venue(channel))
        if not host.tokens.find(channel.seats.get(user, "")):
            async with self._changing:
                await asyncio.to_thread(self._seat, id, user, f"discord-{user}", name)
        return self._channels[id].seats[user]

    def _seat(self, id: int, user: int, player: str, name: str) -> None:
        channel = self._channels[id]
        link = self._host.link_for(self._venue(channel).where.saga, player, f"{name}, in Discord")
        others = {other: token for other, token in channel.seats.items() if token != link.token}
        self._channels.put(replace(channel, seats=others | {user: link.token}))

    async def _with_panel(self, token: str, work: Callable[[SagaPanel], T]) -> T:
        return await self._host.read_saga(token, lambda *at: work(SagaPanel(self._host, *at)))

    async def screen(self, token: str, here: Press, receipt: Receipt | None = None) -> Message:
        return await self._with_panel(token, lambda panel: panel.message(here, receipt))

    async def _making(self, token: str, press: Press) -> Making:
        return await self._host.read_saga(
            token, lambda seat, saga: Making(saga.wizard(seat.viewer), press)
        )

    async def pressed(
        self, token: str, press: Press, typed: Mapping[str, str]
    ) -> Message | Modal | Receipt:
        """A receipt, if the saga has changed."""
        host = self._host
        match press.action:
            case "saga" if press.subject == MAKE:
                return (await self._making(token, press)).message()
            case "saga":
                return await self.screen(token, press)
            case "name":
                return (await self._making(token, press)).modal()
            case "named":
                choices = (await self._making(token, press)).named(typed)
                return await host.in_saga(
                    token, lambda at: at.saga.propose(choices, at.viewer), plays=True
                )
            case "deed":
                deed = await self._with_panel(token, lambda panel: panel.deed(press))
                return await host.in_saga(token, lambda _: deed(), plays=True)
            case "send":
                form = await self._with_panel(token, lambda panel: panel.filling(press))
                verb, fields = form.pick.offer.verb, form.fields() | dict(typed)
                revision = None if typed else press.at
                return await host.in_saga(
                    token,
                    lambda at: at.saga.command(verb, fields, at.viewer, revision=revision),
                    plays=True,
                )
        return await self._with_panel(
            token, lambda at: at.filling(press).step(press, typed, at.terms)
        )

    async def seating(self, id: int, user: int, name: str, token: str, press: Press) -> Message:
        """Asking to play a character who is in the party already, and the GM's answer."""

        def work(seat: SagaSeat, saga: SagaReader) -> Message:
            if press.action == "join":
                buttons = []
                for key, (member, player) in saga.members.items():
                    words = f"{member} (taken)" if self._user_of(id, player) else member
                    buttons.append(Button(words, Press("claim", subject=key)))
                rows = [*dropdown("Characters", buttons, press), [THE_SAGA]]
                return Message(["Whom do you want to play? The GM will be asked."], rows)
            if press.action == "claim":
                return self._claim(id, user, name, press.subject, seat, saga)
            done = self._settle(id, press, saga) if press.action in ("allow", "refuse") else []
            claims = self._channels[id].claims
            lines = [
                f"<@{asker}> asks to play {bold(each.name)}." for asker, each in claims.items()
            ]
            answers = (button for each in claims.items() for button in answers_to(*each))
            rows = [
                *dropdown("Allow or refuse", answers, Press("players", page=press.page)),
                [THE_SAGA],
            ]
            return Message([*done, *(lines or ["Nobody is asking to play."])], rows)

        async with self._changing:
            return await self._host.read_saga(token, work)

    def _claim(
        self, id: int, user: int, name: str, key: str, seat: SagaSeat, saga: SagaReader
    ) -> Message:
        if key not in saga.members:
            raise AlreadyAnswered(LATE)
        if saga.has_joined(seat.viewer):
            raise Refused("You have a character in this saga already.")
        claim = Claim(name, 0, saga.members[key][0], key)
        self._channels.put(claimed(self._channels[id], user, claim))
        return Message([f"The GM has been asked to let you play {bold(claim.name)}."])

    def _settle(self, id: int, press: Press, saga: SagaReader) -> list[str]:
        claim, channel = settled(self._channels[id], press)
        self._channels.put(channel)
        if press.action == "refuse" or claim.member not in saga.members:
            return plain(f"{claim.asker} does not get {claim.name}.")
        ousted = self._user_of(id, player := saga.members[claim.member][1])
        self._seat(id, press.at, player, claim.asker)
        told = plain(f"{claim.asker} now plays {claim.name}.")
        return [*told, f"That seat is taken from <@{ousted}>."] if ousted else told

    def _user_of(self, id: int, player: str) -> int | None:
        """Who in the channel has that player's seat."""
        for user, token in self._channels[id].seats.items():
            if isinstance(via := self._host.tokens.find(token), ViaSaga):
                if via.link.player == player:
                    return user
        return None

"""Who in a channel plays whom. A seat is one of the fight's links, and is revoked as they are."""

from msgspec.structs import replace

from kiai.discord.channels import Channel, Channels, Claim
from kiai.discord.messages import (
    BACK,
    LATE,
    Button,
    Message,
    Press,
    bold,
    digest,
    dropdown,
    in_rows,
    plain,
)
from kiai.errors import AlreadyAnswered, NoSuchLink, Refused
from kiai.host import sagas
from kiai.host.host import Access, Host
from kiai.host.tokens import Link, Tokens, Venue, ViaSaga
from kiai.table.reader import Reader, Role
from kiai.table.seats import THE_GM, Viewer

_JOIN_BUTTONS = 15
MOST_CLAIMS = 20


def links_of(channel: Channel, tokens: Tokens) -> dict[int, Link]:
    """Each player's, unless it has been revoked."""
    found = {user: tokens.find(token) for user, token in channel.seats.items()}
    return {user: link for user, link in found.items() if isinstance(link, Link)}


def viewers_in(host: Host, channel: Channel, access: Access) -> dict[int, Viewer]:
    """Each player's seat at the channel's fight."""
    everyone, found = access.fight.roles(THE_GM), {}
    for user, token in channel.seats.items():
        match host.tokens.find(token):
            case Link() as own:
                found[user] = own.viewer(everyone)
            case ViaSaga(link=link) if not access.room.alone:
                found[user] = sagas.in_episode(host.data, ViaSaga(access.venue.where, link))
    return found


class Seating:
    def __init__(self, channels: Channels, id: int, tokens: Tokens, fight: Reader) -> None:
        self._channels, self._channel, self._tokens = channels, channels[id], tokens
        self._fight, self._links = fight, links_of(self._channel, tokens)
        self._everyone = fight.roles(THE_GM)

    def _runs(self, user: int) -> list[Role]:
        viewer = self._links[user].viewer(self._everyone) if user in self._links else Viewer()
        return [each for each in self._everyone if each.id in viewer.characters]

    def _link_with(self, role: Role, user: int, name: str) -> Link:
        if not (watching := self._tokens.find(self._channel.link)):
            raise NoSuchLink
        venue = Venue(watching.where, watching.identity)
        return Link.to(venue, [*self._runs(user), role], f"{name}, in Discord")

    def _in_sight(self) -> dict[str, Role]:
        """The fighters in sight, by a digest of the name: ids would betray the hidden."""
        seen = {each.name for each in self._fight.view(Viewer()).fighters}
        roles = (each for each in self._everyone if each.id == each.character)
        return {digest(each.name): each for each in roles if each.name in seen}

    def choices(self, here: Press) -> Message:
        taken = [role for user in self._links for role in self._runs(user)]
        buttons = []
        for key, role in self._in_sight().items():
            words = f"{role.name} (taken)" if role in taken else role.name
            buttons.append(Button(words, Press("claim", subject=key), about=role.side))
        first, rest = buttons[:_JOIN_BUTTONS], buttons[_JOIN_BUTTONS:]
        rows = [*in_rows(first), *dropdown("Someone else", rest, here)]
        return Message(["Whom do you want to play? The GM will be asked."], rows)

    def claim(self, user: int, name: str, key: str) -> Message:
        if not (role := self._in_sight().get(key)):
            raise AlreadyAnswered(LATE)
        if role in self._runs(user):
            raise AlreadyAnswered(f"You already play {role.name}.")
        channel = claimed(self._channel, user, Claim(name, role.id, role.name))
        self._link_with(role, user, name)  # which refuses two sides
        self._channels.put(channel)
        return Message([f"The GM has been asked to let you play {bold(role.name)}."])

    def allow(self, press: Press) -> str:
        """A fighter has one player in a channel, so any other loses them."""
        claim, channel = settled(self._channel, press)
        user = press.at
        role = self._in_sight().get(digest(claim.name))
        if not role or role.id != claim.character:
            raise Refused(f"{claim.name} is no longer there to be played. Refuse it instead.")
        link, ousted = self._link_with(role, user, claim.asker), ""
        for other, theirs in self._links.items():
            if other == user:
                link = replace(link, token=theirs.token)
            elif role.id in theirs.characters:
                left = {id: name for id, name in theirs.characters.items() if id != role.id}
                self._tokens.grant(replace(theirs, characters=left))
                ousted = f" That seat is taken from {theirs.note}."
        self._tokens.grant(link)
        self._channels.put(replace(channel, seats=channel.seats | {user: link.token}))
        return f"{claim.asker} now plays {claim.name}.{ousted}"

    def refuse(self, press: Press) -> str:
        claim, channel = settled(self._channel, press)
        self._channels.put(channel)
        return f"{claim.asker} does not get {claim.name}."

    def unseat(self, press: Press) -> str:
        if press.at not in self._links:
            raise AlreadyAnswered("They have no seat. Nothing has changed.")
        self._tokens.revoke(self._links[press.at])
        return "They now only watch."

    def players(self, here: Press, done: str = "") -> Message:
        lines, buttons = plain(done) if done else [], []
        for user, claim in self._channel.claims.items():
            lines.append(f"<@{user}> asks to play {bold(claim.name)}.")
            buttons += answers_to(user, claim)
        for user, link in self._links.items():
            if names := [bold(each.name) for each in self._runs(user)]:
                lines.append(f"<@{user}> plays {', '.join(names)}.")
                buttons.append(Button(f"Unseat {link.note}", Press("unseat", user)))
        if not buttons:
            lines.append("Nobody here plays yet. Players press **Pick a fighter**.")
        return Message(lines, [*dropdown("Allow, refuse or unseat", buttons, here), [BACK]])


def claimed(channel: Channel, user: int, claim: Claim) -> Channel:
    if channel.claims.get(user) == claim:
        raise AlreadyAnswered("You have asked already. Nothing has changed.")
    if user not in channel.claims and len(channel.claims) >= MOST_CLAIMS:
        raise Refused("Too many are waiting for the GM's answer. Try again later.")
    return replace(channel, claims=channel.claims | {user: claim})


def settled(channel: Channel, press: Press) -> tuple[Claim, Channel]:
    claims = dict(channel.claims)
    if not (claim := claims.pop(press.at, None)) or digest(claim) != press.subject:
        raise AlreadyAnswered("That has been answered, or changed. Nothing has changed now.")
    return claim, replace(channel, claims=claims)


def answers_to(user: int, claim: Claim) -> list[Button]:
    allow = Press("allow", user, digest(claim))
    return [
        Button(f"Let {claim.asker} play {claim.name}", allow, "success"),
        Button(f"Refuse {claim.asker}", allow._replace(action="refuse")),
    ]

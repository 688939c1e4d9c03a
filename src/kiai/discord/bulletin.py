"""What a channel is due: the story since it was last told, and how things stand.

All that it gets is drawn from a spectator's view, so it can hold no secret.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kiai.discord import standing
from kiai.discord.channels import Channel, Post, Progress
from kiai.discord.messages import Button, Message, Press, bold, inline
from kiai.discord.seating import answers_to, links_of
from kiai.host.host import Access, Host
from kiai.table.output.exports import export
from kiai.table.output.report import OpenRequest, Report
from kiai.table.output.story import Story
from kiai.table.seats import THE_GM

MOST_MESSAGES = 5
_ENTRIES_AFTER_A_FILE, _CLAIMS_SHOWN = 10, 3
_TAKEN_BACK = "The GM has taken back what last happened. The fight stands as below."
_REPLACED = "This fight's save has been replaced by another version. The story goes on from there."


class Nudge(NamedTuple):
    """A direct message, where a mention would betray a hidden fighter."""

    user: int
    text: str
    question: int | None = None
    move: int | None = None


class Bulletin(NamedTuple):
    posts: list[Post]
    revision: int
    fingerprint: int
    question: int
    decider: int | None
    """The user who must decide, if they are in the channel."""
    requests: tuple[int, ...]
    """The moves that players ask to take back, but for those of hidden fighters."""
    call: str
    status: Message
    is_over: bool
    nudges: list[Nudge]

    @classmethod
    def of(cls, host: Host, channel: Channel, told: Progress, access: Access) -> "Bulletin":
        fight, spectator = access.fight, access.viewer
        if told.fingerprint in (None, fight.fingerprint(told.revision)):
            posts = _posts(fight.briefly(spectator, fight.story(spectator, told.revision)))
        else:
            posts = [Post(_REPLACED)]
        view = fight.view(spectator)
        decider = _decider(host, channel, view, access)
        in_sight = {each.name for each in view.fighters}
        requests = [each for each in fight.requests if each.name in in_sight]
        unseen = [each for each in fight.requests if each.name not in in_sight]
        return cls(
            posts,
            fight.revision,
            fight.fingerprint(fight.revision),
            fight.question,
            decider,
            tuple(each.move for each in requests),
            _call(channel, view, decider, requests),
            _status(channel, view),
            view.over,
            list(_nudges(host, channel, view, access, unseen)),
        )


def _posts(story: Story) -> list[Post]:
    """The start of a long stretch goes in a file."""
    if story.taken_back_to is not None:  # a channel shows no revisions to go by
        return [Post(_TAKEN_BACK), *_posts(replace(story, taken_back_to=None))]
    if len(messages := export(story, "markdown")) <= MOST_MESSAGES:
        return list(map(Post, messages))
    entries = story.entries
    latest = export(Story(None, entries[-_ENTRIES_AFTER_A_FILE:]), "markdown")
    if len(latest) < MOST_MESSAGES:
        story = replace(story, entries=entries[:-_ENTRIES_AFTER_A_FILE])
    else:
        latest = []
    file = Post("Much has happened. It is in this file.", *export(story, "text"))
    return [file, *map(Post, latest)]


def _decider(host: Host, channel: Channel, view: Report, access: Access) -> int | None:
    """A hidden fighter's decision looks just like one of the GM's."""
    if view.over:
        return None
    if not view.waits_for_gm:
        if user := _player_asked(host, channel, access):
            return user
        if any(map(access.fight.may_answer, host.guests_at(access))):
            return None
    return channel.gm


def _player_asked(host: Host, channel: Channel, access: Access) -> int | None:
    fight, everyone = access.fight, access.fight.roles(THE_GM)
    seats = links_of(channel, host.tokens).items()
    return next((user for user, link in seats if fight.may_answer(link.viewer(everyone))), None)


def _nudges(
    host: Host, channel: Channel, view: Report, access: Access, unseen: list[OpenRequest]
) -> Iterator[Nudge]:
    there = f"Press **Decide** in <#{channel.id}>."
    if view.waits_for_gm and (user := _player_asked(host, channel, access)):
        yield Nudge(user, f"It is your decision. {there}", access.fight.question)
    for each in unseen:
        text = f"A hidden fighter's player asks to take a move back. {there}"
        yield Nudge(channel.gm, text, move=each.move)


def _call(channel: Channel, view: Report, decider: int | None, requests: list[OpenRequest]) -> str:
    if view.over:
        lines = [standing.outcome(view)]
    else:
        prompt = inline(view.prompt) if view.prompt_is_known else ""
        prompt = prompt or standing.waiting_for(view)
        lines = [f"<@{decider}> {prompt}" if decider else prompt]
    for each in requests[:_CLAIMS_SHOWN]:
        lines.append(f"<@{channel.gm}>, {bold(each.name)} asks to take back a move.")
    for user, claim in list(channel.claims.items())[:_CLAIMS_SHOWN]:
        lines.append(f"<@{channel.gm}>, <@{user}> asks to play {bold(claim.name)}.")
    return "\n".join(lines)


def status_without_names(pings: set[int]) -> tuple[str, Message]:
    """The call and the status for when Discord refuses the usual ones. No user wrote any of it."""
    call = " ".join([*(f"<@{each}>" for each in sorted(pings)), "Press **Decide** to play."])
    buttons = [Button("Decide", Press("panel"), "primary"), Button("Pick a fighter", Press("join"))]
    return call, Message(["Discord would not show how the fight stands."], [buttons])


def _status(channel: Channel, view: Report) -> Message:
    first, *rest = standing.pages_of(view)
    decide = Button("Look back" if view.over else "Decide", Press("panel"), "primary")
    buttons = [decide, *([Button("Pick a fighter", Press("join"))] if not view.over else [])]
    buttons += [Button("Everyone", Press("fighters"))] if rest else []
    rows = [answers_to(*each) for each in list(channel.claims.items())[:_CLAIMS_SHOWN]]
    lines = [standing.heading(view), first.lstrip(), *(["There are more."] if rest else [])]
    return Message(lines, [buttons, *rows])

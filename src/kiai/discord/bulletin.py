"""What a channel is due: the story since it was last told, and how things stand.

All that it gets is drawn from a spectator's view, so it can hold no secret.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from kiai.discord import saga_panel, saga_standing, standing
from kiai.discord.channels import Channel, Post, Progress
from kiai.discord.messages import THE_SAGA, Button, Message, Press, bold, cut, inline
from kiai.discord.saga_panel import Shortcut
from kiai.discord.seating import answers_to, viewers_in
from kiai.discord.wizard import MAKE
from kiai.host.host import Access, Host
from kiai.kernel.events import Event
from kiai.saga.reader import SagaReader
from kiai.saga.seats import SagaViewer
from kiai.saga.views import SagaView
from kiai.table.output.exports import events_of, export, in_messages, markdown
from kiai.table.output.recap import Recap
from kiai.table.output.report import OpenRequest, Report
from kiai.table.output.story import Story, Told
from kiai.table.seats import THE_GM

MOST_MESSAGES = 5
_ENTRIES_AFTER_A_FILE, _CLAIMS_SHOWN = 10, 3
_BEFORE_STRIKING, _LONGEST_OF_A_RECAP = 1_600, 400
_TAKEN_BACK = "What last happened has been taken back. The fight stands as below."
_UNDONE = "The GM has taken back what last happened to the party."
_CHOICES_SHOWN, _LONGEST_CHOICE, _CLAIMS_BETWEEN_FIGHTS = 6, 200, 2
_REPLACED = "This fight's save has been replaced by another version. The story goes on from there."


class Nudge(NamedTuple):
    """A direct message, where a mention would betray a hidden fighter."""

    user: int
    text: str
    question: int | None = None
    move: int | None = None


class Bulletin(NamedTuple):
    posts: list[Post]
    taken_back_to: int | None
    revision: int
    fingerprint: int
    question: int
    """Its id, as the `decider` knows it."""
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
        view, taken_back_to = fight.view(spectator), None
        if told.fingerprint in (None, fight.fingerprint(spectator, told.revision)):
            story = fight.briefly(spectator, fight.story(spectator, told.revision), with_rolls=True)
            posts, taken_back_to = _posts(story), story.taken_back_to
            if view.over and any(event.kind == "heading" for event in events_of(story)):
                posts += _recap(fight.recap(spectator))
        else:
            posts = [Post(_REPLACED)]
        decider = _decider(host, channel, view, access)
        in_sight = {each.name for each in view.fighters}
        requests = [each for each in fight.requests if each.name in in_sight]
        unseen = [each for each in fight.requests if each.name not in in_sight]
        return cls(
            posts,
            taken_back_to,
            view.revision,
            fight.fingerprint(spectator, view.revision),
            _question_for(decider, host, channel, access),
            decider,
            tuple(each.move for each in requests),
            _call(channel, view, decider, requests),
            _status(channel, view),
            view.over,
            list(_nudges(host, channel, view, access, unseen)),
        )

    @classmethod
    def between_fights(cls, channel: Channel, viewer: SagaViewer, saga: SagaReader) -> "Bulletin":
        view, opening = saga.view(viewer), Button("Join in, or see your sheet", Press("saga"))
        buttons = [each.button() for each in saga_panel.steps(view, is_fighting=False)]
        if not view.characters:
            buttons = [Button("Make a character", Press("saga", subject=MAKE), "primary")]
        choices = [cut(each, _LONGEST_CHOICE) for each in saga_panel.choices_in_words(view)]
        lines = [*saga_standing.summary(saga, view), *choices[:_CHOICES_SHOWN]]
        rows = [*saga_panel.in_buttons(buttons, Press("saga")), [opening]]
        rows += [
            answers_to(*each) for each in list(channel.claims.items())[:_CLAIMS_BETWEEN_FIGHTS]
        ]
        call = "\n".join(_claims(channel)) or _lead(saga, view)
        return cls([], None, 0, 0, -1, None, (), call, Message(lines, rows), False, [])


def _lead(saga: SagaReader, view: SagaView) -> str:
    if not view.characters:
        return "Who is coming?"
    if view.adventure and view.adventure.over and saga.ventures.is_the_latest_news:
        return "**The End.** Whoever runs this Kiai can /begin another adventure."
    return "The story goes on."


def party_news(is_undone: bool, events: list[Event]) -> list[Post]:
    if not (is_undone or events):
        return []
    events = [replace(e, parts=tuple(p for p in e.parts if not p.ruling)) for e in events]
    told = [line for each in events if each.kind != "detail" for line in markdown(each)]
    posts = [*([Post(_UNDONE)] if is_undone else []), *map(Post, in_messages(told))]
    whole = Post("Much has happened. It is in this file.", "\n".join(each.text for each in events))
    return posts if len(posts) <= MOST_MESSAGES else [whole, posts[-1]]


def _posts(story: Story) -> list[Post]:
    """The start of a long stretch goes in a file."""
    if story.taken_back_to is not None:  # a channel shows no revisions to go by
        return [Post(_TAKEN_BACK), *_posts(replace(story, taken_back_to=None))]
    if len(posts := _in_posts(entries := story.entries)) <= MOST_MESSAGES:
        return posts
    latest = _in_posts(entries[-_ENTRIES_AFTER_A_FILE:])
    if len(latest) < MOST_MESSAGES:
        story = replace(story, entries=entries[:-_ENTRIES_AFTER_A_FILE])
    else:
        latest = []
    file = Post("Much has happened. It is in this file.", export(story, "text")[0])
    return [file, *latest]


def _in_posts(entries: list[Told]) -> list[Post]:
    """Each leaves room for its lines to be struck out."""
    told = [(e.revision, line) for e in entries for each in e.events for line in markdown(each)]
    revisions = (revision for revision, line in told for _ in line.split("\n"))
    messages = in_messages((line for _, line in told), _BEFORE_STRIKING)
    return [Post(each, "", tuple(islice(revisions, each.count("\n") + 1))) for each in messages]


def _recap(recap: Recap) -> list[Post]:
    _, *lines = recap.lines()
    told = (f"- {inline(cut(each, _LONGEST_OF_A_RECAP))}" for each in lines)
    return list(map(Post, in_messages(["### Recap", *told])))[:MOST_MESSAGES] if lines else []


def _decider(host: Host, channel: Channel, view: Report, access: Access) -> int | None:
    """A hidden fighter's decision looks just like one of the GM's."""
    if view.over:
        return None
    if not view.waits_for_gm:
        if is_for_a_player(host, channel, access):
            return _player_asked(host, channel, access)
    return channel.gm


def _question_for(user: int | None, host: Host, channel: Channel, access: Access) -> int:
    seats = viewers_in(host, channel, access)
    if channel.has_gm:
        seats[channel.gm] = THE_GM
    return access.fight.question_id(seats.get(user or 0, access.viewer))


def is_for_a_player(host: Host, channel: Channel, access: Access) -> bool:
    """Whether the question is for someone who has a seat, in the channel or on a page."""
    guests = host.guests_at(access)
    return bool(_player_asked(host, channel, access)) or any(map(access.fight.may_answer, guests))


def _player_asked(host: Host, channel: Channel, access: Access) -> int | None:
    seats = viewers_in(host, channel, access).items()
    return next((user for user, viewer in seats if access.fight.may_answer(viewer)), None)


def _nudges(
    host: Host, channel: Channel, view: Report, access: Access, unseen: list[OpenRequest]
) -> Iterator[Nudge]:
    there = f"Press **Decide** in <#{channel.id}>."
    if view.waits_for_gm and (user := _player_asked(host, channel, access)):
        yield Nudge(
            user, f"It is your decision. {there}", _question_for(user, host, channel, access)
        )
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
    return "\n".join([*lines, *_claims(channel)])


def _claims(channel: Channel) -> Iterator[str]:
    for user, claim in list(channel.claims.items())[:_CLAIMS_SHOWN]:
        yield f"<@{channel.gm}>, <@{user}> asks to play {bold(claim.name)}."


def status_without_names(pings: set[int]) -> tuple[str, Message]:
    """The call and the status for when Discord refuses the usual ones. No user wrote any of it."""
    call = " ".join([*(f"<@{each}>" for each in sorted(pings)), "Press **Decide** to play."])
    buttons = [Button("Decide", Press("panel"), "primary"), Button("Pick a fighter", Press("join"))]
    return call, Message(["Discord would not show how the fight stands."], [buttons])


def _status(channel: Channel, view: Report) -> Message:
    first, *rest = standing.pages_of(view)
    decide = Button("Look back" if view.over else "Decide", Press("panel"), "primary")
    joining = THE_SAGA if channel.saga else Button("Pick a fighter", Press("join"))
    buttons = [decide, *([joining] if channel.saga or not view.over else [])]
    if view.over and channel.saga and not channel.has_gm:
        buttons.insert(
            0,
            Shortcut(
                "Go on", "go on", {"step": channel.link.partition("~")[2]}, "success"
            ).button(),
        )
    buttons += [Button("Everyone", Press("fighters"))] if rest else []
    rows = [answers_to(*each) for each in list(channel.claims.items())[:_CLAIMS_SHOWN]]
    lines = [standing.heading(view), first.lstrip(), *(["There are more."] if rest else [])]
    return Message(lines, [buttons, *rows])

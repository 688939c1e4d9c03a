"""All that the bot remembers. It is in the data folder, so a restart loses none of it."""

import os
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai import storing
from kiai.errors import Refused, SaveError

_LINE = re.compile(r"^(### |\s*- )(.+)")
NO_FIGHT = "There is no fight in this channel. A GM can start one with /fight or /begin."


class Claim(Struct, frozen=True, omit_defaults=True):
    """Someone's wish to play a fighter, which waits for the GM."""

    asker: str
    character: int
    name: str
    """The fighter's, as the whole channel could see it then."""
    member: str = ""
    """Their key, in a channel that follows a saga."""


class Channel(Struct, frozen=True):
    """A channel or a thread, and its fight."""

    id: int
    gm: int
    """The one who started it, and is mentioned."""
    fight: str
    link: str
    """A spectator's token, through which the channel sees."""
    since: int
    """Discord's ids are in order of time. Every message for this fight has a later one."""
    seats: dict[int, str] = {}
    """Each player's token: for the fight or, if there is one, for the saga."""
    claims: dict[int, Claim] = {}
    saga: str = ""
    """The token of a saga that it follows. Its `link` is then this, or this at the open episode."""
    saga_since: int = 0
    """The revision after which the channel is told of that."""
    has_gm: bool = True

    @property
    def is_between_fights(self) -> bool:
        return self.link == self.saga


class Post(Struct, frozen=True):
    text: str
    attached: str = ""
    revisions: tuple[int, ...] = ()
    """The entry that each of its lines tells, or 0 for one that has been struck out."""
    id: int = 0
    """Its message, once it has been sent."""
    is_stale: bool = False
    """Whether that has yet to show what has been struck out."""

    def taken_back(self, to: int) -> "Post":
        """With the lines of all later entries struck out."""
        if max(self.revisions, default=0) <= to:
            return self
        told = list(zip(self.text.split("\n"), self.revisions, strict=True))
        lines = (_LINE.sub(r"\1~~\2~~", line) if at > to else line for line, at in told)
        left = tuple(at if at <= to else 0 for _, at in told)
        return replace(self, text="\n".join(lines), revisions=left, is_stale=bool(self.id))


class Progress(Struct, frozen=True):
    """How far a channel has been told."""

    link: str = ""
    revision: int = 0
    fingerprint: int | None = None
    outbox: tuple[Post, ...] = ()
    """The story up to that revision that Discord has yet to accept."""
    recent: tuple[Post, ...] = ()
    """The last that it has accepted, which an undo may reach."""
    last: int = 0
    """The latest message."""
    status: int = 0
    drawn: str = ""
    """The digest of what that says."""
    outdated: tuple[int, ...] = ()
    """Earlier status messages that have yet to be deleted."""
    question: int = -1
    called: int | None = None
    """Who was to decide that."""
    claimants: tuple[int, ...] = ()
    requests: tuple[int, ...] = ()
    """The moves that the GM has been asked to take back."""
    nudged: tuple[str, ...] = ()
    """The digests of those nudges that still stand, and have been sent."""
    chronicled: tuple[str, int] | None = None
    """A saga's token, and the revision up to which that has been told."""

    @property
    def all_statuses(self) -> tuple[int, ...]:
        return (*self.outdated, *filter(None, [self.status]))


class _Memory(Struct, frozen=True):
    version: Literal[1, 2] = 2
    channels: dict[int, Channel] = {}
    progress: dict[int, Progress] = {}


class Channels:
    def __init__(self, data: Path) -> None:
        self._path, self._lock = data / "discord.json", threading.Lock()
        self._memory, self.trouble = _Memory(), ""
        try:
            if os.path.lexists(self._path):
                self._memory = storing.read_json(self._path, _Memory)
        except SaveError as error:
            aside = storing.set_aside(self._path)
            self.trouble = f"{error} It is now {aside.name}, and each channel needs /fight again."

    def _change(self, change: Callable[[_Memory], _Memory]) -> None:
        with self._lock:
            changed = replace(change(self._memory), version=2)
            storing.write(self._path, msgspec.json.encode(changed), private=True)
            self._memory = changed

    @property
    def ids(self) -> set[int]:
        return set(self._memory.channels)

    def find(self, id: int) -> Channel | None:
        return self._memory.channels.get(id)

    def __getitem__(self, id: int) -> Channel:
        if not (channel := self.find(id)):
            raise Refused(NO_FIGHT)
        return channel

    def put(self, channel: Channel) -> None:
        self._change(lambda was: replace(was, channels=was.channels | {channel.id: channel}))

    def forget(self, id: int) -> None:
        def without(was: _Memory) -> _Memory:
            channels = {key: each for key, each in was.channels.items() if key != id}
            progress = {key: each for key, each in was.progress.items() if key != id}
            return replace(was, channels=channels, progress=progress)

        self._change(without)

    def progress(self, id: int) -> Progress:
        return self._memory.progress.get(id, Progress())

    def note(self, id: int, progress: Progress) -> None:
        self._change(lambda was: replace(was, progress=was.progress | {id: progress}))

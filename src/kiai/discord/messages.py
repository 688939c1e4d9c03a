"""What the bot shows, as plain data, within Discord's limits.

A button holds all that is needed to act on it, so it still works after a restart.
"""

import base64
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Self, TypeAlias

import msgspec

from kiai.errors import AlreadyAnswered, Refused
from kiai.names import printable
from kiai.table.output.exports import escaped, utf16_length

IN_A_ROW, IN_A_DROPDOWN, IN_A_MODAL = 5, 25, 5
LONGEST_ID = 100
LATE = "The fight has moved on since that was shown. Nothing has changed."

Tone: TypeAlias = Literal["primary", "secondary", "success", "danger"]
Action: TypeAlias = Literal[
    "panel", "commands", "story", "fighters", "barred", "line", "dice", "rolled", "hand over",
    "form", "options", "blank", "fill", "finish", "send",
    "join", "claim", "players", "allow", "refuse", "unseat",
    "saga", "deed", "name", "named",
]  # fmt: skip
_OPENS: dict[Action, Action] = {
    "rolled": "dice",
    "fill": "blank",
    "send": "finish",
    "named": "name",
}
_OF_A_FORM = "form", "options", "blank", "fill", "finish", "send"
IN_THE_SAGA = "s"
"""The start of the subject of a form that is a saga's."""


def digest(thing: object) -> str:
    whole = hashlib.sha256(msgspec.json.encode(thing)).digest()
    return base64.urlsafe_b64encode(whole[:6]).decode()


class Press(NamedTuple):
    action: Action
    at: int = 0
    """The question that it answers or, for a command, the revision at which it was drawn."""
    subject: str = ""
    values: str = ""
    field: int = 0
    page: int = 0

    @property
    def reopening(self) -> Self:
        """The press that opens the modal which this one sends."""
        return self._replace(action=_OPENS[self.action])

    @property
    def is_for_the_saga(self) -> bool:
        is_its_form = self.action in _OF_A_FORM and self.subject.startswith(IN_THE_SAGA)
        return is_its_form or self.action in ("saga", "deed", "name", "named")

    def _bound_to(self, link: str) -> str:
        """A saga's buttons outlast its episodes."""
        return digest(link.partition("~")[0] if self.is_for_the_saga else link)

    def packed(self, link: str) -> str:
        if len(id := "|".join(map(str, (self._bound_to(link), *self)))) > LONGEST_ID:
            raise Refused("That is more than a button can hold. Type it with /do instead.")
        return id

    @classmethod
    def unpacked(cls, id: str, link: str) -> Self:
        fight, *parts = id.split("|")
        press = msgspec.convert(parts, cls, strict=False)
        if press.packed(link).partition("|")[0] != fight:
            raise AlreadyAnswered("That button is from an earlier fight. Nothing has changed.")
        return press


class Button(NamedTuple):
    label: str
    press: Press
    style: Tone = "secondary"
    about: str = ""
    """Only a dropdown shows it."""


BACK, THE_SAGA = Button("Back", Press("panel")), Button("The saga", Press("saga"))


class Dropdown(NamedTuple):
    label: str
    entries: Sequence[Button]


Row: TypeAlias = Sequence[Button] | Dropdown


class Message(NamedTuple):
    lines: Sequence[str]
    """In Markdown."""
    rows: Sequence[Row] = ()

    def under(self, line: str) -> Self:
        return self._replace(lines=[line, *self.lines])


class Blank(NamedTuple):
    name: str
    label: str
    start: str = ""
    hint: str = ""
    required: bool = True
    longest: int = 200


class Modal(NamedTuple):
    title: str
    press: Press
    blanks: Sequence[Blank]

    def holding(self, typed: Mapping[str, str]) -> Self:
        blanks = [each._replace(start=typed.get(each.name, each.start)) for each in self.blanks]
        return self._replace(blanks=blanks)


def plain(*texts: str) -> list[str]:
    """As lines that Markdown makes nothing of."""
    return [escaped(printable(line)) for text in texts for line in text.split("\n")]


def inline(text: str) -> str:
    return " ".join(plain(text))


def bold(text: str) -> str:
    return f"**{inline(text.strip())}**"


def cut(text: str, most: int) -> str:
    """It keeps the end, which may be all that tells one of a group from another."""
    if utf16_length(text := " ".join(printable(text).split())) <= most:
        return text
    start, end = text[:most], text[-4:]
    while utf16_length(f"{start}…{end}") > most:
        start = start[:-1]
    return f"{start}…{end}"


def in_rows(buttons: Sequence[Button], size: int = IN_A_ROW) -> list[Sequence[Button]]:
    return [buttons[start : start + size] for start in range(0, len(buttons), size)]


def dropdown(label: str, entries: Iterable[Button], here: Press) -> list[Row]:
    """None, if it would be empty. If it would be too long, it has the page that `here` names."""
    if len(entries := list(entries)) <= IN_A_DROPDOWN:
        return [Dropdown(label, entries)] if entries else []
    pages = in_rows(entries, IN_A_DROPDOWN - 1)
    page, following = here.page % len(pages), (here.page + 1) % len(pages)
    more = Button("More…", here._replace(page=following), about=f"From {pages[following][0].label}")
    return [Dropdown(f"{label} ({page + 1} of {len(pages)})", [*pages[page], more])]

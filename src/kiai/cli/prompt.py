"""Play at the prompt: short lines with completion and history, or a numbered menu."""

import io
import shlex
import sys
from collections.abc import Callable, Iterable
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from kiai.cli.screen import Screen, menu
from kiai.cli.sitting import Sitting
from kiai.errors import AlreadyAnswered, KiaiError, Refused
from kiai.kernel.forms import AnyField, Flag, Number, Offer, OneOf, Place, SeveralOf
from kiai.names import fold, keyword, pick, printable
from kiai.table.answers import is_required
from kiai.table.reports import Form, Report
from kiai.table.setting import slots
from kiai.table.table import Reply

_RECAP = 8  # entries, on resuming
_FIRST_HINT = 'Type a line or a number. "help" lists all that you can type, and "quit" leaves.'


def run_prompt(sitting: Sitting, save: str) -> None:
    """With JSON asked for, the talk goes to standard error, and the fight is printed at the end."""
    as_json, sitting.as_json = sitting.as_json, False
    sitting.screen = Screen(stderr=as_json)
    try:
        _Prompt(sitting).run()
    except (KeyboardInterrupt, EOFError):
        sitting.screen.lines([""])
    sitting.screen.lines([f"The fight is saved. To go on: kiai play {shlex.quote(save)}"])
    if as_json:
        sitting.as_json = True
        sitting.show()


class _Prompt(Completer):
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.screen = sitting.screen
        self.view: Report = sitting.view()
        self.ask: Callable[[str], str] = _read_piped
        if sys.stdin.isatty() and sys.stdout.isatty():
            self.ask = PromptSession[str](completer=self, complete_while_typing=False).prompt
        elif isinstance(sys.stdin, io.TextIOWrapper):
            # A bad byte spoils only its own line, which is then refused.
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")

    def run(self) -> None:
        self.view, story = self.sitting.table.look(self.sitting.viewer, 0, _RECAP)
        self.screen.title(self.view)
        self.screen.story(story, numbered=True)
        self.screen.fight(self.view)
        self.screen.aside(_FIRST_HINT)
        while keyword(line := self.ask(f"{printable(self.view.waiting_on or 'GM')}> ")) not in (
            "quit",
            "exit",
        ):
            try:
                self._take(line.strip())
            except AlreadyAnswered as stale:
                self.screen.lines([str(stale)], "red")
                self.sitting.present(Reply(self.view.revision))
            except KiaiError as refusal:
                self.screen.lines([str(refusal)], "red")
            self.view = self.sitting.view()

    def _take(self, line: str) -> None:
        form = self.view.question
        if not line:
            self.sitting.present(Reply(self.view.revision))
        elif form and form.offers and line.isdecimal():
            offers = menu(form)
            self._fill_in(form, offers[_number(line, len(offers))])
        else:
            self.sitting.do(line, form.id if form else None)

    # The menu

    def _fill_in(self, form: Form, offer: Offer) -> None:
        self.screen.aside(f"{offer.verb}: {offer.help}")
        fields = {field.name: self._ask_for(field) for field in offer.fields}
        sitting = self.sitting
        sitting.present(sitting.table.answer(form.id, offer.verb, fields, sitting.viewer))

    def _ask_for(self, field: AnyField) -> Any:
        """None takes the field's default."""
        options = field.available if isinstance(field, OneOf | SeveralOf | Place) else []
        if isinstance(field, OneOf) and len(options) == 1 and not field.optional:
            return options[0].value
        if isinstance(field, Number) and field.low == field.high:
            return field.low
        if isinstance(field, OneOf | SeveralOf) and not options:
            return None
        labels = [("toward " if isinstance(field, Place) else "") + each.label for each in options]
        if labels:
            self.screen.numbered(labels)
        typed = self.ask(f"  {printable(_question(field))}: ").strip()
        if not typed and is_required(field):
            raise Refused("Left empty, so nothing is done.")
        if (
            not typed
            or not options
            or (isinstance(field, Place) and len(_parts(typed)) == 2 and typed[-1].isdigit())
        ):
            return typed
        named = [(each.label, each) for each in options]
        chosen = [
            options[_number(part, len(options))]
            if part.isdecimal()
            else pick(part, named, field.label)
            for part in (
                map(str.strip, typed.split(",")) if isinstance(field, SeveralOf) else [typed]
            )
        ]
        return [each.value for each in chosen] if isinstance(field, SeveralOf) else chosen[0].value

    # Completion

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        text = document.text_before_cursor
        starts = [0, *(place + 1 for place, character in enumerate(text) if character == " ")]
        for start in starts:
            names = self._later_words(text) if start else self._first_words()
            typed = fold(text[start:])
            found = [name for name in dict.fromkeys(names) if fold(name).startswith(typed)]
            if found := [name for name in found if fold(name) != typed]:
                return [Completion(name, start - len(text)) for name in found]
        return []

    def _first_words(self) -> list[str]:
        form = self.view.question
        commands = (use.split() for use in self.sitting.general_lines())
        return [
            *(offer.verb for offer in (menu(form) if form else ())),
            *(
                " ".join(word for word in words if word.isalpha() and word.islower())
                for words in commands
            ),
            "quit",
        ]

    def _later_words(self, text: str) -> list[str]:
        form, table = self.view.question, self.sitting.table
        for offer in form.offers if form else ():
            if fold(text).startswith(offer.verb):
                return [each.label for f in offer.fields for each in getattr(f, "available", ())]
        names = [piece.name for piece in (*self.view.fighters, *self.view.things)]
        if fold(text).startswith("set ") and len(text[:-1].split()) + text.endswith(" ") > 2:
            pieces = table.now()[1].state.pieces()
            return names + [key for piece in pieces[:1] for key in slots(table.system, piece)]
        return names + [fighter.side for fighter in self.view.fighters]


def _read_piped(prompt: str) -> str:
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line


def _parts(typed: str) -> list[str]:
    return typed.replace(",", " ").split()


def _number(typed: str, count: int) -> int:
    """The place in a list of a number from a menu."""
    if len(typed) > 9 or not 1 <= int(typed) <= count:
        raise Refused(f"The numbers run from 1 to {count}.")
    return int(typed) - 1


def _question(field: AnyField) -> str:
    default = getattr(field, "default", None)
    hints = {
        Number: f"{getattr(field, 'low', 0):,} to {getattr(field, 'high', 0):,}",
        Flag: "yes or no",
        Place: "X Y, or a number from the list",
        SeveralOf: "any, with commas",
    }
    shown = "no" if default is False else default or "none"
    asides = [hints.get(type(field)), None if is_required(field) else f"Enter for {shown}"]
    return f"{field.label} ({'; '.join(filter(None, asides))})" if any(asides) else field.label

"""Play at the prompt: short lines with completion and history, or a numbered menu."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, WordCompleter
from prompt_toolkit.document import Document

from kiai.cli.options import as_a_command
from kiai.cli.render.screen import Screen, menu
from kiai.cli.session import Session
from kiai.errors import KiaiError, Refused
from kiai.kernel.offers import AnyField, Flag, Number, Offer, OneOf, Place, SeveralOf, is_required
from kiai.names import keyword, pick, printable
from kiai.table.output.report import OpenQuestion, Report
from kiai.table.parse.completing import completions

_RECAP = 8  # entries, on resuming
_FIRST_HINT = 'Type a line or a number. "help" lists all that you can type, and "quit" leaves.'


def run_prompt(session: Session, save: str | None, fighter: str | None) -> None:
    """With JSON asked for, the talk goes to standard error, and the fight is printed at the end."""
    as_json = session.as_json
    session.as_json = False
    session.screen = Screen(stderr=as_json, at_prompt=True)
    try:
        _Prompt(session).run()
    except (KeyboardInterrupt, EOFError):
        session.screen.lines([""])
    if save:
        resume = as_a_command(["kiai", "play", save, *(("--as", fighter) if fighter else ())])
        session.screen.to_copy(f"The fight is saved. To go on: {resume}")
    if as_json:
        session.as_json = True
        session.show()


class LineCompleter(Completer):
    """Tab offers only words that fit where the cursor is, and that the viewer may know."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        text = document.text_before_cursor
        found = completions(text, self._after)
        return [Completion(printable(word), start - len(text)) for word, start in found.items()]

    def _after(self, starts: list[list[str]]) -> Iterator[list[str]]:
        session = self.session
        with session.table.reading() as fight:
            verbs = [verb.word() for verb in fight.system.verbs]
            following = fight.next_words(session.viewer, starts)
        first = [*following[0], *(topic.word for topic in session.own_lines)]
        for start, words in zip(starts, following, strict=True):
            yield first if not start else verbs + first if start == ["help"] else words


class _Prompt:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.screen = session.screen
        self.view: Report = session.view()
        self.ask: Callable[[str], str] = _read_piped
        self.ask_part: Callable[[str, Sequence[str]], str] = lambda prompt, _: _read_piped(prompt)
        if sys.stdin.isatty() and sys.stdout.isatty():
            completer = LineCompleter(session)
            self.ask = PromptSession[str](completer=completer, complete_while_typing=False).prompt
            self.ask_part = _read_part
        elif isinstance(sys.stdin, io.TextIOWrapper):
            # A bad byte spoils only its own line, which is then refused.
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")

    def run(self) -> None:
        self.view, story = self.session.table.look(self.session.viewer, 0, _RECAP)
        self.screen.title(self.view.title)
        self.screen.story(story, numbered=True)
        self.screen.fight(self.view)
        self.screen.aside(_FIRST_HINT)
        self.session.seen = self.view.revision
        while True:
            line = self.ask(f"{printable(self.view.waiting_on or 'GM')}> ").strip()
            if keyword(line) in ("quit", "exit"):
                return
            try:
                self._take(line)
            except KiaiError as refusal:
                self.screen.lines([str(refusal)], "red")
            # Someone may have played elsewhere, and the next line must answer what is on screen.
            self.view = self.session.catch_up()

    def _take(self, line: str) -> None:
        form = self.view.question
        if not line:
            if self.session.view().revision == self.view.revision:
                self.screen.question(self.view)
        elif form and form.offers and line.isdecimal():
            offers = menu(form)
            self._fill_in(form, offers[_number(line, len(offers), _as_an_amount(line, offers))])
        else:
            self.session.do(line, form.id if form else None)

    # The menu

    def _fill_in(self, form: OpenQuestion, offer: Offer) -> None:
        self.screen.aside(f"{offer.verb}: {offer.help}")
        fields = {field.name: self._ask_for(field) for field in offer.fields}
        session = self.session
        session.present(session.table.answer(form.id, offer.verb, fields, session.viewer))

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
        if isinstance(field, Number) and field.caution:
            self.screen.lines([f"  {field.caution}."], "yellow")
        names = [printable(each.label) for each in options]
        typed = self.ask_part(f"  {printable(_question(field))}: ", names).strip()
        if isinstance(field, Place):
            typed = typed.removeprefix("toward ")
        if not typed and is_required(field):
            raise Refused("Left empty, so nothing is done.")
        is_a_point = isinstance(field, Place) and len(typed.replace(",", " ").split()) == 2
        if not typed or not options or (is_a_point and typed[-1].isdigit()):
            return typed

        def value_of(part: str) -> Any:
            if part.isdecimal():
                return options[_number(part, len(options))].value
            return pick(part, [(each.label, each) for each in options], field.label).value

        if isinstance(field, SeveralOf):
            return [value_of(part.strip()) for part in typed.split(",")]
        return value_of(typed)


def _read_part(prompt: str, names: Sequence[str]) -> str:
    """Read in a separate session, so that the up arrow recalls only whole lines."""
    completer = WordCompleter(list(names), ignore_case=True, sentence=True, match_middle=True)
    return PromptSession[str](completer=completer, complete_while_typing=False).prompt(prompt)


def _read_piped(prompt: str) -> str:
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line


def _as_an_amount(typed: str, offers: Sequence[Offer]) -> str:
    """In a bid, a number too big for the menu was probably meant as the bid."""
    verbs = [each.verb for each in offers if [type(f) for f in each.fields] == [Number]]
    return f' An amount needs its verb, as in "{verbs[0]} {typed[:20]}".' if verbs else ""


def _number(typed: str, count: int, hint: str = "") -> int:
    """The place in a list of a number from a menu."""
    if len(typed) > 9 or not 1 <= int(typed) <= count:
        raise Refused(f"The numbers run from 1 to {count}.{hint}")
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

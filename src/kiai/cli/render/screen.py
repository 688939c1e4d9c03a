"""Drawing in a terminal: in colour on a screen, and plain in a pipe. Nothing here reads markup."""

import sys
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from kiai.cli.render.board import draw_board, draw_duel, markers
from kiai.encounter.checking import Checked
from kiai.kernel.arithmetic import divide_up
from kiai.kernel.events import Event
from kiai.kernel.offers import Number, Offer, Option
from kiai.kernel.sheets import Meter
from kiai.kernel.views import PieceView
from kiai.names import label, printable
from kiai.table.output.amendments import Amendment
from kiai.table.output.exports import taken_back
from kiai.table.output.help import Help
from kiai.table.output.posts import stakes_of
from kiai.table.output.report import DiceForm, OpenQuestion, Report
from kiai.table.output.story import Story
from kiai.table.parse.answers import usage

_PARTS = {
    "name": "bold",
    "dice": "cyan",
    "total": "bold cyan",
    "modifier": "yellow",
    "success": "bold green",
    "failure": "bold red",
    "damage": "bold red",
    "meter": "dim",
    "ruling": "dim magenta",
}
_EVENTS = {"heading": "bold underline", "note": "magenta", "narration": "italic"}
_BARS = (10, 5, 0)  # the longest that fits is used
_SHORT_NOTE = 9  # such as "hidden", which is worth more than a long bar
_UNDER = " " * 6
_LEAST_ROOM = 24  # into which words are worth wrapping
_COLUMNS_OF_FIGURES = 4


def menu(form: OpenQuestion) -> list[Offer]:
    """The verbs that can be used, in the order in which they are numbered."""
    return [offer for offer in form.offers if not offer.reason]


def meter_texts(meters: Mapping[str, Meter], labels: Mapping[str, str]) -> list[str]:
    return [f"{labels[key]} {each.now:,}/{each.max:,}" for key, each in meters.items() if each.max]


def _text(plain: object, style: str = "") -> Text:
    return Text(printable(f"{plain:,}" if isinstance(plain, int) else str(plain)), style)


class Screen:
    """On a screen, lines break between words. In a pipe they stay whole, to be pasted or read."""

    def __init__(self, *, stderr: bool = False, at_prompt: bool = False) -> None:
        self._console = Console(soft_wrap=True, highlight=False, stderr=stderr)
        self._at_prompt = at_prompt

    @property
    def _width(self) -> int:
        return self._console.width if self._console.is_terminal else sys.maxsize

    def _print(self, *lines: Text) -> None:
        for line in lines:
            line.rstrip()
            if self._console.is_terminal:
                self._console.print(line)
            else:
                print(line.plain, file=self._console.file)

    def _hang(self, lead: Text, body: Text, further: int = 0) -> None:
        """What does not fit on the line goes under the start of `body`, or `further` in."""
        room = self._width - lead.cell_len
        if body.cell_len <= room or room - further < _LEAST_ROOM // 2:
            self._print(Text.assemble(lead, body))
            return
        first, *rest = body.wrap(self._console, room - further)
        indent = " " * (lead.cell_len + further)
        self._print(Text.assemble(lead, first), *(Text.assemble(indent, each) for each in rest))

    def lines(self, lines: Iterable[str], style: str = "") -> None:
        for line in lines:
            body = line.lstrip(" ")
            self._hang(Text(" " * (len(line) - len(body))), _text(body, style))

    def aside(self, line: str) -> None:
        self.lines([line], "dim")

    def title(self, title: str) -> None:
        self.lines([title] if title else [], "bold")

    def to_copy(self, line: str) -> None:
        self._print(_text(line))

    def columns(self, rows: Sequence[Sequence[Text]], right: Container[int] = ()) -> None:
        """A column that is empty throughout takes no room. What does not fit goes below."""
        widths = _widths(rows)
        for row in rows:
            for place, cell in enumerate(row):
                cell.align("right" if place in right else "left", widths[place])
            *cells, last = row
            last.rstrip()
            lead = Text()
            for cell in filter(None, cells):
                if lead and lead.cell_len + cell.cell_len > self._width:
                    self._print(lead)
                    lead = Text(_UNDER)
                lead += Text.assemble(cell, "  ")
            if last and self._width - lead.cell_len < min(last.cell_len, _LEAST_ROOM):
                self._print(lead)
                lead = Text(_UNDER)
            self._hang(lead, last)

    # The story

    def story(self, story: Story, *, numbered: bool) -> None:
        for event in taken_back(story):
            self._event(event, " " * 5 if numbered else "")
        for told in story.entries:
            margin = f"{told.revision:>4} " if numbered else ""
            if numbered and told.silent and told is story.entries[-1]:
                self.aside(margin + told.silent)
            for event in told.events:
                self._event(event, margin)
                margin = " " * len(margin)

    def _event(self, event: Event, margin: str) -> None:
        line = Text(style=_EVENTS.get(event.kind, ""))
        for part in event.parts:
            line.append(printable(part.text), _PARTS.get(part.style))
        if event.kind == "heading":
            self._print(Text())
        self._hang(Text.assemble((margin, "dim"), "  " if event.kind == "detail" else ""), line, 2)

    def amendment(self, amendment: Amendment) -> None:
        for change in amendment.changes:
            colour = "green" if change.comes else "red"
            self._hang(_text(f"{change.mark} ", colour), _text(change.text, colour))
        if not amendment.changes:
            self.lines(["The telling stays as it is."])
        self.lines(["", *amendment.figures] if amendment.figures else [], "bold")
        if amendment.skipped:
            self.lines([f"No longer asked: {', '.join(map(str, amendment.skipped))}."])
        if amendment.stopped:
            self.lines([amendment.stopped, "Play would go on from there."], "yellow")
        self.aside('Nothing has changed yet. "amend accept" makes it so.')

    # The fight as it stands

    def fight(self, view: Report) -> None:
        self.roster(view)
        self._print(*draw_board(view), *(draw_duel(duel) for duel in view.duels), Text())
        self.question(view)

    def question(self, view: Report) -> None:
        if view.over:
            self.lines([f"The fight is over. {view.result}"], "bold")
            return
        self.lines([view.prompt], "bold")
        if view.question and view.question.dice:
            self.aside(_how_to_type(view.question.dice))
        elif view.question:
            if best := view.question.suggestion:
                self.aside(f'Kiai suggests "{best.line}": {best.why}.')
            verbs = [offer.verb for offer in menu(view.question)]
            if self._at_prompt:
                self.numbered(verbs)
            else:  # by post a number is no answer, since a late roll could be taken for one
                self.lines([f"  {', '.join(verbs)}"], "cyan")

    def roster(self, view: Report) -> None:
        next_up = f"  next: {view.next_up}" if view.next_up else ""
        more = printable(f"{next_up}  revision {view.revision}")
        self._print(Text(), Text.assemble((view.clock, "bold"), (more, "dim")))
        for length in _BARS:
            rows = [self._row(view, piece, length) for piece in view.in_order]
            *widths, notes = _widths(rows) or [0]
            widths.append(min(notes, _SHORT_NOTE))
            if sum(width + 2 for width in widths if width) - 2 <= self._width:
                break
        self.columns(rows)
        self.lines(stakes_of(view), "magenta")
        for each in () if view.over else view.to_come:
            name = f"{each.name}. " if each.kind == "cue" else ""
            self.lines([f"To come: {name}{each.sentence}"], "dim")

    def _row(self, view: Report, piece: PieceView, bar_length: int) -> list[Text]:
        meters = meter_texts(piece.meters, view.meter_labels)
        bar = _bar(next(iter(piece.meters.values())), bar_length) if meters else Text()
        notes = piece.timed_conditions
        if played := view.played.get(piece.name):
            notes += (["bot"] if played.bot else []) + (["real dice"] if played.dice else [])
            notes += played.all_orders
        marker = markers(view).get(piece.name, "")
        has_sides = any(each.side != each.name for each in view.fighters)
        return [
            _text(">" if piece.name == view.waiting_on else " ", "bold green"),
            _text(marker, "bold"),
            _text(piece.name, "dim" if piece.out else "bold"),
            _text(piece.side if has_sides else "", "dim"),
            bar,
            _text(meters[0] if meters else piece.health),
            _text("  ".join(meters[1:])),
            _text(f"({piece.at[0]}, {piece.at[1]})" if piece.at else "", "dim"),
            _text(", ".join(notes), "yellow"),
        ]

    def numbered(self, labels: Sequence[str]) -> None:
        line = Text()
        for number, each in enumerate(labels, start=1):
            item = Text.assemble("  ", (f"{number} ", "dim"), (printable(each), "cyan"))
            if line and line.cell_len + item.cell_len > self._console.width:
                self._print(line)
                line = Text()
            line += item
        self._print(line)

    # Reference

    def help(self, found: Help, *, in_full: bool) -> None:
        offers, topics = found
        for offer in sorted(offers, key=lambda offer: bool(offer.reason)):
            if not offer.reason or in_full:
                self._entry(usage(offer), offer.help)
            if in_full:
                self.lines((f"      {line}" for line in _details(offer)), "dim")
        if not in_full and (barred := [offer.verb for offer in offers if offer.reason]):
            self.aside(f'Not possible now ("help VERB" says why): {", ".join(barred)}')
        if offers and topics:
            self._print(Text())
        for topic in topics:
            self._entry(topic.usage, topic.help)

    def _entry(self, use: str, help: str) -> None:
        lead = Text.assemble("  ", (use, "cyan"))
        if cell_len(use) > 26:
            self._print(lead)
            lead = Text()
        lead.pad_right(30 - lead.cell_len)
        self._hang(lead, Text(help))

    def checked(self, checked: Checked) -> None:
        self.title(checked.title)
        for pieces in (checked.fighters, checked.things):
            for start in range(0, len(pieces), _COLUMNS_OF_FIGURES):
                self._print(Text())
                self._figures(pieces[start : start + _COLUMNS_OF_FIGURES])
        self.lines(["", *checked.scene] if checked.scene else [])
        self._print(Text())
        self.lines((f"Warning: {warning}" for warning in checked.warnings), "yellow")
        self.lines(["No errors."], "green")

    def _figures(self, pieces: Sequence[Mapping[str, Any]]) -> None:
        keys = dict.fromkeys(
            key for each in pieces for key in each if key not in ("name", "powers")
        )
        long = [key for key in keys if any(len(str(p.get(key, ""))) > 24 for p in pieces)]
        rows = [[Text(), *(_text(piece["name"], "bold") for piece in pieces)]]
        for key in (key for key in keys if key not in long):
            rows.append([_text(label(key), "dim"), *(_text(p.get(key, "")) for p in pieces)])
        self.columns(rows)
        for key in long:
            self.lines(f"{p['name']}, {label(key).lower()}: {p[key]}" for p in pieces if key in p)
        for piece in pieces:
            powers = piece.get("powers", {})
            self.lines(f"{piece['name']}, {name}: {sentence}" for name, sentence in powers.items())


def _widths(rows: Sequence[Sequence[Text]]) -> list[int]:
    return [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]


def _bar(meter: Meter, length: int) -> Text:
    now, most = meter.now, meter.max
    filled = divide_up(length * now, most) if most else 0
    colour = "green" if now * 2 > most else "yellow" if now * 5 > most else "red"
    return Text.assemble(("█" * filled, colour), ("░" * (length - filled), "dim"))


def _how_to_type(dice: DiceForm) -> str:
    if dice.unmarked:
        return "Type what that die shows."
    total = " or their total" if dice.total_only and dice.count > 1 else ""
    mark = f', with "{dice.marked[0]}" after the {dice.marked} one' if dice.marked else ""
    faces = "faces" if dice.count > 1 else "face"
    return f'Type the {faces}{total}{mark}. "auto" lets Kiai roll.'


def _details(offer: Offer) -> Iterable[str]:
    if offer.reason:
        yield f"Not now: {offer.reason}."
    if offer.aliases:
        yield f"Also typed as: {', '.join(offer.aliases)}"
    for field in offer.fields:
        options: Sequence[Option] = getattr(field, "available", ())
        if isinstance(field, Number):
            yield f"{field.name}: {field.label}, from {field.low:,} to {field.high:,}"
            yield from [f"{field.caution}."] if field.caution else []
        elif options:
            yield f"{field.name}: {', '.join(option.label for option in options)}"
        else:
            yield f"{field.name}: {field.label}"

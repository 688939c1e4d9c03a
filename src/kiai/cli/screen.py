"""Drawing in a terminal: in colour on a screen, and plain in a pipe. Nothing here reads markup."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from kiai.cli.board import draw_board, draw_duel, markers
from kiai.encounter.checking import Checked, label
from kiai.kernel.events import Event
from kiai.kernel.forms import Number, Offer, Option
from kiai.kernel.state import Meter
from kiai.kernel.views import PieceView
from kiai.names import printable
from kiai.table.amending import Amendment
from kiai.table.answers import usage
from kiai.table.exports import taken_back
from kiai.table.reports import DiceForm, Form, Report, Story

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
_BAR = 10
_COLUMNS_OF_FIGURES = 4


def menu(form: Form) -> list[Offer]:
    """The verbs that can be used, in the order in which they are numbered."""
    return [offer for offer in form.offers if not offer.reason]


def _text(plain: object, style: str = "") -> Text:
    return Text(printable(f"{plain:,}" if isinstance(plain, int) else str(plain)), style)


class Screen:
    def __init__(self, *, stderr: bool = False) -> None:
        self._console = Console(soft_wrap=True, highlight=False, stderr=stderr)

    def _print(self, *lines: Text) -> None:
        for line in lines:
            line.rstrip()
            if self._console.is_terminal:
                self._console.print(line)
            else:
                print(line.plain, file=self._console.file)

    def lines(self, lines: Iterable[str], style: str = "") -> None:
        self._print(*(_text(line, style) for line in lines))

    def aside(self, line: str) -> None:
        self.lines([line], "dim")

    def columns(self, rows: Sequence[Sequence[Text]], right: Container[int] = ()) -> None:
        """A column that is empty throughout takes no room."""
        widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
        for row in rows:
            for place, cell in enumerate(row):
                cell.align("right" if place in right else "left", widths[place])
            self._print(Text("  ").join(cell for cell in row if cell))

    # The story

    def story(self, story: Story, *, numbered: bool) -> None:
        for event in taken_back(story):
            self._event(event, " " * 5 * numbered)
        for told in story.entries:
            margin = f"{told.revision:>4} " if numbered else ""
            if numbered and told.silent:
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
        self._print(Text.assemble((margin, "dim"), "  " * (event.kind == "detail"), line))

    def amendment(self, amendment: Amendment) -> None:
        for line in amendment.story:
            self.lines([line], "green" if line.startswith("+") else "red")
        if not amendment.story:
            self.lines(["The telling stays as it is."])
        self.lines(["", *amendment.figures] if amendment.figures else [], "bold")
        if amendment.skipped:
            self.lines([f"No longer asked: {', '.join(map(str, amendment.skipped))}."])
        if amendment.stopped:
            self.lines([amendment.stopped, "Play would go on from there."], "yellow")
        self.aside('Nothing has changed yet. "amend accept" makes it so.')

    # The fight as it stands

    def title(self, view: Report) -> None:
        self.lines([view.title] if view.title else [], "bold")

    def fight(self, view: Report, *, titled: bool = False) -> None:
        if titled:
            self.title(view)
        self.roster(view)
        self._print(*draw_board(view), *(draw_duel(duel) for duel in view.duels), Text())
        if view.over:
            result = f"{view.winner} won." if view.winner else "Nobody won."
            self.lines([f"The fight is over. {result}"], "bold")
            return
        self.lines([view.prompt], "bold")
        if view.question and view.question.dice:
            self.aside(_how_to_type(view.question.dice))
        elif view.question:
            self.numbered([offer.verb for offer in menu(view.question)])

    def roster(self, view: Report) -> None:
        next_up = f"  next: {view.next_up}" if view.next_up else ""
        self._print(
            Text(),
            Text.assemble(
                (view.clock, "bold"), (printable(f"{next_up}  revision {view.revision}"), "dim")
            ),
        )
        place = {name: number for number, name in enumerate(view.order)}
        fighters = sorted(view.fighters, key=lambda each: place.get(each.name, len(place)))
        self.columns([self._row(view, piece) for piece in (*fighters, *view.things)])

    def _row(self, view: Report, piece: PieceView) -> list[Text]:
        meters = [f"{view.meter_labels[k]} {m.now:,}/{m.max:,}" for k, m in piece.meters.items()]
        bar = _bar(next(iter(piece.meters.values()))) if meters else Text(piece.health)
        notes = list(piece.conditions)
        if played := view.played.get(piece.name):
            notes += ["bot"] * played.bot + ["real dice"] * bool(played.dice)
            notes += [f"always {order}" for order in played.orders]
        marker = markers(view).get(piece.name, "")
        has_sides = any(each.side != each.name for each in view.fighters)
        return [
            _text(">" if piece.name == view.waiting_on else " ", "bold green"),
            _text(marker, "bold"),
            _text(piece.name, "dim" if piece.out else "bold"),
            _text(piece.side if has_sides else "", "dim"),
            bar,
            _text("".join(meters[:1])),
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

    def help(self, offers: Sequence[Offer], lines: Mapping[str, str], *, in_full: bool) -> None:
        for offer in sorted(offers, key=lambda offer: bool(offer.reason)):
            if not offer.reason or in_full:
                self._entry(usage(offer), offer.help)
            if in_full:
                self.lines((f"      {line}" for line in _details(offer)), "dim")
        if not in_full and (barred := [offer.verb for offer in offers if offer.reason]):
            self.aside(f'Not possible now ("help VERB" says why): {", ".join(barred)}')
        if offers and lines:
            self._print(Text())
        for use, help in lines.items():
            self._entry(use, help)

    def _entry(self, use: str, help: str) -> None:
        gap = " " * (28 - cell_len(use)) if cell_len(use) < 27 else "\n" + " " * 30
        self._print(Text.assemble("  ", (use, "cyan"), gap, help))

    def checked(self, checked: Checked) -> None:
        self.lines([checked.title] if checked.title else [], "bold")
        for pieces in (checked.fighters, checked.things):
            for start in range(0, len(pieces), _COLUMNS_OF_FIGURES):
                self._print(Text())
                self._figures(pieces[start : start + _COLUMNS_OF_FIGURES])
        self._print(Text())
        self.lines((f"Warning: {warning}" for warning in checked.warnings), "yellow")
        self.lines(["No errors."], "green")

    def _figures(self, pieces: Sequence[Mapping[str, Any]]) -> None:
        keys = dict.fromkeys(key for piece in pieces for key in piece if key != "name")
        long = [key for key in keys if any(len(str(p.get(key, ""))) > 24 for p in pieces)]
        rows = [[Text(), *(_text(piece["name"], "bold") for piece in pieces)]]
        for key in (key for key in keys if key not in long):
            rows.append([_text(label(key), "dim"), *(_text(p.get(key, "")) for p in pieces)])
        self.columns(rows)
        self.lines(
            f"{p['name']}, {label(key).lower()}: {p[key]}"
            for key in long
            for p in pieces
            if key in p
        )


def _bar(meter: Meter) -> Text:
    filled = -(-_BAR * meter.now // meter.max) if meter.max else 0
    colour = "green" if filled > _BAR // 2 else "yellow" if filled > _BAR // 5 else "red"
    return Text.assemble(("█" * filled, colour), ("░" * (_BAR - filled), "dim"))


def _how_to_type(dice: DiceForm) -> str:
    if dice.unmarked:
        return "Type what that die shows."
    total = " or their total" if dice.total_only and dice.count > 1 else ""
    mark = f', with "{dice.marked[0]}" after the {dice.marked} one' if dice.marked else ""
    return f'Type the face{"s" * (dice.count > 1)}{total}{mark}. "auto" lets Kiai roll.'


def _details(offer: Offer) -> Iterable[str]:
    if offer.reason:
        yield f"Not now: {offer.reason}."
    if offer.aliases:
        yield f"Also typed as: {', '.join(offer.aliases)}"
    for field in offer.fields:
        options: Sequence[Option] = getattr(field, "available", ())
        if isinstance(field, Number):
            yield f"{field.name}: {field.label}, from {field.low:,} to {field.high:,}"
        elif options:
            yield f"{field.name}: {', '.join(option.label for option in options)}"
        else:
            yield f"{field.name}: {field.label}"

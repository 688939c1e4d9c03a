"""An answer or a command that is being filled in. What has been chosen rides in its buttons."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kiai.commands.filling import read_fields
from kiai.commands.words import MAX_WORDS
from kiai.discord.messages import (
    IN_A_MODAL,
    IN_A_ROW,
    IN_THE_SAGA,
    LATE,
    Action,
    Blank,
    Button,
    Message,
    Modal,
    Press,
    Tone,
    bold,
    digest,
    dropdown,
    in_rows,
    plain,
)
from kiai.errors import AlreadyAnswered, Refused
from kiai.kernel.offers import (
    AnyField,
    Flag,
    Number,
    OneOf,
    Option,
    Place,
    SeveralOf,
    Text,
    is_required,
    suggested,
)
from kiai.names import label, listed
from kiai.table.output.picks import Pick

WORDS = "own words"
WITH_WORDS = "w="
"""The values of a form that is to ask for them, and has nothing else chosen."""
_AIM_BUTTONS = 2 * IN_A_ROW


@dataclass(frozen=True)
class Filling:
    pick: Pick
    at: int
    is_a_command: bool = False
    values: str = ""
    """A code for each field that has been changed, after its place, as in "0=3,2=1"."""
    is_the_sagas: bool = False

    @property
    def subject(self) -> str:
        """It differs once the offer does, so an option's place never comes to mean another."""
        kind = IN_THE_SAGA if self.is_the_sagas else "c" if self.is_a_command else "a"
        return kind + digest(self.pick)

    @property
    def _fields(self) -> tuple[AnyField, ...]:
        return self.pick.offer.fields

    @property
    def _codes(self) -> dict[str, str]:
        return dict(each.split("=") for each in self.values.split(",") if each)

    def _with(self, field: AnyField, code: str) -> "Filling":
        codes = self._codes | {str(self._fields.index(field)): code}
        return replace(self, values=",".join(map("=".join, codes.items())))

    def _value(self, field: AnyField) -> Any:
        code = self._codes.get(str(self._fields.index(field)))
        return suggested(field) if code is None else _decoded(field, code)

    def press(self, action: Action, field: AnyField | None = None) -> Press:
        place = self._fields.index(field) if field else 0
        return Press(action, self.at, self.subject, self.values, place)

    @property
    def _aim(self) -> OneOf | Place | None:
        """The field whose options each send the form."""
        if self.pick.target:
            return self.pick.target
        fields = [each for each in self._fields if isinstance(each, OneOf | Place)]
        return next((each for each in fields if is_required(each) or type(each) is Place), None)

    def _is_typed_last(self, field: AnyField) -> bool:
        """Text would not fit in a button, and so is asked for as the form is sent."""
        if isinstance(field, Number):
            return field.dice or (is_required(field) and suggested(field) is None)
        return isinstance(field, Text)

    @property
    def _last_blanks(self) -> list[Blank]:
        fields = sorted(filter(self._is_typed_last, self._fields), key=is_required, reverse=True)
        blanks = [_blank(each, self._value(each)) for each in fields]
        if "w" in self._codes:
            blanks.append(Blank(WORDS, "What you shout, or how it looks", longest=MAX_WORDS))
        return blanks[:IN_A_MODAL]

    @property
    def sending(self) -> Press:
        return self.press("finish" if self._last_blanks else "send")

    def fields(self) -> dict[str, Any]:
        """As they are sent, but for any that are typed last."""
        chosen = (f for n, f in enumerate(self._fields) if str(n) in self._codes or is_required(f))
        return self.pick.given | {each.name: self._value(each) for each in chosen}

    def opener(self) -> Button:
        """If there is nothing to choose, it sends the form at once."""
        pick = self.pick
        has_choices = pick.offer.story or not all(map(self._is_typed_last, self._fields))
        title = pick.title + ("…" if has_choices or self._last_blanks else "")
        terms = "With other figures" if pick.is_a_variant else pick.terms
        press = self.press("form") if has_choices else self.sending
        tone: Tone = (
            "danger" if pick.group == "attack" else "primary" if pick.is_own else "secondary"
        )
        return Button(title, press, "success" if pick.why else tone, terms or pick.offer.help)

    def message(self, terms: str, page: int = 0) -> Message:
        aim, pick = self._aim, self.pick
        others = [each for each in self._fields if each is not aim]
        others = [each for each in others if not self._is_typed_last(each) and _has_choices(each)]
        lines = [bold(pick.title), *plain(pick.offer.help), *map(bold, filter(None, [terms]))]
        lines += plain(*(f"{f.caution}." for f in others if isinstance(f, Number) and f.caution))
        usually_set, _ = pick.fields_in_sight
        changers = [self._changer(each) for each in others]
        first = [b for b, f in zip(changers, others, strict=True) if f in usually_set][:2]
        back = Button(
            "Back",
            Press("saga" if self.is_the_sagas else "commands" if self.is_a_command else "panel"),
        )
        last_row = [*self._typing(aim), *first, back]
        if not aim or not is_required(aim) or (type(aim) is Place and self._value(aim)):
            last_row.insert(0, Button(self._go_label(), self.sending, "success"))
        near, far = self._aimers(aim) if aim else ([], [])
        near = [each for each in near if each.press != last_row[0].press]
        lines += plain(*_reasons(aim)) if aim else []
        lines += plain(f"{label(aim.label)}:") if aim and near else []
        here = self.press("form")._replace(page=page)
        rest = dropdown("Others" if near else "Nobody else is in reach", far, here)
        options = dropdown("Options", (each for each in changers if each not in first), here)
        return Message(lines, [*in_rows(near), *rest, *options, last_row])

    def _go_label(self) -> str:
        aim, title = self._aim, self.pick.title
        if isinstance(aim, Place) and (point := self._value(aim)):
            return f"{title}: {_in_words(aim, point)}"
        return f"{title}, with no {aim.label}" if aim else title

    def _aimers(self, aim: OneOf | Place) -> tuple[list[Button], list[Button]]:
        """Those that get a button each, and the rest. Nobody hits a friend by a slip."""
        is_an_attack = self.pick.group == "attack"
        near, far = list[Button](), list[Button]()
        for place, option in _available(aim):
            is_a_friend = is_an_attack and option.ally
            words = _name_of(aim, option) + (" (not a foe)" if is_a_friend else "")
            press = self._with(aim, _code(aim, place)).sending
            if any(press == each.press for each in (*near, *far)):
                continue  # the way toward two fighters may end at one place
            button = Button(words, press, "danger" if is_an_attack else "primary", option.note)
            (far if is_a_friend or len(near) == _AIM_BUTTONS else near).append(button)
        return near, far

    def _changer(self, field: AnyField) -> Button:
        value = self._value(field)
        if isinstance(field, Flag):
            press = self._with(field, "" if value else "1").press("form")
        else:
            press = self.press("blank" if isinstance(field, Number) else "options", field)
        return Button(f"{label(field.label)}: {_in_words(field, value)}", press)

    def options(self, place: int, page: int) -> Message:
        field = self._fields[place]
        assert isinstance(field, OneOf | SeveralOf | Place)
        here = self.press("options", field)._replace(page=page)
        entries = {each.press: each for each in self._entries(field, here)}.values()
        lines = [bold(self._changer(field).label), *plain(*_reasons(field))]
        last_row = [*self._typing(field), Button("Done", self.press("form"))]
        return Message(lines, [*dropdown(label(field.label), entries, here), last_row])

    def _typing(self, field: AnyField | None) -> list[Button]:
        return [Button("Type a place…", self.press("blank", field))] if type(field) is Place else []

    def _entries(self, field: OneOf | SeveralOf | Place, here: Press) -> Iterator[Button]:
        if getattr(field, "optional", False):
            yield Button("Leave open", self._with(field, "").press("form"))
        for place, option in _available(field):
            if isinstance(field, SeveralOf):
                ticked = int(self._codes.get(str(here.field), "0"), 16)
                press = here._replace(values=self._with(field, f"{ticked ^ 1 << place:x}").values)
                words = ("✓ " if ticked >> place & 1 else "") + option.label
            else:
                press = self._with(field, _code(field, place)).press("form")
                words = _name_of(field, option)
            yield Button(words, press, about=option.note)

    def blank(self, place: int) -> Modal:
        field = self._fields[place]
        blanks = [_blank(field, self._value(field))]
        return Modal(self.pick.title, self.press("fill", field), blanks)

    def filled(self, place: int, typed: Mapping[str, str]) -> "Filling":
        field = self._fields[place]
        value = read_fields(self.pick.offer, typed).get(field.name)
        if (value is not None or is_required(field)) and (reason := field.why_not(value)):
            raise Refused(f"{reason}.")
        numbers = [] if value is None else value if isinstance(field, Place) else [value]
        return self._with(field, " ".join(map(str, numbers)))

    def step(
        self, press: Press, typed: Mapping[str, str], terms: Callable[["Filling"], str]
    ) -> Message | Modal:
        """What one of its own buttons leads to, short of sending it."""
        match press.action:
            case "form":
                return self.message(terms(self), press.page)
            case "options":
                return self.options(press.field, press.page)
            case "blank":
                return self.blank(press.field)
            case "fill":
                return (filled := self.filled(press.field, typed)).message(terms(filled))
            case "finish":
                return Modal(self.pick.title, self.press("send"), self._last_blanks)
        raise AlreadyAnswered(LATE)


def _has_choices(field: AnyField) -> bool:
    return bool(field.available) if isinstance(field, OneOf | SeveralOf) else True


def _reasons(field: OneOf | SeveralOf | Place) -> list[str]:
    return [f"{each.reason}." for each in field.options if each.reason][:IN_A_ROW]


def _available(field: OneOf | SeveralOf | Place) -> list[tuple[int, Option]]:
    return [(place, each) for place, each in enumerate(field.options) if not each.reason]


def _code(field: OneOf | Place, place: int) -> str:
    return " ".join(map(str, field.options[place].value)) if type(field) is Place else str(place)


def _decoded(field: AnyField, code: str) -> Any:
    if isinstance(field, Flag):
        return bool(code)
    if not code:
        return None
    match field:
        case SeveralOf():
            return [o.value for place, o in enumerate(field.options) if int(code, 16) >> place & 1]
        case OneOf():
            return field.options[int(code)].value
        case Place():
            return tuple(map(int, code.split()))
    return int(code)


def _name_of(field: OneOf | Place, option: Option) -> str:
    return ("Toward " if isinstance(field, Place) else "") + option.label


def _in_words(field: AnyField, value: Any) -> str:
    match field:
        case Flag():
            return "yes" if value else "no"
        case SeveralOf():
            return listed(each.label for each in field.options if each.value in (value or ()))
        case _ if value is None:
            return "left open"
        case OneOf():
            return next(each.label for each in field.options if each.value == value)
        case Place():
            return ", ".join(map(str, value))
    return str(value)


def _blank(field: AnyField, value: Any) -> Blank:
    blank = Blank(field.name, label(field.label), required=is_required(field))
    blank = blank._replace(start="" if value is None else _in_words(field, value))
    match field:
        case Text():
            return blank._replace(hint=", ".join(field.suggestions), longest=field.longest)
        case Number():
            dice = ", or dice" if field.dice else ""
            return blank._replace(hint=f"{field.low:,} to {field.high:,}{dice}")
        case Place():
            return blank._replace(hint=f"x, y. You are at {_in_words(field, field.origin)}.")
    return blank

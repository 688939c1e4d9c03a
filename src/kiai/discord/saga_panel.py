"""Someone's own message for a saga: the story's next step, their sheets, and what they can do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace as filled_with
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from kiai.discord import saga_standing
from kiai.discord.fillings import Filling
from kiai.discord.messages import (
    IN_A_ROW,
    THE_SAGA,
    Button,
    Message,
    Press,
    Row,
    Tone,
    bold,
    digest,
    dropdown,
    in_rows,
    plain,
)
from kiai.discord.wizard import MAKE
from kiai.errors import AlreadyAnswered, KiaiError
from kiai.host.host import Host
from kiai.host.sagas import SagaSeat
from kiai.library import drafts
from kiai.library.folders import Location
from kiai.library.opening import draft_at
from kiai.names import label
from kiai.saga.reader import SagaReader
from kiai.saga.saga import Receipt
from kiai.saga.tournaments import Terms
from kiai.saga.views import Dossier, SagaView
from kiai.table.output.exports import export
from kiai.table.output.picks import Pick
from kiai.table.seats import Viewer

MOVED_ON = "The saga has moved on since that was shown. Nothing has changed."
_SHEET, _FIGHTS, _PRACTICE, _BRACKET, _BOUT = "sheet", "fights", "practice", "bracket", "bout"
_WITH_BUTTONS_OF_THEIR_OWN = "go on", "choose"
_FOR_PAGES = "quoted", "seen"
_LONGEST_REPLY = 12


class Shortcut(NamedTuple):
    """One press, which needs no form."""

    label: str
    command: str
    fields: Mapping[str, object]
    style: Tone = "secondary"
    about: str = ""

    @property
    def key(self) -> str:
        return digest((self.command, self.fields))

    def button(self, screen: str = "") -> Button:
        return Button(
            self.label, Press("deed", subject=self.key, values=screen), self.style, self.about
        )


def steps(view: SagaView, *, is_fighting: bool) -> list[Shortcut]:
    """The ways on in an adventure or a tournament, which are the same for everyone."""
    if not view.onward or is_fighting:
        return []
    step = {"step": view.onward.step}
    if not (view.scene and view.scene.choices and not view.scene.over):
        return [Shortcut(view.onward.words, "go on", step, "success")]
    return [
        Shortcut(f"{number}. {each.text}", "choose", step | {"choice": number}, "primary")
        for number, each in enumerate(view.scene.choices, start=1)
        if not each.reason
    ]


def choices_in_words(view: SagaView) -> Iterator[str]:
    for number, each in enumerate(view.scene.choices if view.scene else (), start=1):
        note = each.reason or (f"Roll {each.check}" if each.check else "")
        yield from plain(f"{number}. {each.text}" + (f" ({note})" if note else ""))


def in_buttons(buttons: Sequence[Button], here: Press) -> list[Row]:
    """At most two rows."""
    return [*in_rows(buttons[:IN_A_ROW]), *dropdown("More", buttons[IN_A_ROW:], here)]


class SagaPanel:
    def __init__(self, host: Host, seat: SagaSeat, saga: SagaReader) -> None:
        self._host, self._seat, self._saga, self._viewer = host, seat, saga, seat.viewer
        self._view = saga.view(seat.viewer)
        self._offers = {each.verb: each for each in self._view.commands if not each.reason}

    @cached_property
    def _party(self) -> dict[str, Dossier]:
        """By the name of each one's screen."""
        return {_SHEET + digest(each.view.name): each for each in self._saga.dossiers(self._viewer)}

    @cached_property
    def _forms(self) -> list[Filling]:
        forms = []
        for offer in self._offers.values():
            fields = tuple(each for each in offer.fields if each.name not in _FOR_PAGES)
            if offer.verb not in _WITH_BUTTONS_OF_THEIR_OWN and "file" not in (
                f.name for f in fields
            ):
                pick = Pick(label(offer.verb), replace(offer, fields=fields), {}, "", "other")
                forms.append(Filling(pick, self._view.revision, True, is_the_sagas=True))
        return forms

    def filling(self, press: Press) -> Filling:
        for each in self._forms:
            if each.subject == press.subject:
                return filled_with(each, values=press.values)
        raise AlreadyAnswered(MOVED_ON)

    def terms(self, filling: Filling) -> str:
        try:
            return " ".join(
                self._saga.forecasts(self._viewer, filling.pick.offer.verb, filling.fields())
            )
        except KiaiError:  # it is not filled in yet
            return ""

    def deed(self, press: Press) -> Callable[[], Receipt]:
        """To be done once the saga has been let go."""
        seat = self._seat
        if not (
            deed := next((d for d in self._deeds(press.values) if d.key == press.subject), None)
        ):
            raise AlreadyAnswered(MOVED_ON)
        own = {"fight": self._start, "tournament": self._draw, _PRACTICE: self._practise}
        if deed.command in own:
            return partial(own[deed.command], str(deed.fields["which"]))
        return partial(seat.saga.command, deed.command, deed.fields, seat.viewer)

    def _start(self, name: str) -> Receipt:
        where = Location(name, self._seat.name)
        self._host.start_draft(where, draft_at(self._host.data, where))
        return Receipt()

    def _draw(self, name: str) -> Receipt:
        draft = draft_at(self._host.data, Location(name, self._seat.name))
        return self._seat.saga.draw(partial(draft.against, least_sides=1), Terms())

    def _practise(self, partner: str) -> Receipt:
        self._host.practise(self._seat, partner)
        return Receipt()

    def _deeds(self, screen: str) -> list[Shortcut]:
        if screen in self._party:
            return list(_purchases(self._party[screen]))
        if screen == _FIGHTS:
            return list(self._prepared()) if self._viewer.gm else []
        if screen == _PRACTICE:
            partners = () if self._saga.open_stem else self._saga.ventures.partners(self._viewer)
            return [
                Shortcut(e.label, _PRACTICE, {"which": e.value}, about=e.note) for e in partners
            ]
        return [*steps(self._view, is_fighting=bool(self._saga.open_stem)), *self._awaited()]

    def _awaited(self) -> Iterator[Shortcut]:
        saga, ending = self._saga, self._saga.ending
        if ending and ending.over and "go on" in self._offers:
            yield Shortcut("Go on", "go on", {"step": ending.stem}, "success")
        elif ending and ending.over and self._viewer.gm:
            yield Shortcut("Record the episode", "record", {"seen": ending.seen}, "success")
        for each in (each.view for each in self._party.values() if each.player):
            if each.asked:
                fields = {"who": each.name, "skill": each.asked.skill}
                yield Shortcut(f"{each.name}: roll {each.asked}", "check", fields, "primary")
        for name in (e.view.name for e in self._party.values() if e.can_grow and not saga.has_gm):
            yield Shortcut(f"Make {name} stronger for me", "grow", {"who": name}, "primary")
        for name in (each.view.name for each in saga.applicants(self._viewer) if self._viewer.gm):
            award = saga.system.growth.starting_award
            yield Shortcut(f"Accept {name}", "accept", {"name": name, "xp": award}, "success")
            yield Shortcut(f"Turn {name} down", "decline", {"name": name})

    def _prepared(self) -> Iterator[Shortcut]:
        for path in drafts.yet_to_play(self._seat.saga.folder, self._saga.episodes):
            if not (draft := drafts.read(path)).is_blank:
                which, foes = {"which": path.stem}, ", ".join(draft.names)
                yield Shortcut(f"Start: {draft.title}", "fight", which, about=foes)
                yield Shortcut(f"As a tournament: {draft.title}", "tournament", which, about=foes)

    def message(self, here: Press, receipt: Receipt | None = None) -> Message:
        """Of the screen that is its subject."""
        told = plain(*receipt.told[-_LONGEST_REPLY:], *receipt.notes) if receipt else []
        lines, rows = self._screen(here)
        return Message([*told, *([""] if told else []), *lines], rows)

    def _screen(self, here: Press) -> Message:
        screen, bracket = here.subject, self._view.bracket
        buttons = [each.button(screen) for each in self._deeds(screen)]
        if each := self._party.get(screen):
            purse = (
                [f"They have {bold(f'{each.view.xp:,} XP')}."]
                if self._saga.system.growth.uses_xp
                else []
            )
            shop = dropdown("Buy or learn", buttons, here)
            return Message(
                [*saga_standing.sheet(each), *purse, *_prices(each)], [*shop, [THE_SAGA]]
            )
        if screen in (_FIGHTS, _PRACTICE):
            words = (
                "A practice fight changes nothing."
                if screen == _PRACTICE
                else "Fights are prepared in the browser."
            )
            return Message([words], [*dropdown("Choose one", buttons, here), [THE_SAGA]])
        if screen == _BRACKET and bracket:
            bouts = (each for bouts in bracket.rounds for each in bouts if each.has_replay)
            watching = [
                Button(" v ".join(map(str, each.fighters)), Press("saga", each.number, _BOUT))
                for each in bouts
            ]
            return Message(
                saga_standing.whole_bracket(bracket),
                [*dropdown("Read a bout", watching, here), [THE_SAGA]],
            )
        if screen == _BOUT:
            with self._saga.ventures.bout(here.at) as table, table.reading() as fight:
                story = fight.briefly(Viewer(), fight.story(Viewer(), 0))
            return Message(export(story, "markdown"), [[THE_SAGA]])
        return self._front(here, buttons)

    def _front(self, here: Press, buttons: list[Button]) -> Message:
        saga, view, gm = self._saga, self._view, self._viewer.gm
        lines = [*saga_standing.summary(saga, view), *choices_in_words(view)]
        lines += [
            f"{bold(e.view.name)} waits to be accepted." for e in saga.applicants(self._viewer)
        ]
        lines += [f"The GM has turned {bold(view.turned_down)} down."] if view.turned_down else []
        party = sorted(self._party.items(), key=lambda each: not each[1].player)
        sheets = [Button(each.view.name, Press("saga", subject=key)) for key, each in party]
        has_joined = saga.has_joined(self._viewer)
        ways = [
            (Button("To the fight", Press("panel"), "primary"), saga.open_stem),
            (Button("Start a fight…", Press("saga", subject=_FIGHTS)), gm and not saga.open_stem),
            (
                Button("Practise…", Press("saga", subject=_PRACTICE)),
                has_joined and not (gm or saga.open_stem),
            ),
            (Button("The bracket", Press("saga", subject=_BRACKET)), view.bracket),
            (
                Button(
                    "Make a character",
                    Press("saga", subject=MAKE),
                    "secondary" if has_joined else "primary",
                ),
                True,
            ),
            (Button("Play one who is here", Press("join")), party and not (gm or has_joined)),
            (Button("Players", Press("players")), gm),
        ]
        rows = [
            *in_buttons(buttons, here),
            *dropdown("Sheets, XP and prices", sheets, here),
            *dropdown("Other things to do", (each.opener() for each in self._forms), here),
            [button for button, is_shown in ways if is_shown],
        ]
        return Message(lines, rows)


def is_a_practice(press: Press) -> bool:
    return press.action == "deed" and press.values == _PRACTICE


def screen_after(press: Press) -> str:
    """Whoever is shopping stays in the shop."""
    return press.values if press.action == "deed" and press.values.startswith(_SHEET) else ""


def _purchases(each: Dossier) -> Iterator[Shortcut]:
    who = {"who": each.view.name}
    if each.can_grow:
        yield Shortcut("Spend it all for me", "grow", who)
    for rise in (rise for rise in each.raises if not rise.reason):
        words = (
            f"Raise {label(rise.name)} to {each.scores.get(rise.name, 0) + 1:,}, for {rise.cost}"
        )
        yield Shortcut(
            words,
            "raise",
            who | {"figure": rise.name, "quoted": rise.cost.amount},
            about=rise.about,
        )
    for lesson in (lesson for lesson in each.lessons if not lesson.reason):
        words = f"Learn {lesson.name}" + (f", for {lesson.cost}" if lesson.cost.amount else "")
        yield Shortcut(
            words,
            "learn",
            who | {"name": lesson.name, "quoted": lesson.cost.amount},
            about=lesson.about,
        )


def _prices(each: Dossier) -> list[str]:
    prices = ", ".join(f"{label(rise.name)} {rise.cost}" for rise in each.raises)
    return [f"-# A point costs: {prices}."] if prices else []

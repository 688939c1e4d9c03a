"""Making a character by buttons. Kiai shares out the points, and the player chooses the rest."""

from collections.abc import Mapping, Sequence
from typing import get_args

from msgspec.structs import replace

from kiai.contract.signatures import COLORS, KINDS
from kiai.discord.messages import (
    THE_SAGA,
    Blank,
    Button,
    Dropdown,
    Message,
    Modal,
    Press,
    bold,
    plain,
)
from kiai.kernel.looks import Build, Look
from kiai.kernel.records import MAX_NAME, MAX_NOTE, MAX_TITLE
from kiai.names import label, listed
from kiai.saga.creation import Choices, Wizard

MAKE = "make"
_BUILDS: tuple[Build, ...] = get_args(Build)


class Making:
    """What has been chosen rides in the buttons. `at` counts the throws."""

    def __init__(self, wizard: Wizard, press: Press) -> None:
        self._wizard, self._here = wizard, Press("saga", max(1, press.at), MAKE, press.values)
        self._lists: dict[str, Sequence[str]] = {
            "Race": wizard.system.growth.races,
            "Build": _BUILDS,
            "Signature move": list(KINDS),
            "Its color": COLORS,
        }
        self._codes = dict(zip(self._lists, (press.values or ",,,").split(","), strict=True))
        race, build, kind, color = (
            self._lists[key][int(code)] if code else "" for key, code in self._codes.items()
        )
        look = Look(build=next((each for each in _BUILDS if each == build), None))
        choices = wizard.completed(Choices(race=race, throw=self._here.at, look=look)).choices
        move = choices.signature
        move = replace(move, kind=kind or move.kind, color=color or move.color)
        self._design = wizard.design(replace(choices, signature=move))

    def message(self) -> Message:
        design, choices = self._design, self._design.choices
        figures = listed(f"{label(key)} {value:,}" for key, value in design.figures.items())
        words, does = design.moves[choices.signature.kind]
        lines = [
            f"### {choices.name}" + (f", {label(choices.race)}" if choices.race else ""),
            *plain(
                f"{figures}.", *([f"They know {listed(choices.picks)}."] if choices.picks else [])
            ),
            f"{bold(choices.signature.name)} is {words}, in {choices.signature.color}.",
            *plain(does, design.remark),
        ]
        naming = Button("Name them, and join…", self._here._replace(action="name"), "success")
        another = Button("Surprise me again", self._here._replace(at=self._here.at + 1))
        menus = [self._menu(key) for key, options in self._lists.items() if options]
        return Message(lines, [*menus, [naming, another, THE_SAGA]])

    def _menu(self, key: str) -> Dropdown:
        about = {**self._wizard.system.growth.about, **{k: each.words for k, each in KINDS.items()}}
        entries = []
        for place, option in enumerate(self._lists[key]):
            values = ",".join((self._codes | {key: str(place)}).values())
            entries.append(
                Button(
                    label(option), self._here._replace(values=values), about=about.get(option, "")
                )
            )
        return Dropdown(key, entries)

    def modal(self) -> Modal:
        choices = self._design.choices
        blanks = [
            Blank("name", "Their name", choices.name, longest=MAX_NAME),
            Blank(
                "move",
                "Their signature move",
                choices.signature.name,
                required=False,
                longest=MAX_NAME,
            ),
            Blank(
                "shout",
                "What they shout",
                choices.signature.shout,
                required=False,
                longest=MAX_TITLE,
            ),
            Blank("background", "Their story so far", required=False, longest=MAX_NOTE),
        ]
        return Modal("Who are you?", self._here._replace(action="named"), blanks)

    def named(self, typed: Mapping[str, str]) -> Choices:
        choices = self._design.choices
        move = replace(choices.signature, name=typed.get("move", ""), shout=typed.get("shout", ""))
        return replace(
            choices, name=typed["name"], signature=move, background=typed.get("background", "")
        )

"""The arguments and options that several commands share, and their JSON."""

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from kiai import storing
from kiai.errors import Refused
from kiai.names import printable

if TYPE_CHECKING:
    from kiai.encounter.loading import Encounter
    from kiai.encounter.party import Party

# So that the -4 of "move -4 2" is a word of the line, and not an unknown option.
FREE_WORDS = {"ignore_unknown_options": True}


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    """One that takes a value. Without `names`, it is called after its parameter."""
    return typer.Option(*names, metavar=metavar, help=help, **more)


EncounterName = Annotated[
    str, argument("ENCOUNTER", "An encounter file, or a bundled example's name.")
]
Save = Annotated[str, argument("SAVE", "A saved fight: one .kiai file.")]
Line = Annotated[list[str], argument("WORDS...", 'A line. Try "help".')]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
Seed = Annotated[int | None, option("N", "The same seed rolls the same dice.")]
Rules = Annotated[
    list[str] | None, option("SWITCH=VALUE", "Set a switch. May be repeated.", "--rule")
]
AsFighter = Annotated[
    str | None, option("FIGHTER", "As this fighter's player, or as GM or spectator.", "--as")
]
Bots = Annotated[
    list[str] | None, option("SIDE=BOT", "random, tactician or search. May be repeated.", "--bot")
]
Write = Annotated[str | None, option("FILE", "Write it to a new file instead.")]
WithParty = Annotated[
    str | None, option("SAGA", "With the party in this saga's folder.", "--party")
]
HandRollers = Annotated[
    list[str] | None, option("FIGHTER", "Who rolls real dice from the start. May be repeated.")
]


def pairs(given: list[str] | None, flag: str, example: str) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise Refused(f'{flag} "{pair}" needs an equals sign, as in {flag} {example}.')
    return {key: value for key, _, value in (pair.rpartition("=") for pair in given or ())}


def is_an_adventure(name: str) -> bool:
    from kiai.encounter import adventure_files

    return adventure_files.is_an_adventure(name)


def party_in(folder: str | None) -> "Party | None":
    if folder is None:
        return None
    from kiai.saga.saga import Saga

    with Saga(Path(folder)).reading() as saga:
        return saga.party()


def load_encounter(
    name: str,
    rules: list[str] | None,
    party: "Party | None" = None,
    *,
    or_a_sheet: bool = False,
    least_sides: int = 2,
) -> "Encounter":
    from kiai.encounter import sheets
    from kiai.encounter.loading import find, from_tables
    from kiai.library.folders import looks_like_a_save

    if looks_like_a_save(Path(name)):
        raise Refused(f'{name}: That is a save. "kiai carry" makes an encounter of its survivors.')
    chosen = pairs(rules, "--rule", "grid=hex")
    parsed, folder = find(name)
    if sheets.is_a_sheet(parsed):
        if not or_a_sheet:
            raise Refused(
                f"{name}: That is one character's sheet. An encounter has a [[fighter]] for each "
                f'character, which may say sheet = "{Path(name).name}".'
            )
        parsed = sheets.as_encounter(parsed, name)
        return from_tables(parsed, name, chosen, party=party, least_sides=1)
    return from_tables(parsed, name, chosen, folder, party=party, least_sides=least_sides)


def print_or_write(text: str, file: str | None) -> None:
    if file is None:
        print(text, end="")
    else:
        storing.write(Path(file), text.encode(), overwrite=False)
        print(f"{printable(file)} is written. Open it in any text editor.")


def print_json(value: object, **more: object) -> None:
    print(msgspec.json.encode(msgspec.to_builtins(value) | more).decode())


def as_a_command(words: list[str]) -> str:
    """Windows' shells take only double quotes."""
    if not storing.WINDOWS:
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"' for word in words)

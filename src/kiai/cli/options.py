"""The arguments and options that several commands share, and their JSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

EncounterName = Annotated[
    str, typer.Argument(metavar="ENCOUNTER", help="An encounter file, or a bundled example's name.")
]
Save = Annotated[str, typer.Argument(metavar="SAVE", help="A saved fight: one .kiai file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed rolls the same dice.")]
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="SWITCH=VALUE", help="Set a switch. May be repeated."),
]
AsFighter = Annotated[
    str | None,
    typer.Option(
        "--as", metavar="FIGHTER", help="As this fighter's player, or as GM or spectator."
    ),
]
Bots = Annotated[
    list[str] | None,
    typer.Option("--bot", metavar="SIDE=BOT", help="random, tactician or search. May be repeated."),
]
Write = Annotated[str | None, typer.Option(metavar="FILE", help="Write it to a new file instead.")]
WithParty = Annotated[
    str | None,
    typer.Option("--party", metavar="SAGA", help="With the party in this saga's folder."),
]
HandRollers = Annotated[
    list[str] | None,
    typer.Option(metavar="FIGHTER", help="Who rolls real dice from the start. May be repeated."),
]


def pairs(given: list[str] | None, option: str, example: str) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise Refused(f'{option} "{pair}" needs an equals sign, as in {option} {example}.')
    return {key: value for key, _, value in (pair.rpartition("=") for pair in given or ())}


def party_in(folder: str | None) -> "Party | None":
    from kiai.saga.saga import Saga

    if folder is None:
        return None
    with Saga(Path(folder)).reading() as saga:
        return saga.party()


def load_encounter(
    name: str, rules: list[str] | None, party: "Party | None" = None, *, or_a_sheet: bool = False
) -> "Encounter":
    from kiai.encounter import sheets
    from kiai.encounter.loading import find, from_tables
    from kiai.library.folders import looks_like_a_save

    if looks_like_a_save(Path(name)):
        raise Refused(f'{name}: That is a save. "kiai carry" makes an encounter of its survivors.')
    chosen = pairs(rules, "--rule", "grid=hex")
    (parsed, folder) = find(name)
    if sheets.is_a_sheet(parsed):
        if not or_a_sheet:
            raise Refused(
                f"{name}: That is one character's sheet. An encounter has a [[fighter]] for each "
                f'character, which may say sheet = "{Path(name).name}".'
            )
        parsed = sheets.as_encounter(parsed, name)
        return from_tables(parsed, name, chosen, party=party, least_sides=1)
    return from_tables(parsed, name, chosen, folder, party=party)


def print_or_write(text: str, file: str | None) -> None:
    if file is None:
        print(text, end="")
    else:
        storing.write(Path(file), text.encode(), overwrite=False)
        print(f"{printable(file)} is written. Open it in any text editor.")


def print_json(value: object, **more: object) -> None:
    print(msgspec.json.encode(msgspec.to_builtins(value) | more).decode())

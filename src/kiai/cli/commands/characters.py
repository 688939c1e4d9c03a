"""`kiai character` and `kiai foes`."""

import secrets
from typing import Annotated

from kiai.cli.options import Seed, Write, argument, option, print_or_write

SystemName = Annotated[str, argument("SYSTEM", "zt, combo or fireball.")]


def character(
    system: SystemName,
    name: Annotated[str, option("NAME", "Or Kiai picks one.", "--name")] = "",
    race: Annotated[str, option("RACE", "Or Kiai picks one.", "--race")] = "",
    seed: Seed = None,
    write: Write = None,
) -> None:
    """Print a new character, legal by that game's rules, as a sheet file.

    Example: kiai character zt --name Rook --race saiyan --write rook.toml
    """
    from kiai.encounter.sheets import as_text
    from kiai.names import listed
    from kiai.saga.creation import Choices, Wizard
    from kiai.systems import SYSTEMS

    game = SYSTEMS.find(system)
    wizard = Wizard(game, game.setup(), secrets.randbits(63) if seed is None else seed)
    design = wizard.completed(Choices(name, race))
    advice = f"# After a change, delete {listed(design.settled)}: they are then worked out again.\n"
    print_or_write((advice if design.settled else "") + as_text(game, design.sheet(), {}), write)


def foes(
    system: SystemName,
    words: Annotated[list[str] | None, argument("[WORDS]...", "What to search for.")] = None,
) -> None:
    """List the ready-made foes, from the weakest up.

    Example: kiai foes zt boss
    """
    from kiai.cli.render.screen import Screen
    from kiai.encounter.foes import foes_of
    from kiai.names import has_words
    from kiai.systems import SYSTEMS

    screen, every = Screen(), foes_of(SYSTEMS.find(system))
    found = [foe for foe in every if has_words(f"{foe.name} {foe.note}", " ".join(words or ()))]
    screen.lines([f"{foe.name}: {foe.note}" for foe in found] or ["No foe has all of those words."])
    for foe in found[:1]:
        screen.aside(f'In a file, write sheet = "{foe.name}". In a fight, type: add {foe.name}')

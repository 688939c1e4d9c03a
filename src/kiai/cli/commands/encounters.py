"""`kiai adventures`, `kiai examples` and `kiai check`."""

from pathlib import Path
from typing import Annotated

from kiai.cli.options import (
    AsJson,
    EncounterName,
    Rules,
    WithParty,
    Write,
    argument,
    is_an_adventure,
    load_encounter,
    option,
    party_in,
    print_json,
    print_or_write,
)
from kiai.errors import Refused
from kiai.names import Lookup, listed, printable


def adventures(
    name: Annotated[str | None, argument("[NAME]", "One to write out.")] = None,
    write: Annotated[str | None, option("FOLDER", "Write its files into a new folder.")] = None,
) -> None:
    """List the bundled adventures, or write one out as the start of your own.

    Example: kiai adventures
    """
    from kiai.encounter import adventure_files

    bundled = adventure_files.bundled_adventures()
    if write is not None and name is None:
        raise Refused(f"Name the adventure to write: {listed(bundled.entries, 'or')}.")
    if name is not None and write is not None:
        adventure_files.write_out(name, Path(write))
        print(f"{printable(write)} is written. Open its adventure.toml in any text editor.")
        return
    for each in bundled.entries if name is None else [bundled.spelling(name)]:
        system, plot = adventure_files.bundled_plot(each)
        print(f"{each:<22}{system.id:<10}{plot.title}")


def examples(
    name: Annotated[str | None, argument("[NAME]", "One to print.")] = None,
    write: Write = None,
) -> None:
    """List the bundled encounters, or print one to copy.

    Example: kiai examples warlord --write my-fight.toml
    """
    from kiai.encounter import files

    bundled = files.examples()
    if name is not None:
        file = Lookup("example", bundled).find(name.lower().removesuffix(".toml"))
        print_or_write(files.read_text(file, name), write)
        return
    if write is not None:
        raise Refused(f"Name the example to write: {listed(bundled, 'or')}.")
    for each, file in bundled.items():
        encounter = files.loads(files.read_text(file, each))
        print(f"{each:<19}{encounter['system']:<10}{encounter['title']}")


def check(
    encounter: EncounterName, rules: Rules = None, party: WithParty = None, as_json: AsJson = False
) -> None:
    """List every error in an encounter, a sheet or an adventure, or else its figures and warnings.

    Example: kiai check nappa-vs-tien
    """
    from kiai.cli.render.screen import Screen
    from kiai.encounter import checking

    if is_an_adventure(encounter):
        from kiai.cli.render.adventures import show_checked

        if rules or party:
            raise Refused("An adventure is checked as it stands, with no --rule or --party.")
        show_checked(encounter, as_json=as_json)
        return
    joining = party_in(party)
    checked = checking.check(load_encounter(encounter, rules, joining, or_a_sheet=True), joining)
    if as_json:
        print_json(checked)
    else:
        Screen().checked(checked)

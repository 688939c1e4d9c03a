"""`kiai examples` and `kiai check`."""

from typing import Annotated

from kiai.cli.options import (
    AsJson,
    EncounterName,
    Rules,
    WithParty,
    Write,
    argument,
    load_encounter,
    party_in,
    print_json,
    print_or_write,
)
from kiai.errors import Refused
from kiai.names import Lookup, listed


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
    """List every error in an encounter or a sheet, or else its derived figures and any warnings.

    Example: kiai check nappa-vs-tien
    """
    from kiai.cli.render.screen import Screen
    from kiai.encounter import checking

    joining = party_in(party)
    checked = checking.check(load_encounter(encounter, rules, joining, or_a_sheet=True), joining)
    if as_json:
        print_json(checked)
    else:
        Screen().checked(checked)

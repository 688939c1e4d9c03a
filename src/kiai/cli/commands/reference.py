"""`kiai calc` and `kiai rules`."""

import inspect
import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kiai.cli.options import AsJson, argument, print_json
from kiai.errors import Refused
from kiai.names import keyword

if TYPE_CHECKING:
    from kiai.contract.system import Calculator


def calc(
    words: Annotated[list[str] | None, typer.Argument(metavar="SYSTEM RULE ...")] = None,
) -> None:
    """Work out one rule by itself, and show the arithmetic.

    Example: kiai calc zt chance --total 30 --dv 15
    """
    from kiai.encounter.reference import calculator
    from kiai.systems import SYSTEMS

    words = sorted(words or ["--help"], key=lambda word: word == "--json")
    named = [word for word in words[:2] if not word.startswith("-")]
    systems = [SYSTEMS.find(named[0])] if named else SYSTEMS.entries.values()
    if len(named) == 2:
        [system] = systems
        name = f"kiai calc {system.id} {named[1]}"
        _command_for(calculator(system, named[1]), name)(words[2:], prog_name=name)
        return
    examples = [
        f"  kiai calc {system.id} {rule} {kind.example}\n      {inspect.getdoc(kind)}"
        for system in systems
        for rule, kind in system.calculators.items()
    ]
    if "--help" not in words:
        raise Refused("\n".join(["Which rule?", *examples]))
    print("Usage: kiai calc SYSTEM RULE [OPTIONS]\n\nExamples:", *examples, sep="\n")


def _command_for(kind: type["Calculator"], name: str) -> typer.Typer:
    """A command with an option for each of the calculator's fields."""
    from kiai.encounter.reference import calculate
    from kiai.kernel.schema import fields_of

    fields = fields_of(kind)

    def work(as_json: bool, **typed: str | None) -> None:
        done = calculate(kind, {key: typed[field.name] for key, field in fields.items()})
        if as_json:
            print_json(done.results, working=done.working)
        else:
            print(*done.working, sep="\n")

    def parameter(name: str, annotation: Any, default: object) -> inspect.Parameter:
        kind = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, kind, annotation=annotation, default=default)

    parameters = [
        parameter(
            field.name,
            Annotated[str | None, typer.Option(f"--{key.replace('_', '-')}", metavar=key.upper())],
            inspect.Parameter.empty if field.required else None,
        )
        for key, field in fields.items()
    ]
    parameters.append(parameter("as_json", AsJson, False))
    work.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    work.__annotations__ = {each.name: each.annotation for each in parameters}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(help=f"{inspect.getdoc(kind)}\n\nExample: {name} {kind.example}")(work)
    return app


def rules(
    words: Annotated[
        list[str] | None, argument("[SYSTEM] [WORDS]", "A system, and words to look for.")
    ] = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print all of the rulings as a page.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List rulings, each with its origin and its switch.

    Example: kiai rules zt wild die
    """
    from kiai.encounter import reference
    from kiai.kernel.rulings import ORIGINS
    from kiai.systems import SYSTEMS

    words, systems = words or [], list(SYSTEMS.entries.values())
    if words and keyword(words[0]) in SYSTEMS.entries:
        systems = [SYSTEMS.find(words.pop(0))]
    if markdown:
        print(*map(reference.rulings_page, systems), sep="\n", end="")
        return
    found = {system: reference.search(system, words) for system in systems}
    if as_json:
        print_json({system.id: rulings for system, rulings in found.items()})
        return
    if not any(found.values()):
        raise Refused(f'No ruling has "{" ".join(words)}" in it.')
    for system, rulings in found.items():
        if rulings:
            print(f"{system.id}: {system.title}, {system.address}\n")
        for ruling in rulings:
            print(f"{ruling.topic}: {ruling.id} ({ruling.origin})")
            print(textwrap.fill(ruling.text, 96, initial_indent="  ", subsequent_indent="  "))
            if ruling.switch:
                print(f"  Switch {ruling.switch}: {reference.switch_values(system, ruling.switch)}")
            print()
    print(*(f"{origin}: {meaning}" for origin, meaning in ORIGINS.items()), sep="\n")

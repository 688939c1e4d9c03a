"""`kiai saga`: a campaign, one line at a time."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kiai.cli.options import (
    FREE_WORDS,
    AsJson,
    EncounterName,
    HandRollers,
    Line,
    Rules,
    Seed,
    argument,
    load_encounter,
    option,
    pairs,
    print_json,
)
from kiai.names import printable

if TYPE_CHECKING:
    from kiai.saga.saga import Saga
    from kiai.saga.seats import SagaViewer

app = typer.Typer(
    no_args_is_help=True,
    help="""Keep a party from one evening to the next.

    Example: kiai saga new long-road --system zt
    """,
)

Folder = Annotated[str, argument("SAGA", "The saga's folder.")]
File = Annotated[str, argument("FILE", "The saga as one file.")]
AsPlayer = Annotated[
    str | None, option("NAME", "As this character's player, or as GM or spectator.", "--as")
]


def _open(folder: str, name: str | None = None) -> "tuple[Saga, SagaViewer]":
    from kiai.saga.saga import Saga
    from kiai.saga.seats import THE_GM

    with (saga := Saga(Path(folder))).reading() as reader:
        return saga, THE_GM if name is None else reader.player(name)


def _show(saga: "Saga", viewer: "SagaViewer", *, as_json: bool) -> None:
    from kiai.cli.render.sagas import show_saga

    with saga.reading() as reader:
        print_json(reader.view(viewer)) if as_json else show_saga(reader, viewer)


def _file(name: str) -> dict[str, Any]:
    from kiai.encounter import files

    return files.parse(files.read_text(Path(name), name), name)


@app.command()
def new(
    folder: Folder,
    system: Annotated[str, option("SYSTEM", "zt, combo or fireball.", "--system")],
    title: Annotated[str, option("TEXT", "By default, the folder's name.")] = "",
    rules: Rules = None,
    as_json: AsJson = False,
) -> None:
    """Start a saga in a new folder. It never overwrites anything.

    Example: kiai saga new long-road --system zt --title "The Long Road"
    """
    from kiai.saga.saga import Saga
    from kiai.saga.seats import THE_GM
    from kiai.systems import SYSTEMS

    chosen = pairs(rules, "--rule", "lethal=true")
    _show(Saga.new(Path(folder), SYSTEMS.find(system), title, chosen), THE_GM, as_json=as_json)


@app.command(context_settings=FREE_WORDS)
def do(folder: Folder, words: Line, name: AsPlayer = None, as_json: AsJson = False) -> None:
    """Give one line: an award, a purchase, a rest, or the recording of an episode.

    Example: kiai saga do long-road xp party 40 for holding the ford
    """
    from kiai.cli.render.screen import Screen

    saga, viewer = _open(folder, name)
    outcome = saga.do(" ".join(words), viewer, _file)
    if as_json:
        with saga.reading() as reader:
            print_json(reader.view(viewer), told=outcome.told, notes=outcome.notes)
    else:
        Screen().lines([*outcome.told, *outcome.notes])


@app.command()
def show(folder: Folder, name: AsPlayer = None, as_json: AsJson = False) -> None:
    """Show the party, the episodes and the chronicle. With --as, that sheet and what it can buy.

    Example: kiai saga show long-road --as Rook
    """
    _show(*_open(folder, name), as_json=as_json)


@app.command()
def fight(
    folder: Folder,
    encounter: EncounterName,
    seed: Seed = None,
    real_dice: HandRollers = None,
    as_json: AsJson = False,
) -> None:
    """Start the next episode. The party joins the encounter, which needs only the foes.

    Example: kiai saga fight long-road ford.toml
    """
    from kiai.cli.session import Session
    from kiai.table.table import Table

    saga, _ = _open(folder)
    save = saga.start(lambda party: load_encounter(encounter, None, party), seed, real_dice or ())
    with Table.open(save) as table:
        (session := Session(table, as_json=as_json)).begin(save=str(save))
    if not as_json:
        session.screen.to_copy(f'\nTo play it: kiai play "{save}"')


@app.command("export")
def export_saga(folder: Folder, file: File) -> None:
    """Write a saga, with all of its episodes, into one new file. It holds no links.

    Example: kiai saga export long-road long-road.zip
    """
    from kiai.saga import archive

    for left_out in archive.export(Path(folder), Path(file)):
        print(printable(left_out))
    print(f"{printable(file)} is written. It holds the GM's secrets.")


@app.command("import")
def import_saga(file: File, folder: Folder) -> None:
    """Restore an exported saga, zipped or not, into a new folder.

    Example: kiai saga import long-road.zip long-road
    """
    from kiai.saga import archive

    archive.restore(Path(file), Path(folder), file)
    print(f"The saga is now in {printable(folder)}.")

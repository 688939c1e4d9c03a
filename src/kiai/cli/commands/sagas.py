"""`kiai saga`: a campaign, one line at a time."""

from functools import partial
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
from kiai.errors import Refused
from kiai.names import keyword, pick, printable

if TYPE_CHECKING:
    from kiai.saga.reader import SagaReader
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


Only = Annotated[list[str] | None, option("NAME", "Who of the party comes. May be repeated.")]
WithGM = Annotated[bool, typer.Option("--gm", help="A GM runs the adventure, and not Kiai.")]
_AN_ADVENTURE = "NAME|FOLDER|ZIP"


def _open(folder: str, name: str | None = None) -> "tuple[Saga, SagaViewer]":
    from kiai.saga.saga import Saga
    from kiai.saga.seats import THE_GM

    with (saga := Saga(Path(folder))).reading() as reader:
        return saga, THE_GM if name is None else reader.player(name)


def _save(saga: "SagaReader", viewer: "SagaViewer") -> str | None:
    return str(saga.save_of(saga.open_episode)) if saga.open_episode and viewer.gm else None


def _show(saga: "Saga", viewer: "SagaViewer", *, as_json: bool) -> None:
    from kiai.cli.render.sagas import show_saga

    with saga.reading() as reader:
        if as_json:
            print_json(reader.view(viewer), save=_save(reader, viewer))
        else:
            show_saga(reader, viewer)


def _file(name: str) -> dict[str, Any]:
    from kiai.encounter import files

    return files.parse(files.read_text(Path(name), name), name)


@app.command()
def new(
    folder: Folder,
    system: Annotated[str | None, option("SYSTEM", "zt, combo or fireball.", "--system")] = None,
    adventure: Annotated[str | None, option(_AN_ADVENTURE, "One to play.", "--adventure")] = None,
    has_gm: WithGM = False,
    seed: Seed = None,
    title: Annotated[str, option("TEXT", "By default, the folder's name.")] = "",
    rules: Rules = None,
    as_json: AsJson = False,
) -> None:
    """Start a saga in a new folder. It never overwrites anything.

    Example: kiai saga new long-road --system zt --title "The Long Road"
    """
    from kiai.encounter.adventure_files import load_adventure
    from kiai.saga.saga import Saga
    from kiai.saga.seats import THE_GM
    from kiai.systems import SYSTEMS

    chosen = pairs(rules, "--rule", "lethal=true")
    if adventure is not None:
        story = load_adventure(adventure)
        if system is not None and SYSTEMS.find(system) is not story.system:
            raise Refused(f"That adventure is for {story.system_id}. Leave --system out.")
        saga = Saga.for_an_adventure(Path(folder), story, title, chosen, seed, has_gm=has_gm)
    elif system is not None:
        saga = Saga.new(Path(folder), SYSTEMS.find(system), title, chosen, seed)
    else:
        raise Refused("Give its game, as in --system zt, or an --adventure.")
    _show(saga, THE_GM, as_json=as_json)


@app.command(context_settings=FREE_WORDS)
def do(folder: Folder, words: Line, name: AsPlayer = None, as_json: AsJson = False) -> None:
    """Give one line: an award, a purchase, a rest, or the recording of an episode.

    Example: kiai saga do long-road xp party 40 for holding the ford
    """
    from kiai.cli.render.sagas import what_next
    from kiai.cli.render.screen import Screen

    saga, viewer = _open(folder, name)
    outcome = saga.do(" ".join(words), viewer, _file)
    with saga.reading() as reader:
        if as_json:
            save = _save(reader, viewer)
            print_json(reader.view(viewer), save=save, told=outcome.told, notes=outcome.notes)
        else:
            has_moved_on = reader.ventures.has_just_moved_on or keyword(words[0]) == "go"
            onward = what_next(reader, viewer) if has_moved_on else []
            lines = (each for text in (*outcome.told, *outcome.notes) for each in text.split("\n"))
            Screen().lines([*lines, *onward])


@app.command()
def show(folder: Folder, name: AsPlayer = None, as_json: AsJson = False) -> None:
    """Show the party, the episodes and the chronicle. With --as, that sheet and what it can buy.

    Example: kiai saga show long-road --as Rook
    """
    _show(*_open(folder, name), as_json=as_json)


@app.command()
def fight(
    folder: Folder,
    encounter: Annotated[str | None, argument("ENCOUNTER", "A file, or an example's name.")] = None,
    seed: Seed = None,
    real_dice: HandRollers = None,
    only: Only = None,
    against: Annotated[
        list[str] | None, option("NAME", "Who fights on the foes' side. May be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start the next episode. The party joins the encounter, which needs only the foes.

    Example: kiai saga fight long-road ford.toml
    """
    from kiai.cli.session import Session
    from kiai.saga.lineup import Lineup, among_themselves
    from kiai.table.table import Table

    saga, lineup = _open(folder)[0], Lineup(only or (), against or ())
    foes = among_themselves if encounter is None else partial(load_encounter, encounter, None)
    save = saga.start(foes, seed, real_dice or (), lineup=lineup)
    with Table.open(save) as table:
        (session := Session(table, as_json=as_json)).begin(save=str(save))
    if not as_json:
        session.screen.to_copy(f'\nTo play it: kiai play "{save}"')


@app.command()
def tournament(
    folder: Folder,
    encounter: EncounterName,
    seed: Seed = None,
    in_order: Annotated[bool, typer.Option("--in-order", help="Seed them as listed.")] = False,
    only: Only = None,
    last_round: Annotated[int | None, option("N", "Of a bout. By default, the tenth.")] = None,
    wounds_carry: Annotated[bool, typer.Option("--wounds-carry", help="Nobody rests.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make the draw for a knockout among the party and an encounter's fighters.

    Example: kiai saga tournament long-road entrants.toml
    """
    from kiai.encounter.knockout import LAST_ROUND
    from kiai.saga.lineup import Lineup
    from kiai.saga.tournaments import Terms

    saga, gm = _open(folder)
    terms = Terms(seed, in_order, LAST_ROUND if last_round is None else last_round, wounds_carry)
    saga.draw(partial(load_encounter, encounter, None, least_sides=1), terms, Lineup(only or ()))
    _show(saga, gm, as_json=as_json)


@app.command()
def watch(
    folder: Folder, bout: Annotated[int, argument("BOUT", "Its number.")], name: AsPlayer = None
) -> None:
    """Tell the story of a tournament's bout that is over.

    Example: kiai saga watch long-road 2
    """
    from kiai.cli.session import Session
    from kiai.table.seats import Viewer

    saga, viewer = _open(folder, name)
    with saga.reading() as reader, reader.ventures.bout(bout) as table:
        (session := Session(table)).viewer = Viewer(gm=viewer.gm)
        session.log(0, "text", brief=True)


@app.command()
def adventure(
    folder: Folder,
    source: Annotated[str, argument(_AN_ADVENTURE, "The adventure.")],
    has_gm: WithGM = False,
    as_json: AsJson = False,
) -> None:
    """Have a saga's party take on an adventure.

    Example: kiai saga adventure long-road my-adventure.zip
    """
    from kiai.encounter.adventure_files import load_adventure

    saga, gm = _open(folder)
    saga.take_on(load_adventure(source), has_gm=has_gm)
    _show(saga, gm, as_json=as_json)


@app.command()
def practice(
    folder: Folder,
    name: Annotated[str, option("NAME", "Whose player practises.", "--as")],
    partner: Annotated[
        list[str] | None, argument("[PARTNER]...", "A friend, a ready-made foe or a past episode.")
    ] = None,
) -> None:
    """Spar at the prompt. Nothing is kept. With no partner, it lists them.

    Example: kiai saga practice long-road Road Thug --as Rook
    """
    from kiai.cli.prompt import run_prompt
    from kiai.cli.render.screen import Screen
    from kiai.cli.session import Session

    saga, viewer = _open(folder, name)
    with saga.reading() as reader:
        partners = reader.ventures.partners(viewer)
        if not partner:
            Screen().lines(f"{each.label} ({each.note.lower()})" for each in partners)
            return
        named = list({each.label: each.value for each in partners}.items())
        table, seat = reader.ventures.spar(viewer, pick(" ".join(partner), named, "partner"))
    with table:
        (session := Session(table)).viewer = seat
        run_prompt(session, None, None)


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

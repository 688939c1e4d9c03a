"""The commands that run a fight: at the prompt, unattended, or one line at a time."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kiai.cli.options import (
    AsFighter,
    AsJson,
    Bots,
    EncounterName,
    HandRollers,
    Line,
    Rules,
    Save,
    Seed,
    argument,
    load_encounter,
    option,
    pairs,
)
from kiai.errors import Refused

if TYPE_CHECKING:
    from kiai.cli.session import Session


_FOR_SHARING = ("markdown", "bbcode", "html")


@contextmanager
def _open(save: str, fighter: str | None, *, as_json: bool = False) -> Iterator["Session"]:
    from kiai.cli.session import Session
    from kiai.table.table import Table

    with Table.open(save) as table:
        yield Session(table, fighter, as_json=as_json)


def play(
    source: Annotated[
        str, argument("ENCOUNTER|SAVE", "A file, an example's name or a saved fight.")
    ],
    auto: Annotated[bool, typer.Option("--auto", help="Bots play everyone.")] = False,
    seed: Seed = None,
    save: Annotated[str | None, option("SAVE", "Where to keep a new fight.", "--save")] = None,
    rules: Rules = None,
    real_dice: HandRollers = None,
    bots: Bots = None,
    fighter: AsFighter = None,
    as_json: AsJson = False,
) -> None:
    """Run a fight at the prompt, or let bots play it.

    Example: kiai play nappa-vs-tien --auto --seed 7
    """
    from kiai.bots.teams import line_up
    from kiai.cli.session import Session
    from kiai.library.folders import data_folder, looks_like_a_save, unused_save
    from kiai.table.table import Table

    if bots and not auto:
        raise Refused('--bot goes with --auto. At the prompt, "bot SIDE" calls in the tactician.')
    chosen = pairs(bots, "--bot", "Heroes=search")
    resuming = looks_like_a_save(Path(source))
    if resuming:
        if seed is not None or save or rules or real_dice:
            raise Refused("--seed, --save, --rule and --real-dice are for starting a new fight.")
        save, table = source, Table.open(source)
    else:
        encounter = load_encounter(source, rules)
        line_up(encounter.sides, chosen)  # a slip in --bot should leave no file behind
        if not (save or auto):
            save = str(unused_save(data_folder(), Path(source).stem))
        table = Table.new(encounter, save, seed=seed, real_dice=real_dice or ())
    with table:
        session = Session(table, fighter, as_json=as_json)
        if auto:
            session.play_out(chosen, from_the_start=not resuming)
        else:
            from kiai.cli.prompt import run_prompt

            run_prompt(session, str(save), fighter)


def new(
    encounter: EncounterName,
    save: Save,
    seed: Seed = None,
    rules: Rules = None,
    real_dice: HandRollers = None,
    as_json: AsJson = False,
) -> None:
    """Start a saved fight. It never overwrites a file.

    Example: kiai new warlord tuesday.kiai
    """
    from kiai.cli.session import Session
    from kiai.table.table import Table

    loaded = load_encounter(encounter, rules)
    with Table.new(loaded, save, seed=seed, real_dice=real_dice or ()) as table:
        Session(table, as_json=as_json).begin()


def do(
    save: Save,
    words: Line,
    fighter: AsFighter = None,
    question: Annotated[
        int | None, option("ID", "Refuse unless this question is still open.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play one line of a saved fight, as typed at the prompt.

    Example: kiai do tuesday.kiai blast warlord 12
    """
    with _open(save, fighter, as_json=as_json) as session:
        try:
            session.do(" ".join(words), question)
        except Refused:
            *move, last = words
            if not (move and re.fullmatch(r'[^"#]+ [^"#]+[.!?…]', last)):
                raise
            # The shell has taken the quotes off a sentence of the player's own.
            session.do(" ".join([*move, f'"{last}"']), question)


def show(save: Save, fighter: AsFighter = None, as_json: AsJson = False) -> None:
    """Show where a saved fight stands, and whose decision it is.

    Example: kiai show tuesday.kiai --as Aki
    """
    with _open(save, fighter, as_json=as_json) as session:
        session.show()


def log(
    save: Save,
    fighter: AsFighter = None,
    since: Annotated[int, option("REVISION", "Only what came after it.")] = 0,
    format: Annotated[
        Literal["text", "markdown", "bbcode", "jsonl", "html"],
        typer.Option(
            help="Markdown comes in pieces that each fit a chat message. HTML is a replay.",
            case_sensitive=False,
        ),
    ] = "text",
    brief: Annotated[bool, typer.Option("--brief", help="Without the arithmetic.")] = False,
) -> None:
    """Tell the story so far. Text and JSON lines are the GM's, and the rest a spectator's.

    Example: kiai log tuesday.kiai --as Aki --since 41 --format markdown
    """
    from kiai.table.seats import Viewer

    with _open(save, fighter) as session:
        if fighter is None and format in _FOR_SHARING:
            session.viewer = Viewer()
        revision, is_secret = session.view().revision, session.viewer.gm
        session.replay(since) if format == "html" else session.log(since, format, brief=brief)
    # Beside the story, so that it is not pasted.
    if format not in ("text", "html") and sys.stderr.isatty():
        secrets = "That holds the GM's secrets. " if is_secret else ""
        print(f"\n{secrets}For what comes next, add --since {revision}", file=sys.stderr)


def post(
    save: Save,
    fighter: Annotated[str, option("NAME", "Whose player it is for.", "--as")],
    format: Annotated[
        Literal["text", "markdown", "bbcode", "jsonl"],
        typer.Option(help="As for log.", case_sensitive=False),
    ] = "text",
) -> None:
    """For one player: all since their last post, then the meters, and who must do what.

    Example: kiai post tuesday.kiai --as Aki --format markdown
    """
    with _open(save, fighter) as session:
        session.post(format)


def carry(save: Save, file: Annotated[str, argument("FILE", "The new encounter file.")]) -> None:
    """Write the survivors, wounds included, into a new encounter file.

    Example: kiai carry tuesday.kiai next-week.toml
    """
    with _open(save, None) as session:
        session.carry(file)

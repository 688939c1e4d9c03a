"""The `kiai` command. Each command imports what it needs when it runs, to start quickly."""

import atexit
import contextlib
import gc
import io
import sys
from typing import Annotated, NoReturn

import typer

from kiai.cli.commands import characters, dice, encounters, fights, reference, sagas, serve, sim
from kiai.cli.options import FREE_WORDS
from kiai.errors import KiaiError
from kiai.names import printable

app = typer.Typer(
    name="kiai",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kiai {version('kiai')}")
        raise typer.Exit


@app.callback()
def kiai(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """The referee for Dragon Ball tabletop fights. An unofficial fan tool.

    Example: kiai play nappa-vs-tien --auto
    """


app.command()(fights.play)
app.command()(serve.serve)
app.command()(encounters.adventures)
app.command()(encounters.examples)
app.command()(encounters.check)
app.command()(fights.new)
app.command(context_settings=FREE_WORDS)(fights.do)
app.command()(fights.show)
app.command()(fights.log)
app.command()(fights.post)
app.command()(fights.carry)
app.command(context_settings=FREE_WORDS)(dice.roll)
app.command(context_settings=FREE_WORDS)(dice.odds)
app.command(context_settings=FREE_WORDS, add_help_option=False)(reference.calc)
app.command()(reference.rules)
app.command()(sim.sim)
app.command()(characters.character)
app.command()(characters.foes)
app.add_typer(sagas.app, name="saga")


def main() -> None:
    gc.set_threshold(50_000)  # starting makes many objects, and nearly all of them last
    atexit.register(gc.freeze)  # or Python would look through them all for garbage as it exits
    sys.stdin = sys.stdin or io.StringIO()  # Python makes it None if it was closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            # On Windows, Typer would take the * of "2d6 * 10" for the names of files.
            app(prog_name="kiai", windows_expand_args=False)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KiaiError as error:
        _fail(str(error))
    except OSError as error:
        with contextlib.suppress(OSError):  # or Python would try the same output again as it exits
            sys.stdout.close()
        _fail(f"{error.filename or 'Cannot write the output'}: {error.strerror or error}.")


def _fail(message: str) -> NoReturn:
    if sys.stderr.isatty():
        from kiai.cli.render.screen import Screen

        Screen(stderr=True).lines(message.splitlines())
    else:
        print(printable(message), file=sys.stderr)
    sys.exit(2)

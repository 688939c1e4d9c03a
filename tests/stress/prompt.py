"""The prompt, fed through standard input. A case is one sitting, which must then reopen."""

from contextlib import chdir
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from kiai.table.table import Table
from tests.cli.running import kiai
from tests.stress.lines import any_encounter, brief_unattended_play
from tests.stress.mangling import odd_text
from tests.stress.running import noting
from tests.stress.typist import Typist

LINES = 30
SAVE = "fight.kiai"


def case(number, tally):
    random, typed = Random(number), []
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        brief_unattended_play(),
        Table.new(any_encounter(random), SAVE, seed=number) as table,
        noting(lambda: typed[:-6:-1]),
    ):
        typist = Typist(random, table)

        class Keyboard:
            """Standard input, typed by someone who looks at the fight before each line."""

            def isatty(self):
                return False

            def readline(self):
                if len(typed) == LINES:
                    return ""
                others = ["", "show", "log", "help", f"help {odd_text(random)}", odd_text(random)]
                others += ["carry next.toml", f"carry {odd_text(random).replace('/', '')}"]
                menu = str(random.choice([1, 1, 1, 2, 2, 3, 4, 6, 9]))
                typed.append(
                    random.choices([typist.line(), menu, random.choice(others)], [5, 4, 1])[0]
                )
                return typed[-1] + "\n"

        seat = ["--as", table.view().fighters[0].name] if random.random() < 0.2 else []
        with patch("kiai.cli.prompt.sys", stdin=Keyboard()):
            played = kiai("play", SAVE, *seat)
        assert (played.code, played.err, len(typed)) == (0, "", LINES)
        assert kiai("show", SAVE, "--json").json["revision"] == table.view().revision
        tally["lines"] += LINES

"""Someone at a table, in a terminal: their lines go in, and text or JSON comes out."""

from collections.abc import Mapping
from pathlib import Path

from kiai import storing
from kiai.cli.options import print_json
from kiai.cli.render.screen import Screen
from kiai.commands.registry import Topic
from kiai.commands.words import split, take_name, unquoted
from kiai.errors import Refused
from kiai.names import keyword
from kiai.pictures import PORTRAIT, picture_in, portrait_from
from kiai.table.output.exports import Format, events_of, export
from kiai.table.output.replies import Reply
from kiai.table.output.report import Report
from kiai.table.seats import THE_GM
from kiai.table.table import Table
from kiai.values import whole_number

_TERMINAL_LINES = (
    Topic("show", "show", "The order, the meters and the open question."),
    Topic(
        "log",
        "log [REVISION|brief]",
        "The story so far, or since then, with each entry's revision.",
    ),
    Topic("portrait", "portrait WHO FILE|none", "Give a fighter a picture, for pages and replays."),
    Topic("help", "help [WORD]", "This list, or more on one verb."),
    Topic("quit", "quit", "Leave the prompt. Every line is already saved."),
)
_CARRY = Topic("carry", "carry FILE", "Write the survivors into a new encounter file.")


def _print_messages(texts: list[str]) -> None:
    messages = list(filter(None, texts))
    for number, message in enumerate(messages, start=1):
        if number > 1:
            print(f"\n<!-- message {number} of {len(messages)} -->\n")
        print(message)


class Session:
    def __init__(self, table: Table, fighter: str | None = None, *, as_json: bool = False) -> None:
        self.table = table
        self.as_json = as_json
        self.screen = Screen()
        self.seen: int | None = None
        """At the prompt, the revision on screen. Others may be playing on the same save."""
        self.viewer = THE_GM if fighter is None else table.player(fighter)

    def view(self) -> Report:
        return self.table.view(self.viewer)

    def do(self, line: str, question: int | None = None) -> None:
        command, *words = split(line) or [""]
        match keyword(command), words:
            case "help" | "?", _:
                self.help(" ".join(words))
            case "show" | "status", []:
                self.show()
            case "log", []:
                self.log(0, "text")
            case "log", ["brief"]:
                self.log(0, "text", brief=True)
            case "portrait", [_, _, *_]:
                self.portrait(words)
            case "log", [since] | ["since", since]:
                self.log(whole_number(since, 0), "text")
            case "save" | "quit" | "exit", []:
                self._note("Every line is saved as it is played.")
            case "carry", [] if self.viewer.gm:
                raise Refused('Name the new file, as in "carry next-week.toml".')
            case "carry", _ if self.viewer.gm:
                self.carry(unquoted(" ".join(words)))
            case _:
                self.present(self.table.do(line, self.viewer, question))

    def begin(self, **more: object) -> None:
        """Show a new fight, with `more` in its JSON."""
        if not self.as_json:
            self.screen.title(self.view().title)
        self.present(Reply(since=0), **more)

    def present(self, reply: Reply, **more: object) -> None:
        since = reply.since if self.seen is None else self.seen
        view, story = self.table.look(self.viewer, since)
        if self.as_json:
            told = [event.text for event in events_of(story)]
            self._json(view, told=told, notes=reply.notes, amendment=reply.amendment, **more)
            return
        self.screen.story(story, numbered=True)
        self.screen.lines(reply.notes)
        if reply.amendment:
            self.screen.amendment(reply.amendment)
        if view.revision != since and (self.seen is not None or not reply.amendment):
            self.screen.fight(view)
            if view.over and any(event.kind == "heading" for event in events_of(story)):
                self._recap()
        if self.seen is not None:
            self.seen = view.revision

    def catch_up(self) -> Report:
        """Tell whatever has been played elsewhere, and return the view that is now on screen."""
        while (view := self.view()).revision != self.seen and self.seen is not None:
            self.present(Reply(self.seen))
        return view

    def show(self) -> None:
        view = self.view()
        if self.as_json:
            self._json(view)
        else:
            self.screen.title(view.title)
            self.screen.fight(view)

    def play_out(self, bots: Mapping[str, str], *, from_the_start: bool) -> None:
        since = 0 if from_the_start else self.view().revision
        reply = self.table.play_out(bots)
        if self.as_json:
            self.present(Reply(since, reply.notes))
            return
        view = self.view()
        self.screen.title(view.title)
        self.screen.story(self.table.story(self.viewer, since), numbered=False)
        self.screen.roster(view)
        self._recap()
        self.screen.lines(reply.notes)
        if from_the_start and self.viewer.gm:
            self.screen.aside(f"To see this fight again, add --seed {self.table.seed}")

    def _json(self, view: Report, **more: object) -> None:
        print_json(view, **more, **({"seed": self.table.seed} if self.viewer.gm else {}))

    def log(self, since: int, format: Format, *, brief: bool = False) -> None:
        with self.table.reading() as fight:
            story = fight.story(self.viewer, since)
            story = fight.briefly(self.viewer, story) if brief else story
        if self.as_json:
            self._json(self.view(), told=[event.text for event in events_of(story)])
        elif format == "text":
            self.screen.story(story, numbered=not brief)
        else:
            _print_messages(export(story, format))

    def post(self, format: Format) -> None:
        with self.table.reading() as fight:
            _print_messages(export(fight.post(self.viewer), format))

    def replay(self, since: int) -> None:
        from kiai.web.render.replays import replay

        with self.table.reading() as fight:
            print(replay(fight, self.viewer, since))

    def _recap(self) -> None:
        with self.table.reading() as fight:
            _, *lines = fight.recap(self.viewer).lines()
        self.screen.lines(["", *lines] if lines else [])

    def portrait(self, words: list[str]) -> None:
        with self.table.reading() as fight:
            named = [(role.name, role.name) for role in fight.roles(self.viewer)]
        name, file = take_name(words, named, "fighter of yours"), unquoted(" ".join(words))
        image = None if keyword(file) == "none" else portrait_from(picture_in(Path(file), PORTRAIT))
        self.table.set_portrait(name, image, self.viewer)
        self._note(f"{name} has {'that' if image else 'no'} portrait on the pages and in replays.")

    def carry(self, file: str) -> None:
        storing.write(Path(file), self.table.survivors().encode(), overwrite=False)
        note = f"The survivors are in {file}. Add their next opponents there."
        self._note(*filter(None, [note, self.table.left_behind()]))

    def _note(self, *lines: str) -> None:
        self.present(Reply(self.view().revision, lines))

    @property
    def own_lines(self) -> tuple[Topic, ...]:
        """Those that only a terminal has."""
        return (_CARRY, *_TERMINAL_LINES) if self.viewer.gm else _TERMINAL_LINES

    def help(self, word: str) -> None:
        found = self.table.help(word, self.viewer, self.own_lines)
        if self.as_json:
            self._note(*found.notes(in_full=bool(word)))
        else:
            self.screen.help(found, in_full=bool(word))

"""A player's or a GM's own message, which nobody else sees: the question, and what can be done."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from kiai.discord import standing
from kiai.discord.fillings import WITH_WORDS, Filling
from kiai.discord.messages import (
    BACK,
    IN_A_ROW,
    LATE,
    Blank,
    Button,
    Message,
    Modal,
    Press,
    Row,
    bold,
    digest,
    dropdown,
    in_rows,
    inline,
    plain,
)
from kiai.discord.wizard import MAKE
from kiai.errors import AlreadyAnswered
from kiai.host.host import Access
from kiai.kernel.offers import OneOf, Text
from kiai.names import label
from kiai.table.output.exports import export
from kiai.table.output.picks import Pick
from kiai.table.output.replies import Reply
from kiai.table.output.report import DiceForm, OpenQuestion
from kiai.table.output.story import Story

FACES = "faces"
FOR_THEM = "for them"
"""The subject of a GM's press, to be shown a question that is a player's."""
_MOST_BUTTONS, _MOST_OWN = 3 * IN_A_ROW, 4
_LATEST_ENTRIES, _ENTRIES_OF_A_PAGE = 3, 8


class Panel:
    def __init__(self, access: Access) -> None:
        self._fight, self._viewer = access.fight, access.viewer
        self.view = access.fight.view(access.viewer)
        self._question = access.fight.question_id(access.viewer)
        self._picker = access.fight.picker(access.viewer)
        self.is_anothers = False
        """Whether a GM should wait for a player's answer."""

    @cached_property
    def _picks(self) -> list[Pick]:
        return self._picker.picks() if self._picker else []

    @cached_property
    def _answers(self) -> list[Filling]:
        return [Filling(each, self._question) for each in self._picks if not each.lacks]

    @cached_property
    def _commands(self) -> dict[str, Filling]:
        offers = (offer for offer in self.view.commands if not offer.reason)
        picks = (Pick(label(offer.verb), offer, {}, "", "other") for offer in offers)
        return {pick.offer.verb: Filling(pick, self.view.revision, True) for pick in picks}

    def filling(self, press: Press) -> Filling:
        """The form that a button belongs to. A command's is brought up to date."""
        for each in self._commands.values() if press.subject[0] == "c" else self._answers:
            if each.subject == press.subject and (each.is_a_command or each.at == press.at):
                return replace(each, values=press.values)
        raise AlreadyAnswered(LATE)

    def terms(self, filling: Filling) -> str:
        picker = None if filling.is_a_command else self._picker
        return picker.terms(filling.pick.offer.verb, filling.fields()) if picker else ""

    def message(self, here: Press, reply: Reply | None = None) -> Message:
        """After what the viewer has just done, if anything."""
        view = self.view
        if reply and reply.amendment:
            told = reply.amendment
            changes = [*told.story, *told.figures, *filter(None, [told.stopped])]
            buttons = [self._sends("amend accept", "Accept"), self._sends("amend cancel", "Cancel")]
            return Message([bold("This would change"), *plain(*changes or ["Nothing."])], [buttons])
        lines = [*self._since(reply), *plain(*reply.notes), ""] if reply else []
        own = [each for each in view.fighters if each.name in view.played]
        own = [each for each in own if not self._viewer.gm or each.name == view.waiting_on]
        lines += [standing.line_for(view, each) for each in own[:_MOST_OWN]]
        if self._viewer.gm and view.requests:
            first = view.requests[0]
            lines.append(f"{bold(first.name)} asks to take back their “{first.verb}”.")
            allow = self._sends("allow take back", "Allow")._replace(style="success")
            return Message(lines, [[allow, self._sends("refuse take back", "Let it stand")]])
        if view.requests:
            lines.append("You have asked to take your move back. The GM answers under **Decide**.")
        if self.is_anothers:
            instead = Button("Answer for them", Press("panel", subject=FOR_THEM))
            return Message([*lines, standing.waiting_for(view)], [[instead], self._tools()])
        if question := view.question:
            asked = self._dice(question.dice) if question.dice else self._verbs(question, here)
            lines += [f"> {inline(view.advice)}"] if view.advice else []
            lines.append(f"### {inline(view.prompt)}")
            if best := question.suggestion:
                lines.append(f"Kiai suggests {bold(best.title)}: {inline(best.why)}.")
            lacking = [each for each in self._picks if each.lacks][:_MOST_OWN]
            lines += [f"-# {inline(each.title)}: {inline(each.lacks)}." for each in lacking]
            lines += ["Your next move will ask for your own words."] if here.values else []
            return Message(lines, [*asked, self._tools()])
        if view.over:
            return Message([*lines, standing.outcome(view)], [self._tools()])
        whose = "It is not your decision." if own else "You have no fighter in this fight."
        lines.append(f"{standing.waiting_for(view)} {whose}")
        handed = [] if self._viewer.gm else [n for n, each in view.played.items() if each.bot]
        lines += [f"Kiai is playing {bold(name)}." for name in handed[:_MOST_OWN]]
        buttons = [self._for("human", name, f"Play {name} myself") for name in handed[:_MOST_OWN]]
        if "stand in" in self._commands and (name := view.waiting_on):
            buttons.append(self._for("stand in", name, f"Has {name} gone? Let Kiai play them"))
        return Message(lines, [*in_rows(buttons), self._tools()])

    def _since(self, reply: Reply) -> list[str]:
        told = self._fight.story(self._viewer, reply.since, _LATEST_ENTRIES)
        return export(self._fight.briefly(self._viewer, told, with_rolls=True), "markdown")[-1:]

    def _sends(self, command: str, words: str) -> Button:
        return Button(words, Press("send", self.view.revision, self._commands[command].subject))

    def _for(self, command: str, name: str, words: str) -> Button:
        return Button(words, Press("hand over", subject=command, values=digest(name)))

    def handed_over(self, press: Press) -> dict[str, str]:
        names = (each.name for each in self.view.fighters if digest(each.name) == press.values)
        if not (name := next(names, None)):
            raise AlreadyAnswered(LATE)
        return {"who": name}

    def _says(self, line: str, words: str) -> Button:
        return Button(words, Press("line", self._question, line))

    def _verbs(self, question: OpenQuestion, here: Press) -> list[Row]:
        """After the suggestion come the attacks, so that each is two taps away."""
        answers = [replace(each, values=here.values) for each in self._answers]
        usual = [each for each in answers if each.pick.is_usual(is_turn=question.is_turn)]
        free = [each for each in answers if each not in usual and _is_a_free_choice(each)]
        usual += [] if question.is_turn else free
        usual.sort(key=lambda f: not f.pick.why and question.is_turn and f.pick.group != "attack")
        most = max(2 * IN_A_ROW, 1 + sum(each.pick.group == "attack" for each in usual))
        front = usual[: min(most, _MOST_BUTTONS)]
        words = Button(
            "Leave my words out" if here.values else "Add words to my move",
            Press("panel", subject=here.subject, values="" if here.values else WITH_WORDS),
            about="What you shout, or how it looks",
        )
        others = [self._says("auto", "Let Kiai choose"), words]
        others += [each.opener() for each in answers if each not in front]
        others.append(Button("What is not possible, and why", Press("barred")))
        buttons = list(map(_with_terms, front))
        return [*in_rows(buttons), *dropdown("Other moves", others, here)]

    def barred(self) -> Message:
        lines = []
        for offer in self.view.question.offers if self.view.question else ():
            named = (f.options for f in offer.fields if type(f) is OneOf)
            reasons = [offer.reason, *(each.reason for options in named for each in options)]
            if reasons := list(dict.fromkeys(filter(None, reasons))):
                lines.append(f"{bold(label(offer.verb))}: {inline('. '.join(reasons))}.")
        return Message(lines or ["Nothing is ruled out."], [[BACK]])

    def _dice(self, dice: DiceForm) -> Sequence[Row]:
        if dice.unmarked:
            faces: Sequence[int] = sorted(set(dice.unmarked))
        else:
            faces = range(1, dice.sides + 1) if dice.count == 1 and dice.sides <= 10 else ()
        typing = Button("Enter my roll…", Press("dice", self._question))
        buttons = [self._says(str(face), str(face)) for face in faces] or [typing]
        buttons = [each._replace(style="primary") for each in buttons]
        return in_rows(
            buttons if dice.unmarked else [*buttons, self._says("auto", "Let Kiai roll")]
        )

    def roll(self, press: Press) -> Modal:
        question = self.view.question
        if not (question and question.id == press.at and (dice := question.dice)):
            raise AlreadyAnswered(LATE)
        hint = "Each face, with spaces between" + (", or the total" if dice.total_only else "")
        hint += f". The {dice.marked} goes first" if dice.marked else ""
        blank = Blank(FACES, f"{dice.count:,}d{dice.sides}", hint=hint, longest=1_000)
        return Modal(self.view.prompt, Press("rolled", press.at), [blank])

    def _tools(self) -> list[Button]:
        story, again = Button("Story", Press("story")), Button("Look again", Press("panel"))
        if not self._commands:
            making = Button("Make a character", Press("saga", subject=MAKE), "primary")
            picking = Button("Pick a fighter", Press("join"), "primary")
            return [picking if self.view.has_gm else making, story, again]
        undo = [self._sends("undo", "Undo")] if self._viewer.gm else []
        undo += [self._sends("stop", "Stop")] if "stop" in self._commands else []
        more = Button("More…", Press("commands"))
        return [self._says("sheet", "Sheet"), story, *undo[:1], more, again]

    def commands(self, here: Press) -> Message:
        openers = (each.opener() for verb, each in self._commands.items() if verb != "stand in")
        players = [Button("Players", Press("players"))] if self._viewer.gm else []
        last_row = [*players, Button("Everyone", Press("fighters")), BACK]
        lines = [] if self._viewer.gm else list(self._how_played())
        lines.append("Any of these can also be typed with /do.")
        return Message(lines, [*dropdown("Commands", openers, here), last_row])

    def _how_played(self) -> Iterator[str]:
        for name, played in list(self.view.played.items())[:_MOST_OWN]:
            ways = ["played by Kiai"] if played.bot else []
            ways += ["real dice"] if played.dice else []
            if ways := [*ways, *played.all_orders]:
                yield f"{bold(name)}: {inline('; '.join(ways))}"

    def story(self, until: int) -> Message:
        """In full, with its arithmetic, and with the numbers by which a GM amends it."""
        told = self._fight.story(self._viewer, 0, _ENTRIES_OF_A_PAGE, until or None)
        lines = []
        for entry in told.entries:
            lines += [f"-# Entry {entry.revision}"] if self._viewer.gm else []
            lines += export(Story(None, [entry]), "markdown")
        earlier = [Button("Earlier", Press("story", told.left_out[1]))] if told.left_out else []
        return Message(lines or ["Nothing has happened."], [[*earlier, BACK]])


def _is_a_free_choice(filling: Filling) -> bool:
    offer = filling.pick.offer
    return offer.free and not any(isinstance(each, Text) for each in offer.fields)


def _with_terms(filling: Filling) -> Button:
    button, terms = filling.opener(), filling.pick.terms
    return button._replace(label=f"{button.label} ({terms})") if terms else button

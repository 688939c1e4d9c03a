"""A scene to test a rule in: an encounter, scripted dice, and lines in the game's words."""

from collections import deque

import pytest
import tomli_w

from kiai.commands.words import split
from kiai.encounter.loading import from_text
from kiai.errors import Refused
from kiai.kernel.events import GM
from kiai.kernel.fight import Fight
from kiai.kernel.notebook import Notebook
from kiai.kernel.views import view
from kiai.table.parse.answers import read_answer


class Script:
    """Each roll is a list of faces or, where only the sum matters, one number."""

    def __init__(self):
        self.rolls = deque()

    def _next(self, purpose, count, sides):
        assert self.rolls, f"no dice were scripted for {purpose}: {count}d{sides}"
        roll = self.rolls.popleft()
        if isinstance(roll, int):
            assert count <= roll <= count * sides, f"{purpose}: {count}d{sides} cannot make {roll}"
        else:
            assert len(roll) == count, f"{purpose} rolls {count}d{sides}, not {roll}"
            assert all(1 <= face <= sides for face in roll), f"{purpose}: {roll} on d{sides}"
        return roll

    def faces(self, who, purpose, count, sides, marked=""):
        roll = self._next(purpose, count, sides)
        assert count == 1 or not isinstance(roll, int), f"{purpose} needs every face"
        return [roll] if isinstance(roll, int) else roll

    def total(self, who, purpose, count, sides):
        roll = self._next(purpose, count, sides)
        return (roll, ()) if isinstance(roll, int) else (sum(roll), roll)


class Scene:
    """`Scene("zt", joe, bloggins, dice=[...], rules={...})`, with each fighter as a dict.

    Any other keyword is a key of the encounter file. A die that is not used fails the test.
    """

    def __init__(self, system, *fighters, dice=(), **tables):
        text = tomli_w.dumps({"system": system, "fighter": list(fighters), **tables})
        encounter = from_text(text, "scene")
        self.script = Script()
        self.state = encounter.start()
        self.notebook = Notebook()
        self.fight = Fight(encounter.system, self.state, self.script, [], self.notebook)
        self._with_dice(dice, self.fight.advance)

    def _with_dice(self, dice, action):
        self.script.rolls.extend(dice)
        self.fight.events.clear()
        action()
        assert not self.script.rolls, f"unused dice {list(self.script.rolls)} after:\n{self.told}"

    def _answer(self, line):
        if self.state.over:
            raise Refused("The fight is over.")
        self.fight.answer(read_answer(self.fight.system, self.state, split(line)))

    def play(self, line, *dice):
        """Answer the open question with these rolls. Returns what was told."""
        self._with_dice(dice, lambda: self._answer(line))
        return self.told

    def refusal(self, line):
        """The reason for which the line is refused, having changed nothing."""
        before = self.state.copy()
        with pytest.raises(Refused) as refused:
            self._answer(line)
        assert self.state == before
        return str(refused.value)

    def why_not_offered(self, verb):
        return self.state.question.offer(self.state, self.state.question.verb(verb)).reason

    def __getitem__(self, name):
        [piece] = [piece for piece in self.state.pieces() if piece.name == name]
        return piece

    @property
    def told(self):
        return "\n".join(event.text for event in self.fight.events)

    def facts(self, *kinds):
        """The last line's facts of those kinds: "attack Joe Bo punch hit" or "damage Bo 3"."""
        names = {key: self.state.piece(id).name for id, key in self.notebook.keys.items()}
        found = (fact for event in self.fight.events for fact in event.facts_to_tell)
        return [
            " ".join(
                str(word)
                for word in (
                    *(fact.kind, names.get(fact.actor), names.get(fact.target), fact.name),
                    *({True: "hit", False: "miss"}.get(fact.hit), fact.figure),
                )
                if word is not None
            )
            for fact in found
            if fact.kind in kinds
        ]

    @property
    def view(self):
        return view(self.fight.system, self.state, GM)

    @property
    def waiting_on(self):
        return self.view.waiting_on

    def conditions(self, name):
        view = self.view
        return next(p.conditions for p in view.fighters + view.things if p.name == name)

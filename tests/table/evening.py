"""Small fights at a real table, for tests that type lines."""

import pytest
import tomli_w

from kiai.encounter.loading import from_text
from kiai.errors import Refused
from kiai.table.output.exports import events_of
from kiai.table.seats import THE_GM
from kiai.table.table import Table


def zt(name, mental=5, **keys):
    """Initiative goes by Mental alone when those are 20 apart."""
    figures = {"physical": 13, "combat": 20, "move": 5, "power": 20, "hits": 600, "at": [0, 0]}
    return {"name": name, "mental": mental, **figures, **keys}


def combo(name, agility=2, **keys):
    return {"name": name, "agility": agility, "h2h": 1, "energy_attack": 1, **keys}


def fireball(name, **keys):
    beam = {"name": "Beam", "stages": ["4d6x10"]}
    return {"name": name, "hp": 900, "ki": 300, "dex": 20, "specials": [beam], **keys}


def encounter_text(system, *fighters, **tables):
    return tomli_w.dumps({"system": system, "fighter": list(fighters), **tables})


def command_of(table, word, viewer=THE_GM):
    return next(offer for offer in table.view(viewer).commands if offer.verb == word)


def head_of(table):
    with table._store.reading() as fight:
        return fight.head


class Evening(Table):
    @classmethod
    def of(cls, system, *fighters, path=None, seed=1, real_dice=(), **tables):
        encounter = from_text(encounter_text(system, *fighters, **tables), "evening")
        return cls.new(encounter, path, seed=seed, real_dice=real_dice)

    def type(self, *lines, viewer=THE_GM):
        """Play the lines, and return what they told."""
        since = self.view(viewer).revision
        for line in lines:
            self.do(line, viewer)
        return self.told(viewer, since)

    def told(self, viewer=THE_GM, since=0):
        return "\n".join(event.text for event in events_of(self.story(viewer, since)))

    def refusal(self, line, viewer=THE_GM, question=None):
        before = self.view()
        with pytest.raises(Refused) as refused:
            self.do(line, viewer, question)
        assert self.view() == before
        return str(refused.value)

    def __getitem__(self, name):
        view = self.view()
        return next(piece for piece in view.fighters + view.things if piece.name == name)

    def health(self, name):
        return next(iter(self[name].meters.values())).now

    @property
    def waiting_on(self):
        return self.view().waiting_on

    @property
    def revision(self):
        return self.view().revision

    @property
    def state(self):
        return self._now()[1].state


def duel(**options):
    """Joe acts first, and Bo is within his reach."""
    return Evening.of("zt", zt("Joe", 50), zt("Bo"), **options)


def ki_battle(**options):
    """A Fireball fight at the first bid."""
    table = Evening.of("fireball", fireball("Kaku"), fireball("Cell"), **options)
    table.type("fire", "fire back")
    return table

"""Small sagas, for tests that type lines."""

import pytest

from kiai.encounter.loading import from_tables
from kiai.errors import KiaiError
from kiai.saga.saga import Saga
from kiai.saga.seats import THE_GM
from kiai.systems import SYSTEMS
from kiai.table.table import Table

PLAIN = {
    "zt": {"mental": 5, "physical": 15, "combat": 15, "move": 5, "fighting": 13, "power": 13},
    "combo": {"fighting": 4, "endurance": 4, "h2h": 2},
    "fireball": {"race": "Saiyan", "mnt": 12, "str": 30, "dex": 27, "stm": 25, "spd": 20},
}
A_FIGURE = {"zt": "fighting", "combo": "agility", "fireball": "dex"}

every_game = pytest.mark.parametrize("system", PLAIN)


def against(system, title="The ford", **tables):
    tables = {"system": system, "title": title, "fighter": [{"sheet": "Road Thug"}]} | tables
    return lambda party: from_tables(tables, "foes", party=party)


class Campaign(Saga):
    @classmethod
    def of(cls, folder, system, *names, seed=1, **keys):
        """The keys go on each sheet."""
        saga = cls.new(folder / "saga", SYSTEMS[system], "The Long Road", seed=seed)
        for name in names or ("Rook", "Bo"):
            saga.add({"name": name, **PLAIN[system], **keys})
        return saga

    def add(self, sheet):
        return self.do("add sheet.toml", files=lambda _: sheet)

    def player(self, name):
        with self.reading() as saga:
            return saga.player(name)

    def type(self, *lines, by=None):
        """Give the lines, and return what they told."""
        receipts = [self.do(line, self.player(by) if by else THE_GM) for line in lines]
        return "\n".join(line for each in receipts for line in (*each.told, *each.notes))

    def refusal(self, line, by=None):
        before = self.view()
        with pytest.raises(KiaiError) as refused:
            self.type(line, by=by)
        assert self.view() == before
        return str(refused.value)

    def view(self, viewer=THE_GM):
        with self.reading() as saga:
            return saga.view(viewer)

    def __getitem__(self, name):
        return next(each for each in self.view().characters if each.name == name)

    def health(self, name):
        return next(iter(self[name].meters.values()))

    def fight(self, *lines, **tables):
        """Start an episode, and play the lines in it."""
        table = Table.at(self.start(against(self.view().system, **tables), seed=1))
        for line in lines:
            table.do(line)
        return table

    def episode(self, *lines, **tables):
        """A whole one, which the party wins. Returns what its recording told."""
        self.fight(*lines, "end party", **tables)
        return self.type("record")

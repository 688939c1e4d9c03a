"""The commands that only look: at a sheet, or back over the fight."""

from collections.abc import Iterable

from kiai.commands.command import Ids
from kiai.errors import Refused
from kiai.kernel.edits.edit import fighters_among
from kiai.kernel.offers import AnyField
from kiai.kernel.state import REMOVED
from kiai.table.commands.command import TableCommand, TableContext, who
from kiai.table.output.recap import recap
from kiai.table.output.sheets import sheet_view


class ShowSheet(TableCommand, frozen=True, tag="sheet"):
    """Your own sheet: figures, techniques, items left, and conditions with their time left."""

    for_players = True

    who: Ids | None = None

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(at.fighters, optional=True)

    def run(self, at: TableContext) -> None:
        if self.who:
            fighters = fighters_among(at.state, self.who)
        elif at.viewer.gm:
            fighters = [at.snapshot.asked] if at.snapshot.is_waiting else []
        else:
            fighters = [each for each in at.viewer.fighters(at.state) if each.out != REMOVED]
        if not fighters:
            raise Refused("Whose sheet?")
        sheets = (sheet_view(at.system, at.state, each) for each in fighters)
        at.notes += (line for sheet in sheets for line in sheet.lines())


class ShowRecap(TableCommand, frozen=True, tag="recap"):
    """The fight so far: the biggest blow, each fall and form, and what each dealt and took."""

    for_players = True

    def run(self, at: TableContext) -> None:
        at.notes += recap(at.fight, at.viewer).lines()

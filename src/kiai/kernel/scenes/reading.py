"""From the names in a phrase to the ids that they have in one fight."""

from functools import cached_property
from typing import Any

from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel import when
from kiai.kernel.phrases import (
    EVERYONE,
    Clause,
    Known,
    read_phrase,
    read_whom,
    spelling,
    unknown,
)
from kiai.kernel.state import HOLDS, BaseState
from kiai.kernel.when import AnyWhen, OneWhen, Who
from kiai.names import fold, quoted, suggestion


class Names:
    """The state's script must have its sides and zones before anything is read."""

    def __init__(self, state: BaseState[Any], cues: list[str]) -> None:
        self._state, self._cues = state, cues

    @cached_property
    def _zones(self) -> list[str]:
        return [zone.name for zone in self._state.script.zones]

    @cached_property
    def _whos(self) -> dict[str, Who]:
        """A name that two share goes to the piece, or else to the group."""
        state, found = self._state, dict[str, tuple[str, Who]]()
        groups = ((group[0].sheet.name, group) for group in state.groups())
        for name, who in (
            *((each.name, Who((each.id,))) for each in state.pieces()),
            *((name, Who(tuple(f.id for f in group), group=name)) for name, group in groups),
            *((side, Who(side=id)) for id, side in enumerate(state.script.sides)),
            (EVERYONE, Who()),
        ):
            found.setdefault(fold(name), (name, who))
        return dict(found.values())

    @cached_property
    def known(self) -> Known:
        powers = self._state.powers
        forms = (name for me in self._state.fighters for name in powers.kit(me.sheet).forms)
        borne = dict.fromkeys((*powers.names("condition"), *powers.names("form"), *forms, *HOLDS))
        return {
            "who": list(self._whos),
            "zone": self._zones,
            "cue": self._cues,
            "condition or form": list(borne),
        }

    def when(self, typed: str) -> AnyWhen:
        clauses, joiner = read_phrase(typed, self.known)
        return when.joined(list(map(self._one, clauses)) or [when.FromRound(0)], joiner)

    def _one(self, clause: Clause) -> OneWhen:
        if clause.kind == "after":
            return when.AfterCue(self._cues.index(clause.what), clause.number)
        if not clause.who:
            return when.without_names(clause)
        whom = self._whos[clause.who], clause.some
        match clause.kind:
            case "health":
                return when.DownTo(*whom, clause.number)
            case "reaches":
                return when.Reaches(*whom, self._zones.index(clause.what))
            case "leaves":
                return when.Leaves(*whom, self._zones.index(clause.what))
            case "is":
                return when.Bears(*whom, clause.what)
        return when.Falls(*whom)

    def whom(self, typed: str) -> tuple[Who, int | None]:
        who, zone = read_whom(typed, self.known)
        return self._whos[who], self._zones.index(zone) if zone else None

    def fighter(self, typed: str) -> int:
        if not (name := spelling(typed, self.known["who"])):
            raise unknown("who", typed, [each.name for each in self._state.fighters])
        who = self._whos[name]
        if len(who.ids) != 1 or who.ids[0] < 0:
            raise Refused(f"{name} is not one fighter. Name one.")
        return who.ids[0]

    def side(self, typed: str) -> int:
        sides = self._state.script.sides
        if not (name := spelling(typed, sides)):
            raise Refused(f"There is no side {quoted(typed)}. {suggestion(typed, sides)}")
        return sides.index(name)


def read_lock(state: BaseState[Any], text: str) -> None:
    """A form has come into the fight with a `when`. If it names strangers, it waits for the GM."""
    sides = tuple(dict.fromkeys((*state.script.sides, *state.sides)))
    script = replace(state.script, cast=state.script.cast or len(state.fighters), sides=sides)
    state.script = script
    try:
        lock = Names(state, [cue.table.name for cue in script.cues]).when(text)
    except Refused:
        lock = when.GMSays()
    state.script = replace(script, locks=script.locks | {text: lock})

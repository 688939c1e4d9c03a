"""Joining the party: from a sheet, or as a character whom a player has made."""

import secrets
from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace

from kiai.commands.reading import Given, Words
from kiai.commands.words import take_name, unquoted
from kiai.contract.growth import XP
from kiai.encounter.adventures import MOST_HEROES
from kiai.encounter.loading import from_tables
from kiai.encounter.sheets import as_encounter
from kiai.errors import Refused, refuse_for
from kiai.journal.file import new_identity
from kiai.kernel.offers import AnyField, OneOf, Option, Text
from kiai.kernel.powers.library import Powers
from kiai.kernel.sheets import BaseSheet
from kiai.names import counted, fold, listed
from kiai.saga import quests
from kiai.saga.commands.command import SagaCommand, SagaContext, take_xp, xp_field
from kiai.saga.commands.growing import grow
from kiai.saga.creation import Choices, Wizard
from kiai.saga.naming import why_not_named
from kiai.saga.solo import SoloFight, between_fights, tables_in
from kiai.saga.state import Applicant, Member

MAX_MEMBERS = 100


def join(at: SagaContext, sheet: BaseSheet, player: str = "", xp: int = 0, key: str = "") -> None:
    system, state = at.system, at.state
    _check_newcomer(at, sheet.name)
    solo = SoloFight(system, state.setup, sheet)
    stocked = replace(sheet, items=tuple(map(solo.powers.stocked, sheet.items)))
    career = system.growth.begin(stocked).gaining(XP, xp)
    member = Member(
        len(state.members), player or secrets.token_hex(8), career, key=key or new_identity()
    )
    at.put(member.with_sheet(SoloFight(system, state.setup, career.sheet).wounded(sheet.now)))
    at.tell(f"{sheet.name} joins the party" + (f", with {xp:,} XP." if xp else "."))
    forms = [counted(len(sheet.forms), "form")] if sheet.forms else []
    if excesses := [*system.growth.excesses(solo.rested.sheet), *forms]:
        at.notes.append(
            f"Warning: {sheet.name} is past a new character's limits, with {'; '.join(excesses)}."
        )
    if state.open_episode:
        at.notes.append(f"{sheet.name} joins from the next episode on.")


def _check_newcomer(at: SagaContext, name: str) -> None:
    refuse_for(why_not_named(at.state, name))
    if len(at.state.members) >= MAX_MEMBERS:
        raise Refused(f"A saga may have at most {MAX_MEMBERS} characters.")
    if at.state.open_quest and len(at.state.present) >= MOST_HEROES:
        raise Refused(f"An adventure is for at most {MOST_HEROES} heroes.")


def _welcome(at: SagaContext, sheet: BaseSheet, player: str, xp: int, key: str = "") -> None:
    """A new character. With no GM to give a starting award, Kiai gives it, and spends it."""
    xp = xp if xp or at.state.has_gm else at.system.growth.starting_award
    join(at, sheet, player, xp, key)
    if not at.state.has_gm:
        grow(at, at.state.members[-1])
    quests.catch_up(at, at.state.members[-1])


class Enlist(SagaCommand, frozen=True, tag="add"):
    """Take a character into the party, from a sheet file."""

    at_fault = "file"

    file: str

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield Text("file", "sheet file", required=True)

    def run(self, at: SagaContext) -> None:
        system = at.system
        name = unquoted(self.file)
        ours = tables_in(at.system, at.state.setup)
        tables = as_encounter(at.files(name), name, system, ours)
        [sheet] = from_tables(tables, name, least_sides=1).setup.fighter
        if (sheet.count or 1) > 1:
            raise Refused(f"{name} is for a group. A character's sheet has no count.")
        join(at, between_fights(system, sheet))
        in_force, own = at.solo(at.state.members[-1]).powers, sheet.own or Powers()
        if overruled := [e.name for kind, e in own.entries() if in_force.own(kind, e.name) != e]:
            at.notes.append(f"{listed(overruled)} stays as the saga has it, not as on the sheet.")


class Propose(SagaCommand, frozen=True, tag="propose"):
    """A new character from the wizard, which has checked them. It is in no registry."""

    sheet: Any
    remark: str
    choices: Choices
    xp: int = 0
    """Only the GM may give it. Their character needs no accepting."""

    def run(self, at: SagaContext) -> None:
        if at.viewer.only_watches:
            raise Refused("A spectator's link makes no character.")
        if at.viewer.player is None:
            _welcome(at, self.sheet, "", self.xp)
            return
        others = tuple(each for each in at.state.applicants if not at.viewer.runs(each))
        declined = tuple(each for each in at.state.declined if not at.viewer.runs(each))
        at.state = replace(at.state, applicants=others, declined=declined)
        if not at.state.has_gm:
            _welcome(at, self.sheet, at.viewer.player, 0)
            return
        _check_newcomer(at, name := self.sheet.name)
        if any(fold(each.sheet.name) == fold(name) for each in others):
            raise Refused(f'The name "{name}" is taken.')
        applicant = Applicant(
            at.viewer.player, self.sheet, self.remark, new_identity(), self.choices
        )
        at.state = replace(at.state, applicants=(*others, applicant))
        at.tell(f"{name} asks to join the party.")


class AddCompanion(SagaCommand, frozen=True, tag="companion"):
    """Add a new hero, whom Kiai makes and plays."""

    for_players = True

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if at.gm or not at.state.has_gm else "Only the GM may add one"

    def run(self, at: SagaContext) -> None:
        seed = f"{at.saga.seed} companion {len(at.state.members)}"
        wizard = Wizard(at.system, at.state.setup, seed, partial(why_not_named, at.state))
        _welcome(at, wizard.completed(Choices()).sheet(), at.viewer.player or "", 0)
        at.put(newcomer := replace(at.state.members[-1], is_bot=True))
        grow(at, newcomer)


class TurnDown(SagaCommand, frozen=True, tag="decline"):
    """Turn down a character whom a player has made. The player may make another."""

    usage = "NAME"

    name: str

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if at.state.applicants else "Nobody is waiting to join"

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        names = (each.sheet.name for each in at.state.applicants)
        yield OneOf("name", "character", tuple(Option(name, name) for name in names))

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        named = [(each.sheet.name, each.sheet.name) for each in at.state.applicants]
        return {"name": take_name(words.left, named, "character who is waiting")}

    def _take(self, at: SagaContext) -> Applicant[Any]:
        [applicant] = [each for each in at.state.applicants if each.sheet.name == self.name]
        others = tuple(each for each in at.state.applicants if each is not applicant)
        at.state = replace(at.state, applicants=others)
        return applicant

    def run(self, at: SagaContext) -> None:
        applicant = self._take(at)
        at.state = replace(at.state, declined=(*at.state.declined, applicant))
        at.tell(f"The GM turns {self.name} down.")


class Admit(TurnDown, frozen=True, tag="accept"):
    """Let in a character whom a player has made, with any starting award."""

    usage = "NAME [XP]"

    xp: int = 0

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        return (*super().fields(at), xp_field(optional=True))

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        return super().read(at, words) | {"xp": take_xp(words)}

    def run(self, at: SagaContext) -> None:
        applicant = self._take(at)
        _welcome(at, applicant.sheet, applicant.player, self.xp, applicant.key)

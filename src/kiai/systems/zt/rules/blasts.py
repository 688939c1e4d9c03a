"""Power attacks: firing a blast at once, charging one, and keeping one going."""

from collections.abc import Iterable

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier, divide_up
from kiai.kernel.offers import AnyField, Number, SeveralOf
from kiai.kernel.powers.entries import color_of
from kiai.kernel.powers.telling import announce
from kiai.names import counted
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.beams import BlastAttack
from kiai.systems.zt.rules.cover import fully_covered
from kiai.systems.zt.rules.damage import Blow, lose_charge
from kiai.systems.zt.rules.ki import activate, ki_field, why_no_ki
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE, distance
from kiai.systems.zt.rules.targets import (
    Aimed,
    blast_field,
    target_options,
    why_sheltered,
    why_untargetable,
)
from kiai.systems.zt.sheets import PLAIN_BLAST, Blast
from kiai.systems.zt.state import Charge, Fight, Fighter, Kept, State, Thing, Vehicle, Verb


class _AimedBlast(Aimed, frozen=True):
    also: tuple[int, ...] = ()

    @classmethod
    def blast_fields(cls, state: State, me: Fighter, blasts: Iterable[Blast]) -> Iterable[AnyField]:
        yield from cls.aiming_fields(state, me, None)
        if any(blast.targets > 1 or (blast.area and not state.rules.positions) for blast in blasts):
            yield SeveralOf("also", "further target", target_options(state, me))

    def why_not_blast(self, state: State, me: Fighter, blast: Blast) -> str:
        if self.target in self.also:
            return "The same target is named twice"
        if len(self.also) >= blast.targets and not (blast.area and not state.rules.positions):
            return f"{blast.name} has at most {counted(blast.targets, 'target')}"
        if blast.bends and not self.through:
            return ""
        sheltered = (why_sheltered(state, state.target(id)) for id in self.also)
        return Aimed.why_not(self, state, me) or next(filter(None, sheltered), "")

    def unleash(self, fight: Fight, me: Fighter, blast: Blast, ki: int, phases: int = 0) -> None:
        state = fight.state
        if blast is not PLAIN_BLAST and not phases:
            announce(fight, me, blast)
        if blast.stream or blast.continuous:
            me.kept = Kept(blast, self.target, ki, state.phase, phases)
        modifiers: tuple[Modifier, ...] = ((blast.homing, "homing"), (phases, "stream kept up"))
        attack = BlastAttack(
            self.target,
            attacker=me.id,
            name=blast.name,
            deed=f"fires {blast.name} ({ki:,} ki)",
            skill="power",
            blow=Blow.of(state, me, blast, ki),
            modifiers=modifiers if blast.homing or phases else (),
            unexpected=self.unexpected or me.hidden,
            past_object=bool(blast.bends),
            blast=blast,
        )
        caught = self._caught_in_area(state, me, blast) if blast.area else ()
        if (self.also or caught) and (others := tuple(dict.fromkeys((*self.also, *caught)))):
            attack = replace(attack, others=(self.target, *others))
            fight.push_in_order(*(replace(attack, who=id) for id in others))
        attack.launch(fight, through=self.through)

    def _caught_in_area(self, state: State, me: Fighter, blast: Blast) -> Iterable[int]:
        """Everyone else near the target. A vehicle is caught once, for all who are in it."""
        if not state.rules.positions:
            return
        target = state.target(self.target)
        shielding = target.vehicle if isinstance(target, Fighter) else None
        on_foot = (fighter for fighter in state.fighters if fighter.vehicle is None)
        vehicles = (thing for thing in state.things if isinstance(thing, Vehicle))
        pieces: list[Fighter | Thing] = [*on_foot, *vehicles]
        for piece in pieces:
            near = distance(piece.at, target.at) <= blast.area * METRES_IN_A_MOVE
            exempt = piece.id in (me.id, me.vehicle, target.id, shielding)
            if near and not exempt and (blast.bends or not fully_covered(state, piece)):
                yield piece.id


class FireBlast(_AimedBlast, frozen=True, tag="blast"):
    """Fire a blast: a Power AT against its ki to activate it, and another to hit."""

    ki: int = 0
    blast: str = PLAIN_BLAST.name

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_no_ki(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        target, *rest = cls.blast_fields(state, me, me.sheet.blasts)
        return target, ki_field(me), blast_field(me), *rest

    def why_not(self, state: State, me: Fighter) -> str:
        return self.why_not_blast(state, me, me.sheet.blast(self.blast))

    def perform(self, fight: Fight, me: Fighter) -> None:
        blast = me.sheet.blast(self.blast)
        if ki := activate(
            fight, me, f"readies {blast.name}", blast, self.ki, blast.surcharge, at_once=True
        ):
            self.unleash(fight, me, blast, ki)


class ChargeBlast(Verb, frozen=True, tag="charge"):
    """Build a blast over several actions. Your reactions are halved meanwhile."""

    ki: int
    blast: str = PLAIN_BLAST.name

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_no_ki(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        ki = ki_field(me)
        most = me.pool - me.charge.upkeep if me.charge else 2 * me.pool // 3
        amount = f"More than {most:,}" if most > 0 else "That"
        yield replace(
            ki,
            sensible=max(1, min(ki.sensible or 0, most)),
            caution=f"{amount} leaves too little in the Pool to hold the charge next phase",
        )
        if not me.charge:
            yield blast_field(me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        charge = me.charge or Charge(me.sheet.blast(self.blast), 0, divide_up(self.ki, 2))
        surcharge = 0 if me.charge else charge.blast.surcharge
        if ki := activate(
            fight, me, f"charges {charge.blast.name}", charge.blast, self.ki, surcharge
        ):
            me.charge = replace(charge, ki=charge.ki + ki)
            fight.detail("{}'s charge holds{:secret}.", me, f" {me.charge.ki:,} ki")
            if me.pool < me.charge.upkeep:
                fight.confide(
                    "{0} will lose it next phase, unless the Pool has {1} ki by then.{0:pool}",
                    *(me, me.charge.upkeep),
                )
        else:
            lose_charge(fight, me)


def hold_charge(fight: Fight, me: Fighter) -> None:
    """Each later phase, a charge costs half of its first step."""
    assert me.charge
    if me.pool < me.charge.upkeep:
        fight.tell("{} has too little ki in the Pool to hold the charge.", me)
        lose_charge(fight, me)
    else:
        me.pool -= me.charge.upkeep
        fight.tell("{0} holds the charge for {1} ki.{0:pool}", me, me.charge.upkeep)


class FireCharge(_AimedBlast, frozen=True, tag="fire"):
    """Fire the blast that you have charged. It needs no further activation."""

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if me.charge else f"{me.name} has charged nothing. To fire at once, use blast"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        return cls.blast_fields(state, me, [me.charge.blast] if me.charge else me.sheet.blasts)

    def why_not(self, state: State, me: Fighter) -> str:
        assert me.charge
        return self.why_not_blast(state, me, me.charge.blast)

    def perform(self, fight: Fight, me: Fighter) -> None:
        assert me.charge
        charge = me.charge
        me.charge = None
        self.unleash(fight, me, charge.blast, charge.ki + charge.lent)


def _why_not_kept(state: State, me: Fighter, kept: Kept) -> str:
    target = state.target(kept.target)
    if kept.phase == state.phase:
        return f"{kept.blast.name} can go on in the next phase, not in this one"
    if target.out or not me.sees(target):
        return f"The target of {kept.blast.name} has gone"
    return why_untargetable(me, target) or (
        "" if kept.blast.bends else why_sheltered(state, target)
    )


class Sustain(Verb, frozen=True, tag="sustain"):
    """Keep a stream on its target: the same ki again, at +1 to hit for each phase."""

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if not me.kept or not me.kept.blast.stream:
            return f"{me.name} has no stream going"
        short = f"Keeping it up costs {me.kept.ki:,} ki" if me.pool < me.kept.ki else ""
        return _why_not_kept(state, me, me.kept) or short

    def perform(self, fight: Fight, me: Fighter) -> None:
        kept = me.kept
        assert kept
        me.pool -= kept.ki
        fight.tell("{0} keeps {1} up.{0:pool}", me, kept.blast.name, ruling="stream")
        _AimedBlast(kept.target).unleash(fight, me, kept.blast, kept.ki, kept.phases + 1)


class Pour(Verb, frozen=True, tag="pour"):
    """After a continuous blast has hit, pour up to half its ki in again, with no roll."""

    aliases = ("continue",)

    ki: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if not me.kept or not me.kept.pouring or me.kept.ki < 2:
            return f"{me.name} has no continuous blast on a target"
        return _why_not_kept(state, me, me.kept) or why_no_ki(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        most = min(me.pool, me.kept.ki // 2 if me.kept else 0)
        yield Number("ki", "ki", 1, most, most, "half the first ki, if the Pool allows")

    def perform(self, fight: Fight, me: Fighter) -> None:
        state, kept = fight.state, me.kept
        assert kept
        target = state.target(kept.target)
        me.pool -= self.ki
        me.kept = replace(kept, phase=state.phase)
        fight.tell(
            "{0} pours {1} more ki of {2} into {3}.{0:pool}",
            *(me, self.ki, kept.blast.name, target),
            deed=facts.Attacks(me, target, kept.blast.name, True, color_of(kept.blast.color), True),
        )
        blow, deed = Blow.of(state, me, kept.blast, self.ki), f"pours {kept.blast.name} on"
        poured = BlastAttack(
            target.id,
            attacker=me.id,
            name=kept.blast.name,
            deed=deed,
            skill="power",
            blow=blow,
            blast=kept.blast,
        )
        Attack.land(poured, fight)

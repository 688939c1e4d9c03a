"""A blast on its way, the counterblast that may meet it, and the Beam Battle of two streams."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import divide_up, total_of
from kiai.kernel.events import Part, hit_or_miss
from kiai.kernel.facts import Deed
from kiai.kernel.offers import AnyField, Number, Offer
from kiai.kernel.powers.entries import color_of
from kiai.kernel.powers.telling import announce
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.damage import (
    BEAM_BATTLE,
    end_beam_battle,
    in_dice,
    lose_beam,
    lose_charge,
)
from kiai.systems.zt.rules.ki import activate, after_backfire, ki_field, why_no_ki
from kiai.systems.zt.rules.reactions import Counterblast
from kiai.systems.zt.rules.rolls import AT
from kiai.systems.zt.sheets import Blast
from kiai.systems.zt.state import Beam, Fight, Fighter, State, Verb

LAST_CHECK = 4
_COUNTERED = Part("Countered.", "failure")
Verdict: TypeAlias = Literal["fizzles", "too late", "meets it"]
_VERDICTS: dict[Verdict, Part] = {
    "fizzles": Part("It fizzles.", "failure"),
    "too late": Part("It is too slow to meet the attack, and is wasted.", "failure"),
    "meets it": Part("It fires, and meets the attack.", "success"),
}


def judge_counterblast(attack: AT, roll: AT, dv: int) -> Verdict:
    """One Power AT must both activate the counterblast and, with cover, beat the attack."""
    if not (roll.automatic > 0 if roll.automatic else roll.before_cover >= dv):
        return "fizzles"
    return "too late" if attack.prevails_over(roll) else "meets it"


class BlastAttack(Attack, frozen=True, kw_only=True, tag="blast attack"):
    blast: Blast

    def on(self, state: State, target: int, *, hit: bool) -> Deed:
        deed = Attack.on(self, state, target, hit=hit)
        return replace(deed, color=color_of(self.blast.color), ranged=True)

    def offer(self, state: State, verb: type[AnyVerb]) -> Offer:
        """A counterblast puts forward no more ki than it takes to cancel this one."""
        offer = Attack.offer(self, state, verb)
        if verb is not Counterblast or not offer.fields:
            return offer
        (ki, *rest), enough = offer.fields, divide_up(self.blow.dice, state.rules.dice_per_ki)
        assert isinstance(ki, Number)
        return replace(offer, fields=(replace(ki, sensible=min(ki.sensible or 1, enough)), *rest))

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        return "" if verb is Counterblast else Attack.bars(self, state, verb)

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        if isinstance(verb, Counterblast):
            self._counter(fight, verb)
        else:
            Attack.answer(self, fight, verb)

    def _counter(self, fight: Fight, verb: Counterblast) -> None:
        state = fight.state
        me, attack = state.fighters[self.who], self.roll(fight)
        if attack.automatic:
            self.resolve(fight, self.tell_triple(fight, attack))
            return
        blast = me.sheet.blast(verb.blast)
        me.pool -= verb.ki
        roll, dv = self.react(fight, me, "power"), verb.ki + blast.surcharge
        verdict = judge_counterblast(attack, roll, dv)
        on_target = attack.meets(total_of(roll.cover))
        met = verdict == "meets it"
        result = _COUNTERED if met else hit_or_miss(on_target)
        self.tell_rolls(fight, attack, me, "counterblast", roll, result, hit=on_target and not met)
        announce(fight, me, blast)
        fight.detail(
            "{0}'s {1} ({2} ki) needed {3} before cover. {4}{0:pool}",
            *(me, blast.name, verb.ki, dv, _VERDICTS[verdict]),
            ruling="counterblast",
        )
        if verdict == "fizzles":
            fight.also(facts.Charges(me, name=blast.name, hit=False))
        elif verdict == "too late":
            fight.tell("{} is too slow with {}.", me, blast.name)
        ki = 0 if verdict == "fizzles" else after_backfire(fight, me, roll, verb.ki)
        match verdict:
            case "fizzles" | "too late":
                self.resolve(fight, on_target)
            case "meets it" if blast.stream and self.can_lock(state):
                self._lock(fight, me, blast, ki)
            case "meets it":
                self._cancel(fight, me, ki, on_target=on_target)

    def _cancel(self, fight: Fight, me: Fighter, ki: int, *, on_target: bool) -> None:
        state = fight.state
        cancelled = min(self.blow.dice, ki * state.rules.dice_per_ki)
        fight.detail("{} cancels {} of its {}.", me, cancelled, in_dice(self.blow.dice))
        fight.also(facts.Clashes(state.fighters[self.attacker], me, "counterblast"))
        rest = replace(self.blow, dice=self.blow.dice - cancelled)
        if rest.dice and on_target:
            replace(self, blow=rest).land(fight)
        elif rest.dice:
            fight.detail("The rest falls short of {}'s cover, and misses.", me)

    def can_lock(self, state: State) -> bool:
        ends = state.fighters[self.who], state.fighters[self.attacker]
        busy = any(f.beam or f.down or f.held_by is not None or f.holding is not None for f in ends)
        return self.blast.stream and not busy and self.blow.dice >= state.rules.dice_per_ki

    def _lock(self, fight: Fight, me: Fighter, blast: Blast, ki: int) -> None:
        state = fight.state
        attacker = state.fighters[self.attacker]
        lose_charge(fight, me)
        attacker.beam = Beam(
            self.blast, me.id, self.blow.dice // state.rules.dice_per_ki, state.phase
        )
        me.beam = Beam(blast, attacker.id, ki, state.phase)
        attacker.kept = me.kept = None
        state.clashed = True
        fight.tell(
            "The streams lock in a Beam Battle: {} {} ki, {} {} ki.",
            *(attacker, attacker.beam.ki, me, ki),
            deed=facts.Clashes(attacker, me, BEAM_BATTLE),
            ruling="beam-battle",
        )

    def land(self, fight: Fight) -> None:
        attacker = fight.state.fighters[self.attacker]
        if attacker.kept and attacker.kept.target == self.who:
            attacker.kept = replace(attacker.kept, hit=True)
        if fight.events is not None:
            target, dice = fight.state.target(self.who), in_dice(self.blow.dice)
            fight.detail("It strikes {} with {}.", target, dice, ruling="dice-per-ki")
        Attack.land(self, fight)


def _why_no_beam(me: Fighter) -> str:
    return "" if me.beam else f"{me.name} is not in a Beam Battle"


class Feed(Verb, frozen=True, tag="feed"):
    """Feed ki into your beam, with a Power AT against it."""

    aliases = ("push", "spend")

    ki: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_no_beam(me) or why_no_ki(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield ki_field(me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        assert me.beam
        if ki := activate(fight, me, f"feeds {self.ki:,} ki into the beam", None, self.ki):
            me.beam = replace(me.beam, ki=me.beam.ki + ki)
            tell_strength(fight, me)


def tell_strength(fight: Fight, me: Fighter) -> None:
    if me.beam and fight.events is not None:
        pushing = facts.Clashes(me, fight.state.fighters[me.beam.rival], BEAM_BATTLE)
        fight.detail("{}'s beam now holds {} ki.", me, me.beam.strength, deed=pushing)


class GiveWay(Verb, frozen=True, tag="give way"):
    """Let go of your beam, and take the whole of your rival's."""

    aliases = ("let go",)

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_no_beam(me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.tell("{} lets go of the beam.", me)
        lose_beam(fight, me)


def check_beam_battle(fight: Fight, me: Fighter) -> None:
    """Compare the beams as a phase ends. Double wins at once, and at the last any lead does."""
    assert me.beam
    rival = fight.state.fighters[me.beam.rival]
    assert rival.beam
    checks = fight.state.phase - me.beam.since
    if not checks:
        return
    mine, theirs = me.beam.strength, rival.beam.strength
    winner, loser = (me, rival) if mine >= theirs else (rival, me)
    low, high = sorted((mine, theirs))
    deed = facts.Clashes(winner, loser, BEAM_BATTLE)
    if high < 2 * low and checks < LAST_CHECK:
        fight.tell("The beams hold: {} {} ki, {} {} ki.", winner, high, loser, low, deed=deed)
        return
    if high == low:
        fight.tell("The beams of {} and {} cancel out.", me, rival, ruling="beam-battle", deed=deed)
    else:
        fight.tell(
            "{}'s beam overwhelms {}'s, {} ki to {}.",
            *(winner, loser, high, low),
            deed=deed,
            ruling="beam-battle",
        )
    end_beam_battle(fight, winner, loser, high - low)

"""How the tactician meets an attack."""

from kiai.contract.reactions import call_for_a_shield
from kiai.kernel.arithmetic import divide_up, total_of
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.beams import BlastAttack
from kiai.systems.zt.rules.boosts import Mach, cost_of_mach
from kiai.systems.zt.rules.grabs import GrabAttack
from kiai.systems.zt.rules.ki import Deflect, IronSkin, iron_skin_defense, safe_ki
from kiai.systems.zt.rules.reactions import HIGHER_MACH, Counterblast, Evade, Resist, mach_of
from kiai.systems.zt.rules.rolls import skill_total
from kiai.systems.zt.sheets import PLAIN_BLAST
from kiai.systems.zt.state import Fighter, State
from kiai.systems.zt.tactics.worth import odds, worth_against

_EVADE, _RESIST = Evade(), Resist()
_MOST_KI_FOR_MACH = 4


def react(state: State, me: Fighter, attack: Attack) -> AnyVerb:
    if isinstance(attack, GrabAttack):
        return _keep_pace(state, me, attack) or _RESIST
    if state.rules.teamwork:
        damage = worth_against(state, attack.blow.dice, me)
        if call := call_for_a_shield(state, attack, damage):
            return call
    if me.pool and type(attack) is BlastAttack and (lock := _lock_beams(state, me, attack)):
        return lock
    if not me.pool or (damage := worth_against(state, attack.blow.dice, me)) * 4 < me.hits:
        return _EVADE
    if verb := _keep_pace(state, me, attack):
        return verb
    attacker, techniques = state.fighters[attack.attacker], me.sheet.techniques
    needed = divide_up(attack.blow.dice, state.rules.dice_per_ki)
    if not attack.off_guard(state):
        bonus = skill_total(attacker, attack.skill) // 10 + total_of(attack.modifiers)
        dv = total_of(attack.cover(state))
        if damage < me.hits and odds(bonus, skill_total(me, "evasion") // 10, dv) < 0.25:
            return _EVADE
        if "deflection" in techniques and not me.deflection and 3 * me.pool >= 2 * needed:
            return Deflect(min(needed, me.pool, safe_ki(me)))
        if "iron skin" in techniques and 2 * iron_skin_defense(state, me.pool) > damage:
            return IronSkin(min(me.pool, int(damage) // iron_skin_defense(state, 1) + 1))
    if isinstance(attack, BlastAttack) and 3 * me.pool >= 2 * needed:
        # A dodge stops the whole blast and costs nothing, so Power must be much the better roll.
        if skill_total(me, "power") >= skill_total(me, "evasion") + 20:
            stream = next((blast for blast in me.sheet.blasts if blast.stream), PLAIN_BLAST)
            return Counterblast(min(me.pool, safe_ki(me, stream)), stream.name)
    return _EVADE


def _lock_beams(state: State, me: Fighter, attack: BlastAttack) -> Counterblast | None:
    """A stream is met with a stream, if Power is as good a roll as Evasion and the ki will do."""
    stream = next((blast for blast in me.sheet.blasts if blast.stream), None)
    if not (stream and attack.can_lock(state)) or me.power_total < skill_total(me, "evasion"):
        return None
    ki = min(me.pool, safe_ki(me, stream))
    is_enough = 3 * ki * state.rules.dice_per_ki >= attack.blow.dice
    return Counterblast(ki, stream.name) if is_enough and not me.why_barred(Counterblast) else None


def _keep_pace(state: State, me: Fighter, attack: Attack) -> Mach | None:
    """Matching the attacker's Mach is a free action, and saves the reaction from being halved."""
    speed = mach_of(state, state.fighters[attack.attacker])
    if (
        not speed
        or speed <= me.mach
        or attack.off_guard(state) != [HIGHER_MACH]
        or Mach.barred(state, me)
    ):
        return None
    return (
        Mach(speed) if cost_of_mach(state, me, speed) <= min(me.pool, _MOST_KI_FOR_MACH) else None
    )

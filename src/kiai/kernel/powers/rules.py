"""What a system says of its own, so that the shared powers work in it. The defaults do for one
that has no map and no armor.
"""

from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from kiai.kernel.arithmetic import DAMAGE
from kiai.kernel.powers.entries import Form, Technique
from kiai.kernel.powers.quantities import Takes

if TYPE_CHECKING:
    from kiai.kernel.fight import Fight
    from kiai.kernel.scenes.tables import Zone
    from kiai.kernel.state import BaseFighter, BaseState
    from kiai.kernel.steps import AnyVerb

StateT = TypeVar("StateT", bound="BaseState[Any]")
FighterT = TypeVar("FighterT", bound="BaseFighter")


class PowerRules(Generic[StateT, FighterT]):
    usual_dv: ClassVar[int] = 10
    """What an escape must meet, if no roll brought the condition."""
    paces: ClassVar[tuple[Takes, ...]] = ("action", "free")
    more_skills: ClassVar[tuple[str, ...]] = ()
    """The skills that an entry may name, beside a fighter's `SKILLS`."""
    more_figures: ClassVar[tuple[str, ...]] = ()
    """The figures that an entry may change, beside a sheet's. `refresh` reads them."""

    covers: ClassVar[tuple[str, ...]] = ()
    """The kinds of cover that a zone may give."""

    # Figures

    def outfitted(self, state: StateT, written: Any) -> Any:
        """The sheet with whatever it takes from the encounter's tables."""
        return written

    # Who can be reached

    def why_out_of_range(
        self, state: StateT, me: FighterT, other: FighterT, range: int | None
    ) -> str:
        return ""

    def why_out_of_reach(self, state: StateT, me: FighterT, other: FighterT) -> str:
        return ""

    def why_cannot_come(self, state: StateT, ally: FighterT, me: FighterT) -> str:
        """Why the ally is not within a move."""
        return ""

    def step_in(self, state: StateT, ally: FighterT, me: FighterT) -> None:
        """Put an ally who shields where the target stands."""

    def entangled(self, state: StateT, me: FighterT) -> list[int]:
        """Whoever holds them, is held by them or is with them."""
        ids = [me.carrier, *me.burdens]
        ids += [effect.by for effect in me.effects if effect.trait and effect.trait.escape]
        for other in state.fighters:
            if any(e.by == me.id and e.trait and e.trait.escape for e in other.effects):
                ids.append(other.id)
        return [id for id in ids if id is not None]

    def way_to(self, state: StateT, me: FighterT, zone: "Zone") -> "AnyVerb | None":
        """On a board, the move that best heads for the zone, if any gets nearer."""
        return None

    def push(self, fight: "Fight[StateT]", me: FighterT, by: FighterT, spaces: int) -> None:
        """On a board, a blow in a ring. A game with knockback of its own does nothing."""

    # What it takes
    def why_unsuited(self, me: FighterT, entry: Form | Technique) -> str:
        """Why it is not for them, however rested they are. `why_not_now` must say so too."""
        return ""

    def for_anyone(self, entry: Any) -> Any:
        """With the keys that take away every reason for it to be unsuited."""
        return entry

    def why_not_now(self, state: StateT, me: FighterT, entry: Form | Technique) -> str:
        """Any reason of the system's own."""
        return ""

    def pay(self, state: StateT, me: FighterT, technique: Technique) -> str:
        """Pay any cost of the system's own, and return it in words."""
        return ""

    # What it does

    def launch(
        self, fight: "Fight[StateT]", me: FighterT, technique: Any, target: FighterT
    ) -> bool:
        """Whether the system takes it from here, as one of its own attacks."""
        return False

    def strike(
        self, fight: "Fight[StateT]", me: FighterT, target: FighterT, technique: Any
    ) -> None:
        """Damage, through the usual protection."""
        roll = fight.roll_formula(me, DAMAGE, technique.harm, me.modifiers(DAMAGE))
        fight.detail("Damage: {}.", roll)
        self.suffer(fight, target, max(0, roll.total), me)

    def suffer(self, fight: "Fight[StateT]", me: FighterT, amount: int, by: FighterT) -> None:
        """Damage that nothing protects from, and the fall that may follow."""
        fight.wound(me, amount, by)
        fight.detail(f"{{0}} takes {{1:damage}}.{{0:{me.health_key}}}", me, amount)
        if not me.health:
            fight.tell("{} is knocked out.", me)
            fight.take_out(me, "knocked out")

    def damage_for_energy(self, state: StateT, lent: int) -> int:
        """What energy adds to a technique, when it is lent while that is being gathered."""
        return lent

    def also_lands(self, fight: "Fight[StateT]", technique: Any, target: FighterT) -> None:
        """Whatever the system's own keys of a technique do."""

    def entered_form(self, fight: "Fight[StateT]", me: FighterT) -> None: ...

    def overcome(self, fight: "Fight[StateT]", me: FighterT) -> None:
        """Drop whatever a fighter who can no longer act was keeping up."""

    # What it is likely to do

    def harm_to(
        self, state: StateT, me: FighterT, technique: Any, target: FighterT
    ) -> tuple[float, int]:
        """The usual and the greatest damage of a technique that hits."""
        harm = technique.harm
        return (harm.twice_the_mean / 2, harm.most) if harm else (0, 0)

"""How a game's verbs are put before a player: in groups, and with what each spends and does."""

from collections.abc import Collection, Iterable, Mapping
from typing import ClassVar, Generic, Literal, TypeAlias

from msgspec import Struct

from kiai.contract.duties import duty_of
from kiai.kernel.arithmetic import Modifier
from kiai.kernel.powers.entries import Technique, quantity_of
from kiai.kernel.powers.forms import Revert, Transform, forms_of
from kiai.kernel.powers.sentences import describe
from kiai.kernel.powers.set_pieces import left_to_gather
from kiai.kernel.powers.teamwork import Called, JoinIn, Lend, Shield
from kiai.kernel.powers.techniques import Usable, Use, may_be_named, usables
from kiai.kernel.scenes.zones import HeadFor
from kiai.kernel.state import BaseFighter, FighterT, StateT
from kiai.kernel.steps import AnyVerb
from kiai.names import counted, listed

Group: TypeAlias = Literal["attack", "ki", "move", "other"]
_NAMING: dict[type[AnyVerb], str] = {Use: "what", HeadFor: "zone"}


class Caption(Struct, frozen=True):
    """One way of answering, in a few words."""

    name: str = ""
    cost: str = ""
    """All that it spends, other than the action."""
    does: str = ""
    about: str = ""
    """A sentence or two, in place of the verb's help."""
    group: Group | None = None
    at: tuple[int, ...] | None = None
    """Those whom it is meant for, if its form offers more. With none, it needs no target."""
    is_a_long_shot: bool = False
    """Whether it is seldom worth doing as things are, and so is never put forward."""


class Playbook(Generic[StateT, FighterT]):
    groups: ClassVar[Mapping[Group, Collection[type[AnyVerb]]]] = {}
    """The most usual of each comes first. A verb that is in none is among the others."""
    foremost: ClassVar[Collection[type[AnyVerb]]] = ()
    """The reactions that go before their question's others."""
    naming: ClassVar[Mapping[type[AnyVerb], str]] = {}
    """For a verb, the field whose options are each a move of their own."""

    def group_of(self, verb: type[AnyVerb]) -> Group:
        shared: Group = "ki" if issubclass(verb, Transform | Revert | Lend) else "other"
        shared = "move" if verb is HeadFor else shared
        return next((group for group, verbs in self.groups.items() if verb in verbs), shared)

    def field_naming(self, verb: type[AnyVerb]) -> str:
        shared = "form" if issubclass(verb, Transform) else _NAMING.get(verb, "")
        return self.naming.get(verb, shared)

    def with_meanings(self, figures: dict[str, int | str]) -> dict[str, int | str]:
        """A sheet's figures, each with what it does to a roll if that is not plain."""
        return figures

    def against(self, state: StateT, me: FighterT, verb: AnyVerb) -> str:
        """What will count against its roll."""
        return ""

    def caption(self, state: StateT, me: FighterT, verb: AnyVerb) -> Caption:
        """Any target in `verb` is a stand-in."""
        match verb:
            case Transform():
                form = forms_of(state, me)[verb.form]
                return Caption(form.name, energy(me, form.cost), "a form", describe(form, type(me)))
            case Use():
                usable = usables(state, me)[verb.what]
                technique, is_aimed = usable.technique, usable.technique.aimed_at in ("ally", "foe")
                if left := left_to_gather(me, technique):
                    name, about = f"Gather {technique.name}", describe(technique, type(me))
                    return Caption(name, "", f"ready in {counted(left, 'action')}", about, "ki", ())
                named = may_be_named(state, me, technique) if is_aimed else ()
                return Caption(
                    technique.name,
                    _cost_of(me, usable),
                    _gist(technique),
                    describe(technique, type(me)),
                    "attack" if technique.is_hostile else "other",
                    tuple(each.id for each in named),
                )
            case HeadFor():
                name = f"Head for {state.script.zones[verb.zone].name}"
                errand = duty_of(state, me).errand
                return Caption(name, is_a_long_shot=errand != verb.zone)
            case Lend():
                return Caption(cost=energy(me, verb.amount))
            case JoinIn():
                is_new = not state.asking(Called).threat(state).is_helping(state, me.id)
                return Caption(
                    cost=costs(energy(me, verb.amount), "your next action" if is_new else "")
                )
            case Shield():
                return Caption(cost="your next action")
        return Caption()


def energy(me: BaseFighter, amount: int | None) -> str:
    return f"{amount:,} {me.ENERGY}" if amount else ""


def penalties(modifiers: Iterable[Modifier]) -> str:
    return costs(*(f"{amount} {label}" for amount, label in modifiers if amount < 0))


def costs(*each: str) -> str:
    return ", ".join(filter(None, each))


def _cost_of(me: BaseFighter, usable: Usable) -> str:
    left = usable.left(me)
    one = "" if left is None else f"{left:,} left"
    return costs(energy(me, usable.technique.cost), *usable.technique.own_prices(), one)


def _gist(technique: Technique) -> str:
    if technique.harm:
        return str(technique.harm)
    if healing := quantity_of(technique.heals):
        return f"heals {healing}"
    return f"leaves them {listed(technique.gives)}" if technique.gives else ""

"""Making a character by the game's own rules, from whatever has been chosen so far."""

import random
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import filterfalse, permutations
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kiai import values
from kiai.contract.growth import Allotment, Style, Subject
from kiai.contract.signatures import COLORS, KINDS, SignatureMove
from kiai.contract.system import AnySystem
from kiai.encounter.sheets import as_written
from kiai.encounter.walk import read_as
from kiai.errors import Refused, blaming
from kiai.kernel.arithmetic import clamp
from kiai.kernel.dice import SeededDice
from kiai.kernel.edits.gifts import on_offer
from kiai.kernel.looks import Look
from kiai.kernel.powers.sentences import describe
from kiai.kernel.records import MAX_NAME, MAX_NOTE, MAX_TITLE
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.names import Lookup, counted, keyword, label, matches, pick
from kiai.saga import purchases
from kiai.saga.solo import SoloFight

NAMES = (
    "Anise", "Barley", "Caper", "Chive", "Clove", "Cress", "Daikon", "Endive", "Fennel", "Ginkgo",
    "Jicama", "Kohl", "Lentil", "Lovage", "Millet", "Nettle", "Okra", "Orzo", "Parsnip", "Quince",
    "Ramson", "Saffron", "Sorrel", "Sumac", "Taro", "Udon", "Wasabi", "Yarrow", "Yuzu", "Zest",
)  # fmt: skip
_EPITHETS = (
    "Dawn", "Howling", "Meteor", "Hornet", "Thunder", "Sky", "Comet", "Midnight", "Magpie",
    "Mountain", "Iron", "Tiger", "Typhoon", "Ember", "Glacier", "Lotus",
)  # fmt: skip
_MOVES = {
    "Cannon": "beam", "Wave": "beam", "Shower": "barrage", "Storm": "barrage", "Lance": "shot",
    "Splitter": "shot", "Fist": "rush", "Drums": "rush", "Sunrise": "flash", "Glint": "flash",
    "Stance": "guard", "Kettle": "guard",
}  # fmt: skip
SIGNATURES = {f"{epithet} {move}" for epithet in _EPITHETS for move in _MOVES}
"""So many that two friends are seldom dealt the same."""
_SHOUTS = ("Hyaaah!", "Eat this!", "Stand back!", "Here goes everything!", "This one is for lunch!")
_NAMELESS = "This character"
_EVEN_SHARE = 0.85
"""The share of the spare points that follow a style exactly. Chance places the rest."""


class Choices(Struct, frozen=True):
    name: str = ""
    race: str = ""
    throw: int = 1
    """How many times the dice have been rolled."""
    real_dice: bool = False
    """Whether rolled figures are as `figures` has them."""
    figures: dict[str, int] = {}
    picks: tuple[str, ...] = ()
    signature: SignatureMove = SignatureMove()
    look: Look = Look()
    background: str = ""


class Wizard:
    """`seed` fixes the dice, so that nobody rolls again without it being counted."""

    def __init__(
        self,
        system: AnySystem,
        setup: BaseSetup[Any],
        seed: object,
        why_not_named: Callable[[str], str] = lambda _: "",
    ) -> None:
        self.system, self.setup, self.seed = system, setup, seed
        self.why_not_named = why_not_named

    def design(self, choices: Choices) -> "Design":
        return Design(self, replace(choices, race=self._race(choices.race)))

    def _race(self, typed: str) -> str:
        growth = self.system.growth
        if not growth.styles(typed):
            raise Refused(f"{self.system.title} has no rules for making a character.")
        if typed and not growth.races:
            raise Refused(f"{self.system.title} has no races.")
        if not typed:
            return next(iter(growth.races), "")
        typed = growth.other_names.get(keyword(typed), typed)
        races = [(race, race) for race in growth.races]
        longer = [race for race in growth.races if keyword(typed).startswith(keyword(race))]
        return longer[0] if longer and not matches(typed, races) else pick(typed, races, "race")

    def surprise(self, choices: Choices) -> "Design":
        """Another character altogether, but for whatever someone has typed."""
        name, move = choices.name, choices.signature
        own = Choices(
            name if name not in NAMES else "",
            throw=choices.throw + 1,
            signature=move if move.name not in SIGNATURES else SignatureMove(),
            background=choices.background,
        )
        return self.completed(own)

    def completed(self, choices: Choices) -> "Design":
        """With a sound choice for whatever is still open, and a name that is not taken."""
        growth, chance = self.system.growth, random.Random(f"{self.seed} {choices.throw}")
        names = list(filterfalse(self.why_not_named, NAMES)) or list(
            filterfalse(self.why_not_named, map(" ".join, permutations(NAMES, 2)))
        )
        name, race = chance.choice(names), chance.choice(growth.races or [""])
        move = chance.choice(list(_MOVES))
        flourish = random.Random(f"{self.seed} {choices.throw} {move}")
        epithet, color, shout = map(flourish.choice, (_EPITHETS, COLORS, _SHOUTS))
        signature = SignatureMove(f"{epithet} {move}", _MOVES[move], color, shout)
        design = self.design(
            replace(
                choices,
                name=choices.name or name,
                race=choices.race or race,
                signature=choices.signature if choices.signature.name else signature,
            )
        )
        style = chance.choice(growth.styles(design.choices.race))
        figures = dict(choices.figures if design.has_rolled_figures else design.figures)
        for budget in design.budgets:
            _spend(budget, figures, style, chance)
        design = self.design(replace(design.choices, figures=figures))
        for name in style.favorites:
            if design.room > 0 and name in design.on_offer and name not in design.choices.picks:
                design = self.design(replace(design.choices, picks=(*design.choices.picks, name)))
        return design


def _spend(budget: Allotment, figures: dict[str, int], style: Style, chance: random.Random) -> None:
    if budget.total is None:
        return
    spare = budget.total - sum(figures[each.key] for each in budget.figures)
    for point in range(spare):
        free = [each for each in budget.figures if figures[each.key] < each.high]
        wanted = [each for each in free if style.weights.get(each.key)] or free
        weights = [style.weights.get(each.key, 1) for each in wanted]
        if point < int(_EVEN_SHARE * spare):
            needs = [w / (figures[f.key] - f.low + 1) for f, w in zip(wanted, weights, strict=True)]
            figure = wanted[needs.index(max(needs))]
        else:
            [figure] = chance.choices(wanted, weights)
        figures[figure.key] += 1


class Design:
    """A character as far as they are made. A figure that is out of bounds is brought within."""

    def __init__(self, wizard: Wizard, choices: Choices) -> None:
        self._wizard, self.system, self.choices = wizard, wizard.system, choices
        dice = SeededDice(f"{wizard.seed} {choices.race} {choices.throw}")
        self.budgets = self.system.growth.budgets(choices.race, dice)
        self.figures: dict[str, int] = {}
        for figure in (each for budget in self.budgets for each in budget.figures):
            start = figure.rolled.total if figure.rolled else figure.low
            is_chosen = choices.real_dice or not figure.rolled
            value = choices.figures.get(figure.key, start) if is_chosen else start
            self.figures[figure.key] = clamp(value, figure.low, figure.high)

    def left(self, budget: Allotment) -> int:
        spent = sum(self.figures[each.key] for each in budget.figures)
        return 0 if budget.total is None else budget.total - spent

    @property
    def has_rolled_figures(self) -> bool:
        return any(each.rolled for budget in self.budgets for each in budget.figures)

    @property
    def has_dice(self) -> bool:
        return self.has_rolled_figures or any(budget.rolled for budget in self.budgets)

    @property
    def remark(self) -> str:
        if self.choices.real_dice and self.has_rolled_figures:
            return "Rolled with real dice."
        times = "once" if self.choices.throw == 1 else counted(self.choices.throw, "time")
        return f"Kiai rolled {times}." if self.has_dice else ""

    @property
    def _signature(self) -> dict[str, Any]:
        move = self.choices.signature
        with blaming("signature"):
            name = values.text(move.name, MAX_NAME, required=False)
        with blaming("shout"):
            shout = values.text(move.shout, MAX_TITLE, required=False)
        with blaming("kind"):
            kind = Lookup("kind of move", KINDS).spelling(move.kind)
        if not keyword(name) or self._why_not_a_moves_name:
            return {}
        return self.system.growth.signature(
            self.choices.race, SignatureMove(name, kind, move.color, shout)
        )

    @cached_property
    def _why_not_a_moves_name(self) -> str:
        if not (name := " ".join(self.choices.signature.name.split())):
            return ""
        system, bare = self.system, self._with({})
        powers, subjects = bare.powers, system.growth.subjects(bare.state)
        verbs = (word for each in system.verbs for word in (each.word(), *each.aliases))
        taken = (*on_offer(system, powers), *(each.name for each in subjects), *verbs)
        is_taken = keyword(name) in map(keyword, taken)
        return f"{name} is the name of a technique or a move. Choose another." if is_taken else ""

    @cached_property
    def _untaught(self) -> SoloFight:
        return self._with(self._signature)

    def _with(self, signature: dict[str, Any]) -> SoloFight:
        choices = self.choices
        with blaming("name"):
            name = values.text(choices.name, MAX_NAME, required=False)
        with blaming("background"):
            background = values.text(choices.background, MAX_NOTE, required=False)
        keys = self.figures | self.system.growth.newcomer(choices.race, choices.look)
        keys |= signature | {"background": background}
        sheet = read_as(keys | {"name": name if keyword(name) else _NAMELESS}, self.system.sheet)
        sheet = replace(sheet, look=choices.look if choices.look != Look() else None)
        return SoloFight(self.system, self._wizard.setup, sheet)

    @cached_property
    def on_offer(self) -> dict[str, Subject]:
        return {each.name: each for each in purchases.open_subjects(self._untaught)}

    @property
    def moves(self) -> dict[str, tuple[str, str]]:
        """Each kind of signature move, in a few words and then by its figures."""
        solo, growth, found = self._untaught, self.system.growth, {}
        for key, kind in KINDS.items():
            is_a_technique = "techniques" in growth.signature(
                self.choices.race, SignatureMove("?", key)
            )
            figures = describe(solo.powers.find("technique", kind.technique), type(solo.me))
            found[key] = kind.words, figures if is_a_technique else growth.about[key]
        return found

    @cached_property
    def drawbacks(self) -> dict[str, list[str]]:
        """For each that is on offer, why it would be of no use with these figures."""
        return purchases.drawbacks(self._untaught, self.on_offer.values())

    @property
    def inborn(self) -> list[str]:
        """What they know without picking it."""
        return list(dict.fromkeys(self.system.growth.knows(self._untaught.sheet)))

    @cached_property
    def solo(self) -> SoloFight:
        """A pick that this race cannot have is left out."""
        sheet = self._untaught.sheet
        for subject in (each for name, each in self.on_offer.items() if name in self.choices.picks):
            sheet = purchases.having_learnt(sheet, subject)
        return SoloFight(self.system, self._wizard.setup, self.system.growth.begin(sheet).sheet)

    @property
    def settled(self) -> list[str]:
        """The keys that follow from the others, and have been written into the sheet."""
        chosen, whole = as_written(self._untaught.sheet), as_written(self.solo.sheet)
        return [key for key, each in whole.items() if type(each) is int and key not in chosen]

    @property
    def room(self) -> int:
        return self.system.growth.room(self.solo.sheet)

    def problems(self) -> Iterator[str]:
        growth = self.system.growth
        if not keyword(self.choices.name):
            yield "They need a name."
        elif reason := self._wizard.why_not_named(" ".join(self.choices.name.split())):
            yield f"{reason}."
        if reason := self._why_not_a_moves_name:
            yield reason
        for budget in self.budgets:
            for each in budget.figures:
                is_typed = self.choices.real_dice or not each.rolled
                if (
                    is_typed
                    and not each.low <= self.choices.figures.get(each.key, each.low) <= each.high
                ):
                    yield f"{label(each.key)} must be from {each.low:,} to {each.high:,}."
                elif is_typed and each.rolled and each.key not in self.choices.figures:
                    yield f"Roll {each.dice} for {label(each.key)}."
            if left := self.left(budget):
                points = counted(abs(left), "point")
                yield f"{budget.label}: {points} {'to spend' if left > 0 else 'too many'}."
        if self.room < 0 or (self.room and growth.must_pick):
            more = "more to pick" if self.room > 0 else "too many"
            yield f"{label(growth.picks)}: {abs(self.room)} {more}."

    def warnings(self) -> Iterator[str]:
        solo = self.solo
        yield from solo.warnings
        rival = Wizard(self.system, solo.setup, 0).completed(Choices("?!", self._first_race))
        sheets = (replace(solo.sheet, side="one"), replace(rival.solo.sheet, side="another"))
        state = self.system.start(replace(solo.setup, fighter=sheets))
        me, foe = state.fighters
        threats = (each for each in self.system.threats(state, foe, me) if each.ordinary)
        if (worst := max((each.most for each in threats), default=0)) >= me.health:
            health = f"{me.health:,} {me.METERS[me.health_key]}"
            yield (
                f"One blow can fell them: another new character can do up to {worst:,} damage "
                f"with one attack, against their {health}."
            )

    @property
    def _first_race(self) -> str:
        return next(iter(self.system.growth.races), "")

    def sheet(self) -> BaseSheet:
        if problems := list(self.problems()):
            raise Refused(" ".join(problems))
        return self.solo.sheet

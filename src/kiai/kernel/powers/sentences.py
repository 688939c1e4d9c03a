"""What an entry will do, in a sentence."""

from collections.abc import Iterator

from kiai.kernel.powers.entries import (
    Condition,
    Form,
    Power,
    Technique,
    quantity_of,
    skill_of,
    span_of,
)
from kiai.kernel.powers.library import TABLES, Powers
from kiai.kernel.rulings import Ruling
from kiai.kernel.state import BaseFighter
from kiai.names import counted, label, listed

_AIMS = {
    "self": "oneself",
    "ally": "oneself or an ally",
    "foe": "one opponent",
    "allies": "one's whole side",
    "foes": "every opponent",
}
_PACES = {"action": "an action", "free": "no action", "greater": "a Greater Action"}
NO_EFFECT = "It does nothing."


def describe(entry: Power, fighter: type[BaseFighter]) -> str:
    """`fighter` has the game's words for health and energy."""
    if isinstance(entry, Technique):
        return _technique(entry, fighter)
    assert isinstance(entry, Condition)
    changes = list(_changes(entry, fighter))
    if not isinstance(entry, Form):
        return _sentence(changes) or NO_EFFECT
    if healing := quantity_of(entry.heals):
        changes.append(f"heals {healing} {_health(fighter)} the first time")
    return " ".join([_sentence(changes) or NO_EFFECT, *_terms(entry, fighter)])


def _sentence(clauses: list[str]) -> str:
    text = "; ".join(clauses)
    return f"{text[:1].upper()}{text[1:]}." if text else ""


def _health(fighter: type[BaseFighter]) -> str:
    return fighter.METERS[fighter.health_key]


def _named(key: str, fighter: type[BaseFighter]) -> str:
    return {"health": _health(fighter), "energy": fighter.ENERGY}.get(key) or label(key)


def _changes(entry: Condition, fighter: type[BaseFighter]) -> Iterator[str]:
    trait = entry.trait
    figures = [f"{_named(key, fighter)} {amount:+,}" for key, amount in trait.add]
    figures += [
        f"{_named(key, fighter)} x{amount // 100 + 1:,}"
        if amount > 0 and not amount % 100
        else f"{_named(key, fighter)} {amount:+,}%"
        for key, amount in trait.percent
    ]
    rolls = [f"{amount:+,} to {kind}" for kind, amount in trait.rolls]
    meters = (("health", trait.health), ("energy", trait.energy))
    drains = [f"{amount:+,} {_named(key, fighter)}" for key, amount in meters if amount]
    clauses = {
        listed(figures): figures,
        f"{listed(rolls)} rolls": rolls,
        f"{listed(drains)} each round": drains,
        f"a strain of {trait.strain:,} {_health(fighter)} a phase": trait.strain,
        f"no {listed(trait.bars, 'or')}": trait.bars,
        "no actions, and no defense": trait.helpless,
        f"a {label(trait.escape)} roll escapes it": trait.escape,
    }
    return (clause for clause, applies in clauses.items() if applies)


def _terms(form: Form, fighter: type[BaseFighter]) -> Iterator[str]:
    takes = [f"{form.time} without actions" if form.time else _PACES[form.pace]]
    takes += [f"{form.cost:,} {fighter.ENERGY}"] if form.cost else []
    lasts = f", and lasts {span}" if (span := span_of(form.lasts)) else ""
    yield f"It takes {listed(takes)}{lasts}."
    if form.comes_after:
        yield f"It is reached from {form.after}."
    if form.lock:
        yield f"It is locked until {form.until}."


def _technique(technique: Technique, fighter: type[BaseFighter]) -> str:
    if not technique.does_something:
        return NO_EFFECT
    health, energy = _health(fighter), fighter.ENERGY
    lasts = f" for {span}" if (span := span_of(technique.lasts)) else ""
    deeds = {
        f"does {technique.harm} damage": technique.harm,
        f"heals {quantity_of(technique.heals)} {health}": technique.heals,
        f"restores {quantity_of(technique.restores)} {energy}": technique.restores,
        f"lifts {listed(technique.lifts or ())}": technique.lifts,
        f"gives {listed(technique.gives or ())}{lasts}": technique.gives,
    }
    done = [*(deed for deed, applies in deeds.items() if applies), *technique.own_deeds()]
    unit = fighter.RANGE[technique.range != 1]
    reach = f" within {technique.range:,} {unit}".rstrip() if technique.range else ""
    takes = [_PACES[technique.pace], *([f"{technique.cost:,} {energy}"] if technique.cost else [])]
    limit = f", {counted(technique.uses, 'time')} in a fight" if technique.uses else ""
    recoil = quantity_of(technique.recoil)
    set_pieces = {
        f" First it takes {counted(technique.windup or 0, 'action')} to gather.": technique.windup,
        " It also strikes whoever holds the target, is held by them or is with them.": (
            technique.pierces
        ),
        " It kills its user." if recoil == "all" else f" Its user loses {recoil} {health}.": recoil,
    }
    return (
        f"On {_AIMS[technique.aimed_at]}{reach}, it {listed(done)}{_test(technique)}. "
        f"It takes {listed([*takes, *technique.own_costs()])}{limit}."
    ) + "".join(sentence for sentence, applies in set_pieces.items() if applies)


def _test(technique: Technique) -> str:
    roll, resist = label(skill_of(technique.roll)), label(skill_of(technique.resist))
    first = ", with no roll the first time" if technique.surprises else ""
    if roll:
        against = f"their {resist}" if resist else f"{technique.dv or 0:,}"
        return f", if the user's {roll} roll meets {against}{first}"
    return f", unless their {resist} roll meets {technique.dv or 0:,}{first}" if resist else ""


_PARTLY_OURS = " Any time, strain or growth that the game leaves open is Kiai's own."


def bundled_rulings(powers: type[Powers], fighter: type[BaseFighter]) -> Iterator[Ruling]:
    for table in TABLES:
        for origin, entry in powers.every_bundled(table):
            text = f"{entry.name}: {describe(entry, fighter)}" + (
                _PARTLY_OURS if origin != "house" else ""
            )
            yield Ruling(powers.ruling_for(entry), f"Bundled {table}s", origin, text)

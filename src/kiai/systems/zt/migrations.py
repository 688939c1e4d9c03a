"""Each function takes a stored state one version on. None imports a rule."""

from typing import Any

_PERCENTAGES = ("ki", "physical", "combat", "hits")


def forms_become_effects(state: dict[str, Any]) -> dict[str, Any]:
    """Version 1 kept a fighter's form apart, and their sheet always as written."""
    for fighter in state["fighters"]:
        if form := fighter.pop("form", None):
            percent = {key: form.get(key, 0) for key in _PERCENTAGES}
            percent["power_level"] = 100 * (form.get("power_level", 1) - 1)
            pairs = [[key, amount] for key, amount in percent.items() if amount]
            trait = {"percent": pairs, "strain": form.get("strain", 0)}
            effect = {"label": form["name"], "trait": trait, "is_form": True}
            fighter["effects"] = [*fighter.get("effects", ()), effect]
            fighter["form"] = form["name"]
            fighter["written_sheet"] = fighter["sheet"]
            fighter["sheet"] = _in_form(fighter["sheet"], percent, fighter["max_hits"])
    return state


def _in_form(sheet: dict[str, Any], percent: dict[str, int], max_hits: int) -> dict[str, Any]:
    usual_defense = sheet["physical"] * (10 if sheet.get("species") == "android" else 5)
    changed = {
        "hits": min(max_hits, 10**9),
        "defense": min(sheet.get("defense", usual_defense), 10**9),
    }
    for key, most in (("physical", 10**9), ("combat", 10**9), ("power_level", 10**18)):
        if key in sheet:
            changed[key] = max(1, min(sheet[key] * (100 + percent[key]) // 100, most))
    return sheet | changed

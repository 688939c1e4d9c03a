import pytest

from tests.encounter.writing import duel, fighter, refusal, start

CAR = "[[vehicle]]\nname = 'Car'\nmodel = 'Jeep'"


@pytest.mark.parametrize(
    ("system", "key", "most"),
    [
        ("zt", "hits", 10**9),
        ("zt", "power_level", 10**18),
        ("zt", "actions", 100),
        ("combo", "fighting", 100),
        ("combo", "h2h", 100),
        ("fireball", "str", 10**9),
        ("fireball", "level", 100),
        ("fireball", "dex", 1_000),
    ],
)
def test_a_number(system, key, most):
    assert len(start(duel(f"{key} = {most}", system=system)).fighters) == 2
    message = refusal(duel(f"{key} = {most + 1}", system=system))
    assert message.startswith(f'fight.toml: fighter "Joe", {key}: The limit is {most:,},')


@pytest.mark.parametrize(("key", "most"), [("side", 80), ("note", 2_000)])
def test_a_text(key, most):
    assert getattr(start(duel(f"{key} = '{'悟' * most}'")).fighters[0].sheet, key) == "悟" * most
    assert f"{key}: The limit is {most:,} char" in refusal(duel(f"{key} = '{'悟' * (most + 1)}'"))


def test_a_name():
    assert "name: The limit is 80 characters" in refusal(duel() + fighter("a" * 81))


def test_a_list():
    blasts = [f"Beam {number}" for number in range(201)]
    assert len(start(duel(f"blasts = {blasts[:200]}")).fighters[0].sheet.blasts) == 200
    assert "blasts: The limit is 200 entries" in refusal(duel(f"blasts = {blasts}"))


@pytest.mark.parametrize("system", ["zt", "combo", "fireball"])
def test_a_fight_holds_200(system):
    assert len(start(duel("count = 199", system=system)).fighters) == 200


@pytest.mark.parametrize(
    "text",
    [
        duel("count = 200"),
        duel("count = 199", CAR),
        duel("count = 199\nbehind = { name = 'wall' }"),
        duel() + "".join(fighter(number) for number in range(199)),
    ],
    ids=["a group", "a vehicle", "cover", "tables"],
)
def test_the_201st_is_refused(text):
    assert "at most 200 fighters" in refusal(text)

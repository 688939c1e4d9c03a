"""From bytes to TOML."""

import pytest

from kiai.encounter import files
from kiai.encounter.loading import load
from kiai.errors import EncounterError
from tests.encounter.writing import duel, refusal, start


@pytest.mark.parametrize("name", files.examples())
def test_a_bundled_example_loads(name):
    encounter = load(name)
    assert encounter.title
    assert len({fighter.side for fighter in encounter.start().fighters}) > 1


def test_a_file_outranks_the_example_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "warlord").write_text(duel(top="title = 'Mine'"))
    assert load("warlord").title == "Mine"


def test_a_missing_file_is_never_replaced_by_an_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EncounterError, match=r'no such file.*Did you mean "warlord"'):
        load("warlord.toml")


def test_a_file_from_notepad(tmp_path):
    text = duel("side = '悟空'")
    (path := tmp_path / "fight.toml").write_bytes(
        ("\n" + text.replace("\n", "\n\n")).replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert load(path).start() == start(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused(tmp_path, encoding):
    side = "Zoe" if encoding == "utf-16-le" else "Zoë"
    (path := tmp_path / "fight.toml").write_bytes(duel(f"side = '{side}'").encode(encoding))
    with pytest.raises(EncounterError, match=r"fight\.toml: .*Save it as UTF-8"):
        load(path)


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("Power Level = 9,000", "power_level = 9000"),
        ("power_level = 1.000.000 # over", "power_level = 1000000"),
        ("side = Earth", 'side = "Earth"'),
        ("side = “Joe’s lot”", 'side = "Joe\'s lot"'),
        ('side = "Earth', 'side = "Earth"'),
        ("hits: 60", "hits = 60"),
        ("hits = 060", "hits = 60"),
        ("hidden = Yes", "hidden = true"),
        ("at = (3, -1)", "at = [3, -1]"),
        ("techniques = [flight, iron skin]", 'techniques = ["flight", "iron skin"]'),
        ("blasts = [{ name = Disk, deadly = 1 }]", 'blasts = [{ name = "Disk", deadly = 1 }]'),
    ],
)
def test_what_is_not_toml_is_shown_with_how_to_write_it(typed, mended):
    assert refusal(duel(typed)) == (
        f"fight.toml, line 5: This is not TOML:\n    {typed}\n  Write it as:\n    {mended}"
    )
    assert start(duel(mended)).fighters[0].name == "Joe"


def test_every_line_that_is_not_toml_comes_at_once():
    message = refusal(duel("Power Level = 9,000\nhits = 5\nside = Earth"))
    assert [line for line in message.split("\n") if not line.startswith(" ")] == [
        "fight.toml, line 5: This is not TOML:",
        "fight.toml, line 7: This is not TOML:",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (duel("hits\u00a0= 60"), "unseen no-break space"),
        (f"```toml\n{duel()}```\n", "Delete the line"),
        (duel().replace("\n", "\r"), "CR alone"),
        (duel("name = 'Al'"), "already given above"),
        (duel().replace("[[fighter]]", "[fighter]"), "starts with a [[fighter]] line"),
        (duel("techniques = [\n'flight'\n'deflection']"), "lacks a comma"),
        (duel('note = "C:\\Users"'), "backslash"),
        (duel("note = '''Late"), "never closed"),
        (duel('note = """Late'), "never closed"),
        (duel("at = " + "[" * 5_000), "nested too deeply"),
        (duel("hits = " + "9" * 5_000), "too many digits"),
        (duel("a." * 400_000 + "a = 1"), "too many dots"),
        ("", "system: It is missing"),
    ],
    ids=lambda value: value if 0 < len(value) < 40 else "",
)
def test_the_cause_is_named(text, cause):
    assert cause in refusal(text)


def test_a_file_may_have_1_mb(tmp_path):
    (path := tmp_path / "fight.toml").write_bytes(duel().ljust(1_000_000, "#").encode())
    assert len(load(path).start().fighters) == 2
    path.write_bytes(duel().ljust(1_000_001, "#").encode())
    with pytest.raises(EncounterError, match="limit of 1 MB"):
        load(path)

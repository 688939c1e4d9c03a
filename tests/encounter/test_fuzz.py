"""Real encounters, damaged: each still starts, or is refused by name."""

import tomllib
from pathlib import Path

import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from kiai.encounter import files
from kiai.encounter.checking import check
from kiai.encounter.loading import from_text
from kiai.errors import EncounterError

FILES = [*files.examples().values(), *sorted(Path(__file__).parents[1].glob("encounters/*.toml"))]
TEXTS = st.sampled_from(FILES).map(lambda file: file.read_text("utf-8"))

WORDS = ["", " ", "none", "yes", "Joe", "1d6x", "0d6", "9.000", "Kaio Ken x0", "a\nb", "\0", "Jeep"]
KEYS = ["name", "count", "sheet", "now", "at", "side", "hits", "hp", "ki", "kind", "dice", "Name"]
VALUES = st.recursive(
    st.sampled_from([*WORDS, 0, 1, -1, 3, 100, 10**9, 10**30, 1.5, float("inf"), True]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2)
    ),
    max_leaves=3,
)


def assert_starts_or_is_refused(text):
    try:
        checked = check(from_text(text, "fight.toml"))
    except EncounterError as error:
        lines = str(error).split("\n")
    else:
        assert len({fighter["side"] for fighter in checked.fighters}) > 1
        return
    assert all(line.startswith(("fight.toml", " ")) for line in lines)


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


@settings(max_examples=250)
@given(TEXTS, st.data())
def test_wrong_values(text, data):
    tables = tomllib.loads(text)
    for change in data.draw(st.lists(st.sampled_from(["set", "add", "delete"]), max_size=3)):
        node, key = data.draw(st.sampled_from(list(places(tables))))
        if change == "delete":
            del node[key]
        elif change == "add" and isinstance(node, dict):
            node[data.draw(st.sampled_from(KEYS))] = data.draw(VALUES)
        else:
            node[key] = data.draw(VALUES)
    assert_starts_or_is_refused(tomli_w.dumps(tables))


@settings(max_examples=250)
@given(TEXTS, st.data())
def test_slips_of_the_keyboard(text, data):
    for slip in data.draw(st.lists(st.text("\"'“[]{}=,.#\\\n\r 0é\u00a0", max_size=2), max_size=3)):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + slip + text[at + data.draw(st.integers(0, 3)) :]
    assert_starts_or_is_refused(text)

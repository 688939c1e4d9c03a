"""What a `when` may say, as people write it."""

from random import Random

import pytest

from kiai.errors import Refused
from kiai.kernel.phrases import read_phrase, read_whom
from tests.scenes.stage import every_game, problem

KNOWN = {
    "who": ["Ann", "Raptor", "Salt", "Salt and Pepper", "Round 2", "Android 17", "3 of Hearts"],
    "zone": ["Ship", "Falls and Rapids"],
    "cue": ["Boom", "after hours"],
    "condition or form": ["stunned", "Great Ape", "held"],
}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("At the start", "start"),
        ("when  ROUND four.", "round 4"),
        ("every other round", "every 2 rounds"),
        ("any of the raptors fall", "any of Raptor falls"),
        ("three of Raptor fall", "3 of Raptor fall"),
        ("ann is below 25 %", "Ann at 25% health"),
        ("Ann reaches the ship, and Raptor is Stunned", "Ann reaches Ship and Raptor is stunned"),
        ("two rounds after “Boom”", "2 rounds after Boom"),
        ("gm", "the GM says"),
    ],
)
def test_it_is_read_as_it_was_meant(typed, meant):
    assert str(read_phrase(typed, KNOWN)) == meant


@pytest.mark.parametrize("name", KNOWN["who"])
def test_a_name_with_a_word_of_the_grammar_is_read_whole(name):
    phrase = read_phrase(f"{name} falls or {name} leaves Falls and Rapids", KNOWN)
    assert [(each.who, each.some, each.what) for each in phrase.clauses] == [
        (name, 0, ""),
        (name, 0, "Falls and Rapids"),
    ]
    assert read_whom(f"{name} in Ship", KNOWN) == (name, "Ship")


def test_any_words_are_read_or_refused_and_what_is_read_can_be_written_again():
    words = "and or any 2 of falls at half health % reaches leaves is after round every rounds"
    words, read = [*words.split(), *(name for each in KNOWN.values() for name in each)], 0
    for seed in range(4_000):
        typed = " ".join(Random(seed).choices(words, k=2 + seed % 4))
        try:
            phrase = read_phrase(typed, KNOWN)
        except Refused:
            continue
        assert read_phrase(str(phrase), KNOWN) == phrase
        read += 1
    assert read > 10


@every_game
@pytest.mark.parametrize(
    ("tables", "path", "words"),
    [
        ({"goal": [{"side": "Heroes", "when": "Bos falls or Bozz falls"}]}, "goal 0 when", "Bozz"),
        ({"goal": [{"side": "Herons", "when": "round 2"}]}, "goal 0 side", "Heroes"),
        ({"goal": [{"side": "Foes", "when": "every round"}]}, "goal 0 when", "for a cue"),
        (
            {"cue": [{"name": "A", "when": "start and round 2 or gm"}]},
            "cue 0 when",
            "not with both",
        ),
        ({"cue": [{"name": "A", "when": "after B"}]}, "cue 0 when", "no cue"),
        ({"cue": [{"name": "A", "when": "start", "dies": True}]}, "cue 0 who", "missing"),
        ({"cue": [{"name": "A", "when": "gm", "who": "Bo in Sea"}]}, "cue 0 who", "no zone"),
        ({"cue": [{"name": str(n), "when": "gm"} for n in range(101)]}, "cue", "limit is 100"),
    ],
)
def test_a_mistake_names_its_field(system, tables, path, words):
    where, message = problem(system, **tables)
    assert " ".join(map(str, where)) == path
    assert words in message

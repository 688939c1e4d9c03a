from hypothesis import given, settings
from hypothesis import strategies as st

from kiai.dice.notation import parse
from kiai.dice.rolling import roll
from kiai.errors import DiceError

PIECES = ["kh", "kl", "dl", "ro", "rr", "3d6", "4D", "+2B", "1,000", "9" * 13, " kick"]
SOUP = st.lists(st.sampled_from([*PIECES, *"0126dDkerbx%!+-*/()# ,.>−×İ"]), max_size=10)
POOLS = st.builds(
    "{}d{}{}{}{}".format,
    st.integers(2, 120),
    st.integers(2, 1_000),
    st.sampled_from(["", "ro1", "rr2"]),
    st.sampled_from(["", "!", "e1"]),
    st.sampled_from(["", "k1", "kl2", "d1", "ph2"]),
)
FORMULAS = st.recursive(
    POOLS | st.integers(0, 999).map(str),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from(["+", " - ", "x", " × "]), inner)
        | inner.map("(-{})".format)
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(SOUP.map("".join) | st.text(max_size=12))
def test_any_text_is_rolled_or_refused_with_a_sentence(typed):
    try:
        rolled = roll(typed, seed=1)
    except DiceError as error:
        refusal = str(error)
    else:
        assert parse(rolled.read_as).root == parse(typed).root
        return
    assert refusal.endswith(".")


@settings(max_examples=100)
@given(FORMULAS)
def test_how_a_formula_was_read_rolls_the_same(typed):
    rolled = roll(f"{typed} kick", seed=1)
    assert roll(f"{rolled.read_as} # kick", seed=1) == rolled

"""Random fights, each with invented goals, cues, arrivals, bystanders and zones."""

from functools import partial

from tests.stress import fights

case = partial(fights.case, scenes=1)

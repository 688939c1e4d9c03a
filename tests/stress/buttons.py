"""Fights that are played by any button at all, with the buttons drawn afresh at each question."""

from contextlib import suppress
from random import Random

from bench.newcomers import attempts
from kiai import Table
from kiai.errors import Refused
from kiai.table.seats import THE_GM, Viewer
from kiai.web.render.choices import keypads
from tests.stress.lines import any_encounter, brief_unattended_play
from tests.stress.running import noting

PRESSES = 40


def case(number, tally):
    random, pressed = Random(number), []
    table = Table.new(any_encounter(random), seed=number)
    with brief_unattended_play(), table, noting(lambda: pressed[:-6:-1]):
        while len(pressed) < PRESSES and not (now := table._now()[1]).state.over:
            player = Viewer(characters=(now.asked.character,), side=now.asked.side)
            viewer = THE_GM if now.for_gm or random.random() < 0.3 else player
            pressed.append(press := _any_press(random, table, viewer))
            try:
                if press:
                    table.answer(*press, viewer)
                else:
                    table.do("auto")
                tally["accepted"] += 1
            except Refused:
                tally["refused"] += 1


def _any_press(random, table, viewer):
    with table.reading() as fight:
        if not (picker := fight.picker(viewer)):
            return None
        picks = picker.picks()
        assert picks, "a question has no button"
        keypads(picks, is_turn=table._now()[1].state.question.is_turn, gm=viewer.gm)
        pick = random.choice([each for each in picks if not each.offer.story] or picks)
        fields = random.choice(list(attempts(pick)) or [pick.given])
        with suppress(Refused):
            picker.terms(pick.offer.verb, fields)
            fight.outlook(viewer, pick.offer.verb, fields, 2)
        return fight.question_id(viewer), pick.offer.verb, fields

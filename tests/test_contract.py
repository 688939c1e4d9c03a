"""What must hold of every system, whatever its rules."""

import ast
import inspect
import itertools
import shlex
from pathlib import Path

import msgspec
import pytest

from kiai.bots.random_bot import RandomBot
from kiai.bots.unattended import play_out
from kiai.contract.system import System
from kiai.encounter.reference import calculate, rulings_page
from kiai.errors import Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.offers import Number, Target
from kiai.kernel.powers.teamwork import JoinIn
from kiai.kernel.schema import fields_of
from kiai.kernel.steps import Question
from kiai.systems import SYSTEMS
from tests.fights import ENCOUNTERS, EXAMPLES, encounter, pauses, random_pauses, start

every_encounter = pytest.mark.parametrize("name", ENCOUNTERS)
every_system = pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)


@every_encounter
def test_random_play_ends(name):
    fights = [start(name, seed) for seed in range(8)]
    for seed, fight in enumerate(fights):
        bot = RandomBot(seed)
        for _ in range(2):  # random bots take most of one cap over a showdown
            play_out(fight, bot)
    assert sum(fight.state.over for fight in fights) >= 6  # the rest stop at the cap


@pytest.mark.parametrize("name", EXAMPLES)
def test_tacticians_give_allowed_answers_and_reach_a_result(name):
    for seed in range(15):
        fight = start(name, seed)
        for _ in pauses(fight, fight.system.tactician):
            pass
        assert fight.state.over, seed


@every_encounter
def test_the_tactician_can_take_over_from_any_position(name):
    fight = start(name, 1)
    for question, _ in random_pauses(fight, 1, limit=600):
        before = fight.state.copy()
        assert question.why_not(fight.state, fight.system.tactician(fight.state, question)) == ""
        assert fight.state == before


@every_encounter
def test_a_seed_gives_the_same_fight_with_events_on_and_off(name):
    for seed in range(3):
        told, silent = start(name, seed, told=True), start(name, seed)
        for fight in (told, silent):
            for _ in random_pauses(fight, seed, limit=400):
                pass
        assert told.state == silent.state
        assert told.events


@every_encounter
def test_a_copy_shares_nothing(name):
    fight = start(name, 2)
    copies = []
    for _ in random_pauses(fight, 2, limit=200):
        copies.append((fight.state.copy(), msgspec.json.encode(fight.state)))
    assert all(msgspec.json.encode(copy) == then for copy, then in copies)


@every_encounter
def test_saving_and_reloading_at_every_pause_changes_nothing(name):
    for seed in range(2):
        fight = start(name, seed)
        for _ in random_pauses(fight, seed, limit=300):
            stored = msgspec.json.decode(msgspec.json.encode(fight.state))
            assert fight.system.restore(stored, fight.system.state_version) == fight.state


def wrong_answers(state, question, verb):
    """The answer with one field out of range, and a verb that another question takes."""
    for field in question.offer(state, type(verb)).fields:
        if isinstance(field, Number):
            yield msgspec.structs.replace(verb, **{field.name: field.high + 1})
        elif isinstance(field, Target):
            yield msgspec.structs.replace(verb, **{field.name: 10**6})


@every_encounter
def test_a_refused_answer_changes_nothing(name):
    fight, refused, earlier = start(name, 3, told=True), 0, []
    for question, verb in random_pauses(fight, 3, limit=200):
        stale = [each for each in earlier[-5:] if type(each) not in question.verbs]
        for wrong in (*wrong_answers(fight.state, question, verb), *stale):
            before, told = fight.state.copy(), len(fight.events)
            with pytest.raises(Refused):
                fight.answer(wrong)
            assert (fight.state, len(fight.events)) == (before, told)
            refused += 1
        earlier.append(verb)
    assert refused


@every_encounter
def test_meters_stay_in_bounds_and_every_question_has_a_default_and_a_choice(name):
    for seed in range(2):
        fight = start(name, seed)
        for question, _ in random_pauses(fight, seed, limit=250):
            state = fight.state
            for piece in state.pieces():
                for key in piece.METERS:
                    assert 0 <= piece.meter(key).now <= piece.meter(key).max, (piece.name, key)
            assert question.why_not(state, question.fallback(state)) == ""
            assert question.prompt(state).text
            choices = sum(not offer.reason for offer in question.choice(state).offers)
            assert choices > 1 or question.for_gm or state.fighters[question.who].barred, question


@every_encounter
def test_any_verbs_form_can_be_made_at_any_moment_to_check_a_standing_order(name):
    fight = start(name, 4)
    for _ in random_pauses(fight, 4, limit=25):
        for me, verb in itertools.product(fight.state.fighters[:3], fight.system.verbs):
            names = {field.name for field in verb.fields(fight.state, me)}
            assert names <= set(verb.__struct_fields__)


@every_system
def test_random_play_reaches_every_verb_and_every_kind_of_step(system):
    verbs = {verb for verb in system.verbs if not verb.story}
    if type(system).duels is System.duels:  # it has no struggle to join
        verbs.discard(JoinIn)
    steps, questions = set(system.steps), {s for s in system.steps if issubclass(s, Question)}
    names = [name for name in ENCOUNTERS if encounter(name).system is system]
    for seed in range(60):
        for name in names:
            fight = start(name, seed)

            def note_steps(stack=fight.state.stack):
                assert set(map(type, stack)) <= set(system.stored_steps)
                steps.difference_update(map(type, stack))

            for edit in system.edits if seed % 2 else ():
                fight.advance()
                edit().perform(fight, fight.state.fighters[0])
                note_steps()
            bot = RandomBot(seed) if seed % 5 else system.tactician
            for question, verb in pauses(fight, bot, 1_500, note_steps):
                verbs.discard(type(verb))
                questions.discard(type(question))
        if not (verbs or steps or questions):
            return
    pytest.fail(f"Never reached: {verbs | steps | questions}")


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_fighter_can_improvise_with_every_skill(name):
    fight = start(name, 0, told=True)
    fight.advance()
    me = fight.state.fighters[0]
    for skill in me.SKILLS:
        test = fight.system.skill_test(Fight(fight.system, fight.state, SeededDice(1)), me, skill)
        assert test.meets(-(10**9)) or test.automatic
        assert not test.meets(10**9) or test.automatic


@every_system
def test_whatever_is_barred_each_question_can_be_answered_by_doing_nothing(system):
    for question in (step for step in system.steps if issubclass(step, Question)):
        assert question.for_gm or any(verb.passive for verb in question.verbs), question


@every_system
def test_each_switch_has_a_ruling_and_each_ruling_its_text(system):
    assert {r.switch for r in system.rulings.values()} - {None} == set(fields_of(system.switches))
    assert all(ruling.text.endswith((".", '."', ".)")) for ruling in system.rulings.values())


@every_system
def test_each_ruling_that_the_code_cites_exists(system):
    cited = {
        node.value
        for file in Path(inspect.getfile(type(system))).parent.rglob("*.py")
        for argument in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(argument, ast.keyword) and argument.arg == "ruling"
        for node in (
            argument.value,
            *(getattr(argument.value, b, None) for b in ("body", "orelse")),
        )
        if isinstance(node, ast.Constant) and node.value
    }
    assert cited
    assert cited <= set(system.rulings)


@every_system
def test_the_rulings_page_is_up_to_date(system):
    page = Path(__file__).parents[1] / "docs/reference/rulings" / f"{system.id}.md"
    assert page.read_text("utf-8") == rulings_page(system), f"kiai rules {system.id} --markdown"


@every_system
def test_each_calculator_can_work_its_own_example(system):
    for kind in system.calculators.values():
        words = shlex.split(kind.example)
        done = calculate(
            kind, {key[2:]: value for key, value in zip(words[::2], words[1::2], strict=True)}
        )
        assert done.working
        assert done.results

"""Running a saga's adventure: its scenes, what they give, and where each fight leads."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from kiai.contract.growth import names_in
from kiai.encounter.adventures import (
    Adventure,
    Reward,
    SceneChoice,
    SceneTable,
    read_check,
    read_reward,
    stand_in,
)
from kiai.encounter.knockout import with_a_last_round
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.sides import PARTY
from kiai.errors import Refused
from kiai.kernel.edits.gifts import giving
from kiai.names import listed
from kiai.saga import tournaments
from kiai.saga.belongings import Belonging, belonging, so_many, with_more
from kiai.saga.commands.checks import roll_check
from kiai.saga.commands.command import SagaContext
from kiai.saga.commands.giving import defined, same_thing
from kiai.saga.commands.growing import award, grow
from kiai.saga.lineup import NextUp, is_out, names_beside, party_of, ready
from kiai.saga.state import AnyMember
from kiai.saga.ventures import Quest
from kiai.sim.seeking import WantedRate

LAST_ROUND = 20
_HELPED_UP = 4
"""The fallen get one part in that many of their health."""


def take_on(at: SagaContext, adventure: Adventure, *, has_gm: bool) -> None:
    if adventure.system is not at.system:
        raise Refused(f"It is for {adventure.system_id}, and the saga is {at.system.id}.")
    key = at.saga.keep(msgspec.json.encode(replace(adventure, pictures={})))
    pictures = {name: at.saga.keep(image) for name, image in adventure.pictures.items()}
    at.take_a_step(quest=Quest(adventure.plot.title, key, has_gm, pictures), tournament=None)
    at.tell(adventure.plot.title, "heading")
    if adventure.plot.note:
        at.tell(adventure.plot.note, "narration")


def _quest(at: SagaContext) -> Quest:
    assert at.state.quest
    return at.state.quest


def adventure_of(at: SagaContext) -> Adventure:
    return at.saga.kept_as(_quest(at).key, Adventure)


def scene_of(at: SagaContext) -> SceneTable | None:
    """The one that the party is in, or ended in."""
    if not (quest := at.state.quest) or quest.scene is None:
        return None
    return adventure_of(at).plot.scene[quest.scene]


def go_on(at: SagaContext) -> NextUp | None:
    """One step, unless that is to begin a fight."""
    if not (scene := scene_of(at)):
        _help_up(at)
        _arrive(at, 0)
    elif scene.tournament and not at.state.open_tournament:
        encounter, names = _joined(at, scene.tournament)
        picture = at.saga.kept(_picture(at, encounter))
        tournaments.draw(at, encounter.pictured(picture), names, tournaments.Terms(), scene.chance)
    elif scene.tournament:
        tournaments.play_the_bots(at, to_the_end=True)
        after_a_bout(at)
        return next_fight(at) if at.state.open_tournament else None
    elif scene.fight:
        if not ready(at.system, at.state):
            _help_up(at)
        return next_fight(at)
    else:
        _leave(at, scene.next)
    return None


def next_fight(at: SagaContext) -> NextUp | None:
    """The one that going on would begin."""
    if at.state.open_tournament:
        return tournaments.next_bout(at)
    if not ((scene := scene_of(at)) and scene.fight):
        return None
    encounter, names = _joined(at, scene.fight)
    wanted = WantedRate(PARTY, min(99, scene.chance) / 100) if scene.chance else None
    return NextUp(encounter, names, _picture(at, encounter), wanted)


def _picture(at: SagaContext, encounter: Encounter) -> str:
    return _quest(at).pictures.get(encounter.setup.scene.picture or "", "")


def _joined(at: SagaContext, file: str) -> tuple[Encounter, dict[int, str]]:
    tables, scene = adventure_of(at).encounters[file], scene_of(at)
    alone = from_tables(tables, file, party=stand_in(at.system), least_sides=1).setup
    taken = [name for each in alone.fighter for name in (each.name, *each.names())]
    names = names_beside(ready(at.system, at.state), [*taken, *alone.other_names().values()])
    party = replace(party_of(at.system, at.state, names=names), fallen=(), away=())
    if scene and scene.fight:
        tables = with_a_last_round(tables, LAST_ROUND, countdown=False)
    return from_tables(tables, file, party=party), names


def after_a_bout(at: SagaContext) -> None:
    tournament = at.state.tournament
    assert tournament
    if not tournament.has_a_member_left:
        tournaments.play_the_bots(at, to_the_end=True)
    if tournament.champion or not tournament.has_a_member_left:
        after_a_fight(at, is_won=tournament.has_a_member_left)


def after_a_fight(at: SagaContext, *, is_won: bool) -> None:
    scene, quest = scene_of(at), _quest(at)
    assert scene
    _help_up(at, the_dead_too=not quest.has_gm)
    if is_won or scene.failed:
        _leave(at, scene.next if is_won else scene.failed)
    else:
        at.take_a_step(quest=replace(quest, tries=quest.tries + 1))
        rest(at, "The party rests, and may try again.")


def why_not_open(at: SagaContext, choices: tuple[SceneChoice, ...]) -> list[str]:
    """For each. If that would leave no way on, all are open."""
    reasons = [
        f"It needs {each.needs}" if each.needs and not _has(at, read_reward(each.needs)) else ""
        for each in choices
    ]
    return [""] * len(choices) if all(reasons) else reasons


def _has(at: SagaContext, needed: Reward) -> bool:
    """Whether the party carries that many between them, or one of them knows it."""
    known, party = defined(at), at.state.present
    name = same_thing(needed.name, known) or needed.name
    if (key := known.get(name, "items")) != "items":
        return any(same_thing(name, names_in(getattr(each.sheet, key))) for each in party)
    return sum(own.held for each in party if (own := belonging(each, name))) >= needed.amount


def choose(at: SagaContext, choice: SceneChoice, chooser: AnyMember) -> None:
    at.tell(f"{chooser.name} chooses: {choice.text}")
    if not choice.check or roll_check(at, chooser, read_check(at.system, choice.check)):
        _leave(at, choice.next)
    elif choice.failed:
        _leave(at, choice.failed)
    else:
        at.take_a_step()


def _leave(at: SagaContext, to: str | None) -> None:
    if to:
        _arrive(at, adventure_of(at).plot.place_of(to))
    else:
        at.take_a_step(quest=replace(_quest(at), is_over=True))
        at.tell(f"That is the end of {_quest(at).title}.")


def _arrive(at: SagaContext, place: int) -> None:
    quest, scene = _quest(at), adventure_of(at).plot.scene[place]
    is_new, was = place not in quest.seen, scene_of(at)
    seen = (*quest.seen, place) if is_new else quest.seen
    bracket = at.state.tournament if was and was.tournament else None
    at.take_a_step(quest=replace(quest, scene=place, seen=seen, tries=0), tournament=bracket)
    if scene.text:
        at.tell(scene.text, "narration")
    if is_new:
        ids = [m.id for m in at.state.members if m.absence != "retired" and not m.dead]
        _train(at, scene, ids)
        _hand_out(at, scene, ids, counted_too=True)
        if scene.rest:
            rest(at, "The party is fully rested.")
    if scene.is_an_ending and not scene.encounter:
        _leave(at, None)


def catch_up(at: SagaContext, newcomer: AnyMember) -> None:
    """With all that the others have learnt on the way."""
    for place in quest.seen if (quest := at.state.open_quest) else ():
        scene = adventure_of(at).plot.scene[place]
        _train(at, scene, [newcomer.id])
        _hand_out(at, scene, [newcomer.id], counted_too=False)


def _train(at: SagaContext, scene: SceneTable, ids: list[int]) -> None:
    levelling = at.system.growth.levelling
    for id in ids:
        if scene.xp:
            award(at, at.state.members[id], scene.xp)
        for _ in range(scene.level if levelling else 0):
            assert levelling
            at.pursue(levelling(who=(id,)))
        if at.state.members[id].is_bot:
            grow(at, at.state.members[id])


def _hand_out(at: SagaContext, scene: SceneTable, ids: list[int], *, counted_too: bool) -> None:
    """A form or a technique goes to all, and a thing to the first of them who is there."""
    known = defined(at)
    first = [id for id in ids if not at.state.members[id].absence][:1]
    for reward in map(read_reward, scene.gives):
        name, count = same_thing(reward.name, known) or reward.name, reward.amount
        if (key := known.get(name)) in (None, "items"):
            takers = first if counted_too else []
        else:
            takers, count = ids, 1
        if got := [at.state.members[id].name for id in takers if _give(at, id, key, name, count)]:
            at.tell(f"{listed(got)} {'get' if got[1:] else 'gets'} {so_many(count, name)}.")


def _give(at: SagaContext, id: int, key: str | None, name: str, count: int) -> bool:
    """False for one who has it already, or has no room."""
    member, told = at.state.members[id], len(at.events)
    with suppress(Refused):
        if key:
            at.edit(member, lambda _: giving(key, (0,), name, count))
        else:
            at.put(with_more(member, Belonging(name), count))
    del at.events[told:]
    return at.state.members[id] != member


def rest(at: SagaContext, told: str) -> None:
    for member in (each for each in at.state.members if not each.dead):
        at.put(member.with_sheet(replace(member.sheet, now={})))
    at.tell(told)


def _help_up(at: SagaContext, *, the_dead_too: bool = False) -> None:
    key = at.system.fighter.health_key
    for member in at.state.present:
        if is_out(at.system, member) and (the_dead_too or not member.dead):
            solo = at.solo(member)
            now = member.sheet.now | {key: max(1, solo.meters[key].max // _HELPED_UP)}
            at.put(replace(member.with_sheet(solo.wounded(now)), dead=False))
            at.tell(f"{member.name} is helped up.", "detail")

"""A saga in a terminal."""

from collections.abc import Iterator

from kiai.cli.options import as_a_command
from kiai.cli.render.screen import Screen, meter_texts
from kiai.encounter.bracket import round_name
from kiai.kernel.ending import verdict
from kiai.names import label, listed
from kiai.saga.reader import SagaReader
from kiai.saga.seats import SagaViewer
from kiai.saga.views import BracketView, Dossier

_LATEST = 10


def show_saga(saga: SagaReader, viewer: SagaViewer) -> None:
    screen, dossiers = Screen(), saga.dossiers(viewer)
    screen.lines([saga.title], "bold")
    screen.aside(f"{saga.system.title}, revision {saga.revision_for(viewer)}")
    view = saga.view(viewer)
    own = [each for each in dossiers if each.player and not viewer.gm]
    lately = reversed(saga.chronicle(viewer, _LATEST).entries)
    sections = {
        "The party": [_summary(saga, each) for each in dossiers]
        or ['Nobody yet. "kiai character" makes a sheet, and the line "add FILE" takes it in.'],
        "The scene": view.scene.text.split("\n")
        if view.scene and saga.ventures.is_the_latest_news
        else [],
        **({view.bracket.title: list(_bracket(view.bracket))} if view.bracket else {}),
        "What next": list(what_next(saga, viewer)),
        "Turned down": [f"The GM has turned {view.turned_down} down."] if view.turned_down else [],
        "Waiting to join": [f"{e.view.name}. {e.remark}" for e in saga.applicants(viewer)],
        **{each.view.name: list(_sheet(each)) for each in own},
        "The GM has undone": saga.taken_back(viewer),
        "On offer": list(_on_offer(saga)) if viewer.gm else [],
        "Episodes": list(_episodes(saga, viewer)),
        "Lately": [
            f"{'(secret) ' if entry.is_secret else ''}{' '.join(event.text.split())}"
            for entry in lately
            for event in entry.events
        ],
    }
    for heading, lines in sections.items():
        if lines:
            screen.lines(["", heading], "bold")
            screen.lines(f"  {line}" for line in lines)


def what_next(saga: SagaReader, viewer: SagaViewer) -> Iterator[str]:
    """In a tournament or an adventure."""
    if not (view := saga.view(viewer)).onward:
        return
    if saga.open_episode:
        own = [each.view.name for each in saga.dossiers(viewer) if each.player and not viewer.gm]
        seat = ["--as", own[0] if own else "spectator"] if not viewer.gm else []
        play = as_a_command(["kiai", "play", str(saga.save_of(saga.open_episode)), *seat])
        yield f"To play it: {play}"
        yield 'Once it is over, give the line "go on".'
    elif view.scene and view.scene.choices:
        for number, each in enumerate(view.scene.choices, start=1):
            note = each.reason or (f"roll {each.check}" if each.check else "")
            yield f"{number}. {each.text}" + (f" ({note})" if note else "")
        yield 'Give the line "choose" and a number.'
    else:
        yield f"{view.onward.reason}." if view.onward.reason else f'"go on": {view.onward.words}'


def _bracket(bracket: BracketView) -> Iterator[str]:
    for to_go, bouts in zip(range(len(bracket.rounds) - 1, -1, -1), bracket.rounds, strict=True):
        yield round_name(to_go)
        for each in bouts:
            first, second = (name or "?" for name in each.fighters)
            result = f": {each.winner} wins {each.how}".rstrip() if each.winner else ""
            yield (
                f"  {each.number}. {first} against {second}{result}"
                if each.number
                else f"  {first} has a bye"
            )
    if bracket.champion:
        yield f"The champion is {bracket.champion}."


def _on_offer(saga: SagaReader) -> Iterator[str]:
    if lines := [f'"rule {key} {value}"' for key, value in saga.switches_on_offer.items()]:
        yield f"{saga.system.growth.why_newer} They are {listed(lines)}."


def _summary(saga: SagaReader, each: Dossier) -> str:
    view = each.view
    meters = meter_texts(view.meters, saga.system.meters)
    more = [f"carries {each.belongings['carries']}"] if view.carries else []
    more += [f"is asked to roll {view.asked}"] if view.asked else []
    told = [*meters, f"{view.xp:,} XP", *each.standing, *view.marks, *more]
    return f"{view.name}: {', '.join(told)}"


def _sheet(each: Dossier) -> Iterator[str]:
    yield ", ".join(f"{label(key)} {value:,}" for key, value in each.scores.items())
    yield from (f"{label(key)}: {words}" for key, words in each.belongings.items())
    raises = [f"{label(p.name)} ({p.cost})" for p in each.raises if not p.reason]
    in_reach = [p for p in each.lessons if not p.reason]
    lessons = [f"{p.name} ({p.cost})" if p.cost.amount else p.name for p in in_reach]
    yield f"Can raise: {listed(raises, 'or')}."
    yield f"Can learn: {listed(lessons, 'or')}."
    found = (why for p in in_reach for why in each.drawbacks[p.name])
    yield from (f"Before you learn: {why}" for why in dict.fromkeys(found))


def _episodes(saga: SagaReader, viewer: SagaViewer) -> Iterator[str]:
    for number, episode in list(enumerate(saga.episodes, start=1))[-_LATEST:]:
        result = verdict(episode.winner)
        if episode is saga.open_episode and (ending := saga.ending):
            state = 'over, and waiting for "record"' if ending.over else "under way"
            result = ending.trouble or state
        yield f"{number}. {episode.title}: {result}"
        if more := saga.episode_view(episode, viewer).in_words:
            yield f"   {more}"
    if saga.open_episode and saga.ending and viewer.gm:
        yield f"   Its save is {saga.save_of(saga.open_episode)}"
        yield from (f"   {each.name}: {' '.join(each.changes)}" for each in saga.ending.aftermaths)

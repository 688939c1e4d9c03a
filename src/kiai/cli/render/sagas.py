"""A saga in a terminal."""

from collections.abc import Iterator

from kiai.cli.render.screen import Screen, meter_texts
from kiai.kernel.ending import verdict
from kiai.names import label, listed
from kiai.saga.reader import SagaReader
from kiai.saga.seats import SagaViewer
from kiai.saga.views import Dossier

_LATEST = 10


def show_saga(saga: SagaReader, viewer: SagaViewer) -> None:
    screen, dossiers = Screen(), saga.dossiers(viewer)
    screen.lines([saga.title], "bold")
    screen.aside(f"{saga.system.title}, revision {saga.revision}")
    own = [each for each in dossiers if each.player and not viewer.gm]
    lately = reversed(saga.chronicle(viewer, _LATEST).entries)
    sections = {
        "The party": [_summary(saga, each) for each in dossiers]
        or ['Nobody yet. "kiai character" makes a sheet, and the line "add FILE" takes it in.'],
        "Waiting to join": [f"{e.view.name}. {e.remark}" for e in saga.applicants(viewer)],
        **{each.view.name: list(_sheet(each)) for each in own},
        "The GM has undone": saga.taken_back(viewer),
        "On offer": list(_on_offer(saga)) if viewer.gm else [],
        "Episodes": list(_episodes(saga, viewer)),
        "Lately": [event.text for entry in lately for event in entry.events],
    }
    for heading, lines in sections.items():
        if lines:
            screen.lines(["", heading], "bold")
            screen.lines(f"  {line}" for line in lines)


def _on_offer(saga: SagaReader) -> Iterator[str]:
    if lines := [f'"rule {key} {value}"' for key, value in saga.switches_on_offer.items()]:
        yield f"{saga.system.growth.why_newer} They are {listed(lines)}."


def _summary(saga: SagaReader, each: Dossier) -> str:
    view = each.view
    meters = meter_texts(view.meters, saga.system.meters)
    return f"{view.name}: {', '.join([*meters, f'{view.xp:,} XP', *each.standing, *view.marks])}"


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

"""What a GM can bring to a channel: a fight that is under way, or one that is ready to start."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from kiai.encounter import files
from kiai.encounter.adventure_files import bundled_adventure, bundled_adventures, bundled_plot
from kiai.encounter.loading import bundled
from kiai.errors import KiaiError, Refused
from kiai.host.host import Host
from kiai.host.sagas import saga_called
from kiai.library import drafts
from kiai.library.folders import ENCOUNTERS, FIGHTS, SAGAS, Location
from kiai.library.opening import draft_at
from kiai.library.shelves import SHELVES, Summary
from kiai.names import fold, has_words, listed, quoted
from kiai.systems import SYSTEMS

_MOST = 25


class Opening(NamedTuple):
    title: str
    about: str
    key: str
    """Its kind and its name, as in "example warlord"."""

    def __str__(self) -> str:
        return f"{self.title} ({self.about})"


def openings(host: Host, words: str) -> list[Opening]:
    """Sagas come first, and then the latest of each kind."""
    found = [each for each in _of_sagas(host) if has_words(str(each), words)]
    for item in host.catalog.listing(SHELVES[FIGHTS], _MOST // 3, words).items:
        key = f"fight {item.file.removesuffix('.kiai')}"
        found.append(Opening(item.summary.title, item.summary.status, key))
    for item in host.catalog.listing(SHELVES[ENCOUNTERS], _MOST // 3, words).items:
        key = f"encounter {item.file.removesuffix('.json')}"
        found.append(Opening(item.summary.title, "start your encounter", key))
    examples = (
        Opening(bundled(name).title, f"start the example {name}", f"example {name}")
        for name in files.examples()
    )
    return [*found, *(each for each in examples if has_words(str(each), words))][:_MOST]


def _of_sagas(host: Host) -> Iterator[Opening]:
    for item in host.catalog.listing(SHELVES[SAGAS], _MOST).items:
        saga, title = saga_called(host.data, item.file), item.summary.title
        with contextlib.suppress(KiaiError), saga.reading() as reader:
            if not reader.has_gm:
                continue
            if episode := reader.open_episode:
                where = Location(episode.stem, item.file)
                yield Opening(episode.title, f"the open episode of {title}", f"fight {where}")
                continue
            for path in drafts.yet_to_play(saga.folder, reader.episodes):
                if not (draft := drafts.read(path)).is_blank:
                    key = f"encounter {Location(path.stem, item.file)}"
                    yield Opening(draft.title, f"start the next episode of {title}", key)


def fight_for(host: Host, typed: str, *, real_dice: bool) -> Location:
    """`typed` is an opening's key, or else words that find just one."""
    match typed.split(" ", 1):
        case ["fight", name] if host.has_fight(where := Location.read(name)):
            _check_it_has_a_gm(host, where)
            return where
        case ["example", name] if name in files.examples():
            return host.start(bundled(name), real_dice=real_dice)
        case ["encounter", name]:
            draft = draft_at(host.data, where := Location.read(name))
            return host.start_draft(where, draft, real_dice=real_dice)
    return fight_for(host, _the_one(openings(host, typed), typed).key, real_dice=real_dice)


def _check_it_has_a_gm(host: Host, where: Location) -> None:
    """Whoever brings a fight becomes its GM, and would see an adventure's secrets."""
    if where.saga:
        with saga_called(host.data, where.saga).reading() as saga:
            if not saga.has_gm:
                raise Refused("That is part of an adventure. /begin brings the adventure back.")


def _the_one(found: list[Opening], typed: str) -> Opening:
    if not found:
        raise Refused(f"Nothing is called {quoted(typed)}. Choose from the list as you type.")
    named = (str, lambda each: each.key.partition(" ")[2])
    found = [each for each in found if any(fold(n(each)) == fold(typed) for n in named)] or found
    if len(found) > 1:
        raise Refused(f"Which one: {listed(map(str, found[:5]), 'or')}? Choose from the list.")
    return found[0]


def beginnings(host: Host, words: str) -> list[Opening]:
    """The sagas that there are, the adventures, and a new saga of each game."""
    plots = {name: bundled_plot(name)[1].title for name in bundled_adventures().entries}
    sagas = host.catalog.listing(SHELVES[SAGAS], _MOST, words).items
    found = [
        *(
            Opening(e.summary.title, _going_on(e.summary), f"saga {e.file}")
            for e in sagas[: _MOST // 2]
        ),
        *(
            Opening(title, "an adventure, with no GM", f"adventure {name}")
            for name, title in plots.items()
        ),
        *(Opening(each.title, "a new saga", f"new {id}") for id, each in SYSTEMS.entries.items()),
        *(Opening(title, "run it as GM", f"run {name}") for name, title in plots.items()),
    ]
    return [each for each in found if has_words(f"{each} {each.key}", words)][:_MOST]


def _going_on(saga: Summary) -> str:
    return f"go on, with {listed(saga.people)}" if saga.people else "go on, with nobody yet"


def saga_for(host: Host, typed: str, title: str) -> tuple[str, bool]:
    """Its name, and whether it is new."""
    match typed.split(" ", 1):
        case ["saga", name]:
            return saga_called(host.data, name).folder.name, False
        case ["new", system] if system in SYSTEMS.entries:
            return host.start_saga(SYSTEMS[system], title), True
        case ["adventure" | "run" as how, name] if name in bundled_adventures().entries:
            return host.start_adventure(bundled_adventure(name), has_gm=how == "run"), True
    return saga_for(host, _the_one(beginnings(host, typed), typed).key, title)

"""What the table's templates draw from. A player's is made from their view alone."""

from collections.abc import Collection, Iterator
from functools import cached_property
from statistics import mode
from typing import Any, NamedTuple

from markupsafe import Markup

from kiai.contract.system import AnySystem
from kiai.encounter.sides import FOES, foes_first
from kiai.host import sagas
from kiai.host.host import Access, Host
from kiai.host.rooms import News
from kiai.host.tokens import ViaSaga
from kiai.kernel.offers import AnyField, Offer, OneOf, Option, Text
from kiai.kernel.records import Point
from kiai.kernel.sheets import Meter
from kiai.kernel.views import PieceView
from kiai.library.catalog import Recruit
from kiai.names import listed, unnumbered
from kiai.table.output.report import PlayedBy
from kiai.table.seats import THE_GM
from kiai.web import addresses
from kiai.web.render import scenes
from kiai.web.render.choices import Key, KeyFace, Keypad, PickForm, keypads
from kiai.web.render.pages import macro, remembered_macro

_PLAIN = ("status", "stakes", "own", "question", "roster")
_FOR_THE_GM = ("gm_tools", "to_come")
_LEAST_IN_A_SQUAD = 3
_PLAYERS_FORMS = ("always", "dice")
"""The only commands whose fields a player's page draws."""
_ELSEWHERE = (
    "auto", "undo", "redo", "amend", "rolls", "replace", "amend accept", "amend cancel", "sheet",
    "recap", "next", "stop", "take back", "allow take back", "refuse take back", "stand in",
)  # fmt: skip
"""The commands that have their own places on the page. Any other gets a tool."""


class Card(NamedTuple):
    """All that a card shows. Most are as they were a move ago, and are not drawn again."""

    name: str
    side: str
    out: bool
    conditions: tuple[str, ...]
    health: str
    at: Point | None
    meters: tuple[tuple[str, Meter], ...]
    played: PlayedBy | None
    figure: scenes.StageFigure
    menu: str


class Menu(NamedTuple):
    """All that a fighter's menu shows. It seldom changes, and so is drawn once."""

    system: AnySystem
    name: str
    meters: tuple[tuple[str, str], ...]
    out: bool
    hidden: bool
    played: PlayedBy | None
    gm: bool
    eyes: str
    """The token with which the GM sees as their player does."""
    dice: tuple[Option, ...]


class Tools(NamedTuple):
    """All that the GM's tools show, which are drawn once too."""

    system: AnySystem
    token: str
    offers: tuple[Offer, ...]
    recruits: tuple[Recruit, ...]
    sides: tuple[str, ...]
    usual_side: str
    has_board: bool
    over: bool
    open_health: bool
    open_odds: bool
    open_suggestions: bool


class Squad(NamedTuple):
    """One row of the roster: a fighter, or several of a kind."""

    name: str
    members: list[PieceView]


class Crew(NamedTuple):
    """A side or a squad, which the GM can hand to Kiai at once."""

    called: str
    is_a_bots: bool


def album_for(access: Access) -> scenes.Album:
    here, fight = f"{addresses.table(access.token)}/portraits", access.fight
    portraits = {key: f"{here}/{each}" for key, each in fight.portraits(access.viewer).items()}
    return scenes.Album(portraits, [f"{here}/{digest}" for digest in fight.backdrops])


class Panels:
    def __init__(self, host: Host, access: Access, news: News) -> None:
        self._host, self._reader, self._viewer = host, access.fight, access.viewer
        self.seen, self.story = news
        view = access.fight.view(access.viewer, None if access.viewer.gm else _PLAYERS_FORMS)
        self._venue, self._is_the_hosts = access.venue, access.is_the_hosts
        self.view, self.token, self.gm = view, access.token, access.viewer.gm
        self.system = access.fight.system
        self.is_the_gms = access.is_the_gms
        self.back = host.tokens.gm_token(self._venue) if access.is_the_gms and not self.gm else None
        where, link = self._venue.where, host.tokens.find(access.token)
        self.seat = "gm" if self.gm else "player" if access.viewer.characters else "spectator"
        self.saga = where.saga if self.gm else ""
        self.episode = where.name if where.saga else ""
        self.is_closed = self.episode != news.seen.episode
        self.own_page = addresses.in_saga(link.link.token) if isinstance(link, ViaSaga) else ""
        self._via = link if isinstance(link, ViaSaga) else None
        self.is_practice = access.room.alone is not None
        self.playing = "" if self.gm or not view.played else listed(view.played)
        self.has_left = bool(access.viewer.characters) and not (view.played or view.on_their_way)
        album = album_for(access)
        self.figures = {each.key: each for each in scenes.figures_of(view, album)}
        self.scene = scenes.scene(view, album, self.figures.values())

    def update(self, drawn: Collection[str]) -> dict[str, Any]:
        """It leaves out each panel whose digest is among those that the page has `drawn`."""
        story = self.story
        names = (*_PLAIN, *_FOR_THE_GM) if self.gm else _PLAIN
        panels = {name: macro("panels.html", name, self) for name in names}
        digests = {name: f"{hash((name, html)) % 2**40:x}" for name, html in panels.items()}
        changed = {name: html for name, html in panels.items() if digests[name] not in drawn}
        return {
            "panels": changed,
            "drawn": "-".join(digests.values()),
            "story": str(self.entries()),
            "taken_back_to": story.taken_back_to,
            **self.seen._asdict(),
            "seat": self.seat,
            "title": self.view.title,
            "scene": self.scene,
            "beats": scenes.beats(story.entries) if story.taken_back_to is None else [],
        }

    def entries(self) -> Markup:
        brief = self._reader.briefly(self._viewer, self.story)
        return Markup(macro("telling.html", "entries", self.system, self.gm, self.story, brief))

    @property
    def own(self) -> list[PieceView]:
        """A player's fighters, or only those who stand if any do."""
        played = self.view.played if self.playing else {}
        own = [each for each in self.view.fighters if each.name in played]
        return [each for each in own if not each.out] or own

    def ring_of(self, side: str) -> str:
        keys = (each.key for each in self.view.fighters if each.side == side)
        return next((self.figures[key].ring for key in keys), "side-none")

    # The roster

    @property
    def squads(self) -> Iterator[Squad]:
        """A group stands where the first of them does."""
        groups: dict[tuple[str, str], list[PieceView]] = {}
        for piece in self.view.in_order:
            groups.setdefault((piece.group or piece.key, piece.side), []).append(piece)
        for piece in self.view.in_order:
            alike = groups[piece.group or piece.key, piece.side]
            if len(alike) < _LEAST_IN_A_SQUAD:
                yield Squad(piece.name, [piece])
            elif piece is alike[0]:
                yield Squad(mode(unnumbered(each.name) for each in alike), alike)

    @cached_property
    def _crews(self) -> dict[frozenset[str], str]:
        return self._reader.crews(self._viewer) if self.gm else {}

    def crew(self, members: list[PieceView]) -> Crew | None:
        if not (called := self._crews.get(frozenset(each.name for each in members))):
            return None
        return Crew(called, all(self.view.played[each.name].bot for each in members))

    def squad_heading(self, squad: Squad) -> Markup:
        figures = tuple(self.figures[each.key] for each in squad.members)
        return remembered_macro("panels.html", "squad_heading", (squad.name, figures))

    def card(self, piece: PieceView) -> Markup:
        view, name = self.view, piece.name
        card = Card(
            *(name, piece.side, piece.out, tuple(piece.timed_conditions), piece.health, piece.at),
            meters=tuple(self.meters(piece)),
            played=view.played.get(name),
            figure=self.figures[piece.key],
            menu=self._menu(piece) if self.gm or name in view.played else "",
        )
        return remembered_macro("panels.html", "card", card)

    def meters(self, piece: PieceView) -> list[tuple[str, Meter]]:
        return [(self.view.meter_labels[key], meter) for key, meter in piece.meters.items()]

    # The open question

    @property
    def first_asked(self) -> int:
        return self._reader.first_asked(self._viewer)

    @property
    def keypads(self) -> list[Keypad]:
        picker, question = self._reader.picker(self._viewer), self.view.question
        assert picker
        assert question
        return keypads(picker.picks(), is_turn=question.is_turn, gm=self.gm)

    def key(self, key: Key) -> Markup:
        question = self.view.question
        is_plain = question and not (question.is_turn or question.suggestion)
        usual = question.default if question and is_plain else ""
        return remembered_macro("question.html", "key_button", KeyFace.of(key, usual))

    def form(self, key: Key, keypad: Keypad) -> Markup:
        return remembered_macro("question.html", "pick_form", PickForm.of(key, keypad, self._looks))

    @cached_property
    def _looks(self) -> dict[str, tuple[str, str]]:
        return {each.name: (each.face, each.ring) for each in self.figures.values()}

    @property
    def may_go_on(self) -> bool:
        return bool(self._via and sagas.may_go_on(self._host.data, self._via))

    @property
    def joins_later(self) -> bool:
        is_outside = self._via and not (self._viewer.characters or self.view.has_gm)
        return bool(is_outside and self._via and sagas.joins_later(self._host.data, self._via))

    @property
    def is_undecided_again(self) -> bool:
        return self._reader.has_risen_since_the_end(self._viewer)

    def _field(self, command: str, name: str) -> AnyField | None:
        offers = (offer for offer in self.view.commands if offer.verb == command)
        return next((f for offer in offers for f in offer.fields if f.name == name), None)

    @property
    def orders(self) -> tuple[str, ...]:
        """The verbs with which a standing order can start."""
        field = self._field("always", "order")
        return field.suggestions if isinstance(field, Text) else ()

    # Overruling

    def tools(self) -> Markup:
        assert self.gm
        view, sides = self.view, [each.side for each in self.view.fighters]
        tools = Tools(
            self.system,
            self.token,
            offers=tuple(offer for offer in view.commands if offer.verb not in _ELSEWHERE),
            recruits=self._host.catalog.recruits(self.system, kept_too=self._is_the_hosts),
            sides=tuple(dict.fromkeys([*foes_first(sides), FOES])),
            usual_side=FOES if FOES in sides else "",
            has_board=view.board is not None,
            over=view.over,
            open_health=view.open_health,
            open_odds=view.open_odds,
            open_suggestions=view.open_suggestions,
        )
        return remembered_macro("overrule.html", "gm_tools", tools)

    @cached_property
    def _characters(self) -> dict[str, int]:
        return {role.name: role.character for role in self._reader.roles(THE_GM)}

    def _menu(self, piece: PieceView) -> Markup:
        eyes = ""
        if self.gm:
            eyes = self._host.tokens.gm_token(self._venue, self._characters.get(piece.name, 0))
        meters = tuple((key, self.view.meter_labels[key]) for key in piece.meters)
        played, kinds = self.view.played.get(piece.name), self._field("dice", "kind")
        dice = kinds.options if isinstance(kinds, OneOf) else ()
        menu = Menu(
            self.system, piece.name, meters, piece.out, piece.hidden, played, self.gm, eyes, dice
        )
        return remembered_macro("overrule.html", "fighter_menu", menu)

"""The picks of a question, laid out so that no more than eight buttons show at once."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kiai.contract.playbook import Group
from kiai.kernel.offers import Option, Target
from kiai.table.output.picks import Pick
from kiai.table.parse.courses import LINE

MOST_BUTTONS = 8
MOST_TARGETS = MOST_BUTTONS - 2
FIRST = "verbs"
_GROUPS: dict[Group, str] = {"attack": "Attacks", "ki": "Ki", "move": "Movement", "other": "Other"}


class Key(NamedTuple):
    """A button. It sends its pick, or else opens a screen. With neither, Kiai chooses."""

    title: str
    line: str = ""
    pick: Pick | None = None
    opens: str = ""


class Keypad(NamedTuple):
    id: str
    title: str
    keys: list[Key]
    back: str = ""


class KeyFace(NamedTuple):
    """All that a key shows. Most are as they were a turn ago, and are not drawn again."""

    title: str
    line: str
    opens: str
    kind: str = "group"
    help: str = ""
    sends: str = ""
    aims: bool = False
    why: str = ""

    @classmethod
    def of(cls, key: Key, usual: str) -> "KeyFace":
        """`usual` is the verb to put forward, where nothing is suggested."""
        face, pick = cls(key.title, key.line, key.opens), key.pick
        if not pick:
            return face if key.opens else face._replace(kind="auto")
        if pick.lacks:
            return face._replace(kind="lacking", line=pick.lacks, help=pick.offer.help)
        is_usual = pick.why or (pick.offer.verb == usual and not key.opens)
        is_a_line = pick.offer.verb == LINE and (pick.group == "attack" or bool(pick.why))
        return face._replace(
            kind="pick" + (" signature" if pick.is_own else "") + (" usual" if is_usual else ""),
            help=pick.offer.help,
            sends="" if key.opens else json.dumps({"verb": pick.offer.verb, "fields": pick.given}),
            aims=bool(pick.first_foe) or is_a_line,
            why=pick.why,
        )


_AUTO = Key("Let Kiai choose")


def keypads(picks: Sequence[Pick], *, is_turn: bool, gm: bool) -> list[Keypad]:
    """The first has a good move, a fighter's own, the most usual others, and each group's key."""
    keys = list(_keys(picks))
    groups: dict[Group, list[Key]] = {group: [] for group in _GROUPS}
    for key in keys:
        assert key.pick
        if key.pick.why:
            continue
        is_grouped = is_turn and not key.pick.reaches_only_friends
        groups[key.pick.group if is_grouped else "other"].append(key)
    groups["other"] += [_AUTO] if not gm else []
    room = MOST_BUTTONS - gm - sum(map(bool, groups.values()))
    front = _to_the_fore(keys, groups, is_turn=is_turn)[:room]
    first, later = Keypad(FIRST, "", front), list[Keypad]()
    for group, members in groups.items():
        rest = [key for key in members if key not in front]
        if len(rest) > 1 or any(key.pick and key.pick.is_a_long_shot for key in rest):
            id, title = f"{FIRST}-{group}", _GROUPS[group]
            first.keys.append(Key(title, _gist(rest), opens=id))
            later += _pages(id, title, rest, FIRST)
        else:
            first.keys.extend(rest)
    first.keys.extend([_AUTO] if gm else [])
    return [first, *later]


def _gist(keys: list[Key]) -> str:
    return ", ".join(key.pick.title if key.pick else key.title for key in keys)


def _keys(picks: Sequence[Pick]) -> Iterator[Key]:
    forms = Counter[str]()
    for pick in picks:
        verb = pick.offer.verb.replace(" ", "-")
        if not (pick.offer.fields or pick.offer.story):
            yield Key(pick.title, pick.terms, pick)
            continue
        forms[verb] += 1
        number = f"-{forms[verb]}" if forms[verb] > 1 else ""
        line = "With other figures" if pick.is_a_variant else pick.terms
        yield Key(f"{pick.title}…", line, pick, f"verb-{verb}{number}")


def _to_the_fore(keys: list[Key], groups: dict[Group, list[Key]], *, is_turn: bool) -> list[Key]:
    if not is_turn:
        return [k for k in keys if k.pick and k.pick.is_usual(is_turn=False)]
    usual = [key for key in keys if key.pick and key.pick.is_usual(is_turn=True)]
    own = [key for key in usual if key.pick and (key.pick.is_own or key.pick.why)]
    ranked = [
        (rank, key)
        for members in groups.values()
        for rank, key in enumerate(key for key in members if key in usual and key not in own)
    ]
    plain = [key for _, key in sorted(ranked, key=lambda each: each[0])]
    lacking = [key for key in keys if key.pick and key.pick.lacks]
    others = [
        key for key in groups["other"] if key.pick and key not in own and _is_a_real_move(key.pick)
    ]
    return [*own, *plain[:1], *lacking[:1], *plain[1:], *others]


def _is_a_real_move(pick: Pick) -> bool:
    offer = pick.offer
    is_of_use = not (pick.is_a_variant or pick.reaches_only_friends or pick.lacks)
    return is_of_use and not (offer.free or offer.story)


def _pages(id: str, title: str, keys: list[Key], back: str) -> Iterator[Keypad]:
    """Each has a way back, which is a button too."""
    if len(keys) < MOST_BUTTONS:
        yield Keypad(id, title, keys, back)
        return
    here, rest = keys[: MOST_BUTTONS - 2], keys[MOST_BUTTONS - 2 :]
    more = Key("More", _gist(rest), opens=f"{id}-more")
    yield Keypad(id, title, [*here, more], back)
    yield from _pages(more.opens, title, rest, id)


class Targets(NamedTuple):
    """Most of a turn's attacks have the same, and they are drawn once."""

    field: Target
    is_an_attack: bool
    first: tuple[tuple[Option, tuple[str, str] | None], ...]
    """Those who get a button each, with the face and ring of any who is on the stage."""
    rest: tuple[Option, ...]
    greyed: tuple[Option, ...]
    """Those who would have had a button, and cannot be chosen."""

    @classmethod
    def of(cls, pick: Pick, looks: Mapping[str, tuple[str, str]]) -> "Targets":
        """An attack's buttons are for foes, if it can reach any."""
        field, has_a_foe = pick.target, bool(pick.first_foe)
        assert field
        options = field.available
        first = [each for each in options if not (each.ally and has_a_foe)][:MOST_TARGETS]
        barred = sorted((each for each in field.options if each.reason), key=lambda each: each.ally)
        barred = [each for each in barred if not (each.ally and pick.group == "attack")]
        return cls(
            field,
            pick.group == "attack",
            tuple((each, looks.get(each.label)) for each in first),
            tuple(each for each in options if each not in first),
            tuple(barred[: MOST_TARGETS - len(first)]),
        )


class PickForm(NamedTuple):
    """All that a pick's form shows. Most are as they were a turn ago, and are not drawn again."""

    id: str
    back: str
    pick: Pick
    given: str
    targets: Targets | None

    @classmethod
    def of(cls, key: Key, keypad: Keypad, looks: Mapping[str, tuple[str, str]]) -> "PickForm":
        pick = key.pick
        assert pick
        targets = Targets.of(pick, looks) if pick.target else None
        return cls(key.opens, keypad.id, replace(pick, given=()), json.dumps(pick.given), targets)

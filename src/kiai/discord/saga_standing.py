"""How a saga stands, in the lines of a message."""

from collections.abc import Iterator

from kiai.discord.messages import bold, cut, inline, plain
from kiai.encounter.bracket import round_name
from kiai.names import label, listed
from kiai.saga.belongings import so_many
from kiai.saga.reader import SagaReader
from kiai.saga.views import BracketView, CharacterView, Dossier, SagaView

_MOST_MEMBERS, _LONGEST_LINE, _LONGEST_NAME = 8, 160, 24


def summary(saga: SagaReader, view: SagaView) -> list[str]:
    """It always fits one message."""
    party = [each for each in view.characters if each.absence != "retired"]
    lines = [f"### {inline(cut(view.title, _LONGEST_LINE))}"]
    lines += [_member(saga, each) for each in party[:_MOST_MEMBERS]]
    if not saga.has_gm and (names := saga.with_something_to_spend):
        who = inline(listed(cut(name, _LONGEST_NAME) for name in names[:_MOST_MEMBERS]))
        lines.append(f"-# {who} can grow stronger, under **Join in, or see your sheet**.")
    lines += [f"There are {len(party) - _MOST_MEMBERS} more."] if party[_MOST_MEMBERS:] else []
    if view.bracket and saga.ventures.is_the_latest_news:
        lines += _latest_round(view.bracket)
    return lines if party else [*lines, "Nobody is in the party yet."]


def _member(saga: SagaReader, each: CharacterView) -> str:
    key, meter = next(iter(each.meters.items()))
    words = [f"{saga.system.meters[key]} {meter.now:,}/{meter.max:,}"]
    words += [f"{each.xp:,} XP"] if saga.system.growth.uses_xp or each.xp else []
    words += [*each.marks, *(["played by Kiai"] if each.bot else [])]
    words += [f"asked to roll {each.asked}"] if each.asked else []
    words += [so_many(count, name) for name, count in each.carries.items()]
    return f"{bold(cut(each.name, _LONGEST_NAME))} {inline(cut(' · '.join(words), _LONGEST_LINE))}"


def _latest_round(bracket: BracketView) -> list[str]:
    if bracket.champion:
        return ["", f"🏆 {bold(bracket.champion)} is the champion."]
    rounds = enumerate(bracket.rounds)
    return list(_round(bracket, next(n for n, bouts in rounds if not all(b.winner for b in bouts))))


def whole_bracket(bracket: BracketView) -> list[str]:
    rounds = (line for place in range(len(bracket.rounds)) for line in _round(bracket, place))
    return [f"### {inline(bracket.title)}", *rounds]


def _round(bracket: BracketView, place: int) -> Iterator[str]:
    yield f"\n__{round_name(len(bracket.rounds) - 1 - place)}__"
    for bout in bracket.rounds[place]:
        shown = ((name, cut(name or "?", _LONGEST_NAME)) for name in bout.fighters)
        first, second = (
            bold(text) if name and name == bout.winner else inline(text) for name, text in shown
        )
        yield (
            f"{bout.number} · {first} v {second} {bout.how}"
            if bout.number
            else f"{first} has a bye"
        )


def sheet(each: Dossier) -> list[str]:
    figures = ", ".join(f"{label(key)} {value:,}" for key, value in each.scores.items())
    lines = [f"### {inline(each.view.name)}", *plain(figures)]
    lines += [f"{bold(label(key))}: {inline(words)}" for key, words in each.belongings.items()]
    return [*lines, *plain(*([f"{label(listed(each.standing))}."] if each.standing else []))]

"""How a fight stands, as one viewer may know it."""

import math
from collections.abc import Iterator

from kiai.discord.messages import BACK, Button, Message, Press, bold, cut, inline, plain
from kiai.kernel.ending import verdict
from kiai.kernel.views import DuelView, PieceView, View
from kiai.table.output.exports import in_messages
from kiai.table.output.posts import stakes_of, state_of
from kiai.table.output.report import Report

_PAGE, _LONGEST_STATE = 1_800, 200
_BAR, _BEAM = 5, 9


def pages_of(view: Report) -> list[str]:
    return list(in_messages(_sides(view), _PAGE)) or ["Nobody is in sight."]


def everyone(view: Report, page: int) -> Message:
    pages = pages_of(view)
    page %= len(pages)
    more = Button(f"More ({page + 1} of {len(pages)})", Press("fighters", page=page + 1))
    return Message([heading(view), pages[page]], [[more, BACK] if len(pages) > 1 else [BACK]])


def heading(view: View) -> str:
    return f"### {inline(' · '.join(filter(None, (view.title, view.clock))))}"


def outcome(view: View) -> str:
    goal = view.ending and view.ending.goal
    return f"{verdict(view.winner and bold(view.winner))}!" + (f" {inline(goal)}" if goal else "")


def waiting_for(view: View) -> str:
    return f"Waiting for {'the GM' if view.waits_for_gm else bold(view.waiting_on or '')}."


def _sides(view: Report) -> Iterator[str]:
    yield from (inline(cut(each, _LONGEST_STATE)) for each in stakes_of(view))
    yield from map(_beams, view.duels)
    pieces = [*view.fighters, *view.things]
    for side in dict.fromkeys(each.side for each in pieces):
        yield f"\n__{bold(side or 'Also here')}__"
        yield from (line_for(view, each) for each in pieces if each.side == side)


def line_for(view: View, piece: PieceView) -> str:
    share = 0 if piece.out else min(1, max(0, piece.share_of_health))
    full = math.ceil(share * _BAR)
    bar = ("🟩" if share > 0.5 else "🟨" if share > 0.2 else "🟥") * full + "⬛" * (_BAR - full)
    place = ["at {}, {}".format(*piece.at)] if piece.at else []
    (state,) = plain(cut(" · ".join([*state_of(view, piece), *place]), _LONGEST_STATE))
    name = f"~~{bold(piece.name)}~~" if piece.out else bold(piece.name)
    pointer = "▶ " if piece.name == view.waiting_on else ""
    return f"{bar} {pointer}{name} {state}"


def _beams(duel: DuelView) -> str:
    left, right = duel.strengths
    is_a_contest = min(left, right) >= 0 < left + right
    reach = round(_BEAM * left / (left + right)) if is_a_contest else _BEAM // 2
    beams = f"{'🟦' * reach}💥{'🟧' * (_BEAM - reach)}"
    first, second = map(bold, duel.fighters)
    return f"{beams}\n{first} {left:,} against {second} {right:,} {duel.unit}"

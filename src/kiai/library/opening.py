"""A draft as it is now, which for a saga's depends on the party."""

from pathlib import Path

from msgspec.structs import replace

from kiai.encounter.sides import PARTY
from kiai.library import drafts
from kiai.library.drafts import Draft, EpisodeDraft, TablesDraft
from kiai.library.folders import Location, saga_folder
from kiai.library.mentions import NEW, mentions_lost
from kiai.library.renaming import fields_naming
from kiai.library.typed import value_at
from kiai.names import fold
from kiai.saga.saga import Saga


def draft_at(data: Path, where: Location) -> Draft:
    """Its location says what it is for."""
    stored = drafts.read(drafts.path_of(data, where))
    if not where.saga:
        return stored
    shared = stored.system_id, stored.typed, stored.version
    if drafts.is_a_working_copy(where):
        return TablesDraft(*shared)
    with Saga(saga_folder(data, where.saga)).reading() as saga:
        draft = EpisodeDraft(*shared, stored.folder, drafts.members_of(saga), party=saga.party())
    _follow_the_members(draft, stored.members)
    return draft


def _follow_the_members(draft: EpisodeDraft, names: dict[str, str]) -> None:
    """Each who has been renamed first goes by their key, since two may have swapped names."""
    renamed = {key: name for key, name in draft.members.items() if names.get(key, name) != name}
    for key, name in [*((key, key) for key in renamed), *renamed.items()]:
        before = _with_members(draft, names)
        after = _with_members(draft, names | {key: NEW}, away=(names[key],))
        texts = {each.path: each.renamed(name).written for each in mentions_lost(before, after)}
        for path, text in (texts | dict.fromkeys(fields_naming(draft, names[key]), name)).items():
            value_at(draft.typed, path[:-1])[path[-1]] = text
        for table in filter(before.only_places, draft.typed.get("fighter", ())):
            if fold(table["name"]) == fold(names[key]):
                table["name"] = name
        names = names | {key: name}


def _with_members(
    draft: EpisodeDraft, names: dict[str, str], away: tuple[str, ...] = ()
) -> EpisodeDraft:
    """A table that only places one who is `away` makes no fighter."""
    fighters = [{"name": name, "side": PARTY} for name in names.values()]
    return replace(draft, party=replace(draft.party, fighters=fighters, fallen=(), away=away))

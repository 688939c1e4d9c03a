"""The GM's own picture, which a save keeps beside its portraits in two sizes."""

from kiai.kernel.scenery import Scenery
from kiai.pictures import for_a_phone
from kiai.table.history.saved_fight import SavedFight


def _owners(name: str | None) -> tuple[str, str]:
    return f"backdrop {name}", f"small backdrop {name}"


def keep_backdrop(fight: SavedFight, picture: bytes) -> None:
    whole, small = _owners(fight.snapshot().state.scene.picture)
    fight.journal.keep_portrait(whole, picture)
    fight.journal.keep_portrait(small, for_a_phone(picture))


def has_backdrop(fight: SavedFight, backdrop: str | None) -> bool:
    name = Scenery(backdrop=backdrop).picture
    return not name or _owners(name)[0] in fight.journal.portraits()


def backdrop_digests(fight: SavedFight) -> tuple[int, ...]:
    """Of the whole picture and the small one. A fight starts with the only one that it can have."""
    digests = fight.journal.portraits()
    owners = _owners(fight.snapshot(0).state.scene.picture) if digests else ()
    return tuple(digests[each] for each in owners if each in digests)

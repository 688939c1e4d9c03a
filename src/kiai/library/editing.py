"""A draft as several devices edit it: storing what each posts, and undoing and redoing."""

import hashlib
import zlib
from collections import OrderedDict, deque
from collections.abc import Callable, MutableSequence
from copy import deepcopy
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kiai.errors import KeyPath, Refused
from kiai.library import drafts
from kiai.library.drafts import Draft
from kiai.library.merging import Conflict, differences, merged
from kiai.library.renaming import Renaming, names_something
from kiai.library.typed import Typed

_MOST_STEPS = 200
_MOST_PAGES = 20

CHANGED_ELSEWHERE = "This has been changed on another device, and is now shown as it is there."


def revision_of(typed: Typed) -> str:
    return hashlib.sha256(msgspec.json.encode(typed)).hexdigest()[:16]


class Editor:
    """It lasts until Kiai stops. Hold `drafts.IN_USE` from reading a draft to storing it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._versions = OrderedDict[str, tuple[bytes, int]]()
        self._shape = 0
        """It counts the steps that may have added or removed a record, as typing never does."""
        self._past, self._future = deque[bytes](maxlen=_MOST_STEPS), list[bytes]()
        self._last_posts = OrderedDict[str, tuple[str, Typed]]()
        """Each page's last post. If the reply was lost, its next goes on from this one."""
        self._typing: list[KeyPath] = []
        """The fields of the last step. More typing in them is part of that step."""
        self._renamings: dict[KeyPath, Renaming] = {}

    @property
    def possible_steps(self) -> dict[str, bool]:
        return {"undo": bool(self._past), "redo": bool(self._future)}

    def shown(self, draft: Draft) -> str:
        """The revision of a draft that a page is being given, which the page posts back."""
        revision = revision_of(draft.typed)
        packed, _ = self._versions.pop(revision, (b"", 0))
        self._versions[revision] = packed or _packed(draft.typed), self._shape
        if len(self._versions) > _MOST_STEPS:
            self._versions.popitem(last=False)
        return revision

    def has_reshaped_since(self, draft: Draft, revision: str) -> bool:
        """Whether a record may now have another place than a page at that revision gives it."""
        is_current = revision in ("", revision_of(draft.typed))
        return not is_current and self._versions.get(revision, (b"", -1))[1] != self._shape

    def take(self, draft: Draft, ours: Typed, page: str, revision: str) -> bool:
        """Store what a page has typed since that revision. True if it had seen all the rest."""
        theirs, base = draft.typed, self._base(draft, page, revision)
        try:
            by_place = not self.has_reshaped_since(draft, revision)
            both = deepcopy(merged(base, ours, theirs, by_place=by_place))
        except Conflict:
            raise Refused(f"{CHANGED_ELSEWHERE} What you last typed is not in it.") from None
        self._last_posts[page] = revision, ours
        self._last_posts.move_to_end(page)
        if len(self._last_posts) > _MOST_PAGES:
            self._last_posts.popitem(last=False)
        if replace(draft, typed=both).tables() != draft.tables():
            changed = list(differences(theirs, both))
            self._follow_names(draft, both, changed)
            self._store(draft, both, is_a_step=changed != self._typing)
            self._typing = changed
        return not any(differences(base, theirs)) or not any(differences(ours, theirs))

    def _base(self, draft: Draft, page: str, revision: str) -> Typed:
        """What the page had before its latest typing. If that is not known, any change clashes."""
        if revision in ("", revision_of(draft.typed)):
            return draft.typed
        if (last := self._last_posts.get(page)) and last[0] == revision:
            return last[1]
        return _unpacked(self._versions[revision][0]) if revision in self._versions else {}

    def _follow_names(self, before: Draft, typed: Typed, changed: list[KeyPath]) -> None:
        going_on = {
            path: each
            for path, each in self._renamings.items()
            if (path in changed or each.is_waiting(before.typed)) and each.holds_in(typed)
        }
        for path in (each for each in changed if names_something(each)):
            if path not in going_on:
                going_on[path] = Renaming.begin(before, path)
            going_on[path] = going_on[path].followed(replace(before, typed=typed))
        self._renamings = going_on

    def change(self, draft: Draft, change: Callable[[Typed], object]) -> None:
        """One step, such as a button makes."""
        change(typed := deepcopy(draft.typed))
        self._store(draft, typed, is_a_step=True)
        self._typing, self._renamings = [], {}
        self._shape += 1

    def _store(self, draft: Draft, typed: Typed, *, is_a_step: bool) -> None:
        drafts.write(self._path, replace(draft, typed=typed))
        if is_a_step:
            self._past.append(_packed(draft.typed))
        draft.typed, self._future = typed, []

    def undo(self, draft: Draft) -> None:
        self._go(draft, self._past, self._future, "undo")

    def redo(self, draft: Draft) -> None:
        self._go(draft, self._future, self._past, "redo")

    def _go(
        self, draft: Draft, source: MutableSequence[bytes], sink: MutableSequence[bytes], word: str
    ) -> None:
        if not source:
            raise Refused(f"There is nothing to {word}.")
        drafts.write(self._path, replace(draft, typed=_unpacked(source[-1])))
        sink.append(_packed(draft.typed))
        draft.typed = _unpacked(source.pop())
        self._typing, self._renamings = [], {}
        self._shape += 1


@lru_cache(maxsize=32)
def editor_of(path: Path) -> Editor:
    return Editor(path)


def _packed(typed: Typed) -> bytes:
    return zlib.compress(msgspec.json.encode(typed), level=1)


def _unpacked(packed: bytes) -> Typed:
    typed: Typed = msgspec.json.decode(zlib.decompress(packed))
    return typed

"""A fight as one HTML file. It holds only what its viewer may know, and fetches nothing."""

import base64
import hashlib
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from kiai import portraits
from kiai.kernel.views import PieceView
from kiai.table.output.story import Story
from kiai.table.reader import Reader
from kiai.table.seats import Viewer
from kiai.web.render.emblems import Emblem
from kiai.web.render.pages import STATIC, TEMPLATES
from kiai.web.render.recaps import drawn_recap
from kiai.web.render.scenes import FaceOf, StageFigure, beats, scene

_SCRIPTS = "map", "formation", "effects", "duel", "stage", "ledger", "replay"
"""Each after those that it imports. They become one module, so no two may share a name."""
_STYLES = "kiai.css", "stage.css", "story.css", "replay.css"
_POLICY = "default-src 'none'; img-src data:; script-src {}; style-src {}"


class _Album:
    """Each picture once, however many frames it is in."""

    def __init__(self, fight: Reader, viewer: Viewer) -> None:
        self._fight, self._viewer, self._digests = fight, viewer, fight.portraits(viewer)
        self.pictures: dict[str, str] = {}

    def face_of(self, piece: PieceView, emblem: Emblem) -> str:
        digest = self._digests.get(piece.key)
        name = emblem.address if digest is None else str(digest)
        if name not in self.pictures:
            self.pictures[name] = (
                _data_address("image/svg+xml", emblem.drawn().encode())
                if digest is None
                else _data_address(portraits.MEDIA_TYPE, self._fight.portrait(self._viewer, digest))
            )
        return name

    def inline(self, piece: PieceView, emblem: Emblem) -> str:
        return self.pictures[self.face_of(piece, emblem)]


def _data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _frames(fight: Reader, viewer: Viewer, story: Story, face_of: FaceOf) -> Iterator[Any]:
    """A figure that has not changed since the last frame is only its key."""
    before: dict[str, StageFigure] = {}
    for told in story.entries:
        view = fight.view_at(viewer, told.revision)
        now = scene(view, face_of)
        figures = [each.key if before.get(each.key) == each else each for each in now.figures]
        before = {each.key: each for each in now.figures}
        frame = {"revision": told.revision, "clock": view.clock, "beats": beats([told])}
        yield frame | {"board": now.board, "duel": now.duel, "figures": figures}


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def replay(fight: Reader, viewer: Viewer, since: int = 0) -> str:
    """It is ASCII, so that it stays whole in whatever encoding a shell writes it."""
    story, album = fight.story(viewer, since), _Album(fight, viewer)
    modules = "\n".join(STATIC[f"{name}.js"].read_text("utf-8") for name in _SCRIPTS)
    script = re.sub(r"^import .*\n|^export ", "", modules, flags=re.MULTILINE)
    script = script.encode("ascii", "backslashreplace").decode()
    style = "\n".join(STATIC[name].read_text("utf-8") for name in _STYLES)
    style = re.sub(r"[^\0-\x7f]", lambda found: f"\\{ord(found[0]):06x}", style)
    frames = msgspec.to_builtins(list(_frames(fight, viewer, story, album.face_of)))
    html = TEMPLATES.get_template("replay.html").render(
        view=fight.view_at(viewer, fight.revision),
        system=fight.system,
        gm=viewer.gm,
        story=story,
        brief=fight.briefly(viewer, story),
        recap=drawn_recap(fight, viewer, story, album.inline),
        film={"frames": frames, "pictures": album.pictures},
        script=script,
        style=style,
        policy=_POLICY.format(_allowed(script), _allowed(style)),
    )
    return html.encode("ascii", "xmlcharrefreplace").decode()

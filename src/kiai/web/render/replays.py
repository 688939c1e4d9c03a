"""A fight as one HTML file. It holds only what its viewer may know, and fetches nothing."""

import base64
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import asdict

from kiai import pictures
from kiai.table.output.story import Story
from kiai.table.reader import Reader
from kiai.table.seats import Viewer
from kiai.web.render import art
from kiai.web.render.pages import STATIC, TEMPLATES
from kiai.web.render.recaps import drawn_recap
from kiai.web.render.scenes import Album, StageFigure, beats, scene

_SCRIPTS = "camera map footing formation effects duel tokens stage ledger replay".split()  # noqa: SIM905
"""Each after those that it imports. They become one module, so no two may share a name."""
_STYLES = "kiai.css", "stage.css", "story.css", "replay.css"
_POLICY = "default-src 'none'; img-src data:; script-src {}; style-src {}"


class _Enclosed(Album):
    """Each picture is its own address."""

    def __init__(self, fight: Reader, viewer: Viewer) -> None:
        @cache
        def enclosed(digest: int) -> str:
            return _data_address(pictures.MEDIA_TYPE, fight.portrait(viewer, digest))

        portraits = {key: enclosed(digest) for key, digest in fight.portraits(viewer).items()}
        super().__init__(portraits, [enclosed(digest) for digest in fight.backdrops[-1:]])

    def drawing(self, path: str) -> str:
        return _data_address(art.MEDIA_TYPE, art.drawing(path).encode())


class _Numbered(Album):
    """Each picture is enclosed once, however many frames it is in, and goes by its number."""

    def __init__(self, enclosed: _Enclosed) -> None:
        self._enclosed, self._drawings = enclosed, dict[str, str]()
        self.numbers: dict[str, str] = {}
        portraits = {key: self._number(each) for key, each in enclosed.portraits.items()}
        super().__init__(portraits, list(map(self._number, enclosed.backdrops)))

    def _number(self, address: str) -> str:
        return self.numbers.setdefault(address, str(len(self.numbers)))

    def drawing(self, path: str) -> str:
        if path not in self._drawings:
            self._drawings[path] = self._number(self._enclosed.drawing(path))
        return self._drawings[path]


def _data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _frames(fight: Reader, viewer: Viewer, story: Story, album: Album) -> Iterator[Any]:
    """A figure that has not changed since the last frame is only its key."""
    before: dict[str, StageFigure] = {}
    for told in story.entries:
        view = fight.view_at(viewer, told.revision)
        now = scene(view, album)
        figures = [each.key if before.get(each.key) == each else each for each in now.figures]
        before = {each.key: each for each in now.figures}
        frame = {"revision": told.revision, "clock": view.clock, "beats": beats([told])}
        yield frame | asdict(now) | {"figures": figures}


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def replay(fight: Reader, viewer: Viewer, since: int = 0) -> str:
    """It is ASCII, so that it stays whole in whatever encoding a shell writes it."""
    story, album = fight.story(viewer, since), _Numbered(enclosed := _Enclosed(fight, viewer))
    modules = "\n".join(STATIC[f"{name}.js"].read_text("utf-8") for name in _SCRIPTS)
    script = re.sub(r"^import .*\n|^export ", "", modules, flags=re.MULTILINE)
    script = script.encode("ascii", "backslashreplace").decode()
    style = "\n".join(STATIC[name].read_text("utf-8") for name in _STYLES)
    style = re.sub(r"[^\0-\x7f]", lambda found: f"\\{ord(found[0]):06x}", style)
    frames = msgspec.to_builtins(list(_frames(fight, viewer, story, album)))
    html = TEMPLATES.get_template("replay.html").render(
        view=fight.view_at(viewer, fight.revision(viewer)),
        system=fight.system,
        gm=viewer.gm,
        story=story,
        brief=fight.briefly(viewer, story),
        recap=drawn_recap(fight, viewer, story, enclosed),
        film={"frames": frames, "pictures": list(album.numbers)},
        script=script,
        style=style,
        policy=_POLICY.format(_allowed(script), _allowed(style)),
    )
    return html.encode("ascii", "xmlcharrefreplace").decode()

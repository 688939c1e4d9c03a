"""Requests, right and mangled, to a server on loopback. A case is one server's short life."""

import json
import time
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.parse import quote, urlencode

from kiai.encounter.varying import tables_of
from kiai.kernel.schema import fields_of
from kiai.library import drafts
from kiai.library.review import widgets_of
from kiai.systems import SYSTEMS
from tests.stress import dice, encounters
from tests.stress.lines import any_encounter, brief_unattended_play, snapshot
from tests.stress.mangling import NUMBERS, damage, mangled, odd_text
from tests.stress.running import noting
from tests.stress.typist import Typist, fill
from tests.web.conftest import Running

REQUESTS = 100
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


def case(number, tally):
    in_threads = []
    with (
        patch("threading.excepthook", in_threads.append),
        TemporaryDirectory() as folder,
        brief_unattended_play(),
        patch("kiai.table.table.secrets.randbits", lambda bits: number),
        closing(Visitor(Random(number), Running(Path(folder)))) as visitor,
    ):
        for _ in range(REQUESTS):
            tally[f"answered {visitor.visit()}"] += 1
            tally["requests"] += 1
    assert not in_threads


class Visitor:
    """Each kind of request is a method that gives its path and, for a post, its body and type."""

    def __init__(self, random, running):
        self.random, self.running, self.host = random, running, running.host
        encounter = any_encounter(random)
        self.gm = self.host.gm_token(self.host.start(encounter))
        self.table = running.table(self.gm)
        self.typist = Typist(random, self.table)
        self.player = running.seat(self.gm, encounter.start().fighters[0].name)
        self.home = f"/gm/{self.host.tokens.gm}"
        self.draft = drafts.create(self.host.data, tables_of(encounter))

    def close(self):
        self.running.stop()

    def visit(self):
        kinds = [self.line, self.answer, self.look, self.build, self.tool, self.seats, self.prepare]
        kind = self.random.choices(kinds, [4, 4, 3, 2, 2, 1, 1])[0]
        path, body, media = self.garbled(*kind())
        headers = {"content-type": media, "accept": self.random.choice(["*/*", "text/html"])}
        before, method = self.kept(), "GET" if body is None else "POST"
        with noting((method, path, media, body)):
            with self.running.http.stream(method, path, content=body, headers=headers) as response:
                endless = "event-stream" in response.headers.get("content-type", "")
                text = next(response.iter_text()) if endless else response.read()
            assert response.status_code < 500, text
            assert response.status_code < 400 or self.kept() == before, "a refusal changed things"
            if job := self.host.jobs.study(self.draft):
                self.host.jobs.stop()
                while job.is_running:
                    time.sleep(0.01)
                assert "failed" not in job.error
        return response.status_code

    def kept(self):
        """All but what is typed into the draft, which is stored even if its button is refused."""
        files = (file for file in self.host.data.rglob("*") if file.is_file())
        held = {f: f.read_bytes() for f in files if f.stem != self.draft and f.suffix != ".kiai"}
        return held, set(self.host.fights.iterdir()), snapshot(self.table)

    def garbled(self, path, body=None, media=FORM):
        random = self.random
        if isinstance(body, dict | list):
            body = json.dumps(body) if media == JSON else urlencode(body)
            body = body.encode()
        match random.randrange(30):
            case 0:
                parts = path.split("/")
                parts[random.randrange(2, len(parts))] = quote(odd_text(random), safe="")
                path = "/".join(parts)
            case 1:
                body = b"" if body is None else None
            case 2 if body:
                at = random.randrange(len(body))
                body = (
                    body[:at]
                    + random.choice([b"\xff", b"%ff", b"\\ud800", b"%", b""])
                    + body[at + 1 :]
                )
            case 3 if body:
                body = mangled(random, body.decode(errors="replace")).encode()
            case 4:
                parts = "multipart/form-data"
                media = random.choice([FORM, JSON, "text/plain", parts, f"{parts}; boundary=x", ""])
        return path, body, media

    def token(self):
        eyes = self.gm.replace("~", f".{self.random.choice([0, 1, 999])}~", 1)
        return quote(self.random.choices([self.gm, self.player, eyes], [7, 2, 1])[0])

    def slip(self, text):
        return mangled(self.random, text) if self.random.random() < 0.2 else text

    def as_json(self, route, body):
        if self.random.random() < 0.25:
            damage(self.random, body)
        return f"/api/{self.token()}/{route}", body, JSON

    def line(self):
        return self.as_json("line", {"line": self.typist.line()})

    def answer(self):
        form = self.table.view().question
        if not (form and form.offers):
            return self.line()
        offer = self.typist.offer(form)
        body = {"verb": offer.verb, "fields": {f.name: fill(self.random, f) for f in offer.fields}}
        if self.random.random() < 0.15:
            return self.as_json("odds", body)
        return self.as_json("answer", body | {"question": form.id})

    def look(self):
        random, token = self.random, self.token()
        format = random.choice(["text", "markdown", "bbcode", "jsonl"])
        query = {"since": random.choice(["0", "1", "1", random.choice(NUMBERS)]), "format": format}
        query |= {"file": random.choice(["true", "false"]), "system": random.choice(["", "zt"])}
        paths = [f"/api/{token}/{route}" for route in ("view", "history", "events")]
        paths += [f"/t/{token}/{route}" for route in ("", "", "panels", "log", "log", "seats")]
        paths += [
            f"{self.home}/build/{self.draft}/{r}"
            for r in ("", "file", "progress", "report", "dial")
        ]
        path = random.choice([*paths, self.home, f"/tools/{token}", "/static/kiai.css"])
        return (f"{path}?{urlencode({key: self.slip(value) for key, value in query.items()})}",)

    def build(self):
        random = self.random
        draft = drafts.read(drafts.path_of(self.host.data, self.draft))
        widgets = [each for top in widgets_of(draft) for each in top.walk()]
        posted = []
        for widget in widgets:
            if widget.kind == "record":
                posted.append((widget.path, ""))
            elif widget.kind != "records" and widget.value:
                values = widget.value if isinstance(widget.value, list) else [widget.value]
                posted += [(widget.path, str(value)) for value in values]
        if random.random() < 0.5:
            widget = random.choice(widgets)
            posted.insert(0, (widget.path, random.choice([odd_text(random), *widget.choices[:2]])))
        path = random.choice([each.path for each in widgets if each.kind.startswith("record")])
        action = random.choice(["", "add", "remove", "keep", "keep", "use", "start", "download"])
        recruit = random.choice(self.host.catalog.recruits(draft.system)).sheet
        owner, _, place = path.rpartition(".")
        tails = {"add": path, "remove": f"{owner}/{place}", "keep": place, "use": recruit}
        action += f"/{tails[action]}" if action in tails else ""
        if random.random() < 0.08:
            action = self.random.choice(["simulate", "simulate", "balance", "apply", "put-back"])
            goal = [("balance-side", odd_text(self.random)), ("balance-wins", "60")]
            posted = [*self.what_if(draft), *goal, *posted]
        return (
            f"{self.home}/build/{self.draft}/{quote(self.slip(action), errors='replace')}",
            posted,
        )

    def what_if(self, draft):
        random, fighter = self.random, self.table.view().fighters[0]
        asked = {
            "kind": random.choice(["switch", "figure"]),
            "switch": random.choice(list(fields_of(draft.system.switches))),
            "values": "",
            "who": fighter.name,
            "figure": random.choice(list(fields_of(draft.system.sheet))),
            "from": "1",
            "to": random.choice(NUMBERS),
            "side": fighter.side,
            "wins": random.choice(["", "50"]),
        }
        return [(f"if-{key}", self.slip(value)) for key, value in asked.items()]

    def tool(self):
        random, tools = self.random, f"/tools/{self.token()}"
        if random.random() < 0.2:
            return f"{tools}/roll", {"dice": dice.expression(random)}
        system = random.choice(list(SYSTEMS.entries.values()))
        rule, kind = random.choice(list(system.calculators.items()))
        given = {
            f"x.{key}": dice.pool(random)
            if "pool" in key or key == "against"
            else self.typist.value(field.type)
            for key, field in fields_of(kind).items()
            if field.required or random.random() < 0.5
        }
        return f"{tools}/calc/{system.id}/{rule}", given

    def seats(self):
        action = self.random.choice(["", "", "/spectator"])
        ticked = [("fighter", self.slip(str(self.random.randrange(4)))) for _ in "ab"]
        return f"/t/{self.token()}/seats{action}", ticked

    def prepare(self):
        random = self.random
        action = random.choice(["start/warlord", "copy/warlord", "new/zt", "new/combo", "sagas"])
        return random.choice([
            (f"{self.home}/{quote(self.slip(action), errors='replace')}", b""),
            (f"{self.home}/upload", encounters.contents(random), "text/plain"),
            (f"{self.home}/upload", encounters.contents(random), "text/plain"),
            (f"{self.home}/carry/{self.token()}", b""),
        ])  # fmt: skip

"""The story as plain text, Markdown, BBCode or JSON lines. What people typed stays text."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, TypeAlias

import msgspec

from kiai.kernel.events import Event, Part
from kiai.table.output.story import Story

Format: TypeAlias = Literal["text", "markdown", "bbcode", "jsonl"]

MESSAGE_LIMIT = 2_000
"""The length of a chat message, in UTF-16 units."""

_STRONG = ("name", "total", "damage", "success", "failure")
_LONGEST_RUN = 400  # of text, which escaping and UTF-16 may each double


def taken_back(story: Story) -> list[Event]:
    if story.taken_back_to is None:
        return []
    text = f"Everything after revision {story.taken_back_to} has been taken back."
    return [Event("note", (Part(text),))]


def events_of(story: Story) -> list[Event]:
    return [*taken_back(story), *(event for told in story.entries for event in told.events)]


def export(story: Story, format: Format) -> list[str]:
    """One text or, for Markdown, as many as it takes for each to fit a chat message."""
    if format == "markdown":
        return list(in_messages(line for each in events_of(story) for line in markdown(each)))
    if format == "jsonl":
        return ["\n".join(_json_lines(story))]
    write: Callable[[Event], str] = _bbcode if format == "bbcode" else plain
    return ["\n".join(map(write, events_of(story))).strip("\n")]


def plain(event: Event) -> str:
    return {"heading": "\n", "detail": "  "}.get(event.kind, "") + event.text


def _json_lines(story: Story) -> Iterator[str]:
    if story.taken_back_to is not None:
        yield msgspec.json.encode({"taken_back_to": story.taken_back_to}).decode()
    for told in story.entries:
        for event in told.events:
            line = {"revision": told.revision, "kind": event.kind, "text": event.text}
            yield msgspec.json.encode(line | {"parts": event.parts, "facts": event.facts}).decode()


def escaped(text: str, *, starts_a_line: bool = True) -> str:
    """So that Markdown makes nothing of it, nor a chat a mention, a link or an emoji."""
    text = re.sub(r"[\\`*_~|\[\]<>#&@]|:(?=//|[^\s:]+:)", r"\\\g<0>", text)
    return re.sub(r"^(\s*\d*)([-+.)])", r"\1\\\2", text) if starts_a_line else text


def markdown(event: Event) -> Iterator[str]:
    """One line, or several for a note too long for a message."""
    lead = {"heading": "### ", "detail": "  - "}.get(event.kind, "- ")
    line = lead
    for part in event.parts:
        for start in range(0, len(part.text), _LONGEST_RUN):
            text = escaped(part.text[start : start + _LONGEST_RUN], starts_a_line=line == lead)
            if part.style in _STRONG and event.kind != "heading":
                text = re.sub(r"\S.*\S|\S", r"**\g<0>**", text)
            if utf16_length(line + text) > MESSAGE_LIMIT:
                yield line
                line = lead
            line += text
    yield line


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def in_messages(lines: Iterable[str], limit: int = MESSAGE_LIMIT) -> Iterator[str]:
    message = ""
    for line in lines:
        if message and utf16_length(f"{message}\n{line}") > limit:
            yield message
            message = ""
        message = f"{message}\n{line}" if message else line.lstrip()
    if message:
        yield message


def _bbcode(event: Event) -> str:
    text = "".join(map(_bbcode_part, event.parts))
    if event.kind == "heading":
        return f"\n[u]{text}[/u]"
    return f"[i]{text}[/i]" if event.kind in ("note", "narration") else text


def _bbcode_part(part: Part) -> str:
    """A space of no width keeps a bracket from opening a tag, on forums with no [noparse] too."""
    is_ours = part.style in ("dice", "ruling")
    text = part.text if is_ours else part.text.replace("[", "[\u200b")
    return f"[b]{text}[/b]" if part.style in _STRONG else text

"""From a file to TOML tables, with errors that show the line and how to write it."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from kiai.errors import EncounterError, Mendable
from kiai.names import STRAIGHT_QUOTES, Lookup

MAX_BYTES = 1_000_000

_MAX_TRIES = 50
_MAX_SHOWN = 200
_OFFICE = "a spreadsheet, a document or a zip file"
_ROWS = "a table of rows, as a spreadsheet saves"
OTHER_KINDS_OF_FILE = {
    **dict.fromkeys((".csv", ".tsv"), _ROWS),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "a spreadsheet"),
    **dict.fromkeys((".docx", ".doc", ".odt", ".pdf"), "a document"),
}
_STARTS = {
    b"PK\x03\x04": _OFFICE,
    b"\xd0\xcf\x11\xe0": _OFFICE,
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"SQLite format 3": "a saved fight",
}
_A_ROW = re.compile(r"[^=#\[:,;\t]{1,40}([,;\t])[^=:,;\t]{0,40}(\1[^=:,;\t]{0,40})*")
_NOT_UTF_8 = "It is not UTF-8 text. Save it as UTF-8."
# tomllib takes quadratic time over a.b.c..., so that 40 kB of it would cost most of a minute.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""
)
_BARE_VALUE = re.compile(r"""("[^"]*"|'[^']*')|([^\s,=\[\]{}"'][^,=\[\]{}"]*?)(?= ?[,\]}])""")


def examples() -> dict[str, Traversable]:
    """The bundled encounters, by name."""
    found = (files(__package__) / "examples").iterdir()
    return dict(sorted((file.name.removesuffix(".toml"), file) for file in found))


def example(name: str) -> dict[str, Any]:
    return loads(read_text(Lookup("example", examples()).find(name), name))


def read_text(file: Traversable, label: str) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise EncounterError(f"{label}: Cannot read it: {error.strerror}.") from None
    return decode(data, label)


def decode(data: bytes, label: str) -> str:
    if len(data) > MAX_BYTES:
        raise EncounterError(f"{label}: It is over the limit of 1 MB for an encounter or sheet.")
    if kind := next((kind for start, kind in _STARTS.items() if data.startswith(start)), None):
        raise EncounterError(not_toml(label, kind))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise EncounterError(f"{label}: {_NOT_UTF_8}") from None


def not_toml(label: str, kind: str) -> str:
    return (
        f"{label}: It is {kind}. Kiai takes plain text in TOML, with lines such as "
        'name = "Ogre". The builder writes such a file for you.'
    )


def loads(text: str) -> dict[str, Any]:
    """Decimals stay as typed, so that 9.000 can be told from 9.0."""
    return tomllib.loads(text, parse_float=str)


def parse(text: str, label: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):
        raise EncounterError(f"{label}: A key in it has far too many dots.")
    if "\0" in text:
        raise EncounterError(f"{label}: {_NOT_UTF_8}")
    if "\r" in text and "\n" not in text:
        raise EncounterError(f"{label}: Its lines end in CR alone. Save it with LF or CRLF.")
    lines, problems = text.split("\n"), []
    if _A_ROW.fullmatch(lines[0].strip()):
        raise EncounterError(not_toml(label, _ROWS))
    for _ in range(max(1, min(_MAX_TRIES, MAX_BYTES // (len(text) + 1)))):
        try:
            tables = loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            number, cause = _place_of(str(error), lines)
            line = lines[number - 1].strip()[:_MAX_SHOWN]
            advice, mended = _advice(line, cause)
            problems.append(f"{label}, line {number}: This is not TOML:\n    {line}\n  {advice}")
            if mended is None:
                break
            lines[number - 1] = mended  # only so as to find the next bad line
        except RecursionError:
            raise EncounterError(f"{label}: Its brackets are nested too deeply.") from None
        except ValueError:
            raise EncounterError(f"{label}: A number in it has far too many digits.") from None
        else:
            if not problems:
                return tables
            raise Mendable("\n".join(problems), tables)
    raise EncounterError("\n".join(problems))


def _place_of(error: str, lines: list[str]) -> tuple[int, str]:
    """The line's number and the cause. Before Python 3.14, tomllib gives them only as text."""
    cause, _, place = error.rpartition(" (at ")
    last = max((number for number, line in enumerate(lines, start=1) if line.strip()), default=1)
    found = re.match(r"line (\d+)", place)
    return min(int(found[1]), last) if found else last, cause


def _advice(line: str, cause: str) -> tuple[str, str | None]:
    """What to do about a line and, if that is clear, what would then stand in its place."""
    if "overwrite" in cause or "twice" in cause:
        return "That is already given above. Each fighter starts with a [[fighter]] line.", None
    if line.startswith("```"):
        return "That marks a block of code in a message. Delete the line.", ""
    if "Unclosed array" in cause and "=" not in line:
        return "A list above it lacks a comma or its closing ].", None
    if cause.startswith(("Unterminated string", "Expected \"'''")):
        return "A quote is opened, here or above, and never closed.", None
    if "\\" in line and re.search("hex|scape", cause):
        return "Write a backslash twice, or put the text in 'single quotes'.", None
    odd = next((each for each in line if each != "\t" and not each.isprintable()), "")
    unseen = f"It holds an unseen {unicodedata.name(odd, 'character').lower()}. " if odd else ""
    if mended := _mended(line):
        return f"{unseen}Write it as:\n    {mended}", mended
    return f'{unseen}{cause}. A line is key = value, with text in "straight quotes".', None


def _mended(line: str) -> str | None:
    """The line as its writer probably meant it, if that is TOML."""
    plain = "".join(filter(str.isprintable, " ".join(line.translate(STRAIGHT_QUOTES).split())))
    candidates = [plain]
    if parts := re.fullmatch(r"([^=:\[#]+?) ?[=:] ?(.+?)( #.*)?", plain):
        key = "_".join(parts[1].strip("\"'").lower().split())
        candidates = [f"{key} = {value}" for value in _spellings(key, parts[2])]
    for candidate in candidates:
        try:
            loads(candidate)
        except ValueError:
            continue
        return candidate if candidate != line else None
    return None


def _spellings(key: str, value: str) -> Iterator[str]:
    """What a value may have meant, the likeliest first."""
    if key == "at" and (point := re.fullmatch(r"\(?(-?\d+)[, ] ?(-?\d+)\)?", value)):
        yield f"[{point[1]}, {point[2]}]"
    if re.fullmatch(r"[-+]?\d{1,3}([,. ]\d{3})+|0\d+", value):
        yield str(int(re.sub("[,. ]", "", value)))
    if value.lower() in ("true", "false", "yes", "no"):
        yield str(value.lower() in ("true", "yes")).lower()
    yield value
    if value.startswith(("[", "{")):
        yield _BARE_VALUE.sub(lambda bare: bare[1] or _as_toml(bare[2]), value)
    else:
        yield '"{}"'.format(value.strip("\"'"))


def _as_toml(bare: str) -> str:
    if re.fullmatch(r"-?\d+|true|false", bare.lower()):
        return bare.lower()
    return f'"{bare}"'

"""From a file to TOML tables, with errors that show the line and how to write it."""

import re
import tomllib
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from kiai.errors import EncounterError
from kiai.names import STRAIGHT_QUOTES

MAX_BYTES = 1_000_000


def examples() -> dict[str, Traversable]:
    """The bundled encounters, by name."""
    found = (files(__package__) / "examples").iterdir()
    return dict(sorted((file.name.removesuffix(".toml"), file) for file in found))


def read_text(file: Traversable, label: str) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise EncounterError(f"{label}: Cannot read it: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise EncounterError(f"{label}: It is over the limit of 1 MB for an encounter or sheet.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise EncounterError(f"{label}: It is not UTF-8 text. Save it as UTF-8.") from None


def loads(text: str) -> dict[str, Any]:
    """Decimals stay as typed, so that 9.000 can be told from 9.0."""
    return tomllib.loads(text, parse_float=str)


def parse(text: str, label: str) -> dict[str, Any]:
    try:
        return loads(text)
    except tomllib.TOMLDecodeError as error:
        raise EncounterError(_explain(text, label, str(error))) from None
    except RecursionError:
        raise EncounterError(f"{label}: Its brackets are nested too deeply.") from None
    except ValueError:
        raise EncounterError(f"{label}: A number in it has far too many digits.") from None


def _explain(text: str, label: str, error: str) -> str:
    if "\0" in text:
        return f"{label}: It is not UTF-8 text. Save it as UTF-8."
    cause, _, place = error.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1].strip()[:200]
    if "overwrite" in cause or "twice" in cause:
        advice = "That is already given above. Each fighter starts with a [[fighter]] line."
    elif mended := _mended(line):
        advice = f"Write it as:\n    {mended}"
    else:
        advice = f'{cause}. A line is key = value, with text in "straight quotes".'
    return f"{label}, line {number}: This is not TOML:\n    {line}\n{advice}"


def _mended(line: str) -> str | None:
    """The line as its writer probably meant it, if that is TOML."""
    parts = re.fullmatch(r"([^=:\[#]+?)\s*[=:]\s*(.+?)(\s+#.*)?", line.translate(STRAIGHT_QUOTES))
    if not parts:
        return None
    key, value = "_".join(parts[1].strip("\"'").lower().split()), parts[2]
    if re.fullmatch(r"[-+]?\d{1,3}([, ]\d{3})+|0\d+", value):
        value = str(int(re.sub("[, ]", "", value)))
    elif value.lower() in ("true", "false", "yes", "no"):
        value = str(value.lower() in ("true", "yes")).lower()
    items = ", ".join(f'"{item.strip()}"' for item in value.strip("[]").split(","))
    quoted = f"[{items}]" if value.startswith("[") else '"{}"'.format(value.strip("\"'"))
    for candidate in (f"{key} = {value}", f"{key} = {quoted}"):
        try:
            loads(candidate)
        except ValueError:
            continue
        return candidate if candidate != line else None
    return None

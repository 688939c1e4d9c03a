"""Limits that no one command reaches: `python -m tests.stress.at_limits NAME SIZE`."""

import io
import sys
import zipfile
from pathlib import Path
from random import Random

import msgspec
from PIL import Image

from kiai import KiaiError, pictures
from kiai.saga import archive
from tests.saga.campaign import PLAIN, Campaign


def _png(image):
    image.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def portrait_pixels(count):
    pictures.portrait_from(_png(Image.new("1", (5_000, -(-count // 5_000)))))


def _noise(count, kind):
    picture = _png(Image.frombytes("RGB", (1_800, 1_800), Random(1).randbytes(3 * 1_800**2)))
    Path("picture.png").write_bytes(picture.ljust(count, b"\0"))
    return pictures.picture_in(Path("picture.png"), kind)


def portrait_bytes(count):
    pictures.portrait_from(_noise(count, pictures.PORTRAIT))


def backdrop_pixels(count):
    pictures.backdrop_from(_png(Image.new("1", (10_000, -(-count // 10_000)))))


def backdrop_bytes(count):
    pictures.backdrop_from(_noise(count, pictures.BACKDROP))


def party(count):
    saga = Campaign.of(Path(), "combo", "Hero 0")
    for number in range(1, count):
        saga.add({"name": f"Hero {number}", **PLAIN["combo"]})
    saga.episode("auto")


def episodes(count):
    saga = Campaign.of(Path(), "combo", "Rook")
    for _ in range(count):
        saga.episode()


def _import(sizes):
    """A real saga, with prepared fights of these sizes."""
    saga = Campaign.of(Path(), "combo", "Rook")
    drafts = {f"encounters/{n:012x}.json": size for n, size in enumerate(sizes)}
    with zipfile.ZipFile("saga.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("contents.json", msgspec.json.encode(sorted([*drafts, "journal.sqlite"])))
        packed.write(saga.folder / "journal.sqlite", "journal.sqlite")
        for name, size in drafts.items():
            packed.writestr(name, bytes(size))
    archive.restore(Path("saga.zip"), Path("copy"), "saga.zip")


def imported_files(count):
    _import([0] * (count - 1))


def imported_megabytes(count):
    _import([10**6] * (count - 1) + [900_000])


if __name__ == "__main__":
    try:
        globals()[sys.argv[1]](int(sys.argv[2]))
    except KiaiError as error:
        print(error, file=sys.stderr)
        sys.exit(2)

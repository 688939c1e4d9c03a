"""A user's pictures, made small and clean enough to send to anyone. Only their pixels are kept."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kiai.errors import Refused

if TYPE_CHECKING:
    from PIL.Image import Image

MEDIA_TYPE = "image/webp"


class PictureKind(NamedTuple):
    what: str
    most_bytes: int
    most_pixels: int
    side: int

    def check_bytes(self, count: int) -> None:
        if count > self.most_bytes:
            raise Refused(f"A {self.what} may be at most {self.most_bytes // 10**6} MB.")


PORTRAIT = PictureKind("portrait", 10_000_000, 30_000_000, 256)
BACKDROP = PictureKind("backdrop", 50_000_000, 100_000_000, 4_096)
_FOR_A_PHONE = 1_400


def picture_in(file: Path, kind: PictureKind) -> bytes:
    if not os.path.isfile(file):  # noqa: PTH113 - `is_file` may raise
        raise Refused(f"There is no file {file}.")
    try:
        kind.check_bytes(file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise Refused(f"Cannot read {file}: {error.strerror}.") from None


@contextmanager
def _opened(picture: bytes, kind: PictureKind) -> "Iterator[Image]":
    """A JPEG for a portrait may have many more pixels than the limit, since it is decoded small."""
    from PIL import Image  # most commands have no need to load it

    kind.check_bytes(len(picture))
    too_many = f"A {kind.what} may have at most {kind.most_pixels // 10**6} million pixels."
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(BytesIO(picture), formats=("PNG", "JPEG", "WEBP")) as image,
        ):
            if kind is PORTRAIT:
                image.draft(None, (kind.side, kind.side))
            if image.width * image.height > kind.most_pixels:
                raise Refused(too_many)
            yield image
    except Image.DecompressionBombError:
        raise Refused(too_many) from None
    except (OSError, ValueError, SyntaxError):
        raise Refused("That is not a PNG, JPEG or WebP picture, or it is damaged.") from None


def _upright(image: "Image") -> "Image":
    from PIL import ImageOps

    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        upright = upright.convert("I").point(lambda grey: grey / 257)
        upright.info.pop("transparency", None)
    return upright.convert("RGBA" if upright.has_transparency_data else "RGB")


def _encoded(image: "Image") -> bytes:
    image.info.clear()
    image.save(encoded := BytesIO(), "WEBP", quality=82, method=2)
    return encoded.getvalue()


def portrait_from(picture: bytes) -> bytes:
    from PIL import ImageOps

    with _opened(picture, PORTRAIT) as image:
        upright, sides = _upright(image), (PORTRAIT.side, PORTRAIT.side)
    return _encoded(ImageOps.fit(upright, sides, centering=(0.5, 0.25)))  # a face is seldom low


def backdrop_from(picture: bytes, side: int = BACKDROP.side) -> bytes:
    with _opened(picture, BACKDROP) as image:
        image.draft(None, (side, side))
        upright = _upright(image)
    upright.thumbnail((side, side))
    return _encoded(upright)


def for_a_phone(backdrop: bytes) -> bytes:
    return backdrop_from(backdrop, _FOR_A_PHONE)


def size_of_backdrop(picture: bytes) -> tuple[int, int]:
    """Its width and height when upright, which its header tells."""
    from PIL import ExifTags

    with _opened(picture, BACKDROP) as image:
        is_turned = image.format == "JPEG" and image.getexif().get(ExifTags.Base.Orientation, 1) > 4
        return (image.height, image.width) if is_turned else image.size

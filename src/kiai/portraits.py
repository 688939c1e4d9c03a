"""A user's picture, made small and clean enough to send to anyone."""

import os
from io import BytesIO
from pathlib import Path

from kiai.errors import Refused

MAX_BYTES = 10_000_000
MAX_PIXELS = 30_000_000
"""To be decoded. A JPEG may have many more, since it is decoded small."""
SIDE = 256
MEDIA_TYPE = "image/webp"
TOO_LARGE = f"A portrait may be at most {MAX_BYTES // 10**6} MB."

_TOO_MANY_PIXELS = f"A portrait may have at most {MAX_PIXELS // 10**6} million pixels."


def picture_in(file: Path) -> bytes:
    """No more of it than tells that it is too large."""
    if not os.path.isfile(file):  # noqa: PTH113 - `is_file` may raise
        raise Refused(f"There is no file {file}.")
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refused(f"Cannot read {file}: {error.strerror}.") from None


def portrait_from(picture: bytes) -> bytes:
    """Upright, square and encoded again. Only its pixels are kept."""
    from PIL import Image, ImageOps  # most commands have no need to load it

    if len(picture) > MAX_BYTES:
        raise Refused(TOO_LARGE)
    try:
        with Image.open(BytesIO(picture), formats=("PNG", "JPEG", "WEBP")) as image:
            image.draft(None, (SIDE, SIDE))
            if image.width * image.height > MAX_PIXELS:
                raise Refused(_TOO_MANY_PIXELS)
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
                upright = upright.convert("I").point(lambda grey: grey / 257)
                upright.info.pop("transparency", None)
            upright = upright.convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Refused(_TOO_MANY_PIXELS) from None
    except (OSError, ValueError, SyntaxError):
        raise Refused("That is not a PNG, JPEG or WebP picture, or it is damaged.") from None
    square = ImageOps.fit(upright, (SIDE, SIDE), centering=(0.5, 0.25))  # a face is seldom low
    square.info.clear()
    square.save(encoded := BytesIO(), "WEBP", quality=82)
    return encoded.getvalue()

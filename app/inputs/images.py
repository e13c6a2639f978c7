"""Open an uploaded image file as an upright RGBA picture."""

import warnings
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from cnncore import InputError

from .. import limits
from ..apart import move_apart
from ..hurry import take_time

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM")
LONGEST_WORKING_SIDE = 1024
MOST_QUICK_BYTES, MOST_QUICK_PIXELS = 40_000, 160 * 160
MOST_LIGHT_PIXELS = 5_000_000

Image.MAX_IMAGE_PIXELS = None  # limits.PIXELS does this job, with a better message
warnings.filterwarnings("ignore", module="PIL")


def open_picture(file: bytes) -> Image.Image:
    """Large pictures come back reduced: no network here needs more than a thousand pixels a side."""
    if len(file) > MOST_QUICK_BYTES:
        take_time()
    try:
        opened = Image.open(BytesIO(file), formats=FORMATS)
        limits.PIXELS.check(opened.width * opened.height, "the image has", "scale it down")
        limits.PICTURE_SIDE.check(max(opened.size), "the image has", "crop it")
        if opened.width * opened.height > MOST_QUICK_PIXELS:
            take_time()
        opened.draft(None, (LONGEST_WORKING_SIDE, LONGEST_WORKING_SIDE))
        if opened.width * opened.height > MOST_LIGHT_PIXELS:
            move_apart()
        ImageOps.exif_transpose(opened, in_place=True)
        picture = _eight_bit(opened).convert("RGBA")
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise InputError(
            f"image: the file is damaged, or is not one of {', '.join(FORMATS)}; save it as a PNG"
        ) from error
    factor = max(picture.size) // LONGEST_WORKING_SIDE
    return picture.reduce(factor) if factor > 1 else picture


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow's `convert` clips 16-bit grey at 255 where it should scale it."""
    if not picture.mode.startswith("I"):
        return picture
    grey = np.asarray(picture)
    opaque = grey != picture.info.get("transparency", -1)
    return Image.fromarray(np.dstack([(grey >> 8).astype(np.uint8), opaque * np.uint8(255)]))

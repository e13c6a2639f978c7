"""Prepare a photo: cut the input's shape from its middle and scale that, without distortion."""

import numpy as np
from PIL import Image, ImageStat

from cnncore.arrays import Array, Shape

from .frame import Frame


def prepare_photo(picture: Image.Image, shape: Shape, crop: float) -> tuple[Array, Frame]:
    channels, size = shape[0], shape[1:]
    pixels_per_cell = crop * min(picture.height / size[0], picture.width / size[1])
    frame = Frame.around(picture.width / 2, picture.height / 2, size, pixels_per_cell)
    opaque = _on_backdrop(picture).convert("L" if channels == 1 else "RGB")
    cells = np.asarray(frame.resample(opaque, size)).reshape(*size, channels)
    return np.divide(cells.transpose(2, 0, 1), 255, dtype=np.float32), frame


def _on_backdrop(picture: Image.Image) -> Image.Image:
    """Put white behind a transparent picture, or black if that would hide what is on it."""
    alpha = picture.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return picture
    brightness = ImageStat.Stat(picture.convert("L"), mask=alpha)
    is_light = brightness.sum[0] > 192 * brightness.count[0]
    backdrop = Image.new("RGBA", picture.size, "black" if is_light else "white")
    return Image.alpha_composite(backdrop, picture)

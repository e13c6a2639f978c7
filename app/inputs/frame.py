"""The part of a picture that a network's input covers."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np
from PIL import Image

from cnncore.arrays import Array, Shape


class Frame(NamedTuple):
    """A rectangle in the picture's pixels. It may reach past the picture's edges."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, x: float, y: float, size: Shape, pixels_per_cell: float) -> "Frame":
        height, width = size[0] * pixels_per_cell, size[1] * pixels_per_cell
        return cls(x - width / 2, y - height / 2, width, height)

    def resample(self, picture: Image.Image, size: Shape) -> Image.Image:
        """Scale what lies in the frame to (rows, columns). Beyond the picture all is zero."""
        # A frame around a long thin picture is mostly empty, so shrink before filling it out.
        factor = max(1, int(self.width / size[1] / 8))
        left, top, width, height = (length / factor for length in self)
        bounds = floor(left), floor(top), ceil(left + width), ceil(top + height)
        filled = (picture.reduce(factor) if factor > 1 else picture).crop(bounds)
        left, top = left - bounds[0], top - bounds[1]
        box = left, top, min(left + width, filled.width), min(top + height, filled.height)
        return filled.resize((size[1], size[0]), Image.Resampling.BILINEAR, box)

    def placement(self, picture: Image.Image, size: Shape) -> Array:
        """2×3: from a point (x, y, 1) of the input, in cells, to fractions of the picture."""
        to_pixels = [[self.width / size[1], 0, self.left], [0, self.height / size[0], self.top]]
        return np.array(to_pixels) / np.array(picture.size)[:, None]

"""Prepare a drawing as MNIST's digits were: light on dark, scaled to a box, centred by weight."""

import numpy as np
from PIL import Image

from cnncore.arrays import Array, Shape

from .frame import Frame
from .ink import find_ink

THINNEST_STROKE = 2.0
"""In input cells. Thinner strokes would fade as they shrink, so they are strengthened to this."""

STRAY_INK = 0.003
"""The share of the ink that may lie outside the box on each side, so that specks do not count."""


def prepare_drawing(
    picture: Image.Image, size: Shape, fill: float, centre: bool
) -> tuple[Array, Frame]:
    ink = find_ink(picture)
    if centre and ink.any():
        frame = _frame_around_ink(ink, size, fill)
        gain = max(1, THINNEST_STROKE * (frame.width / size[1]) / _stroke_width(ink))
    else:
        whole_picture = max(picture.height / size[0], picture.width / size[1])
        frame, gain = Frame.around(picture.width / 2, picture.height / 2, size, whole_picture), 1
    cells = np.asarray(frame.resample(Image.fromarray(ink), size))
    return np.minimum(cells * np.float32(gain), 1), frame


def _frame_around_ink(ink: Array, size: Shape, fill: float) -> Frame:
    extents = [_extent(ink.sum(axis=1)), _extent(ink.sum(axis=0))]
    pixels_per_cell = max(
        (end - start) / (cells * fill) for (start, end, _), cells in zip(extents, size, strict=True)
    )
    # Centre on the ink's weight, but never so far that some of it leaves the frame.
    y, x = (
        min(max(weight, end - cells * pixels_per_cell / 2), start + cells * pixels_per_cell / 2)
        for (start, end, weight), cells in zip(extents, size, strict=True)
    )
    return Frame.around(x, y, size, pixels_per_cell)


def _extent(profile: Array) -> tuple[int, int, float]:
    """Where the ink starts and ends along one axis, and its centre of mass."""
    running = profile.cumsum(dtype=np.float64)
    stray = STRAY_INK * running[-1]
    first, last = running.searchsorted([stray, running[-1] - stray]).tolist()
    inside = profile[first : last + 1]
    centre = (np.arange(first, last + 1) + 0.5) @ inside / inside.sum(dtype=np.float64)
    return first, last + 1, float(centre)


def _stroke_width(ink: Array) -> float:
    """A long stroke's area is its width times half its outline."""
    framed = np.zeros((ink.shape[0] + 2, ink.shape[1] + 2), ink.dtype)
    framed[1:-1, 1:-1] = ink
    cells, row = framed.reshape(-1), framed.shape[1]
    down, across = cells[row:] - cells[:-row], cells[1 : 1 - row] - cells[:-row]
    return float(2 * ink.sum() / np.sqrt(down * down + across * across).sum())

"""Redraw the UCI pen digits as the page's pad would send them: any size, place and pen width."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from cnncore import Examples
from cnncore.arrays import Array
from convscope.inputs.preparation import Drawing

PAD, SUPERSAMPLING = 112, 3
SIZES = (0.2, 0.95)
"""A digit's longer side, as a share of the pad."""
PEN_WIDTHS = (0.01, 0.2)
"""As a share of the digit's longer side."""
HELD_OUT_WRITERS = range(5, 31, 5)
"""Never trained on, and never used to choose a setting."""


def read_strokes(file: Path, writers: Collection[int]) -> Iterator[tuple[list[Array], int]]:
    with np.load(file) as archive:
        data = dict(archive)
    strokes = np.split(data["points_train"].astype(float), data["stroke_offsets_train"][1:-1])
    spans = pairwise(data["digit_offsets_train"])
    for (start, end), label, writer in zip(
        spans, data["y_train"], data["writer_train"], strict=True
    ):
        if writer in writers:
            yield strokes[start:end], int(label)


def draw_on_pad(
    strokes: list[Array], rng: np.random.Generator, size: float, pen_width: float
) -> Image.Image:
    side = PAD * SUPERSAMPLING
    points = np.concatenate(strokes)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    width = max(1, round(size * side * pen_width))
    scale = (size * side - width) / extent.max()
    corner = width / 2 + rng.random(2) * (side - width - extent * scale)
    ink = Image.new("L", (side, side))
    pen = ImageDraw.Draw(ink)
    for stroke in strokes:
        path = [tuple(point) for point in (stroke - low) * scale + corner]
        pen.line(path, fill=255, width=width)
        for point in path:
            pen.circle(point, (width - 1) / 2, fill=255)
    pad = Image.new("RGBA", (PAD, PAD), "white")
    pad.putalpha(ink.reduce(SUPERSAMPLING))
    return pad


def pad_examples(
    file: Path,
    writers: Collection[int],
    copies: int,
    seed: int,
    sizes: tuple[float, float] = SIZES,
    pen_widths: tuple[float, float] = PEN_WIDTHS,
) -> Examples:
    """Draw each of the writers' digits several times, and prepare them as the server does."""
    rng, preparation = np.random.default_rng(seed), Drawing()
    inputs, labels = [], []
    for strokes, label in read_strokes(file, writers):
        for _ in range(copies):
            pad = draw_on_pad(strokes, rng, rng.uniform(*sizes), rng.uniform(*pen_widths))
            inputs.append(preparation.from_picture(pad, (1, 28, 28), centre=True).values)
            labels.append(label)
    return Examples(np.rint(np.array(inputs) * 255).astype(np.uint8), np.array(labels))

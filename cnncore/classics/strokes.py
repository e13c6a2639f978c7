"""Line drawings from geometry. A point is (x, y) in pixels from the picture's centre, y down."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Array

Point = tuple[float, float]


@dataclass(frozen=True)
class Sketch:
    paths: Sequence[Sequence[Point]] = ()
    circles: Sequence[tuple[Point, float]] = ()
    """Each a centre and a radius."""

    def __add__(self, other: "Sketch") -> "Sketch":
        return Sketch([*self.paths, *other.paths], [*self.circles, *other.circles])

    def moved(self, right: float, down: float) -> "Sketch":
        return Sketch(
            [[(x + right, y + down) for x, y in path] for path in self.paths],
            [((x + right, y + down), radius) for (x, y), radius in self.circles],
        )

    def distance(self, points: Array) -> Array:
        """From each point, given as x + iy, to the nearest line."""
        gaps = [np.abs(np.abs(points - complex(*at)) - radius) for at, radius in self.circles]
        for path in self.paths:
            corners = [complex(*point) for point in path]
            for start, end in pairwise(corners):
                along = ((points - start) / (end - start)).real.clip(0, 1)
                gaps.append(np.abs(points - start - along * (end - start)))
        return np.min(gaps, axis=0)


def pixel_centres(side: int) -> Array:
    """(side, side) complex numbers x + iy, so that turning a picture is one multiplication."""
    line = np.arange(side, dtype=np.float32) - (side - 1) / 2
    return line + 1j * line[:, None]


def ink(distance: Array, width: float) -> Array:
    """1 on a stroke and 0 off it, with an edge one pixel soft."""
    return np.clip(width / 2 + 0.5 - distance, 0, 1).astype(np.float32)

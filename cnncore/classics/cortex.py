"""Hubel and Wiesel's experiment: show a bar of light to a model cell, and record its answer.

A simple cell is one filter at one place, and a ReLU. A complex cell takes the largest answer of
the same simple cell at many neighbouring places.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .fixed import filtered, pooled
from .strokes import ink, pixel_centres

ANGLES = np.arange(0, 181, 5)
BAR_WIDTH = 2


def gabor(side: int = 11) -> Array:
    """A simple cell's field: an upright stripe that excites, between two that inhibit."""
    points = pixel_centres(side)
    envelope = np.exp(-((points.real / 2.8) ** 2) - (points.imag / 4.5) ** 2)
    field = envelope * np.cos(2 * np.pi * points.real / 5)
    field -= envelope * field.sum() / envelope.sum()  # even light leaves it silent
    return field / np.vdot(field, bars(side, 0, 0))


def bars(side: int, degrees: ArrayLike, offset: ArrayLike) -> Array:
    """(N, 1, side, side): long bars, turned clockwise from upright and moved off the centre."""
    turn, away = (np.reshape(each, (-1, 1, 1, 1)) for each in (np.radians(degrees), offset))
    across = (pixel_centres(side) * np.exp(-1j * turn)).real
    return ink(np.abs(across - away), BAR_WIDTH)


@dataclass(frozen=True)
class Cells:
    """A simple cell in the middle of a retina, and the complex cell that pools around it."""

    field: Array
    bias: float = 0
    reach: int = 4
    """The complex cell listens this many places to each side."""

    @property
    def side(self) -> int:
        return max(self.field.shape) + 2 * self.reach

    @property
    def offsets(self) -> Array:
        return np.arange(-(self.side // 2), self.side // 2 + 0.1, 0.5)

    def favourite(self) -> dict[str, float]:
        """The `angle` and `offset` of the bar that excites the simple cell most, and its `answer`."""
        angles, offsets = np.meshgrid(ANGLES[:-1], sorted(np.arange(-4, 4.1, 0.5), key=abs))
        maps = self.simple_cells(bars(max(self.field.shape), angles, offsets))
        answers = maps[:, 0, maps.shape[2] // 2, maps.shape[3] // 2]
        # A smaller difference than this is only the pixel grid's doing.
        best = (answers >= 0.995 * answers.max()).argmax()
        found = {"angle": angles, "offset": offsets, "answer": answers}
        return {name: float(values.flat[best]) for name, values in found.items()}

    def simple_cells(self, retinas: Array) -> Array:
        return np.maximum(filtered(retinas, self.field[None, None]) + self.bias, 0)

    def answers(self, degrees: ArrayLike, offset: ArrayLike) -> dict[str, Array]:
        """Both cells' answers to each bar."""
        maps = self.simple_cells(bars(self.side, degrees, offset))
        rows, columns = maps.shape[2:]
        return {
            "simple": maps[:, 0, rows // 2, columns // 2],
            "complex": pooled(maps, "max", kernel=(rows, columns)).reshape(-1),
        }

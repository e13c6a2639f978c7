"""A small Neocognitron (Fukushima, 1980): S layers detect features, C layers blur their places.

It learns without labels. An S cell is modelled in its fully trained form, where its excitation
and inhibition together measure the cosine between its weights and the patch that it sees.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..window import Window
from .fixed import filtered, pooled
from .strokes import Sketch, ink, pixel_centres

SIDE = 21
REACH = 5
"""A pattern can move this many cells each way and stay whole."""
SKETCHES = {
    "T": Sketch([[(-4, -4), (4, -4)], [(0, -4), (0, 4)]]),
    "L": Sketch([[(-4, -4), (-4, 4), (4, 4)]]),
    "X": Sketch([[(-4, -4), (4, 4)], [(4, -4), (-4, 4)]]),
    "Z": Sketch([[(-4, -4), (4, -4), (-4, 4), (4, 4)]]),
    "H": Sketch([[(-4, -4), (-4, 4)], [(4, -4), (4, 4)], [(-4, 0), (4, 0)]]),
    "E": Sketch([[(4, -4), (-4, -4), (-4, 4), (4, 4)], [(-4, 0), (2, 0)]]),
    "N": Sketch([[(-4, 4), (-4, -4), (4, 4), (4, -4)]]),
    "O": Sketch(circles=[((0, 0), 4)]),
    "U": Sketch([[(-4, -4), (-4, 4), (4, 4), (4, -4)]]),
    "Y": Sketch([[(-4, -4), (0, 0), (4, -4)], [(0, 0), (0, 4)]]),
}


def pattern(name: str, right: int = 0, down: int = 0) -> Array:
    """(1, SIDE, SIDE) of zeros and ones."""
    distance = SKETCHES[name].moved(right, down).distance(pixel_centres(SIDE))
    return ink(distance, 1).round()[None]


@dataclass(frozen=True)
class Stage:
    """An S layer, with one plane of cells for each feature, and the C layer after it."""

    kernel: int
    selectivity: float
    """The cosine below which an S cell is silent."""
    blur: int | None
    """The side of a C cell's window. None is the whole plane."""
    weights: Array = field(default_factory=lambda: np.empty(0))
    """(planes, input planes, kernel, kernel). There are no planes until it has seen something."""

    def s_cells(self, batch: Array) -> Array:
        excitation = filtered(batch, unit_length(self.weights), padding="same")
        energy = filtered(batch**2, np.ones_like(self.weights[:1]), padding="same")
        cosine = excitation / np.sqrt(np.maximum(energy, 1e-12))
        return np.maximum(cosine - self.selectivity, 0) / (1 - self.selectivity)

    def c_cells(self, s_cells: Array) -> Array:
        if self.blur is None:
            return pooled(s_cells, "max", kernel=s_cells.shape[2:])
        total = pooled(s_cells, "avg", kernel=self.blur, stride=2, padding="same") * self.blur**2
        return total / (1 + total)  # saturating, so one active S cell counts nearly as much as many

    def shown(self, example: Array) -> "Stage":
        """Competitive learning: each patch reinforces the plane that answers it best.

        A patch that no plane answers starts a new one.
        """
        planes = list(self.weights)
        for patch in self._seeds(example):
            cosines = [np.vdot(*unit_length(np.array([plane, patch]))) for plane in planes]
            if planes and max(cosines) > self.selectivity:
                winner = int(np.argmax(cosines))
                planes[winner] = planes[winner] + patch
            else:
                planes.append(patch)
        return replace(self, weights=np.array(planes))

    def _seeds(self, example: Array) -> Array:
        """The patches to learn from: those centred on activity, or the fullest for a last stage."""
        window = Window.over(example.shape[1:], self.kernel, padding="same")
        unfolded = window.unfold(example[..., None]).reshape(len(example), *window.kernel, -1)
        patches = np.moveaxis(unfolded, -1, 0)
        if self.blur is None:
            return patches[[np.square(patches).sum(axis=(1, 2, 3)).argmax()]]
        activity = example.sum(axis=0).reshape(-1)
        return patches[activity > activity.max() / 2]


UNTRAINED = (Stage(3, 0.8, 5), Stage(3, 0.6, 3), Stage(5, 0.7, None))
"""These settings were chosen on T, L, X, Z and H. The other letters played no part."""


def self_organise(examples: Array) -> tuple[Stage, ...]:
    """Train each stage in turn on what the one before it passes on. There are no labels."""
    stages = []
    for stage in UNTRAINED:
        for example in examples:
            stage = stage.shown(example)
        examples = stage.c_cells(stage.s_cells(examples))
        stages.append(stage)
    return tuple(stages)


def respond(stages: tuple[Stage, ...], batch: Array) -> dict[str, Array]:
    """Every layer's planes, from "S1" to "C3"."""
    layers = {}
    for number, stage in enumerate(stages, 1):
        layers[f"S{number}"] = stage.s_cells(batch)
        batch = layers[f"C{number}"] = stage.c_cells(layers[f"S{number}"])
    return layers


def winners(layers: dict[str, Array]) -> Array:
    """For each example, the last layer's most active cell, or −1 where all are silent."""
    *_, last = layers.values()
    cells = last.reshape(len(last), -1)
    return np.where(cells.any(axis=1), cells.argmax(axis=1), -1)


def shift_test(names: Sequence[str]) -> dict[str, Array]:
    """Learn the centred patterns, then give the share recognised at each shift (down, right).

    The rival compares raw pixels with the same centred patterns, and takes the nearest.
    """
    centred = np.array([pattern(name) for name in names])
    stages, steps = self_organise(centred), range(-REACH, REACH + 1)
    own_cells = winners(respond(stages, centred))
    # Two patterns that share a cell cannot be told apart, so neither counts as recognised.
    has_own = np.array([cell >= 0 and (own_cells == cell).sum() == 1 for cell in own_cells])
    moved = np.array([pattern(name, x, y) for y in steps for x in steps for name in names])
    shape = len(steps), len(steps), len(names)
    nearest = filtered(moved, unit_length(centred)).argmax(axis=1).reshape(shape)
    found = winners(respond(stages, moved)).reshape(shape)
    return {
        "neocognitron": ((found == own_cells) & has_own).mean(2),
        "templates": (nearest == np.arange(len(names))).mean(2),
    }


def unit_length(arrays: Array) -> Array:
    return arrays / np.sqrt(np.square(arrays).sum(axis=(1, 2, 3), keepdims=True))

"""How much a layer's features change when the picture moves, with and without pooling."""

import numpy as np

from ..arrays import Array
from ..insight.sensitivity import relative_change
from ..warp import sampling_matrices, warp
from .fixed import filtered, pooled

AMOUNTS = {
    "shift": [0, 1, 2, 3, 4, 5, 6],  # pixels to the right
    "scale": [0, 5, 10, 15, 20, 30, 40],  # per cent smaller
    "slant": [0, 5, 10, 15, 20, 30, 40],  # degrees
}
MARGIN = 6
"""Pictures are framed by this many zeros, so that no ink leaves them."""


def framed(pictures: Array) -> Array:
    return np.pad(pictures, [(0, 0), (0, 0), (MARGIN, MARGIN), (MARGIN, MARGIN)])


def disturbed(pictures: Array, kind: str, amount: float) -> Array:
    matrix = sampling_matrices(
        pictures.shape[2:],
        shift=(0, amount * (kind == "shift")),
        scale=1 - amount / 100 * (kind == "scale"),
        shear=np.tan(np.radians(amount)) * (kind == "slant"),
    )
    return warp(pictures, matrix.repeat(len(pictures), axis=0))


def features(pictures: Array, filters: Array, size: int) -> dict[str, Array]:
    """Convolution and ReLU, followed by no pooling ("none"), "max" or "avg" pooling."""
    maps = np.maximum(filtered(pictures, filters, padding="same"), 0)
    return {"none": maps, **{mode: pooled(maps, mode, kernel=size) for mode in ("max", "avg")}}


def change(before: Array, after: Array) -> float:
    """The relative change, averaged over a batch."""
    return float(np.mean(list(map(relative_change, before, after))))


def curves(pictures: Array, filters: Array, size: int, kind: str) -> dict[str, list[float]]:
    """For each way of pooling, the change at each of AMOUNTS[kind]."""
    before = features(pictures, filters, size)
    after = [features(disturbed(pictures, kind, by), filters, size) for by in AMOUNTS[kind]]
    return {mode: [change(before[mode], each[mode]) for each in after] for mode in before}

"""Shift, rotate and scale pictures: for augmentation, and for asking what a layer ignores."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Shape
from .checks import InputError


def sampling_matrices(
    size: Shape,
    shift: ArrayLike = (0, 0),
    degrees: ArrayLike = 0,
    scale: ArrayLike = 1,
    shear: ArrayLike = 0,
) -> Array:
    """(N, 2, 3): for each picture, the map from a new cell's (row, column, 1) to where it was.

    The picture turns clockwise and grows about its centre, then moves by `shift` (down, right).
    """
    angle, zoom, slant = np.broadcast_arrays(np.atleast_1d(np.radians(degrees)), scale, shear)
    cos, sin = np.cos(angle) / zoom, np.sin(angle) / zoom
    linear = np.array([[cos, -sin], [sin + slant * cos, cos - slant * sin]]).transpose(2, 0, 1)
    centre = (np.array(size) - 1) / 2
    moved_centre = centre + np.reshape(shift, (-1, 2))
    offset = centre[:, None] - linear @ moved_centre[..., None]
    return np.concatenate([np.broadcast_to(linear, (len(offset), 2, 2)), offset], axis=2)


def warp(batch: Array, matrices: Array) -> Array:
    """Resample (N, C, H, W) bilinearly. What comes from beyond the edge is zero."""
    count, channels, height, width = batch.shape
    cells = np.vstack([np.indices((height, width)).reshape(2, -1), np.ones(height * width)])
    source = matrices.astype(np.float32) @ cells.astype(np.float32)
    # A frame of zeros, wide enough that all four neighbours of a clipped position exist.
    framed = np.zeros((channels, count, height + 3, width + 3), batch.dtype)
    framed[:, :, 1:-2, 1:-2] = batch.swapaxes(0, 1)
    row, column = source[:, 0].clip(-1, height) + 1, source[:, 1].clip(-1, width) + 1
    top, left = np.floor(row), np.floor(column)
    down, right = row - top, column - left
    pitch = width + 3
    corner = (top * pitch + left).astype(np.intp) + np.arange(count)[:, None] * (height + 3) * pitch
    a, b, c, d = (
        framed.reshape(channels, -1).take(corner + step, axis=1)
        for step in (0, 1, pitch, pitch + 1)
    )
    upper, lower = a + (b - a) * right, c + (d - c) * right
    warped: Array = upper + (lower - upper) * down
    return warped.swapaxes(0, 1).reshape(batch.shape)


def jitter(batch: Array, rng: np.random.Generator, strength: float = 1) -> Array:
    """Give each picture a small random shift, turn, zoom and slant."""
    size = batch.shape[2:]
    if len(size) != 2:
        raise InputError("augmentation moves pictures, so it needs inputs with rows and columns")
    down, right, turn, zoom, slant = rng.uniform(-strength, strength, (5, len(batch)))
    shift = np.stack([down, right], axis=1) * size * 0.07
    return warp(batch, sampling_matrices(size, shift, 12 * turn, 1.12**zoom, 0.15 * slant))

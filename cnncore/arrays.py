"""Array types, and the one layout rule.

Callers see (N, C, H, W). Inside the core the batch axis is last, (C, H, W, N), so that copying
a window or comparing two cells runs over long contiguous rows.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]
Parameters = dict[str, Array]
"""One layer's arrays by name, such as `weight` and `bias`."""

SMALLEST_COPIED_IN_GROUPS = 2**13  # bytes
EXAMPLES_PER_GROUP = 8


def batch_last(batch: Array, dtype: np.dtype[Any]) -> Array:
    moved = batch.transpose(*range(1, batch.ndim), 0)
    if batch[:1].nbytes < SMALLEST_COPIED_IN_GROUPS or len(batch) <= EXAMPLES_PER_GROUP:
        return np.ascontiguousarray(moved, dtype)
    copy = np.empty(moved.shape, dtype)
    for start in range(0, len(batch), EXAMPLES_PER_GROUP):  # more at once would overrun the cache
        group = (..., slice(start, start + EXAMPLES_PER_GROUP))
        copy[group] = moved[group]
    return copy


def batch_first(batch: Array) -> Array:
    return batch.transpose(-1, *range(batch.ndim - 1))


def one_hot(shape: Shape, index: Shape, dtype: Any = bool) -> Array:
    array = np.zeros(shape, dtype)
    array[index] = 1
    return array


def show_shape(shape: Shape) -> str:
    return "×".join(map(str, shape)) or "a single number"

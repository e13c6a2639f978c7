"""Array types, and the one layout rule.

Callers see (N, C, H, W). Inside the core the batch axis is last, (C, H, W, N), so that copying
a window or comparing two cells runs over long contiguous rows.
"""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]
Parameters = dict[str, Array]
"""One layer's arrays by name, such as `weight` and `bias`."""

CACHE_LINE, SMALLEST_ALIGNED, SMALLEST_COPIED_IN_GROUPS = 64, 2**16, 2**13  # bytes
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


# The C library hands freed memory back to the system, and a training step then spends most of its
# time being given it again, page by page. Once it has seen one block this large freed, glibc keeps
# up to twice as much at hand. The block is never touched, so it costs nothing.
np.empty(31 * 2**20, np.uint8)


def aligned(shape: Shape, dtype: np.dtype[Any]) -> Array:
    """Like `np.empty`, but a large array starts on a cache line, where BLAS reads it faster."""
    size = prod(shape) * dtype.itemsize
    if size < SMALLEST_ALIGNED:
        return np.empty(shape, dtype)
    memory = np.empty(size + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % CACHE_LINE)


def contiguous(view: Array) -> Array:
    if view.flags.c_contiguous:
        return view
    copy = aligned(view.shape, view.dtype)
    copy[...] = view
    return copy

"""Arrays placed where the processor reads them quickly."""

from math import prod
from typing import Any

import numpy as np

from .arrays import Array, Shape

CACHE_LINE, SMALLEST_ALIGNED = 64, 2**16  # bytes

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

"""Stacks of matrix products, cut into pieces that BLAS multiplies quickly.

OpenBLAS first repacks both matrices, unless a product is small. With only a few filters, the
repacking takes three times as long as the arithmetic, so many small products beat a large one.
"""

from functools import lru_cache

import numpy as np

from .arrays import Array

SMALL_PRODUCT = 1_000_000
SMALL_RESULT = 1200
"""OpenBLAS's thresholds: multiply-adds, and the result's size when the sum runs along rows."""
FEWEST_COLUMNS, FEWEST_ROWS = 64, 12


def multiply(left: Array, right: Array, out: Array) -> None:
    """`out = left @ right`, for stacks (groups, bands, rows, columns)."""
    width = _piece(
        right.shape[-1], SMALL_PRODUCT // (left.shape[-2] * left.shape[-1]), FEWEST_COLUMNS
    )
    if width == right.shape[-1]:
        np.matmul(left, right, out=out)
    else:
        np.matmul(left[:, None], _by_columns(right, width), out=_by_columns(out, width))


def multiply_transposed(left: Array, right: Array) -> Array:
    """`left @ right.T`, summed over the bands: (groups, left's rows, right's rows)."""
    groups, _, rows, columns = left.shape
    count = right.shape[2]
    height = _piece(rows, SMALL_RESULT // count, FEWEST_ROWS)
    width = _piece(columns, SMALL_PRODUCT // (height * count), FEWEST_COLUMNS)
    if (height, width, left.shape[1]) == (rows, columns, 1):
        return left[:, 0] @ right[:, 0].swapaxes(1, 2)
    pieces = _by_columns(left, width).reshape(
        groups, columns // width, -1, rows // height, height, width
    )
    products = pieces @ _by_columns(right, width).swapaxes(3, 4)[:, :, :, None]
    return products.reshape(groups, -1, rows, count).sum(axis=1)


def _by_columns(stack: Array, width: int) -> Array:
    """A view: (groups, pieces, bands, rows, width)."""
    return stack.reshape(*stack.shape[:3], -1, width).transpose(0, 3, 1, 2, 4)


@lru_cache(maxsize=4096)
def _piece(size: int, most: int, least: int) -> int:
    """The largest divisor of `size` from `least` to `most`, or else `size` itself."""
    divisors = (n for n in range(min(size, most), least - 1, -1) if size % n == 0)
    return next(divisors, size)

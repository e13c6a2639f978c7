"""Cross-correlation and its two gradients, as matrix products.

The textbook method (im2col) copies every patch into a column, which copies a 5×5 kernel's input
25 times. Here only each *row* is unfolded, 5 copies. Five neighbouring unfolded rows then lie end
to end in memory and already form the matrix for one output row, so the rest is views:

    rows    (groups, H, C·kW, W'·N)         one copy of the input per kernel column
    bands   (groups, H', kH·C·kW, W'·N)     overlapping views of kH rows each

Where that does not apply, the whole input counts as a single row, which is exactly im2col.
"""

from dataclasses import astuple
from math import prod

import numpy as np

from .arrays import Array
from .window import Window

SHORTEST_USEFUL_ROW = 48
"""With fewer columns than this, one large matrix product beats a small one per row."""


class Correlation:
    """Slides filters (F, C/groups, *kernel) over a batch (C, *size, N)."""

    def __init__(self, window: Window, groups: int, *, by_rows: bool) -> None:
        self.window, self.groups = window, groups
        padded = window.after_padding
        if by_rows:
            self.kernel_rows, self.input_rows = padded.kernel[0], padded.size[0]
            self.along_row = Window(*(per_axis[1:] for per_axis in astuple(padded)))
        else:
            self.kernel_rows, self.input_rows = 1, 1
            self.along_row = padded
        self.output_rows = self.input_rows - self.kernel_rows + 1

    @staticmethod
    def suits_rows(window: Window, filters: int, batch_size: int) -> bool:
        columns = prod(window.output[1:]) * batch_size
        rows_are_neighbours = window.stride[0] == window.dilation[0] == 1 < window.kernel[0]
        long_enough = columns >= max(SHORTEST_USEFUL_ROW, filters)
        return len(window.size) > 1 and rows_are_neighbours and long_enough

    def bands(self, x: Array, pad_value: float) -> Array:
        """Unfold the input. Both the output and the filters' gradient multiply by this."""
        padded = self.window.pad(x, pad_value)
        shape = (self.groups, -1, self.input_rows, *self.along_row.size, x.shape[-1])
        rows = np.ascontiguousarray(self.along_row.unfold(padded.reshape(shape)).swapaxes(1, 2))
        columns = prod(self.along_row.output) * x.shape[-1]
        return _overlap(rows.reshape(self.groups, self.input_rows, -1, columns), self.kernel_rows)

    def output(self, bands: Array, weight: Array) -> Array:
        filters, columns = len(weight), bands.shape[-1]
        matrix = self._split(weight).swapaxes(2, 3).reshape(self.groups, 1, -1, bands.shape[2])
        y = np.empty((filters, self.output_rows * columns), bands.dtype)
        np.matmul(matrix, bands, out=self._by_output_row(y))
        return y.reshape(filters, *self.window.output, -1)

    def weight_gradient(self, bands: Array, gradient: Array) -> Array:
        """Each weight collects δ times the input under it, from every stop of the window."""
        per_row = self._by_output_row(gradient) @ bands.swapaxes(2, 3)
        total = per_row.sum(axis=1).reshape(
            len(gradient), self.kernel_rows, -1, self.along_row.taps
        )
        return total.swapaxes(1, 2).reshape(len(gradient), -1, *self.window.kernel)

    def input_gradient(self, weight: Array, gradient: Array) -> Array:
        """Each input row collects δ from the output rows that read it, last kernel row first."""
        delta = self._by_output_row(gradient)
        if margin := self.kernel_rows - 1:
            tall = np.zeros((self.groups, self.input_rows + margin, *delta.shape[2:]), delta.dtype)
            tall[:, margin:-margin] = delta
            delta = _overlap(tall, self.kernel_rows)
        upside_down = self._split(weight)[:, :, :, ::-1]
        matrix = upside_down.transpose(0, 2, 4, 3, 1).reshape(self.groups, 1, -1, delta.shape[2])
        row, batch_size = self.along_row, gradient.shape[-1]
        rows = (matrix @ delta).reshape(
            self.groups, self.input_rows, -1, *row.kernel, *row.output, batch_size
        )
        padded = row.fold(rows.swapaxes(1, 2))
        return self.window.crop(padded.reshape(-1, *self.window.padded, batch_size))

    def _split(self, weight: Array) -> Array:
        """(groups, filters per group, channels per group, kernel rows, taps per row)"""
        return weight.reshape(
            self.groups, -1, weight.shape[1], self.kernel_rows, self.along_row.taps
        )

    def _by_output_row(self, y: Array) -> Array:
        """(groups, output rows, filters per group, columns)"""
        return y.reshape(self.groups, len(y) // self.groups, self.output_rows, -1).swapaxes(1, 2)


def _overlap(rows: Array, count: int) -> Array:
    """View each run of `count` neighbouring rows as one matrix, without copying."""
    groups, height, depth, columns = rows.shape
    item = rows.itemsize
    strides = (height * depth * columns * item, depth * columns * item, columns * item, item)
    shape = (groups, height - count + 1, count * depth, columns)
    return np.ndarray(shape, rows.dtype, rows, strides=strides)

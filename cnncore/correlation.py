"""Cross-correlation and its two gradients, as matrix products.

The textbook method (im2col) copies every patch into a column, which copies a 5×5 kernel's input
25 times. Here only each *row* is unfolded, 5 copies. Five neighbouring unfolded rows then lie end
to end in memory and already form the matrix for one output row, so the rest is views:

    rows    (groups, H, C·kW, W'·N)         one copy of the input per kernel column
    bands   (groups, H', kH·C·kW, W'·N)     overlapping views of kH rows each

Where that does not apply, the patches form a single band, which is exactly im2col. Either way a
large input is unfolded a strip of output rows at a time, so that the copy never leaves the cache.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import ceil, prod

import numpy as np

from .arrays import Array
from .memory import aligned, contiguous
from .products import multiply, multiply_transposed
from .window import Window

SHORTEST_USEFUL_ROW = 48
"""With fewer columns than this, one large matrix product beats a small one per row."""
VALUES_PER_STRIP = 200_000
FEWEST_COLUMNS_PER_STRIP = 1024

Unfolded = Callable[[], Iterable[Array]]
"""Gives each strip's bands. For a large input, copying again beats fetching them from memory."""


class Correlation:
    """Slides filters (F, C/groups, *kernel) over batches (C, *size, N) of one size."""

    def __init__(
        self, window: Window, channels: int, filters: int, groups: int, count: int
    ) -> None:
        self.window, self.groups, self.count = window, groups, count
        self.channels, self.filters = channels // groups, filters // groups  # in each group
        self.columns = prod(window.output[1:]) * count
        stride, dilation = window.stride[0], window.dilation[0]
        rows_overlap = stride < window.kernel[0] and 1 in (stride, dilation)
        is_long = self.columns >= max(SHORTEST_USEFUL_ROW, self.filters)
        self.by_rows = len(window.size) > 1 and rows_overlap and is_long
        self.kernel_rows, self.unfolding = 1, window.after_padding
        if self.by_rows:
            self.kernel_rows, self.unfolding = window.kernel[0], self.unfolding.split[1]

        height, values_per_row = window.output[0], channels * self.unfolding.taps * self.columns
        step = max(
            VALUES_PER_STRIP // values_per_row,
            ceil(FEWEST_COLUMNS_PER_STRIP / self.columns),
            3 * self.kernel_rows - 2,  # neighbouring strips both copy the rows between them
        )
        # A dilated kernel reads every d-th row, so the output rows that share their inputs lie d apart.
        gap = dilation if self.by_rows else 1
        interleaved = [range(first, height, gap) for first in range(min(gap, height))]
        self.strips = [
            rows[top : top + step] for rows in interleaved for top in range(0, len(rows), step)
        ]

    def unfold(self, x: Array, pad_value: float) -> Unfolded:
        """Both the output and the filters' gradient multiply by this."""
        view = self.unfolding.unfold(self.window.pad(x, pad_value))
        if len(self.strips) > 1:
            return lambda: (self._bands(view, rows) for rows in self.strips)
        whole = [self._bands(view, self.strips[0])]
        return lambda: whole

    def output(self, unfolded: Unfolded, weight: Array) -> Array:
        by_row = weight.reshape(len(weight), self.channels, self.kernel_rows, -1).swapaxes(1, 2)
        matrix = np.ascontiguousarray(by_row).reshape(self.groups, 1, self.filters, -1)
        y = aligned((len(weight), *self.window.output, self.count), weight.dtype)
        for rows, bands in zip(self.strips, unfolded(), strict=True):
            multiply(matrix, bands, out=self._like_bands(y, rows))
        return y

    def weight_gradient(self, unfolded: Unfolded, gradient: Array) -> Array:
        """Each weight collects δ times the input under it, from every stop of the window."""
        total, *others = (
            multiply_transposed(bands, self._like_bands(gradient, rows))
            for rows, bands in zip(self.strips, unfolded(), strict=True)
        )
        split = sum(others, total).reshape(
            self.groups, self.kernel_rows, self.channels, -1, self.filters
        )
        return split.transpose(0, 4, 2, 1, 3).reshape(len(gradient), -1, *self.window.kernel)

    def input_gradient(self, weight: Array, gradient: Array) -> Array:
        """Each input collects δ, times the weight between them, from every stop that read it."""
        window, groups = self.window, self.groups
        if back := self._backwards:
            kernels = weight.reshape(groups, self.filters, self.channels, -1)
            turned = kernels[..., ::-1].swapaxes(1, 2)
            return back.output(back.unfold(gradient, 0), turned.reshape(groups * self.channels, -1))
        matrix = weight.reshape(groups, 1, self.filters, -1).swapaxes(2, 3)
        delta = gradient.reshape(groups, 1, self.filters, -1)
        patches = aligned((*matrix.shape[:3], delta.shape[3]), delta.dtype)
        multiply(matrix, delta, out=patches)
        return window.fold(patches.reshape(-1, *window.kernel, *gradient.shape[1:]))

    @cached_property
    def _backwards(self) -> "Correlation | None":
        """Without a stride, the input's gradient is a correlation too: δ with the kernels turned.

        That beats adding up patches unless δ is far deeper, or far smaller, than the input.
        """
        window = self.window
        sides = zip(window.span, window.padding, strict=True)
        padding = tuple((span - 1 - before, span - 1 - after) for span, (before, after) in sides)
        is_possible = max(window.stride) == 1 and min(map(min, padding)) >= 0
        is_far_deeper = self.filters > 2 * self.channels
        is_far_smaller = prod(window.size) > 3 * prod(window.output)
        if not is_possible or is_far_deeper or is_far_smaller:
            return None
        back = Window(window.output, window.kernel, window.stride, window.dilation, padding)
        groups = self.groups
        return Correlation(back, groups * self.filters, groups * self.channels, groups, self.count)

    def _bands(self, view: Array, rows: range) -> Array:
        if not self.by_rows:
            every_tap = (slice(None),) * (1 + len(self.window.kernel))
            patches = contiguous(view[(*every_tap, slice(rows.start, rows.stop))])
            return patches.reshape(self.groups, 1, self.channels * self.window.taps, -1)
        stride = self.window.stride[0]
        read = view[:, rows[0] * stride : rows[-1] * stride + self.window.span[0] : rows.step]
        copy = contiguous(read.reshape(self.groups, -1, *read.shape[1:]).swapaxes(1, 2))
        depth, line = self.channels * self.unfolding.taps, self.columns * copy.itemsize
        shape = (self.groups, len(rows), self.kernel_rows * depth, self.columns)
        strides = (read.shape[1] * depth * line, stride * depth * line, line, copy.itemsize)
        return np.ndarray(shape, copy.dtype, copy, strides=strides)

    def _like_bands(self, y: Array, rows: range) -> Array:
        """Some rows of an output, as (groups, bands, filters, columns)."""
        part, bands = y[:, rows.start : rows.stop : rows.step], len(rows) if self.by_rows else 1
        return part.reshape(self.groups, self.filters, bands, -1).swapaxes(1, 2)

"""The sliding window behind convolution, pooling, receptive fields and explanations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from types import EllipsisType

import numpy as np

from .arrays import Array, Shape, show_shape
from .checks import InputError, one_of, per_axis, refuse, whole

PerAxis = int | Sequence[int]
Padding = int | str | Sequence[int | Sequence[int]]

PADDING = -1
"""Stands in for an input index where the window reads padding."""


@dataclass(frozen=True)
class Window:
    """A kernel-shaped set of cells (its taps) that slides over a grid of `size` cells.

    Its methods take arrays shaped (..., *size, N): any leading axes, the grid, then the batch.
    """

    size: Shape
    kernel: Shape
    stride: Shape
    dilation: Shape
    padding: tuple[tuple[int, int], ...]

    @classmethod
    def over(
        cls,
        size: Shape,
        kernel: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        dilation: PerAxis = 1,
    ) -> "Window":
        """Build a window from options as people write them, and check that it fits."""
        if not 1 <= len(size) <= 3:
            raise InputError(f"its input needs 1 to 3 spatial axes, but has {len(size)}")
        kernel, stride, dilation = (
            tuple(whole(name, each) for each in per_axis(name, value, len(size)))
            for name, value in [("kernel", kernel), ("stride", stride), ("dilation", dilation)]
        )
        bare = cls(size, kernel, stride, dilation, ((0, 0),) * len(size))
        window = cls(size, kernel, stride, dilation, bare._resolve_padding(padding))
        if min(window.output) < 1:
            raise InputError(
                f"the kernel spans {show_shape(window.span)} cells but its input, with padding, is "
                f"only {show_shape(window.padded)}; use a smaller kernel or more padding"
            )
        return window

    def _resolve_padding(self, padding: Padding) -> tuple[tuple[int, int], ...]:
        if not isinstance(padding, str):
            return tuple(_both_sides(each) for each in per_axis("padding", padding, len(self.size)))
        if one_of("padding", padding, ["valid", "same", "full"]) == "valid":
            return self.padding
        if padding == "full":
            return tuple((span - 1, span - 1) for span in self.span)
        missing = (
            max(0, (n - 1) // stride * stride + span - n)
            for n, stride, span in zip(self.size, self.stride, self.span, strict=True)
        )
        return tuple((cells // 2, cells - cells // 2) for cells in missing)

    @cached_property
    def span(self) -> Shape:
        """Cells from the first tap to the last, counting the holes that dilation leaves."""
        return tuple(d * (k - 1) + 1 for k, d in zip(self.kernel, self.dilation, strict=True))

    @cached_property
    def padded(self) -> Shape:
        return tuple(n + sum(sides) for n, sides in zip(self.size, self.padding, strict=True))

    @cached_property
    def output(self) -> Shape:
        axes = zip(self.padded, self.span, self.stride, strict=True)
        return tuple((n - span) // stride + 1 for n, span, stride in axes)

    @cached_property
    def taps(self) -> int:
        return prod(self.kernel)

    @cached_property
    def overlaps(self) -> bool:
        axes = zip(self.output, self.stride, self.span, strict=True)
        return any(stops > 1 and stride < span for stops, stride, span in axes)

    @property
    def sources(self) -> Array:
        """(*kernel, *output): the flat input index under each tap at each stop, or PADDING."""
        cells = np.arange(prod(self.size), dtype=np.int32).reshape(*self.size, 1)
        return self.unfold(cells, PADDING)[..., 0]

    def cells_at(self, stop: int) -> Array:
        """(*kernel): `sources` at one stop, counted in reading order."""
        every_tap = (slice(None),) * len(self.kernel)
        return self.sources[every_tap + np.unravel_index(stop, self.output)]

    def has_empty_stop(self) -> bool:
        """Does the window read nothing but padding somewhere?"""
        for axis, size in enumerate(self.size):
            starts = np.arange(self.output[axis]) * self.stride[axis] - self.padding[axis][0]
            taps_before_input = np.maximum(0, -(starts // self.dilation[axis]))
            first_cell = starts + taps_before_input * self.dilation[axis]
            if np.any((taps_before_input >= self.kernel[axis]) | (first_cell >= size)):
                return True
        return False

    def pad(self, x: Array, fill: float = 0) -> Array:
        if self.padded == self.size:
            return np.ascontiguousarray(x)
        padded = np.full((*self._leading(x), *self.padded, x.shape[-1]), fill, x.dtype)
        self.crop(padded)[...] = x
        return padded

    def crop(self, padded: Array) -> Array:
        return padded[self._interior]

    def unfold(self, x: Array, fill: float = 0) -> Array:
        """View (..., *size, N) as (..., *kernel, *output, N): what each tap reads at each stop."""
        padded = self.pad(x, fill)
        leading = self._leading(x)
        steps = padded.strides[len(leading) : -1]
        strides = (
            *padded.strides[: len(leading)],
            *(step * d for step, d in zip(steps, self.dilation, strict=True)),
            *(step * s for step, s in zip(steps, self.stride, strict=True)),
            padded.itemsize,
        )
        shape = (*leading, *self.kernel, *self.output, x.shape[-1])
        return np.ndarray(shape, x.dtype, padded, strides=strides)

    def fold(self, patches: Array) -> Array:
        """The transpose of `unfold`: add every tap's value onto the cell that it reads."""
        axes = len(self.size)
        leading = patches.shape[: -2 * axes - 1]
        padded = np.zeros((*leading, *self.padded, patches.shape[-1]), patches.dtype)
        cells = self.after_padding.unfold(padded)
        if not self.overlaps:
            cells[...] = patches
            return self.crop(padded)
        # One tap never reads a cell twice, nor does one stop: loop over whichever are fewer.
        by_tap = self.taps <= prod(self.output)
        skipped = (slice(None),) * (len(leading) + (0 if by_tap else axes))
        for index in np.ndindex(self.kernel if by_tap else self.output):
            target = cells[skipped + index]
            target += patches[skipped + index]
        return self.crop(padded)

    @cached_property
    def after_padding(self) -> "Window":
        """The same window, for an input that has been padded already."""
        return Window(
            self.padded, self.kernel, self.stride, self.dilation, ((0, 0),) * len(self.size)
        )

    @cached_property
    def _interior(self) -> tuple[slice | EllipsisType, ...]:
        cuts = (slice(lo, lo + n) for n, (lo, _) in zip(self.size, self.padding, strict=True))
        return (..., *cuts, slice(None))

    def _leading(self, x: Array) -> Shape:
        return x.shape[: -len(self.size) - 1]


def _both_sides(padding: object) -> tuple[int, int]:
    sides = padding if isinstance(padding, list | tuple) else [padding, padding]
    if len(sides) != 2:
        raise refuse("an axis's padding", "one number or [before, after]", padding)
    return whole("padding", sides[0], least=0), whole("padding", sides[1], least=0)

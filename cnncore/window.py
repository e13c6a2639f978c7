"""The sliding window behind convolution, pooling, receptive fields and explanations."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache
from math import prod
from types import EllipsisType
from typing import Any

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
            # Between the two ends only holes wider than the input can miss it, and those recur.
            period = self.dilation[axis] if self.dilation[axis] > size else 1
            stops = np.append(np.arange(min(period, self.output[axis])), self.output[axis] - 1)
            starts = stops * self.stride[axis] - self.padding[axis][0]
            taps_before_input = np.maximum(0, -(starts // self.dilation[axis]))
            first_cell = starts + taps_before_input * self.dilation[axis]
            if np.any((taps_before_input >= self.kernel[axis]) | (first_cell >= size)):
                return True
        return False

    def pad(self, x: Array, fill: float = 0) -> Array:
        if self.padded == self.size:
            return np.ascontiguousarray(x)
        shape = (*x.shape[: -len(self.size) - 1], *self.padded, x.shape[-1])
        padded = np.full(shape, fill, x.dtype) if fill else np.zeros(shape, x.dtype)
        padded[self._interior] = x
        return padded

    def unfold(self, x: Array, fill: float = 0) -> Array:
        """View (..., *size, N) as (..., *kernel, *output, N): what each tap reads at each stop."""
        return self._view(self.pad(x, fill))

    def fold(self, patches: Array) -> Array:
        """The transpose of `unfold`: add every tap's value onto the cell that it reads."""
        if self.overlaps and len(self.size) > 1:
            return self._fold_rows_first(patches)
        shape = (*patches.shape[: -2 * len(self.size) - 1], *self.padded, patches.shape[-1])
        padded = np.zeros(shape, patches.dtype)
        cells = self._view(padded)
        for part in self._disjoint_parts:
            if self.overlaps:
                target = cells[part]
                target += patches[part]
            else:
                cells[part] = patches[part]
        return padded[self._interior]

    def _fold_rows_first(self, patches: Array) -> Array:
        """One axis at a time takes 5 + 5 additions for a 5×5 kernel, rather than 25."""
        (down, along), axes = self.split, len(self.size)
        rows = _move_axis(patches, -2 * axes - 1, -axes - 2)
        folded = down.fold(rows.reshape(*rows.shape[:-axes], -1))
        folded = folded.reshape(*folded.shape[:-1], *rows.shape[-axes:])
        return along.fold(_move_axis(folded, -axes - 1, -2 * axes))

    @cached_property
    def split(self) -> tuple["Window", "Window"]:
        """The window's first axis alone, and its other axes."""
        fields = astuple(self)
        return Window(*(each[:1] for each in fields)), Window(*(each[1:] for each in fields))

    def _view(self, padded: Array) -> Array:
        shape, strides = _layout(
            padded.shape, padded.strides, self.kernel, self.dilation, self.output, self.stride
        )
        return np.ndarray(shape, padded.dtype, padded, strides=strides)

    @cached_property
    def _disjoint_parts(self) -> list[tuple[Any, ...]]:
        """One tap never reads a cell twice, nor does one stop. These index whichever are fewer."""
        if self.taps <= prod(self.output):
            every_stop = (slice(None),) * (len(self.size) + 1)
            return [(..., *tap, *every_stop) for tap in np.ndindex(self.kernel)]
        return [(..., *stop, slice(None)) for stop in np.ndindex(self.output)]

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


@lru_cache(maxsize=4096)
def _layout(
    shape: Shape, steps: Shape, kernel: Shape, dilation: Shape, output: Shape, stride: Shape
) -> tuple[Shape, Shape]:
    """An unfolded view's shape and strides: a tap moves by the dilation, and a stop by the stride."""
    leading = len(shape) - len(kernel) - 1
    grid = steps[leading:-1]
    by_tap = (step * cells for step, cells in zip(grid, dilation, strict=True))
    by_stop = (step * cells for step, cells in zip(grid, stride, strict=True))
    return (*shape[:leading], *kernel, *output, shape[-1]), (
        *steps[:leading],
        *by_tap,
        *by_stop,
        steps[-1],
    )


def _move_axis(array: Array, source: int, destination: int) -> Array:
    """`np.moveaxis`, whose checks take longer than a small fold does."""
    order = list(range(array.ndim))
    order.insert(destination % array.ndim, order.pop(source))
    return array.transpose(order)


def _both_sides(padding: object) -> tuple[int, int]:
    sides = padding if isinstance(padding, list | tuple) else [padding, padding]
    if len(sides) != 2:
        raise refuse("an axis's padding", "one number or [before, after]", padding)
    return whole("padding", sides[0], least=0), whole("padding", sides[1], least=0)

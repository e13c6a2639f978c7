"""Max and average pooling, over windows or over whole maps."""

from functools import cached_property
from math import prod
from typing import Any, ClassVar

import numpy as np

from ..arrays import Array, Shape
from ..checks import InputError, flag, number
from ..window import PADDING, Padding, PerAxis, Window
from .base import Call, Links, Operands, Record, Rule
from .sliding import Sliding


class Pool(Sliding):
    wiring = "channelwise"

    def __init__(
        self,
        input_shape: Shape,
        *,
        kernel: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        dilation: PerAxis = 1,
    ) -> None:
        stride = kernel if stride is None else stride
        window = Window.over(input_shape[1:], kernel, stride, padding, dilation)
        super().__init__(input_shape, window, channels=input_shape[0], groups=input_shape[0])
        if self.gates and window.has_empty_stop():
            raise InputError(
                "a window would hold only padding and have no winner; use less padding"
            )

    def _by_tap(self, x: Array, fill: float) -> Array:
        """(C, taps, stops·N): a contiguous copy, so that what follows runs at full speed."""
        copy = np.ascontiguousarray(self.window.unfold(x, fill))
        return copy.reshape(len(x), self.window.taps, -1)

    def _fold(self, by_tap: Array) -> Array:
        window = self.window
        return window.fold(by_tap.reshape(len(by_tap), *window.kernel, *window.output, -1))


class MaxPool(Pool):
    type = "max_pool"
    title = "Max pooling"
    summary = "Keeps the largest value in each window. In a tie, the first in reading order wins."
    rule = "maximum"
    gates = True

    def forward(self, call: Call) -> tuple[Array, Array]:
        candidates = self._by_tap(call.x, -np.inf)
        return candidates.max(axis=1).reshape(*self.output_shape, -1), candidates

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        shares = self._winners(record).astype(gradient.dtype)
        shares *= gradient.reshape(len(gradient), 1, -1)
        return [self._fold(shares)]

    def _winners(self, record: Record) -> Array:
        """(C, taps, stops·N): true for exactly one tap of every window."""
        candidates: Array = record.kept
        is_largest = candidates == record.y.reshape(len(candidates), 1, -1)
        best_rank = (is_largest.view(np.uint8) * self._ranks).max(axis=1, keepdims=True)
        return best_rank == self._ranks

    @cached_property
    def _ranks(self) -> Array:
        """(taps, 1): an earlier tap ranks higher, and so wins a tie."""
        taps = self.window.taps
        return np.arange(taps, 0, -1, dtype=np.min_scalar_type(taps))[:, None]

    def selection(self, record: Record) -> Array:
        taps = record.kept.argmax(axis=1).reshape(len(record.y), -1, record.y.shape[-1])
        stops = np.arange(taps.shape[1])[:, None]
        cells: Array = self.window.sources.reshape(self.window.taps, -1)[taps, stops]
        return cells.reshape(record.y.shape)

    def operands(self, record: Record, unit: int) -> list[Operands]:
        units = self.patch(unit)[0]
        won = units == self._winning_units(record)[unit]
        return [Operands.weighted(record.x, Links(units, won.astype(record.y.dtype)))]

    def readers(self, record: Record, unit: int) -> Links:
        units = self.covering(unit)[0][0]
        return Links(units, (self._winning_units(record)[units] == unit).astype(record.y.dtype))

    def _winning_units(self, record: Record) -> Array:
        cells = self.selection(record).reshape(len(record.y), -1)
        return (cells + np.arange(len(cells))[:, None] * prod(self.window.size)).reshape(-1)


class AvgPool(Pool):
    type = "avg_pool"
    title = "Average pooling"
    summary = "Takes the mean of each window."
    rule: ClassVar[Rule] = "mean"

    pad_value = 0.0

    def __init__(
        self,
        input_shape: Shape,
        *,
        kernel: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        dilation: PerAxis = 1,
        count_padding: bool = True,
    ) -> None:
        super().__init__(
            input_shape, kernel=kernel, stride=stride, padding=padding, dilation=dilation
        )
        self.count_padding = flag("count_padding", count_padding)

    def forward(self, call: Call) -> tuple[Array, Array]:
        counts = self._counts(call.x.dtype)
        total = self._by_tap(call.x, self.pad_value).sum(axis=1).reshape(*self.output_shape, -1)
        return total / counts, counts

    def _counts(self, dtype: np.dtype[Any]) -> Array:
        """How many cells the mean is taken over, at every stop or at each."""
        if self.count_padding:
            return np.array(self.window.taps, dtype)
        cells = self._by_tap(np.ones((1, *self.window.size, 1), dtype), 0).sum(axis=1)
        return np.maximum(cells, 1).reshape(*self.window.output, 1)

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        share = (gradient / record.kept).reshape(len(gradient), 1, -1)
        return [self._fold(np.broadcast_to(share, (len(share), self.window.taps, share.shape[-1])))]

    def operands(self, record: Record, unit: int) -> list[Operands]:
        units = self.patch(unit)[0]
        counted = (units != PADDING) | self.count_padding
        links = Links(units, counted * self._shares(record, [unit]))
        return [Operands.weighted(record.x, links, self.pad_value)]

    def readers(self, record: Record, unit: int) -> Links:
        units = self.covering(unit)[0][0]
        return Links(units, self._shares(record, units))

    def _shares(self, record: Record, units: Array | list[int]) -> Array:
        return 1 / np.broadcast_to(record.kept, record.y.shape).flat[units]


class Pad(AvgPool):
    """The mean of a window of one cell is that cell, so a padded pool is all that this needs."""

    type = "pad"
    title = "Padding"
    summary = "Puts a border around each map, usually of zeros."
    rule = "copy"

    def __init__(self, input_shape: Shape, *, padding: Padding, value: float = 0) -> None:
        super().__init__(input_shape, kernel=1, padding=padding)
        self.pad_value = number("value", value)


class GlobalMaxPool(MaxPool):
    type = "global_max_pool"
    title = "Global max pooling"
    summary = "Keeps the largest value of each whole map."

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape, kernel=input_shape[1:])


class GlobalAvgPool(AvgPool):
    type = "global_avg_pool"
    title = "Global average pooling"
    summary = "Takes the mean of each whole map."

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape, kernel=input_shape[1:])

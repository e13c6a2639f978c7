"""Layers that rearrange values and have nothing to learn."""

from collections.abc import Sequence
from math import prod

import numpy as np

from ..arrays import Array, Shape
from ..checks import refuse, whole
from .base import Call, Cellwise, Record


class Flatten(Cellwise):
    type = "flatten"
    title = "Flatten"
    summary = "Lays the maps end to end, row by row, as one long vector."
    wiring = "reshaping"
    rule = "copy"

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape)
        self.output_shape = (prod(input_shape),)

    def forward(self, call: Call) -> tuple[Array, None]:
        return call.x.reshape(*self.output_shape, -1), None

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        return [gradient.reshape(record.x.shape)]

    def slopes(self, record: Record) -> Array:
        return np.array(1)


class Reshape(Flatten):
    type = "reshape"
    title = "Reshape"
    summary = "Deals the same values, in the same order, into another shape."

    def __init__(self, input_shape: Shape, *, shape: Sequence[int]) -> None:
        super().__init__(input_shape)
        if not isinstance(shape, list | tuple) or not 1 <= len(shape) <= 4:
            raise refuse("shape", "the channels and then up to 3 spatial sizes", shape)
        self.output_shape = tuple(whole("shape", size, most=prod(input_shape)) for size in shape)
        if prod(self.output_shape) != prod(input_shape):
            raise refuse("shape", f"one that holds its {prod(input_shape):,} inputs", shape)

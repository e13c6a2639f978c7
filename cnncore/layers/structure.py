"""Layers that rearrange or join values and have nothing to learn."""

from functools import reduce
from math import prod

import numpy as np

from ..arrays import Array, Shape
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


class Add(Cellwise):
    type = "add"
    title = "Add"
    summary = "Adds its inputs cell by cell, which lets a shortcut skip some layers."
    rule = "sum"
    joins = True

    def forward(self, call: Call) -> tuple[Array, None]:
        return reduce(np.add, call.inputs), None

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        return [gradient] * len(record.inputs)

    def slopes(self, record: Record) -> Array:
        return np.array(1)

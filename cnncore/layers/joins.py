"""Layers that join several inputs."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import reduce
from math import prod

import numpy as np

from ..arrays import Array, Shape, show_shape
from ..checks import InputError
from ..window import PADDING
from .base import Call, Cellwise, Layer, Links, Operands, Record


class Add(Cellwise):
    type = "add"
    title = "Add"
    summary = "Adds its inputs cell by cell, which lets a shortcut skip some layers."
    rule = "sum"
    joins = True

    def __init__(self, *input_shapes: Shape) -> None:
        if len(set(input_shapes)) > 1:
            listed = " and ".join(map(show_shape, dict.fromkeys(input_shapes)))
            raise InputError(f"its inputs must have one shape, but are {listed}")
        super().__init__(input_shapes[0])

    def forward(self, call: Call) -> tuple[Array, None]:
        return reduce(np.add, call.inputs), None

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        return [gradient] * len(record.inputs)

    def slopes(self, record: Record) -> Array:
        return np.array(1)


class Join(Layer):
    """Each output unit reads at most one unit of each input."""

    wiring = "cellwise"
    joins = True

    def __init__(self, *input_shapes: Shape) -> None:
        super().__init__(input_shapes[0])
        self.input_shapes = input_shapes

    @abstractmethod
    def sources(self, position: int) -> Array:
        """For every output unit, the unit of one input that it reads, or PADDING for none."""

    @abstractmethod
    def slopes(self, record: Record, position: int, units: Array) -> Array:
        """The slope from one input to each of some output units."""

    def port(self, position: int) -> "JoinPort":
        return JoinPort(self, position)

    def readers(self, record: Record, unit: int) -> Links:
        return self.port(0).readers(record, unit)

    def operands(self, record: Record, unit: int) -> list[Operands]:
        """The whole value is credited to the first input that the unit reads."""
        operands: list[Operands] = []
        for position, x in enumerate(record.inputs):
            sources = self.sources(position)
            credited = sources[unit] != PADDING and not any(each.units.size for each in operands)
            units = np.array([unit] if credited else [], np.intp)
            links = Links(sources[units], self.slopes(record, position, units))
            operands.append(Operands.weighted(x, links))
        return operands

    def _refusal(self, need: str) -> InputError:
        return InputError(
            f"{need}, but they are {' and '.join(map(show_shape, self.input_shapes))}"
        )


@dataclass(frozen=True)
class JoinPort:
    layer: Join
    position: int

    def reach_back(self, mask: Array) -> Array:
        reached = np.zeros((*self.layer.input_shapes[self.position], 1), bool)
        sources = self.layer.sources(self.position)
        reached.reshape(-1)[sources[mask.reshape(-1) & (sources != PADDING)]] = True
        return reached

    def reach_forward(self, mask: Array) -> Array:
        sources = self.layer.sources(self.position)
        reached = mask.reshape(-1)[sources] & (sources != PADDING)
        return reached.reshape(*self.layer.output_shape, 1)

    def readers(self, record: Record, unit: int) -> Links:
        units = np.flatnonzero(self.layer.sources(self.position) == unit)
        return Links(units, self.layer.slopes(record, self.position, units))


class Concat(Join):
    type = "concat"
    title = "Concatenate"
    summary = "Stacks its inputs’ channels, so that the next layer can read them all."
    rule = "copy"

    def __init__(self, *input_shapes: Shape) -> None:
        super().__init__(*input_shapes)
        if len({shape[1:] for shape in input_shapes}) > 1:
            raise self._refusal("its inputs may differ only in their number of channels")
        self.output_shape = (sum(shape[0] for shape in input_shapes), *self.input_shape[1:])

    def forward(self, call: Call) -> tuple[Array, None]:
        return np.concatenate(call.inputs), None

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        return np.split(gradient, np.cumsum([shape[0] for shape in self.input_shapes[:-1]]))

    def sources(self, position: int) -> Array:
        before = sum(map(prod, self.input_shapes[:position]))
        units = np.arange(prod(self.output_shape)) - before
        return np.where((units >= 0) & (units < prod(self.input_shapes[position])), units, PADDING)

    def slopes(self, record: Record, position: int, units: Array) -> Array:
        return np.ones(units.shape, record.y.dtype)


class Multiply(Join):
    """y = first · second. The second has a value for each cell, or one for each channel."""

    type = "multiply"
    title = "Multiply"
    summary = "Multiplies one input by the other, which turns each cell or channel up or down."
    rule = "weighted_sum"

    def __init__(self, *input_shapes: Shape) -> None:
        super().__init__(*input_shapes)
        first, second, *others = input_shapes
        if others or not (first == second or first[0] == second[0] == prod(second)):
            raise self._refusal(
                "it needs two inputs, the second of the same shape or with one value a channel"
            )
        self.multiply_adds = prod(first)

    def forward(self, call: Call) -> tuple[Array, Array]:
        first, second = call.inputs
        factors = second.reshape(len(second), -1, second.shape[-1])
        y = first.reshape(len(first), -1, first.shape[-1]) * factors
        return y.reshape(first.shape), factors

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        (first, second), factors = record.inputs, record.kept
        delta = gradient.reshape(len(gradient), -1, gradient.shape[-1])
        # A factor that serves a whole channel collects from all of its cells.
        by_second = (
            (gradient * first).reshape(*factors.shape[:2], -1, factors.shape[-1]).sum(axis=2)
        )
        return [(delta * factors).reshape(first.shape), by_second.reshape(second.shape)]

    def sources(self, position: int) -> Array:
        size = prod(self.output_shape)
        return np.arange(size) // (size // prod(self.input_shapes[position]))

    def slopes(self, record: Record, position: int, units: Array) -> Array:
        other = 1 - position
        return record.inputs[other].reshape(-1)[self.sources(other)[units]]

"""What every layer provides. A layer is built for one input shape and then never changes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from ..arrays import Array, Parameters, Shape
from ..window import Window

Wiring = Literal["mixing", "channelwise", "cellwise", "reshaping", "lookup"]
Rule = Literal[
    "weighted_sum", "sum", "mean", "maximum", "gate", "copy", "function", "share", "lookup"
]


@dataclass(slots=True)
class Call:
    """What a layer is given: batch-last inputs, its parameters, and randomness when training."""

    inputs: list[Array]
    parameters: Parameters
    rng: np.random.Generator | None

    @property
    def x(self) -> Array:
        return self.inputs[0]


@dataclass(slots=True)
class Record(Call):
    """A finished call: the output, and whatever `forward` kept for `backward`."""

    y: Array
    kept: Any


class Links(NamedTuple):
    """The units at the far ends of one unit's connections, and the slope along each."""

    units: Array
    slopes: Array


class Operands(NamedTuple):
    """One input's part in a unit's value. All four arrays have the same shape."""

    units: Array
    values: Array
    factors: Array | None
    products: Array

    @classmethod
    def weighted(cls, x: Array, links: Links, fill: float = 0) -> "Operands":
        values = np.where(links.units < 0, x.dtype.type(fill), x.reshape(-1)[links.units])
        return cls(links.units, values, links.slopes, values * links.slopes)


class Port(Protocol):
    """How one of a layer's inputs is wired to its output. `Layer` says what each method does."""

    def reach_back(self, mask: Array) -> Array: ...
    def reach_forward(self, mask: Array) -> Array: ...
    def readers(self, record: Record, unit: int) -> Links: ...


def per_channel(values: Array, x: Array) -> Array:
    """One value for each channel, shaped to broadcast over `x`."""
    return values.reshape(-1, *(1 for _ in x.shape[1:]))


class Layer(ABC):
    """Units are flat indices here, and the methods that take one get a record of one example."""

    type: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    wiring: ClassVar[Wiring]
    rule: ClassVar[Rule]

    joins: ClassVar[bool] = False
    """It takes several inputs, and is built from the shape of each."""
    gates: ClassVar[bool] = False
    """It passes some inputs on unchanged and shuts the others out, depending on their values."""
    is_random: ClassVar[bool] = False
    """While training, it draws on the call's `rng`."""
    normalises_scores: ClassVar[bool] = False
    """It turns logits into probabilities."""
    statistics: ClassVar[tuple[str, ...]] = ()
    """Parameters that are measured during training rather than learned from a gradient."""

    window: Window | None = None

    def __init__(self, input_shape: Shape) -> None:
        self.input_shape = input_shape
        self.output_shape = input_shape
        self.parameter_shapes: dict[str, Shape] = {}
        self.multiply_adds = 0

    @property
    def scratch(self) -> int:
        """How many values one example needs in memory, besides the output."""
        return 0

    # Computing

    @abstractmethod
    def forward(self, call: Call) -> tuple[Array, Any]:
        """Return the output, and anything else that `backward` will need."""

    @abstractmethod
    def backward(self, record: Record, gradient: Array) -> list[Array]:
        """Turn the gradient by the output into the gradient by each input."""

    def parameter_gradients(self, record: Record, gradient: Array) -> Parameters:
        return {}

    def initial_parameters(self, draw: Callable[[Shape], Array]) -> Parameters:
        """Random weights and zero biases, unless the layer knows better."""
        return {
            name: draw(shape) if name == "weight" else np.zeros(shape)
            for name, shape in self.parameter_shapes.items()
        }

    def check_parameters(self, parameters: Parameters) -> None:  # noqa: B027 (optional hook)
        """Refuse values that have the right shapes but cannot work."""

    def measured_statistics(self, record: Record) -> Parameters:
        """The layer's statistics after a training batch."""
        return {}

    def selection(self, record: Record) -> Array | None:
        """For a layer that picks winners: each one's flat index within its input channel."""
        return None

    # Receptive fields: masks are boolean and shaped like a batch of one

    def port(self, position: int) -> Port:
        """The wiring of one input. A layer that treats all its inputs alike speaks for each."""
        return self

    def reach_back(self, mask: Array) -> Array:
        """Which inputs can the marked outputs read? All of them, unless the layer knows better."""
        return np.full((*self.input_shape, 1), mask.any())

    def reach_forward(self, mask: Array) -> Array:
        """Which outputs can read the marked inputs?"""
        return np.full((*self.output_shape, 1), mask.any())

    # Explaining

    @abstractmethod
    def operands(self, record: Record, unit: int) -> list[Operands]:
        """What each input adds to one output unit."""

    def offset(self, record: Record, unit: int) -> float | None:
        """The bias added to one output unit, if the layer has one."""
        bias = record.parameters.get("bias")
        return None if bias is None else float(bias[unit // prod(self.output_shape[1:])])

    @abstractmethod
    def readers(self, record: Record, unit: int) -> Links:
        """The output units that read one input unit."""

    def parameter_users(self, record: Record, name: str, index: Shape) -> Links:
        """The output units that use one parameter. A bias serves its whole channel, with slope 1."""
        cells = self.output_shape[1:] or (1,)
        units = index[0] * prod(cells) + np.arange(prod(cells)).reshape(cells)
        return Links(units, np.ones(cells, record.y.dtype))

    def partial_maps(self, record: Record, channel: int) -> Array | None:
        """For a layer that sums over input channels: what each adds to one output map."""
        return None


class Cellwise(Layer):
    """A layer whose every output depends only on the input in the same place."""

    wiring: ClassVar[Wiring] = "cellwise"

    @abstractmethod
    def slopes(self, record: Record) -> Array:
        """∂y/∂x for every cell, or anything that broadcasts to it."""

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        return [gradient * self.slopes(record)]

    def reach_back(self, mask: Array) -> Array:
        return mask.reshape(*self.input_shape, 1)

    def reach_forward(self, mask: Array) -> Array:
        return mask.reshape(*self.output_shape, 1)

    def operands(self, record: Record, unit: int) -> list[Operands]:
        return [Operands.weighted(x, self.readers(record, unit)) for x in record.inputs]

    def readers(self, record: Record, unit: int) -> Links:
        slope = np.broadcast_to(self.slopes(record), record.y.shape).flat[unit]
        return Links(np.array([unit]), np.array([slope], record.y.dtype))

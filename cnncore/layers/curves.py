"""The nonlinearities that later networks use in place of ReLU."""

import math

import numpy as np

from ..arrays import Array, Parameters, Shape
from ..checks import LARGEST_FLOAT32, flag, number
from .activations import Curve
from .base import Call, Links, Record, per_channel

GELU_CUBIC = 0.044715


def erf(x: Array) -> Array:
    """NumPy has none of its own."""
    return np.fromiter(map(math.erf, x.ravel().tolist()), x.dtype, x.size).reshape(x.shape)


class Clip(Curve):
    type = "clip"
    title = "Clip"
    summary = "Keeps each value between two bounds. From 0 to 6, it is known as ReLU6."
    gates = True

    def __init__(self, input_shape: Shape, *, low: float = 0, high: float = 6) -> None:
        super().__init__(input_shape)
        self.low = number("low", low)
        self.high = number("high", high, least=self.low, most=LARGEST_FLOAT32)

    def forward(self, call: Call) -> tuple[Array, None]:
        return np.clip(call.x, self.low, self.high), None

    def slopes(self, record: Record) -> Array:
        return (record.x > self.low) & (record.x < self.high)


class LeakyReLU(Curve):
    type = "leaky_relu"
    title = "Leaky ReLU"
    summary = "Lets positive values through, and a small share of each negative one."

    def __init__(self, input_shape: Shape, *, slope: float = 0.01) -> None:
        super().__init__(input_shape)
        self.slope = number("slope", slope)

    def forward(self, call: Call) -> tuple[Array, None]:
        return np.where(call.x > 0, call.x, self.slope * call.x), None

    def slopes(self, record: Record) -> Array:
        return np.where(record.x > 0, 1, self.slope).astype(record.x.dtype)


class PReLU(Curve):
    type = "prelu"
    title = "Parametric ReLU"
    summary = "A leaky ReLU in which each channel learns its own slope for negative values."

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape)
        self.parameter_shapes["weight"] = input_shape[:1]

    def initial_parameters(self, draw: object) -> Parameters:
        return {"weight": np.full(self.input_shape[0], 0.25)}

    def forward(self, call: Call) -> tuple[Array, Array]:
        slopes = np.where(call.x > 0, 1, per_channel(call.parameters["weight"], call.x))
        return slopes * call.x, slopes

    def slopes(self, record: Record) -> Array:
        return record.kept

    def parameter_gradients(self, record: Record, gradient: Array) -> Parameters:
        products = gradient * np.minimum(record.x, 0)
        return {"weight": products.reshape(len(products), -1).sum(axis=1)}

    def parameter_users(self, record: Record, name: str, index: Shape) -> Links:
        units = super().parameter_users(record, name, index).units
        return Links(units, np.minimum(record.x.reshape(-1)[units], 0))


class ELU(Curve):
    type = "elu"
    title = "ELU"
    summary = "Lets positive values through, and bends negative ones smoothly towards −alpha."

    def __init__(self, input_shape: Shape, *, alpha: float = 1) -> None:
        super().__init__(input_shape)
        self.alpha = number("alpha", alpha)

    def forward(self, call: Call) -> tuple[Array, None]:
        return np.where(call.x > 0, call.x, self.alpha * np.expm1(np.minimum(call.x, 0))), None

    def slopes(self, record: Record) -> Array:
        return np.where(record.x > 0, 1, record.y + self.alpha)


class Softplus(Curve):
    type = "softplus"
    title = "Softplus"
    summary = "A ReLU with its corner rounded off: ln(1 + eˣ)."

    def forward(self, call: Call) -> tuple[Array, None]:
        return np.logaddexp(call.x, 0), None

    def slopes(self, record: Record) -> Array:
        return -np.expm1(-record.y)


class HardSwish(Curve):
    type = "hard_swish"
    title = "Hard swish"
    summary = "Multiplies each value by a ramp that climbs from 0 at −3 to 1 at 3."

    def forward(self, call: Call) -> tuple[Array, Array]:
        ramp = np.clip(call.x / 6 + 0.5, 0, 1)
        return call.x * ramp, ramp

    def slopes(self, record: Record) -> Array:
        return record.kept + (np.abs(record.x) < 3) * record.x / 6


class Erf(Curve):
    type = "erf"
    title = "Error function"
    summary = "Squashes each value into the range −1 to 1, along the integral of a bell curve."

    def forward(self, call: Call) -> tuple[Array, None]:
        return erf(call.x), None

    def slopes(self, record: Record) -> Array:
        return 2 / math.sqrt(math.pi) * np.exp(-record.x * record.x)


class Power(Curve):
    type = "power"
    title = "Power"
    summary = "Raises each value to a fixed power, as in AlexNet’s local response normalisation."

    def __init__(self, input_shape: Shape, *, exponent: float = 2) -> None:
        super().__init__(input_shape)
        self.exponent = number("exponent", exponent)

    def forward(self, call: Call) -> tuple[Array, None]:
        return call.x**self.exponent, None

    def slopes(self, record: Record) -> Array:
        return self.exponent * record.x ** (self.exponent - 1)


class GELU(Curve):
    """y = x · Φ(x). With `approximate`, a tanh stands in for Φ, the normal distribution function."""

    type = "gelu"
    title = "GELU"
    summary = (
        "A smooth ReLU: multiplies each value by the share of a bell curve that lies below it."
    )

    def __init__(self, input_shape: Shape, *, approximate: bool = False) -> None:
        super().__init__(input_shape)
        self.approximate = flag("approximate", approximate)

    def forward(self, call: Call) -> tuple[Array, Array]:
        x = call.x
        if self.approximate:
            share = (1 + np.tanh(math.sqrt(2 / math.pi) * (x + GELU_CUBIC * x**3))) / 2
        else:
            share = (1 + erf(x / math.sqrt(2))) / 2
        return x * share, share

    def slopes(self, record: Record) -> Array:
        x, share = record.x, record.kept
        if self.approximate:
            inner_slope = math.sqrt(2 / math.pi) * (1 + 3 * GELU_CUBIC * x * x)
            return share + x * 2 * share * (1 - share) * inner_slope
        return share + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi)

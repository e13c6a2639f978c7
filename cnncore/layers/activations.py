"""The nonlinearities. Each derivative is written in terms of the output, which is already known."""

import numpy as np

from ..arrays import Array
from .base import Call, Cellwise, Operands, Record


class ReLU(Cellwise):
    type = "relu"
    title = "ReLU"
    summary = "Lets positive values through and turns the rest into zero."
    rule = "gate"
    gates = True

    def forward(self, call: Call) -> tuple[Array, None]:
        return call.x.clip(0, np.inf), None  # max(x, 0), which NumPy takes three times as long over

    def slopes(self, record: Record) -> Array:
        return record.y > 0


class Curve(Cellwise):
    """A smooth function of one value: its explanation is that value and the result."""

    rule = "function"

    def operands(self, record: Record, unit: int) -> list[Operands]:
        units = np.array([unit])
        return [Operands(units, record.x.reshape(-1)[units], None, record.y.reshape(-1)[units])]


class Tanh(Curve):
    type = "tanh"
    title = "Tanh"
    summary = "Squashes each value smoothly into the range −1 to 1."

    def forward(self, call: Call) -> tuple[Array, None]:
        return np.tanh(call.x), None

    def slopes(self, record: Record) -> Array:
        return 1 - record.y * record.y


class Sigmoid(Curve):
    type = "sigmoid"
    title = "Sigmoid"
    summary = "Squashes each value smoothly into the range 0 to 1."

    def forward(self, call: Call) -> tuple[Array, None]:
        # Beyond 87, exp overflows float32; the result there is within 2e-38 of zero anyway.
        return 1 / (1 + np.exp(np.minimum(-call.x, 87))), None

    def slopes(self, record: Record) -> Array:
        return record.y * (1 - record.y)

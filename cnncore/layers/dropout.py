"""Dropout."""

import numpy as np

from ..arrays import Array, Shape
from ..checks import number
from .base import Call, Cellwise, Record


class Dropout(Cellwise):
    type = "dropout"
    title = "Dropout"
    summary = "While training, zeroes values at random and scales up the rest. Otherwise copies."
    rule = "copy"
    is_random = True

    def __init__(self, input_shape: Shape, *, rate: float = 0.5) -> None:
        super().__init__(input_shape)
        self.rate = number("rate", rate, least=0, most=0.99)

    def forward(self, call: Call) -> tuple[Array, Array]:
        if call.rng is None:
            return call.x, np.ones((), call.x.dtype)
        survivors = call.rng.random(call.x.shape, np.float32) >= self.rate
        scales = survivors.astype(call.x.dtype) / (1 - self.rate)
        return call.x * scales, scales

    def slopes(self, record: Record) -> Array:
        return record.kept

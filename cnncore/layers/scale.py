"""A scale and a shift for each channel."""

from math import prod

import numpy as np

from ..arrays import Array, Parameters, Shape
from .base import Call, Cellwise, Links, Record, per_channel


class Scale(Cellwise):
    """y = weight · x + bias, per channel"""

    type = "scale"
    title = "Scale and shift"
    summary = "Multiplies each channel by its own weight, then adds its own bias."
    rule = "weighted_sum"

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape)
        self.parameter_shapes = dict.fromkeys(("weight", "bias"), input_shape[:1])
        self.multiply_adds = prod(input_shape)

    def initial_parameters(self, draw: object) -> Parameters:
        return {"weight": np.ones(self.input_shape[0]), "bias": np.zeros(self.input_shape[0])}

    def forward(self, call: Call) -> tuple[Array, Array]:
        weight, bias = (per_channel(call.parameters[key], call.x) for key in ("weight", "bias"))
        return weight * call.x + bias, weight

    def slopes(self, record: Record) -> Array:
        return record.kept

    def parameter_gradients(self, record: Record, gradient: Array) -> Parameters:
        delta = gradient.reshape(len(gradient), -1)
        weighted = delta * record.x.reshape(delta.shape)
        return {"weight": weighted.sum(axis=1), "bias": delta.sum(axis=1)}

    def parameter_users(self, record: Record, name: str, index: Shape) -> Links:
        channel = super().parameter_users(record, name, index)
        if name == "bias":
            return channel
        return Links(channel.units, record.x.reshape(-1)[channel.units])

"""The fully connected layer."""

from math import prod

import numpy as np

from ..arrays import Array, Parameters, Shape, show_shape
from ..checks import InputError, flag, whole
from .base import Call, Layer, Links, Operands, Record


class Dense(Layer):
    """y = weight · x + bias"""

    type = "dense"
    title = "Dense"
    summary = "Each unit has its own weight for every input, and adds up the products."
    wiring = "mixing"
    rule = "weighted_sum"

    def __init__(self, input_shape: Shape, *, units: int, bias: bool = True) -> None:
        super().__init__(input_shape)
        if prod(input_shape) != input_shape[0]:
            raise InputError(
                f"it needs a vector but gets {show_shape(input_shape)}; put a flatten layer before it"
            )
        units = whole("units", units)
        self.output_shape = (units,)
        self.parameter_shapes["weight"] = (units, input_shape[0])
        if flag("bias", bias):
            self.parameter_shapes["bias"] = (units,)
        self.multiply_adds = units * input_shape[0]

    def forward(self, call: Call) -> tuple[Array, Array]:
        x = call.x.reshape(len(call.x), -1)
        y = call.parameters["weight"] @ x
        if "bias" in call.parameters:
            y += call.parameters["bias"][:, None]
        return y, x

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        return [np.dot(record.parameters["weight"].T, gradient).reshape(record.x.shape)]

    def parameter_gradients(self, record: Record, gradient: Array) -> Parameters:
        gradients = {"weight": np.dot(gradient, record.kept.T)}
        if "bias" in record.parameters:
            gradients["bias"] = gradient.sum(axis=1)
        return gradients

    def operands(self, record: Record, unit: int) -> list[Operands]:
        row = record.parameters["weight"][unit]
        return [Operands.weighted(record.x, Links(np.arange(len(row)), row))]

    def readers(self, record: Record, unit: int) -> Links:
        column = record.parameters["weight"][:, unit]
        return Links(np.arange(len(column)), column)

    def parameter_users(self, record: Record, name: str, index: Shape) -> Links:
        own_unit = super().parameter_users(record, name, index)
        return own_unit if name == "bias" else Links(own_unit.units, record.kept[index[1]])

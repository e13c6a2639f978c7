"""Batch normalisation."""

from collections.abc import Callable
from math import prod
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Parameters, Shape
from ..checks import InputError, number
from .base import Call, Cellwise, Links, Record


class Standardised(NamedTuple):
    values: Array  # (C, cells·N)
    mean: Array
    variance: Array


class BatchNorm(Cellwise):
    """y = weight · (x − mean) / √(variance + epsilon) + bias, per channel.

    Training uses the batch's own mean and variance, and keeps running averages for later.
    """

    type = "batch_norm"
    title = "Batch normalisation"
    summary = (
        "Brings each channel to mean 0 and variance 1, then applies a learned scale and shift."
    )
    rule = "weighted_sum"
    statistics = ("running_mean", "running_var")

    def __init__(self, input_shape: Shape, *, epsilon: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__(input_shape)
        self.epsilon = number("epsilon", epsilon, least=1e-12, most=1)
        self.momentum = number("momentum", momentum, least=0, most=1)
        self.parameter_shapes = dict.fromkeys(("weight", "bias", *self.statistics), input_shape[:1])
        self.multiply_adds = prod(input_shape)

    @property
    def scratch(self) -> int:
        return prod(self.input_shape)

    def initial_parameters(self, draw: Callable[[Shape], Array]) -> Parameters:
        ones, zeros = np.ones(self.input_shape[0]), np.zeros(self.input_shape[0])
        return {"weight": ones, "bias": zeros, "running_mean": zeros, "running_var": ones}

    def check_parameters(self, parameters: Parameters) -> None:
        if parameters["running_var"].min() < 0:
            raise InputError("running_var is a variance, so it cannot be negative")

    def forward(self, call: Call) -> tuple[Array, Standardised]:
        x, parameters = call.x.reshape(len(call.x), -1), call.parameters
        if call.rng is None:
            mean, variance = parameters["running_mean"], parameters["running_var"]
            standard = x - mean[:, None]
        else:
            mean = x.sum(axis=1) / x.shape[1]
            standard = x - mean[:, None]
            variance = np.vecdot(standard, standard) / x.shape[1]
        standard /= np.sqrt(variance + self.epsilon)[:, None]
        y = standard * parameters["weight"][:, None]
        y += parameters["bias"][:, None]
        return y.reshape(call.x.shape), Standardised(standard, mean, variance)

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        if record.rng is not None:
            # Every input also moves the batch's mean and variance, and through them all outputs.
            delta, standard = gradient.reshape(len(gradient), -1), record.kept.values
            count = delta.shape[1]
            through_mean = delta.sum(axis=1, keepdims=True) / count
            through_variance = standard * (np.vecdot(delta, standard) / count)[:, None]
            gradient = (delta - through_mean - through_variance).reshape(gradient.shape)
        return super().backward(record, gradient)

    def slopes(self, record: Record) -> Array:
        scale: Array = record.parameters["weight"] / np.sqrt(record.kept.variance + self.epsilon)
        return scale.reshape(-1, *(1 for _ in self.input_shape))

    def parameter_gradients(self, record: Record, gradient: Array) -> Parameters:
        delta = gradient.reshape(len(gradient), -1)
        return {"weight": np.vecdot(delta, record.kept.values), "bias": delta.sum(axis=1)}

    def measured_statistics(self, record: Record) -> Parameters:
        count = record.kept.values.shape[1]
        unbiased = record.kept.variance * (count / max(count - 1, 1))
        return {
            name: (1 - self.momentum) * record.parameters[name] + self.momentum * measured
            for name, measured in zip(self.statistics, (record.kept.mean, unbiased), strict=True)
        }

    def offset(self, record: Record, unit: int) -> float:
        shifts = record.parameters["bias"] - self.slopes(record).reshape(-1) * record.kept.mean
        return float(shifts[unit // prod(self.input_shape[1:])])

    def parameter_users(self, record: Record, name: str, index: Shape) -> Links:
        channel = super().parameter_users(record, name, index)
        if name == "bias":
            return channel
        return Links(channel.units, record.kept.values[index[0]].reshape(channel.units.shape))

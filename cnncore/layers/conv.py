"""Convolution in one, two or three dimensions."""

from math import prod

import numpy as np

from ..arrays import Array, Parameters, Shape
from ..checks import InputError, flag, number, whole
from ..correlation import Correlation, Unfolded
from ..window import Padding, PerAxis, Window
from .base import Call, Links, Operands, Record
from .sliding import Sliding

PLANS_KEPT = 8


class Conv(Sliding):
    """y[f, n] = bias[f] + Σ weight[f, c, m] · x[c, n·stride + m·dilation], over channels c and taps m.

    That is cross-correlation, as in every CNN library. `flip` reverses the kernel first, which
    makes it the convolution of signal processing.
    """

    type = "conv"
    title = "Convolution"
    summary = "Slides a filter over the input. At each stop it multiplies cell by cell and adds up."
    wiring = "mixing"
    rule = "weighted_sum"

    def __init__(
        self,
        input_shape: Shape,
        *,
        filters: int,
        kernel: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        pad_value: float = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        bias: bool = True,
        flip: bool = False,
    ) -> None:
        filters, groups = whole("filters", filters), whole("groups", groups)
        window = Window.over(input_shape[1:], kernel, stride, padding, dilation)
        if input_shape[0] % groups or filters % groups:
            raise InputError(
                f"groups ({groups}) must divide both its {input_shape[0]} input channels "
                f"and its {filters} filters"
            )
        super().__init__(input_shape, window, filters, groups)
        self.pad_value, self.flip = number("pad_value", pad_value), flag("flip", flip)
        self.parameter_shapes["weight"] = (filters, self.inputs_per_group, *window.kernel)
        if flag("bias", bias):
            self.parameter_shapes["bias"] = (filters,)
        self.multiply_adds = prod(self.output_shape) * self.inputs_per_group * window.taps
        self._correlations: dict[int, Correlation] = {}

    def forward(self, call: Call) -> tuple[Array, Unfolded]:
        correlation = self._correlation(call)
        unfolded = correlation.unfold(call.x, self.pad_value)
        y = correlation.output(unfolded, self._oriented(call.parameters["weight"]))
        if "bias" in call.parameters:
            per_filter = y.reshape(len(y), -1)
            per_filter += call.parameters["bias"][:, None]
        return y, unfolded

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        weight = self._oriented(record.parameters["weight"])
        return [self._correlation(record).input_gradient(weight, gradient)]

    def parameter_gradients(self, record: Record, gradient: Array) -> Parameters:
        weight = self._correlation(record).weight_gradient(record.kept, gradient)
        gradients = {"weight": self._oriented(weight)}
        if "bias" in record.parameters:
            gradients["bias"] = np.einsum("fn->f", gradient.reshape(len(gradient), -1))
        return gradients

    def operands(self, record: Record, unit: int) -> list[Operands]:
        weights = self._oriented(record.parameters["weight"])[unit // prod(self.window.output)]
        return [Operands.weighted(record.x, Links(self.patch(unit), weights), self.pad_value)]

    def readers(self, record: Record, unit: int) -> Links:
        units, taps = self.covering(unit)
        channel = unit // prod(self.window.size) % self.inputs_per_group
        weights = self._oriented(record.parameters["weight"])[:, channel].reshape(
            -1, self.window.taps
        )
        return Links(units, weights[units // prod(self.window.output), taps])

    def parameter_users(self, record: Record, name: str, index: Shape) -> Links:
        whole_map = super().parameter_users(record, name, index)
        if name == "bias":
            return whole_map
        filter_index, channel, *tap = index
        if self.flip:
            tap = [k - 1 - m for k, m in zip(self.window.kernel, tap, strict=True)]
        x = record.x[self.input_channels(filter_index)[channel]]
        return Links(whole_map.units, self.window.unfold(x, self.pad_value)[tuple(tap)][..., 0])

    def partial_maps(self, record: Record, channel: int) -> Array:
        depth = self.inputs_per_group
        one_by_one = Correlation(self.window, depth, depth, groups=depth, count=1)
        unfolded = one_by_one.unfold(record.x[self.input_channels(channel)], self.pad_value)
        weights = self._oriented(record.parameters["weight"])[channel]
        return one_by_one.output(unfolded, weights)[..., 0]

    def _oriented(self, weight: Array) -> Array:
        """The weights as they lie on the input."""
        return np.flip(weight, tuple(range(2, weight.ndim))) if self.flip else weight

    def _correlation(self, call: Call) -> Correlation:
        """How best to cut up the work depends on the batch's size, so it is planned once for each."""
        count = call.x.shape[-1]
        if not (planned := self._correlations.get(count)):
            channels, filters = self.input_shape[0], self.output_shape[0]
            planned = Correlation(self.window, channels, filters, self.groups, count)
            self._correlations = dict([*self._correlations.items(), (count, planned)][-PLANS_KEPT:])
        return planned

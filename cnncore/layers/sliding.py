"""What convolution and pooling share: a window that slides over groups of channels."""

from math import prod

import numpy as np

from ..arrays import Array, Shape
from ..window import PADDING, Window
from .base import Layer


class Sliding(Layer):
    """Each output channel reads the input channels of its own group. In a pool, a group is one."""

    window: Window

    def __init__(self, input_shape: Shape, window: Window, channels: int, groups: int) -> None:
        super().__init__(input_shape)
        self.window, self.groups = window, groups
        self.output_shape = (channels, *window.output)
        self.inputs_per_group = input_shape[0] // groups
        self.outputs_per_group = channels // groups

    @property
    def scratch(self) -> int:
        window = self.window
        return self.input_shape[0] * (prod(window.padded) + window.taps * prod(window.output))

    def reach_back(self, mask: Array) -> Array:
        window = self.window
        stops = self._any_in_group(mask).reshape(-1, *(1 for _ in window.kernel), *window.output, 1)
        cells = window.fold(
            np.broadcast_to(stops, (self.groups, *window.kernel, *window.output, 1))
        )
        return cells.repeat(self.inputs_per_group, axis=0)

    def reach_forward(self, mask: Array) -> Array:
        kernel_axes = tuple(range(1, 1 + len(self.window.kernel)))
        stops = self.window.unfold(self._any_in_group(mask)).any(axis=kernel_axes)
        return np.repeat(stops, self.outputs_per_group, axis=0)

    def input_channels(self, output_channel: int) -> Array:
        first = output_channel // self.outputs_per_group * self.inputs_per_group
        return np.arange(first, first + self.inputs_per_group)

    def patch(self, unit: int) -> Array:
        """(channels in the group, *kernel): the input units under one output unit's window."""
        channel, stop = divmod(unit, prod(self.window.output))
        cells = self.window.cells_at(stop)
        units = np.add.outer(self.input_channels(channel) * prod(self.window.size), cells)
        return np.where(cells == PADDING, PADDING, units)

    def covering(self, unit: int) -> tuple[Array, Array]:
        """The output units that cover one input unit, (channels, stops), and the tap at each stop."""
        channel, cell = divmod(unit, prod(self.window.size))
        taps, stops = np.nonzero((self.window.sources == cell).reshape(self.window.taps, -1))
        first = channel // self.inputs_per_group * self.outputs_per_group
        channels = np.arange(first, first + self.outputs_per_group)
        return np.add.outer(channels * prod(self.window.output), stops), taps

    def _any_in_group(self, mask: Array) -> Array:
        return np.asarray(mask.reshape(self.groups, -1, *mask.shape[1:]).any(axis=1))

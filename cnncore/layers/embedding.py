"""The embedding: from words' numbers to vectors."""

from math import prod

import numpy as np

from ..arrays import Array, Parameters, Shape, show_shape
from ..checks import InputError, whole
from ..window import Window
from .base import Call, Links, Operands, Record
from .sliding import Sliding


class Embedding(Sliding):
    """y[c, n] = weight[c, x[n]]: a convolution of width 1 over one-hot words, without the zeros.

    A word's number is the whole number nearest to x that the table has, so x itself has no slope.
    """

    type = "embedding"
    title = "Embedding"
    summary = "Looks up each word’s own column of learned numbers."
    wiring = "lookup"
    rule = "lookup"

    def __init__(self, input_shape: Shape, *, words: int, channels: int) -> None:
        if len(input_shape) != 2 or input_shape[0] != 1:
            raise InputError(
                f"it needs one row of words' numbers, such as 1×40, not {show_shape(input_shape)}"
            )
        self.words, channels = whole("words", words), whole("channels", channels)
        super().__init__(input_shape, Window.over(input_shape[1:], 1), channels, groups=1)
        self.parameter_shapes["weight"] = (channels, self.words)

    def forward(self, call: Call) -> tuple[Array, Array]:
        numbers = np.rint(np.nan_to_num(call.x[0])).clip(0, self.words - 1).astype(np.intp)
        return call.parameters["weight"][:, numbers], numbers

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        return [np.zeros_like(record.x)]

    def parameter_gradients(self, record: Record, gradient: Array) -> Parameters:
        """A word's column collects δ from every place where the word stands."""
        numbers = record.kept.reshape(-1)
        rows = [np.bincount(numbers, delta.reshape(-1), self.words) for delta in gradient]
        return {"weight": np.array(rows, gradient.dtype)}

    def operands(self, record: Record, unit: int) -> list[Operands]:
        place = np.array([unit % prod(self.input_shape)])
        return [Operands(place, record.x.reshape(-1)[place], None, record.y.reshape(-1)[[unit]])]

    def readers(self, record: Record, unit: int) -> Links:
        units = self.covering(unit)[0][:, 0]
        return Links(units, np.zeros(units.shape, record.y.dtype))

    def parameter_users(self, record: Record, name: str, index: Shape) -> Links:
        channel = super().parameter_users(record, name, index)
        return Links(channel.units, channel.slopes * (record.kept[:, 0] == index[1]))

"""Softmax: from scores (logits) to probabilities."""

import numpy as np

from ..arrays import Array
from .base import Call, Layer, Links, Operands, Record


def exponentials(logits: Array) -> Array:
    """exp(logits), each column divided by its largest: the ratios stay and nothing overflows."""
    return np.exp(logits - logits.max(axis=0))


def softmax(logits: Array) -> Array:
    powers = exponentials(logits)
    powers /= powers.sum(axis=0)
    return powers


class Softmax(Layer):
    """z[i] = exp(x[i]) / Σ exp(x[j]), over all of an example's values."""

    type = "softmax"
    title = "Softmax"
    summary = "Raises e to each score, then divides by the total, so that the results add up to 1."
    wiring = "mixing"
    rule = "share"
    normalises_scores = True

    def forward(self, call: Call) -> tuple[Array, None]:
        return softmax(call.x.reshape(-1, call.x.shape[-1])).reshape(call.x.shape), None

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        weighted = gradient * record.y
        return [weighted - record.y * weighted.reshape(-1, weighted.shape[-1]).sum(axis=0)]

    def operands(self, record: Record, unit: int) -> list[Operands]:
        logits = record.x.reshape(-1)
        return [Operands(np.arange(len(logits)), logits, None, exponentials(logits))]

    def readers(self, record: Record, unit: int) -> Links:
        z = record.y.reshape(-1)
        units = np.arange(len(z))
        return Links(units, z * ((units == unit) - z[unit]))


class LogSoftmax(Layer):
    """y[i] = x[i] − ln Σ exp(x[j]). These are scores still: their softmax is that of x."""

    type = "log_softmax"
    title = "Log-softmax"
    summary = "Lowers every score by the same amount, which makes each the logarithm of its share."
    wiring = "mixing"
    rule = "sum"

    def forward(self, call: Call) -> tuple[Array, Array]:
        logits = call.x.reshape(-1, call.x.shape[-1])
        log_total = logits.max(axis=0) + np.log(exponentials(logits).sum(axis=0))
        return call.x - log_total, log_total

    def backward(self, record: Record, gradient: Array) -> list[Array]:
        total = gradient.reshape(-1, gradient.shape[-1]).sum(axis=0)
        return [gradient - np.exp(record.y) * total]

    def operands(self, record: Record, unit: int) -> list[Operands]:
        return [Operands.weighted(record.x, Links(np.array([unit]), np.ones(1, record.x.dtype)))]

    def offset(self, record: Record, unit: int) -> float:
        return -float(record.kept[0])

    def readers(self, record: Record, unit: int) -> Links:
        units = np.arange(record.y.size)
        return Links(units, (units == unit) - np.exp(record.y.reshape(-1)[[unit]]))

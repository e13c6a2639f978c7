"""Losses. Each takes scores (classes, N) and N targets, and gives a loss and a gradient for each."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .checks import one_of
from .graph import Graph


def cross_entropy(logits: Array, targets: Array) -> tuple[Array, Array]:
    """−ln softmax(logits)[target]. Its gradient, ε, is the probabilities minus the one-hot target."""
    chosen = (targets, np.arange(len(targets)))
    # In float32 a confident probability rounds to exactly 1, and its error to nothing.
    shifted = logits.astype(np.float64) - logits.max(axis=0)
    powers = np.exp(shifted)
    total = powers.sum(axis=0)
    error = powers / total
    error[chosen] -= 1
    return np.log(total) - shifted[chosen], error.astype(logits.dtype)


def squared_error(outputs: Array, targets: Array) -> tuple[Array, Array]:
    """½ Σ (output − one-hot target)²"""
    error = outputs.copy()
    error[targets, np.arange(len(targets))] -= 1
    return np.square(error, dtype=np.float64).sum(axis=0) / 2, error


LOSSES: dict[str, Callable[[Array, Array], tuple[Array, Array]]] = {
    "cross_entropy": cross_entropy,
    "squared_error": squared_error,
}


class Score(NamedTuple):
    """Each example's loss, the layer that the loss reads, and each loss's gradient by that layer."""

    losses: Array
    layer: str
    gradient: Array


def scored_layer(graph: Graph, loss: str) -> str:
    return graph.logits if LOSSES[one_of("loss", loss, LOSSES)] is cross_entropy else graph.output


def score(graph: Graph, outputs: Mapping[str, Array], targets: Array, loss: str) -> Score:
    layer = scored_layer(graph, loss)
    losses, gradient = LOSSES[loss](outputs[layer].reshape(-1, len(targets)), targets)
    return Score(losses, layer, gradient.reshape(outputs[layer].shape))

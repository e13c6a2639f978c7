"""Optimisers. Each turns a gradient and its memory into a direction; weights move against it.

They work on one flat vector of all the network's weights, and change none of their arguments.
"""

from collections.abc import Callable

import numpy as np

from .arrays import Array

Memory = dict[str, Array]

MOMENTUM = 0.9
ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, ADAM_EPSILON = 0.9, 0.999, 1e-8


def sgd(gradient: Array, memory: Memory) -> tuple[Array, Memory]:
    return gradient, {}


def momentum(gradient: Array, memory: Memory) -> tuple[Array, Memory]:
    velocity = MOMENTUM * memory.get("velocity", 0) + gradient
    return velocity, {"velocity": velocity}


def adam(gradient: Array, memory: Memory) -> tuple[Array, Memory]:
    count = int(memory.get("count", 0)) + 1
    mean = ADAM_MEAN_DECAY * memory.get("mean", 0) + (1 - ADAM_MEAN_DECAY) * gradient
    square = ADAM_SQUARE_DECAY * memory.get("square", 0) + (1 - ADAM_SQUARE_DECAY) * gradient**2
    # Both averages start at zero, so early on they are too small by these known factors.
    mean_bias, square_bias = 1 - ADAM_MEAN_DECAY**count, 1 - ADAM_SQUARE_DECAY**count
    spread = np.sqrt(square) + ADAM_EPSILON * square_bias**0.5
    direction = mean / spread * (square_bias**0.5 / mean_bias)
    return direction, {"mean": mean, "square": square, "count": np.array(count)}


OPTIMISERS: dict[str, Callable[[Array, Memory], tuple[Array, Memory]]] = {
    "sgd": sgd,
    "momentum": momentum,
    "adam": adam,
}

"""Ways to draw a network's first weights."""

from collections.abc import Callable
from math import prod, sqrt

import numpy as np

from .arrays import Array, Parameters, Shape
from .checks import one_of
from .graph import Graph

SPREADS: dict[str, Callable[[int, int], float]] = {
    "he": lambda fan_in, fan_out: sqrt(2 / fan_in),
    "xavier": lambda fan_in, fan_out: sqrt(2 / (fan_in + fan_out)),
    "small": lambda fan_in, fan_out: 0.01,
    "large": lambda fan_in, fan_out: 1.0,
    "zeros": lambda fan_in, fan_out: 0.0,
}
"""The weights' standard deviation, from how many values a unit reads and how many read it."""


def initial_parameters(graph: Graph, seed: int, scheme: str) -> dict[str, Parameters]:
    spread = SPREADS[one_of("initialisation", scheme, SPREADS)]
    rng = np.random.default_rng(seed)

    def draw(shape: Shape) -> Array:
        fan_in, fan_out = prod(shape[1:]), shape[0] * prod(shape[2:])
        return rng.standard_normal(shape, np.float32) * spread(fan_in, fan_out)

    return {
        name: {
            key: values.astype(np.float32)
            for key, values in node.layer.initial_parameters(draw).items()
        }
        for name, node in graph.nodes.items()
        if node.layer.parameter_shapes
    }

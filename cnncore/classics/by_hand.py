"""The ECE 417 network, with every quantity of the lecture under its own name.

a = u * x      y = relu(maxpool(a))      b = V·vec(y)      z = softmax(b)
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array, Shape, show_shape
from ..checks import InputError
from ..graph import Graph
from ..insight.differences import check_parameter_gradient
from ..insight.routing import routing
from ..losses import LOSSES
from ..network import Network
from ..trace import Trace


def architecture(input_shape: Shape, u: Array, v: Array | None, pool: int, flip: bool) -> Graph:
    """Without `v`, the network ends at y."""
    if len(input_shape) != 3 or u.ndim != 4 or (v is not None and v.ndim != 2):
        raise InputError(
            "each input must be (channels, rows, columns), the filters (filters, channels, rows, "
            "columns), and V (classes, values)"
        )
    if u.shape[1] != input_shape[0]:
        raise InputError(
            f"each filter needs one slice per input channel ({input_shape[0]}), not {u.shape[1]}"
        )
    convolution = {"filters": len(u), "kernel": u.shape[2:], "flip": flip, "bias": False}
    layers = [
        {"type": "conv", "name": "a", **convolution},
        # Pooling before the ReLU gives the same y, and makes the largest activation the winner
        # even in a window where all are negative.
        {"type": "max_pool", "name": "winners", "kernel": pool},
        {"type": "relu", "name": "y"},
    ]
    if v is None:
        return Graph({"input_shape": input_shape, "layers": layers})
    layers += [
        {"type": "flatten", "name": "vector"},
        {"type": "dense", "name": "b", "units": len(v), "bias": False},
        {"type": "softmax", "name": "z"},
    ]
    graph = Graph({"input_shape": input_shape, "layers": layers})
    if graph.shape("vector") != v.shape[1:]:
        raise InputError(
            f"V has {v.shape[1]} columns, but y is {show_shape(graph.shape('y'))}; "
            f"give V {graph.shape('vector')[0]} columns, one for each value of y"
        )
    return graph


def with_weights(graph: Graph, u: Array, v: Array | None) -> Network:
    given = {name: {"weight": each} for name, each in [("a", u), ("b", v)] if each is not None}
    return Network.build(graph).with_parameters(given)


def features(trace: Trace) -> dict[str, Any]:
    return {
        **{name: trace.activations[name] for name in ("a", "y")},
        "selection": trace.selections["winners"],
        "fates": routing(trace, "winners"),
    }


def classification(trace: Trace, target: int) -> dict[str, Any]:
    return {
        **{name: trace.activations[name] for name in ("vector", "b", "z")},
        "losses": {loss: trace.backward(target, loss, parameters=False).value for loss in LOSSES},
    }


def backwards(trace: Trace, target: int, loss: str) -> dict[str, Any]:
    gradients = trace.backward(target, loss)
    by_filter = gradients.parameters["a"]["weight"]
    checks = [
        check_parameter_gradient(trace, gradients, "a", "weight", index)
        for index in np.ndindex(by_filter.shape)
    ]
    return {
        "epsilon": gradients.activations["b"],
        "v_gradient": gradients.parameters["b"]["weight"],
        "y_gradient": gradients.activations["y"],
        "delta": gradients.activations["a"],
        "u_gradient": by_filter,
        "u_numeric": np.reshape([check.numeric for check in checks], by_filter.shape),
        "verdicts": [check.verdict for check in checks],
    }


def descend(
    network: Network, inputs: Sequence[Array], targets: Sequence[int], loss: str, rate: float
) -> dict[str, Any]:
    """One step against the examples' mean gradient, and each example's loss before and after."""
    examples = list(zip(inputs, targets, strict=True))
    before = [network.trace(x).backward(target, loss) for x, target in examples]
    step: dict[str, Any] = {}
    for symbol, layer in [("u", "a"), ("v", "b")]:
        gradients = [each.parameters[layer]["weight"] for each in before]
        mean = step[f"{symbol}_gradient"] = np.mean(gradients, axis=0, dtype=np.float64)
        step[symbol] = network.parameters[layer]["weight"] - rate * mean
    stepped = with_weights(network.graph, step["u"], step["v"])
    after = [stepped.trace(x).backward(target, loss) for x, target in examples]
    return step | {
        "before": [each.value for each in before],
        "after": [each.value for each in after],
    }

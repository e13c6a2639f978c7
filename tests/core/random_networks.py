"""Seeded random geometry, layers and whole networks."""

import numpy as np

from cnncore import Graph, InputError, Network
from cnncore.layers import LAYER_TYPES


def random_shape(rng):
    axes = rng.integers(1, 4)
    return [int(rng.choice([1, 2, 4])), *rng.integers(3, [12, 8, 5][axes - 1] + 1, axes).tolist()]


def random_window(rng, axes):
    return {
        "kernel": rng.integers(1, 4, axes).tolist(),
        "stride": rng.choice([1, 1, 2, 3], axes).tolist(),
        "padding": rng.integers(0, 3, (axes, 2)).tolist(),
        "dilation": rng.choice([1, 1, 2], axes).tolist(),
    }


def random_options(rng, layer_type, shape, name):
    match layer_type:
        case "conv":
            groups = int(rng.choice([1, shape[0], 2 - shape[0] % 2]))
            return random_window(rng, len(shape) - 1) | {
                "filters": groups * int(rng.integers(1, 3)),
                "groups": groups,
                "flip": bool(rng.integers(2)),
                "pad_value": float(rng.choice([0, 1.5])),
            }
        case "max_pool":
            return random_window(rng, len(shape) - 1)
        case "avg_pool":
            return random_window(rng, len(shape) - 1) | {"count_padding": bool(rng.integers(2))}
        case "pad":
            padding = random_window(rng, len(shape) - 1)["padding"]
            return {"padding": padding, "value": float(rng.choice([0, 1.5]))}
        case "reshape":
            return {"shape": list(shape[::-1])}
        case "embedding":
            return {"words": 3, "channels": 2}
        case "clip":
            return {"low": -0.5, "high": 0.8}
        case "gelu":
            return {"approximate": bool(rng.integers(2))}
        case "dense":
            return {"units": int(rng.integers(2, 5)), "bias": bool(rng.integers(2))}
        case "add" | "concat" | "multiply":
            return {"inputs": [name, name]}
    return {}


def with_random_parameters(rng, graph):
    given = {
        name: {
            key: rng.uniform(0.5, 2, shape) if key == "running_var" else rng.normal(0, 0.5, shape)
            for key, shape in node.layer.parameter_shapes.items()
        }
        for name, node in graph.nodes.items()
        if node.layer.parameter_shapes
    }
    return Network.build(graph).astype(np.float64).with_parameters(given)


def single_layer(rng, layer_type):
    """A float64 network of one layer, named "it"."""
    while True:
        shape = [int(rng.integers(2, 9))] if layer_type == "dense" else random_shape(rng)
        layer = {
            "type": layer_type,
            "name": "it",
            **random_options(rng, layer_type, shape, "input"),
        }
        try:
            return with_random_parameters(rng, Graph({"input_shape": shape, "layers": [layer]}))
        except InputError:
            continue


def random_network(rng, body_types=None, head=("flatten", "dense", "softmax")):
    """A float64 network: five random layers, some with a shortcut around them, then a head."""
    body_types = body_types or [*sorted(set(LAYER_TYPES) - {"flatten", "dense", "softmax"}), "conv"]
    input_shape, layers = random_shape(rng), []
    shape, last = input_shape, "input"
    while len(layers) < 5:
        layer_type, name = str(rng.choice(body_types)), f"layer{len(layers)}"
        added = [{"type": layer_type, "name": name, **random_options(rng, layer_type, shape, last)}]
        if layer_type == "conv" and rng.random() < 0.4:
            added[0] |= {"filters": shape[0], "stride": 1, "padding": "same"}
            added.append({"type": "add", "name": f"{name}+", "inputs": [last, name]})
        try:
            graph = Graph({"input_shape": input_shape, "layers": layers + added})
        except InputError:
            continue
        layers, last, shape = layers + added, graph.output, graph.shapes[graph.output]
    layers += [{"type": each, **random_options(rng, each, shape, last)} for each in head]
    return with_random_parameters(rng, Graph({"input_shape": input_shape, "layers": layers}))


def branching_network(rng):
    """Joins whose inputs differ: in their channels, and in having one value for each."""
    shape = random_shape(rng)
    layers = [
        {"type": "conv", "name": "wide", "filters": 3, "kernel": 2, "padding": "same"},
        {"type": "concat", "name": "both", "inputs": ["input", "wide"]},
        {"type": "global_avg_pool"},
        {"type": "flatten", "name": "means"},
        {"type": "multiply", "name": "weighed", "inputs": ["both", "means"]},
        {"type": "multiply", "inputs": ["both", "weighed"]},
    ]
    return with_random_parameters(rng, Graph({"input_shape": shape, "layers": layers}))


def random_input(rng, network):
    return rng.standard_normal(network.graph.input_shape)


def random_index(rng, shape):
    return tuple(rng.integers(shape).tolist())

"""An architecture, read from plain data: named layers, their inputs and their shapes."""

import inspect
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod
from typing import Any

from .arrays import Shape
from .checks import InputError, blame, one_of, refuse, whole
from .layers import LAYER_TYPES, Layer
from .layers.base import Port

INPUT = "input"
REQUIRED = inspect.Parameter.empty
LONGEST_NAME = 100
LONGEST_SIDE = 10_000_000
MOST_INPUTS = 100

Architecture = Mapping[str, Any]
"""`{"input_shape": [1, 28, 28], "layers": [{"type": "conv", "filters": 8, "kernel": 5}, ...]}`"""


@cache
def layer_options(layer_type: str) -> dict[str, Any]:
    """A layer type's options with their defaults, or REQUIRED."""
    parameters = inspect.signature(LAYER_TYPES[layer_type]).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}


@dataclass(frozen=True)
class Node:
    name: str
    inputs: tuple[str, ...]
    options: dict[str, Any]
    layer: Layer

    @cached_property
    def learned(self) -> dict[str, Shape]:
        """The shapes of the parameters that gradient descent changes."""
        shapes = self.layer.parameter_shapes.items()
        return {name: shape for name, shape in shapes if name not in self.layer.statistics}

    @property
    def parameter_count(self) -> int:
        return sum(map(prod, self.learned.values()))

    @property
    def ports(self) -> list[tuple[str, Port]]:
        """Each layer that it reads, and how that one is wired to its output."""
        return [(source, self.layer.port(position)) for position, source in enumerate(self.inputs)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "type": self.layer.type,
            "inputs": [*self.inputs],
            **self.options,
        }


class Graph:
    """Layers in running order. Building one allocates no weights, so its cost can be checked first."""

    def __init__(self, architecture: Architecture) -> None:
        sizes, layers = architecture.get("input_shape"), architecture.get("layers")
        if not isinstance(sizes, list | tuple) or not 1 <= len(sizes) <= 4:
            raise refuse("input_shape", "the channels and then up to 3 spatial sizes", sizes)
        if not isinstance(layers, list | tuple) or not layers:
            raise refuse("layers", "a list of at least one layer", layers)
        self.input_shape: Shape = tuple(
            whole("input_shape", size, most=LONGEST_SIDE) for size in sizes
        )
        self.shapes: dict[str, Shape] = {INPUT: self.input_shape}
        self.nodes: dict[str, Node] = {}
        self.output = INPUT
        ordinals: Counter[str] = Counter()
        for position, description in enumerate(layers):
            with blame(f"layers[{position}]"):
                layer_type, name = self._identify(description, ordinals)
            with blame(f"layer '{name}'"):
                node = self._connect(layer_type, name, description)
            self.nodes[name], self.shapes[name], self.output = node, node.layer.output_shape, name

    def _identify(self, description: object, ordinals: Counter[str]) -> tuple[str, str]:
        if not isinstance(description, Mapping):
            raise refuse("a layer", 'an object such as {"type": "relu"}', description)
        layer_type = one_of("type", description.get("type"), LAYER_TYPES)
        ordinals[layer_type] += 1
        name = description.get("name", f"{layer_type}{ordinals[layer_type]}")
        if not isinstance(name, str) or not name.isprintable() or not 0 < len(name) <= LONGEST_NAME:
            raise refuse("name", f"one line of 1 to {LONGEST_NAME} characters", name)
        if name in self.shapes:
            raise InputError(f"the name '{name}' is taken; give this layer another")
        return layer_type, name

    def _connect(self, layer_type: str, name: str, description: Mapping[str, Any]) -> Node:
        layer_class = LAYER_TYPES[layer_type]
        inputs = description.get("inputs", [self.output])
        if (
            not isinstance(inputs, list | tuple)
            or not 0 < len(inputs) <= MOST_INPUTS
            or (len(inputs) > 1) != layer_class.joins
        ):
            count = f"two or more layers, up to {MOST_INPUTS}" if layer_class.joins else "one layer"
            raise refuse("inputs", f"a list that names {count}", inputs)
        shapes = [self.shapes[one_of("each input", source, self.shapes)] for source in inputs]
        options = _with_defaults(layer_type, description)
        return Node(name, tuple(inputs), options, layer_class(*shapes, **options))

    def to_dict(self) -> dict[str, Any]:
        layers = [node.to_dict() for node in self.nodes.values()]
        return {"input_shape": list(self.input_shape), "layers": layers}

    def node(self, name: str) -> Node:
        return self.nodes[one_of("layer", name, self.nodes)]

    def shape(self, name: str) -> Shape:
        """The output shape of a layer, or of "input"."""
        return self.shapes[one_of("layer", name, self.shapes)]

    def readers(self, name: str) -> list[Node]:
        """The layers that read `name`, once for each time they do."""
        return [node for node in self.nodes.values() for source in node.inputs if source == name]

    def ancestry(self, name: str) -> list[str]:
        """A layer and all that leads to it, in running order from "input"."""
        needed = {name}
        for node in reversed(self.nodes.values()):
            if node.name in needed:
                needed.update(node.inputs)
        return [each for each in self.shapes if each in needed]

    @cached_property
    def logits(self) -> str:
        """The layer that holds the class scores: the last one, or the one before a final softmax."""
        last = self.nodes[self.output]
        return last.inputs[0] if last.layer.normalises_scores else last.name

    @cached_property
    def first_with_slopes(self) -> str:
        """The input, or the layer that looks it up: words' numbers have no slopes of their own."""
        lookups = (node.name for node in self.readers(INPUT) if node.layer.wiring == "lookup")
        return next(lookups, INPUT)

    @cached_property
    def output_size(self) -> int:
        return prod(self.shapes[self.output])

    @cached_property
    def parameter_count(self) -> int:
        return sum(node.parameter_count for node in self.nodes.values())

    @cached_property
    def is_random(self) -> bool:
        return any(node.layer.is_random for node in self.nodes.values())

    @cached_property
    def packing(self) -> list[tuple[str, str, slice, Shape]]:
        """Each learned parameter's layer, name, place in one long vector, and shape."""
        places, end = [], 0
        for name, node in self.nodes.items():
            for key, shape in node.learned.items():
                start, end = end, end + prod(shape)
                places.append((name, key, slice(start, end), shape))
        return places

    @cached_property
    def footprint(self) -> int:
        """How many values a forward pass holds in memory for each example."""
        scratch = sum(node.layer.scratch for node in self.nodes.values())
        return scratch + sum(map(prod, self.shapes.values()))

    @cached_property
    def work(self) -> int:
        """Roughly how many operations a forward pass takes for each example."""
        nodes = self.nodes.values()
        long_joins = sum(len(node.inputs[2:]) * prod(node.layer.output_shape) for node in nodes)
        return self.footprint + long_joins + sum(node.layer.multiply_adds for node in nodes)

    @cached_property
    def streamlined(self) -> "Graph":
        """The same function with max pooling moved ahead of ReLU, which then has less to do.

        Outputs and parameter gradients are unchanged, but the values in between are not.
        """
        layers = {name: node.to_dict() for name, node in self.nodes.items()}
        for gate in self.nodes.values():
            readers = self.readers(gate.name)
            if gate.layer.rule == "gate" and [r.layer.rule for r in readers] == ["maximum"]:
                pool = readers[0]
                layers[gate.name] = pool.to_dict() | {"name": gate.name, "inputs": gate.inputs}
                layers[pool.name] = gate.to_dict() | {"name": pool.name, "inputs": pool.inputs}
        return Graph({"input_shape": self.input_shape, "layers": list(layers.values())})


def _with_defaults(layer_type: str, description: Mapping[str, Any]) -> dict[str, Any]:
    defaults = layer_options(layer_type)
    for key in description:
        one_of("each field", key, ["type", "name", "inputs", *defaults])
    options = {key: description.get(key, default) for key, default in defaults.items()}
    if missing := [key for key, value in options.items() if value is REQUIRED]:
        raise InputError(f"a {layer_type} layer needs {' and '.join(missing)}")
    return options

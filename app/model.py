"""A model: a network, and the card that says what its input and output mean."""

from dataclasses import dataclass
from typing import Any

from cnncore import Graph, Network
from cnncore.graph import Node
from cnncore.insight.fields import Extent, extents

from .inputs.preparation import Preparation
from .schema import Schema
from .weights import load_arrays


class About(Schema):
    """What a built-in model's recipe recorded. Copies keep it, but for what was measured."""

    summary: str
    credit: str
    limits: str
    measured: dict[str, float]
    application: str = "Drawings"
    """The heading that the gallery lists it under."""
    published: str | None = None
    """Where its data set can be had, if that does not ship with convscope."""
    samples: str | None = None
    """The set of inputs under /samples that suits it."""
    warning: str | None = None
    """Shown beside every answer."""
    attribution: str | None = None
    """The heat map that it opens with."""


class Card(Schema):
    name: str
    architecture: dict[str, Any]
    preparation: Preparation
    classes: list[str] | None = None
    dataset: str | None = None
    about: About | None = None

    def network(self, weights: bytes) -> Network:
        graph, stored = Graph(self.architecture), load_arrays(weights)
        return Network(graph, {name: stored[name] for name in graph.nodes if name in stored})


@dataclass(frozen=True)
class Model:
    id: str
    card: Card
    network: Network
    step: int = 0
    built_in: bool = False

    def describe(self) -> dict[str, Any]:
        graph = self.network.graph
        return {
            "id": self.id,
            **self.card.model_dump(),
            "built_in": self.built_in,
            "step": self.step,
            **describe_graph(graph),
        }


def describe_graph(graph: Graph) -> dict[str, Any]:
    fields = extents(graph)
    layers = [_describe_layer(node, fields[name]) for name, node in graph.nodes.items()]
    return {
        "input_shape": graph.input_shape,
        "parameter_count": graph.parameter_count,
        "multiply_adds": sum(layer["multiply_adds"] for layer in layers),
        "layers": layers,
    }


def _describe_layer(node: Node, field: Extent | None) -> dict[str, Any]:
    layer, window = node.layer, node.layer.window
    geometry = ("kernel", "stride", "dilation", "padding")
    return {
        **node.to_dict(),
        "title": layer.title,
        "summary": layer.summary,
        "wiring": layer.wiring,
        "rule": layer.rule,
        "output_shape": layer.output_shape,
        "parameter_shapes": node.learned,
        "parameter_count": node.parameter_count,
        "multiply_adds": layer.multiply_adds,
        "window": window and {name: getattr(window, name) for name in geometry},
        "receptive_field": field and field._asdict(),
    }

"""Open any value or gradient into the terms that it is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Shape
from ..checks import blame, index_within, one_of
from ..graph import INPUT, Graph
from ..layers.base import Links, Operands, Rule
from ..trace import Gradients, Trace
from .fields import check_unit


class Term(NamedTuple):
    layer: str
    unit: Shape | None
    """None where the window reads padding."""
    value: float
    factor: float | None
    product: float


@dataclass(frozen=True)
class Explanation:
    """`value` is `total`: the products plus the offset.

    There are two exceptions. Under the rule "share" (softmax) it is the unit's own product divided
    by the total, and in a silenced channel it is zero.
    """

    graph: Graph
    rule: Rule
    value: float
    groups: list[tuple[str, Operands]]
    """Each with the layer whose units it lists."""
    offset: float | None = None
    silenced: bool = False

    @property
    def total(self) -> float:
        sums = [operands.products.sum(dtype=np.float64) for _, operands in self.groups]
        return fsum([*sums, self.offset or 0])

    @property
    def term_count(self) -> int:
        return sum(operands.products.size for _, operands in self.groups)

    def largest(self, count: int) -> tuple[list[Term], float]:
        """The terms of greatest magnitude, and the sum of all the others."""
        terms = [
            self._term(layer, operands, int(place))
            for layer, operands in self.groups
            for place in np.argsort(-np.abs(operands.products), axis=None, kind="stable")[:count]
        ]
        terms = sorted(terms, key=lambda term: -abs(term.product))[:count]
        if len(terms) == self.term_count:
            return terms, 0
        return terms, self.total - (self.offset or 0) - fsum(term.product for term in terms)

    def _term(self, layer: str, operands: Operands, place: int) -> Term:
        flat = operands.units.flat[place]
        unit = (
            None if flat < 0 else tuple(map(int, np.unravel_index(flat, self.graph.shapes[layer])))
        )
        factor = None if operands.factors is None else float(operands.factors.flat[place])
        value, product = float(operands.values.flat[place]), float(operands.products.flat[place])
        return Term(layer, unit, value, factor, product)


def explain_value(trace: Trace, layer: str, unit: Sequence[int]) -> Explanation:
    """How one unit's value follows from the layers that it reads."""
    graph = trace.network.graph
    index, flat = _locate(graph, layer, unit)
    value = float(trace.activations[layer][index])
    if layer == INPUT:
        return Explanation(graph, "copy", value, [], offset=value)
    node, record = graph.nodes[layer], trace.records[layer]
    groups = list(zip(node.inputs, node.layer.operands(record, flat), strict=True))
    silenced = index[0] in trace.network.silenced.get(layer, ())
    offset = node.layer.offset(record, flat)
    return Explanation(graph, node.layer.rule, value, groups, offset, silenced)


def explain_gradient(
    trace: Trace, gradients: Gradients, layer: str, unit: Sequence[int]
) -> Explanation:
    """The chain rule at one unit: each reader's gradient, times the slope from here to there.

    Where the loss reads the unit directly, the whole gradient is the offset.
    """
    graph = trace.network.graph
    index, flat = _locate(graph, layer, unit)
    value = float(gradients.activations[layer][index])
    if layer in (gradients.objective.layer, graph.output):
        return Explanation(graph, "weighted_sum", value, [], offset=value)
    groups = [
        _chain(trace, gradients, node.name, port.readers(trace.records[node.name], flat))
        for node in graph.nodes.values()
        for source, port in node.ports
        if source == layer
    ]
    return Explanation(graph, "weighted_sum", value, groups)


def explain_parameter_gradient(
    trace: Trace, gradients: Gradients, layer: str, parameter: str, index: Sequence[int]
) -> Explanation:
    """A weight's gradient: δ at each unit that uses it, times the input that it multiplied there."""
    graph = trace.network.graph
    index = check_parameter(graph, layer, parameter, index)
    users = graph.nodes[layer].layer.parameter_users(trace.records[layer], parameter, index)
    value = float(gradients.parameters[layer][parameter][index])
    return Explanation(graph, "weighted_sum", value, [_chain(trace, gradients, layer, users)])


def check_parameter(graph: Graph, layer: str, parameter: str, index: Sequence[int]) -> Shape:
    learners = [name for name, node in graph.nodes.items() if node.learned]
    shapes = graph.nodes[one_of("a layer with parameters", layer, learners)].learned
    with blame(f"layer '{layer}'"):
        shape = shapes[one_of("parameter", parameter, shapes)]
        return index_within(f"the index into its {parameter}", index, shape)


def _chain(trace: Trace, gradients: Gradients, layer: str, links: Links) -> tuple[str, Operands]:
    delta: Array = gradients.activations[layer]
    silence = trace.network.edits.get(layer)
    return layer, Operands.weighted(silence(delta) if silence else delta, links)


def _locate(graph: Graph, layer: str, unit: Sequence[int]) -> tuple[Shape, int]:
    index = check_unit(graph, layer, unit)
    return index, int(np.ravel_multi_index(index, graph.shapes[layer]))

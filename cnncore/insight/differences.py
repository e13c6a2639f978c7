"""Check one gradient the slow way: nudge the number, rerun in float64, and watch the loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .. import passes
from ..arrays import Array, one_hot
from ..graph import INPUT
from ..network import Network
from ..trace import SMALLEST_SHOWN_PROBABILITY, Gradients, Objective, Trace
from .explanations import check_parameter
from .fields import check_unit

NUDGE = 1e-5
Verdict = Literal["agrees", "kink", "differs"]
Rerun = tuple[float, list[Array]]
"""The objective's value, and which cells each gate let through."""


@dataclass(frozen=True)
class Check:
    analytic: float
    numeric: float
    nudge: float
    above: float
    below: float
    verdict: Verdict
    """At a "kink" the nudge flips a ReLU or a pooling winner, so there is no single slope."""


def check_gradient(trace: Trace, gradients: Gradients, layer: str, unit: Sequence[int]) -> Check:
    network, objective = trace.network.astype(np.float64), gradients.objective
    index = check_unit(network.graph, layer, unit)
    analytic = gradients.activations[layer]
    if layer == network.graph.output != objective.layer:
        return _check_probability(trace, gradients, index)
    direction = one_hot(analytic.shape, index, np.float64)[..., None]
    silence = network.edits.get(layer, lambda y: y)

    def rerun(nudge: float) -> Rerun:
        edits = {**network.edits, layer: lambda y: silence(y) + nudge * direction}
        return _run(network, trace, objective, edits)

    return _compare(analytic, index, rerun, NUDGE)


def check_parameter_gradient(
    trace: Trace, gradients: Gradients, layer: str, parameter: str, index: Sequence[int]
) -> Check:
    network = trace.network.astype(np.float64)
    index = check_parameter(network.graph, layer, parameter, index)
    values = network.parameters[layer][parameter]

    def rerun(nudge: float) -> Rerun:
        nudged = values + nudge * one_hot(values.shape, index, np.float64)
        changed = network.with_parameters({layer: {parameter: nudged}})
        return _run(changed, trace, gradients.objective, network.edits)

    return _compare(gradients.parameters[layer][parameter], index, rerun, NUDGE)


def _check_probability(trace: Trace, gradients: Gradients, index: tuple[int, ...]) -> Check:
    """Cross-entropy is computed from the logits, so here it is restated as −ln z[target]."""
    analytic, target = gradients.activations[trace.network.graph.output], gradients.objective.target
    probability = max(float(trace.probabilities[target]), SMALLEST_SHOWN_PROBABILITY)
    is_target = np.ravel_multi_index(index, analytic.shape) == target

    def rerun(nudge: float) -> Rerun:
        return -float(np.log(probability + nudge * is_target)), []

    return _compare(analytic, index, rerun, NUDGE * probability)


@np.errstate(all="ignore")
def _run(network: Network, trace: Trace, objective: Objective, edits: passes.Edits) -> Rerun:
    x = trace.activations[INPUT].astype(np.float64)[..., None]
    outputs, records = passes.forward(network.graph, network.parameters, x, edits=edits)
    gates = [
        node.layer.backward(records[name], np.ones_like(outputs[name]))[0]
        for name, node in network.graph.nodes.items()
        if node.layer.gates
    ]
    return objective.evaluate(outputs[objective.layer][..., 0])[0], gates


def _compare(
    gradient: Array, index: tuple[int, ...], rerun: Callable[[float], Rerun], nudge: float
) -> Check:
    (above, gates_above), (below, gates_below) = rerun(nudge), rerun(-nudge)
    analytic, numeric = float(gradient[index]), (above - below) / (2 * nudge)
    float32_rounding = 1e-3 * abs(numeric) + 1e-5 * float(np.abs(gradient).max())
    float64_rounding = 1e-14 * (1 + abs(above)) / nudge
    verdict: Verdict = "agrees"
    if not abs(analytic - numeric) <= float32_rounding + float64_rounding:
        verdict = "differs" if all(map(np.array_equal, gates_above, gates_below)) else "kink"
    return Check(analytic, numeric, nudge, above, below, verdict)

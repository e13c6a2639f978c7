"""The forward and backward passes over a graph. All arrays here are batch-last."""

from collections.abc import Callable, Collection, Mapping

import numpy as np

from .arrays import Array, Parameters
from .graph import INPUT, Graph
from .layers.base import Call, Record

Records = dict[str, Record]
Edits = Mapping[str, Callable[[Array], Array]]
"""By layer name: a change to that layer's output, made before any other layer reads it."""


def forward(
    graph: Graph,
    parameters: Mapping[str, Parameters],
    x: Array,
    *,
    rng: np.random.Generator | None = None,
    edits: Edits | None = None,
    until: str | None = None,
) -> tuple[dict[str, Array], Records]:
    """Return every layer's output, and the records that `backward` needs. `rng` means training."""
    edits = edits or {}
    outputs = {INPUT: edits[INPUT](x) if INPUT in edits else x}
    records: Records = {}
    for name, node in graph.nodes.items():
        if until in outputs:
            break
        call = Call([outputs[source] for source in node.inputs], parameters.get(name, {}), rng)
        y, kept = node.layer.forward(call)
        records[name] = Record(call.inputs, call.parameters, rng, y, kept)
        outputs[name] = edits[name](y) if name in edits else y
    return outputs, records


def backward(
    graph: Graph,
    records: Records,
    start: str,
    gradient: Array,
    *,
    edits: Edits | None = None,
    learning: Collection[str] = (),
    to_input: bool = True,
) -> tuple[dict[str, Array], dict[str, Parameters]]:
    """Apply the chain rule, from the gradient by layer `start`'s output back towards the input.

    Return the gradient by the output of every layer reached, and by the parameters of those
    in `learning`. Here `edits` change a gradient on its way into a layer.
    """
    gradients = {start: gradient}
    parameter_gradients: dict[str, Parameters] = {}
    for name in reversed(records):
        if name not in gradients:
            continue
        node, record = graph.nodes[name], records[name]
        delta = edits[name](gradients[name]) if edits and name in edits else gradients[name]
        if name in learning:
            parameter_gradients[name] = node.layer.parameter_gradients(record, delta)
        if to_input or node.inputs != (INPUT,):
            for source, part in zip(node.inputs, node.layer.backward(record, delta), strict=True):
                gradients[source] = gradients[source] + part if source in gradients else part
    return gradients, parameter_gradients

"""Explanations: any value or gradient, opened into its terms."""

from dataclasses import asdict
from math import prod
from typing import Annotated

import numpy as np
from fastapi import Body
from pydantic import Field

from cnncore import InputError
from cnncore.insight import differences, explanations
from cnncore.insight.explanations import Explanation
from cnncore.insight.preferences import check_channel
from cnncore.insight.routing import Fate, routing
from cnncore.layers.sliding import Sliding

from ..hurry import hurried
from ..library import TheLibrary
from ..schema import Index, Name, Schema
from .answers import Answer, Encoding, Json, afford_answer, tensor, tensors
from .narrowing import Count
from .routing import ModelId, api_router
from .scene import EXAMPLE_SAMPLE, GradientScene, Scene

router = api_router("Explanations")

MOST_OPERANDS_SENT = 200_000


class Unit(Schema):
    layer: Name
    """A layer's name, or "input"."""
    unit: list[Index] = Field(max_length=5)
    """The channel, then the position."""
    terms: Annotated[Index, Field(le=1000)] = 8
    """How many of the largest terms to list. The rest are summed as the `remainder`."""


class ValueRequest(Scene, Unit):
    pass


class GradientRequest(GradientScene, Unit):
    parameter: Name | None = None
    """ "weight" or "bias", to explain that parameter's gradient. `unit` is then its index."""
    check: bool = False
    """Also measure the gradient by a central difference."""


class MapRequest(Scene):
    layer: Name
    channel: Index
    max_inputs: Count | None = None
    """Only this many input channels, starting at the multiple of it at or below `around`."""
    around: Index = 0


class RoutingRequest(GradientScene):
    layer: Name
    """A max pooling layer."""


@router.post("/models/{id}/explain/value")
@hurried
def explain_value(
    id: ModelId,
    request: Annotated[
        ValueRequest, Body(examples=[{**EXAMPLE_SAMPLE, "layer": "conv1", "unit": [0, 6, 12]}])
    ],
    library: TheLibrary,
) -> Answer:
    """The arithmetic behind one activation: `total` = the `terms` + `remainder` + `offset`.

    `groups` holds every operand, laid out as the layer reads them.
    """
    trace = request.run(library, id).trace
    explanation = explanations.explain_value(trace, request.layer, request.unit)
    return Answer(_describe(explanation, request.terms, request.encoding))


@router.post("/models/{id}/explain/gradient")
def explain_gradient(
    id: ModelId,
    request: Annotated[
        GradientRequest,
        Body(
            examples=[
                {**EXAMPLE_SAMPLE, "layer": "pool1", "unit": [0, 3, 6], "target": 2},
                {
                    **EXAMPLE_SAMPLE,
                    "layer": "conv1",
                    "parameter": "weight",
                    "unit": [0, 0, 2, 2],
                    "check": True,
                },
            ]
        ),
    ],
    library: TheLibrary,
) -> Answer:
    """The chain rule behind one gradient. Each term is a gradient (`value`) times a slope (`factor`)."""
    run = request.run(library, id)
    gradients = request.differentiate(run, parameters=request.parameter is not None)
    subject = run.trace, gradients, request.layer
    if request.parameter is None:
        explanation = explanations.explain_gradient(*subject, request.unit)
        check = request.check and differences.check_gradient(*subject, request.unit)
    else:
        place = request.parameter, request.unit
        explanation = explanations.explain_parameter_gradient(*subject, *place)
        check = request.check and differences.check_parameter_gradient(*subject, *place)
    objective = gradients.objective
    return Answer(
        {
            **_describe(explanation, request.terms, request.encoding),
            "objective": {
                "layer": objective.layer,
                "loss": objective.loss,
                "target": objective.target,
            },
            "check": asdict(check) if check else None,
        }
    )


@router.post("/models/{id}/explain/map")
@hurried
def explain_map(
    id: ModelId,
    request: Annotated[
        MapRequest, Body(examples=[{**EXAMPLE_SAMPLE, "layer": "conv2", "channel": 3}])
    ],
    library: TheLibrary,
) -> Answer:
    """One convolution map, opened: `partial_maps` (one per input channel) + `bias` = `output`."""
    trace = request.run(library, id).trace
    channel = check_channel(trace.network.graph, request.layer, request.channel)
    layer, record = trace.network.graph.nodes[request.layer].layer, trace.records[request.layer]
    if not isinstance(layer, Sliding) or layer.wiring != "mixing":
        raise InputError(
            f"layer '{request.layer}' is no convolution; use /explain/value for its units"
        )
    count = min(request.max_inputs or layer.inputs_per_group, layer.inputs_per_group)
    first = min(request.around, layer.inputs_per_group - 1) // count * count
    some = slice(first, first + count)
    size = count * (prod(layer.window.size) + prod(layer.window.output))
    afford_answer(size, request.encoding, "use /explain/value for single units")
    sources = layer.input_channels(channel)[some]
    arrays = {
        "inputs": record.x[sources, ..., 0],
        "filters": record.parameters["weight"][channel, some],
        "partial_maps": np.asarray(layer.partial_maps(record, channel))[some],
        "output": record.y[channel, ..., 0],
    }
    bias = layer.offset(record, channel * prod(layer.window.output))
    return Answer({"input_channels": sources, **tensors(arrays, request.encoding), "bias": bias})


@router.post("/models/{id}/explain/routing")
def explain_routing(
    id: ModelId,
    request: Annotated[RoutingRequest, Body(examples=[{**EXAMPLE_SAMPLE, "layer": "pool2"}])],
    library: TheLibrary,
) -> Answer:
    """Where a max pool sends its gradient. `fates` holds an index into `names` per input cell."""
    run = request.run(library, id)
    fates = routing(run.trace, request.layer)
    afford_answer(2 * fates.size, request.encoding, "use /explain/gradient per unit")
    arriving = request.differentiate(run, parameters=False).activations[request.layer]
    return Answer(
        {
            "names": [fate.name.lower() for fate in Fate],
            "fates": tensor(fates),
            "arriving": tensor(arriving, request.encoding),
        }
    )


def _describe(explanation: Explanation, term_count: int, encoding: Encoding) -> Json:
    terms, remainder = explanation.largest(term_count)
    groups = explanation.groups if explanation.term_count <= MOST_OPERANDS_SENT else []
    return {
        "rule": explanation.rule,
        "value": explanation.value,
        "total": explanation.total,
        "offset": explanation.offset,
        "silenced": explanation.silenced,
        "terms": [term._asdict() for term in terms],
        "remainder": {"count": explanation.term_count - len(terms), "sum": remainder},
        "groups": [
            {
                "layer": layer,
                **{
                    key: None if array is None else tensor(array, encoding)
                    for key, array in operands._asdict().items()
                },
            }
            for layer, operands in groups
        ],
    }

"""Receptive fields."""

from math import prod
from typing import Annotated, Literal

import numpy as np
from fastapi import Body, Query
from pydantic import Field

from cnncore.graph import INPUT
from cnncore.insight import fields

from ..library import TheLibrary
from ..schema import Index, Name
from .answers import Answer, Encoding, afford_answer, tensor, tensors
from .narrowing import Narrowing
from .routing import ModelId, api_router, example
from .scene import EXAMPLE_SAMPLE, Scene

router = api_router("Receptive fields")


@router.get("/models/{id}/receptive-field")
def receptive_field(
    id: ModelId,
    layer: Annotated[str, Query(openapi_examples=example("conv2"))],
    unit: Annotated[
        str,
        Query(
            pattern=r"^ *-?[0-9]{1,12}( *, *-?[0-9]{1,12}){0,3} *$",
            description="The channel, then the position",
            openapi_examples=example("0,3,4"),
        ),
    ],
    library: TheLibrary,
    encoding: Encoding = "json",
) -> Answer:
    """The input pixels that can reach a unit, and the field's `size` and `jump` before clipping."""
    graph = library.model(id).network.graph
    cells = prod(graph.input_shape[1:] or graph.input_shape)
    afford_answer(cells, encoding, "the model's description gives each field's size and jump")
    mask = fields.could_reach(graph, layer, [int(part) for part in unit.split(",")])[INPUT]
    extent = fields.extents(graph)[layer]
    return Answer(
        {
            "size": extent and extent.size,
            "jump": extent and extent.jump,
            "mask": tensor(mask.max(axis=0) if mask.ndim > 1 else mask, encoding),
        }
    )


class ReachRequest(Scene, Narrowing):
    layer: Name
    """A layer's name, or "input"."""
    unit: list[Index] = Field(max_length=4)
    reading: Literal["could", "did", "strength", "affects"] = "could"
    """`could`: what is wired to the unit. `did`: what got there through the winners and open ReLUs.
    `strength`: the unit's derivative by each. `affects`: every later unit that it is wired to.
    Only `did` and `strength` need an input."""


@router.post("/models/{id}/reach")
def reach(
    id: ModelId,
    request: Annotated[
        ReachRequest,
        Body(examples=[{**EXAMPLE_SAMPLE, "layer": "conv2", "unit": [0, 3, 4], "reading": "did"}]),
    ],
    library: TheLibrary,
) -> Answer:
    """A unit's field in every layer, as `layers`: a mask or a gradient of each one's shape.

    `counts` says how many of each layer's units are in it. The input is never narrowed.
    """
    place = request.layer, request.unit
    graph = library.model(id, request.step).network.graph
    request.check_names(graph)
    wanted = graph.shapes if request.layers is None else request.layers
    match request.reading:
        case "could":
            found = fields.could_reach(graph, *place)
        case "affects":
            found = fields.can_affect(graph, *place)
        case "did":
            found = fields.did_reach(request.run(library, id).trace, *place)
        case "strength":
            found = fields.strength(request.run(library, id).trace, *place)
    chosen = {
        name: array if name == INPUT else request.narrow(name, array)
        for name, array in found.items()
        if name in wanted
    }
    size = sum(array.size for array in chosen.values())
    afford_answer(size, request.encoding, "name fewer layers")
    counts = {name: int(np.count_nonzero(array)) for name, array in found.items()}
    return Answer({"layers": tensors(chosen, request.encoding), "counts": counts})

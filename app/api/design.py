"""Help with designing a network: the layer types, starting points, and a check as one types."""

import json
from bisect import bisect_left
from pathlib import Path
from typing import Annotated

from fastapi import Body

from cnncore import InputError
from cnncore.graph import REQUIRED, layer_options
from cnncore.layers import LAYER_TYPES

from .. import limits
from ..model import describe_graph
from ..pytorch_code import pytorch_code
from .answers import Answer
from .models import EXAMPLE_ARCHITECTURE, Architecture
from .routing import api_router

router = api_router("Design")

STARTING_POINTS = Path(__file__).parents[1] / "data" / "starting_points.json"


@router.get("/layer-types")
def layer_types() -> Answer:
    """Each layer type, with its `required` options and the `defaults` of the others."""
    described = []
    for name, layer in LAYER_TYPES.items():
        options = layer_options(name).items()
        described.append(
            {
                "type": name,
                "title": layer.title,
                "summary": layer.summary,
                "joins": layer.joins,
                "required": [key for key, default in options if default is REQUIRED],
                "defaults": {key: default for key, default in options if default is not REQUIRED},
            }
        )
    return Answer(described)


@router.get("/starting-points")
def starting_points() -> Answer:
    """Well-known `networks`, and `experiments` that show classic failures.

    Each has a `model`: a body for POST /models.
    """
    return Answer(json.loads(STARTING_POINTS.read_bytes()))


@router.post("/architectures/check")
def check_architecture(
    request: Annotated[Architecture, Body(examples=[EXAMPLE_ARCHITECTURE])],
) -> Answer:
    """Shapes, costs, receptive fields and `pytorch` code, without storing anything.

    If a layer cannot work, `problem` has its `index` and the reason, and `layers` ends before it.
    """
    limits.LAYERS.check(len(request.layers), "the architecture has", "use fewer")

    def first(count: int) -> Architecture:
        return request.model_copy(update={"layers": request.layers[:count]})

    def problem_in(count: int) -> str | None:
        try:
            first(count).graph()
        except InputError as error:
            return str(error)
        return None

    if problem_in(len(request.layers)) is None:
        graph = request.graph()
        return Answer({**describe_graph(graph), "pytorch": pytorch_code(graph), "problem": None})
    index = bisect_left(range(len(request.layers)), True, key=lambda i: bool(problem_in(i + 1)))
    described = describe_graph(first(index).graph()) if index else {"layers": []}
    return Answer({**described, "problem": {"index": index, "message": problem_in(index + 1)}})

"""Which parts of the input made a class's score."""

from collections.abc import AsyncGenerator
from math import prod
from typing import Annotated

import numpy as np
from fastapi import Body

from cnncore import Trace
from cnncore.graph import INPUT
from cnncore.insight import attribution

from .. import limits
from ..library import TheLibrary
from ..schema import Name
from ..workers import WORK_PER_SLICE, in_worker, slices
from .answers import Answer, Json, Lines, afford_answer, tensor
from .routing import ModelId, api_router
from .scene import EXAMPLE_SAMPLE, TargetedScene

router = api_router("Attribution")

FEWEST_COVERS_A_SLICE = 6
"""Each slice also sends the weights to a worker and scores the uncovered input."""

Request = Annotated[TargetedScene, Body(examples=[EXAMPLE_SAMPLE])]


class GradCamRequest(TargetedScene):
    layer: Name | None = None
    """Default: the last layer of maps before pooling."""


@router.post("/models/{id}/attribution/saliency")
def saliency(id: ModelId, request: Request, library: TheLibrary) -> Answer:
    """`map`: how fast the target's score changes with each pixel."""
    trace = request.run(library, id).trace
    target = trace.check_target(request.target)
    _afford_map(trace, request)
    heat = attribution.saliency(trace, target)
    return Answer({"target": target, "map": tensor(heat, request.encoding)})


@router.post("/models/{id}/attribution/grad-cam")
def grad_cam(
    id: ModelId,
    request: Annotated[GradCamRequest, Body(examples=[EXAMPLE_SAMPLE])],
    library: TheLibrary,
) -> Answer:
    """`map`: a layer's maps, weighted by their mean gradients and laid over the input."""
    trace = request.run(library, id).trace
    target = trace.check_target(request.target)
    _afford_map(trace, request)
    heat = attribution.grad_cam(trace, target, request.layer)
    layer = request.layer or attribution.grad_cam_layers(trace.network.graph)[-1]
    return Answer({"target": target, "layer": layer, "map": tensor(heat, request.encoding)})


@router.post("/models/{id}/attribution/occlusion", response_class=Lines)
def occlusion(id: ModelId, request: Request, library: TheLibrary) -> Lines:
    """Streams `progress`, then `map`: how far the target's score falls when each part is hidden."""
    trace = request.run(library, id).trace
    target, graph = trace.check_target(request.target), trace.network.graph
    network, x = trace.network, trace.activations[INPUT]
    _afford_map(trace, request)
    stops = prod(attribution.occlusion_window(graph.input_shape).output)
    limits.STREAMED_WORK.check(
        stops * graph.work, "occlusion would take", "use saliency or Grad-CAM"
    )

    async def reports() -> AsyncGenerator[Json, None]:
        drops = []
        for run in slices(stops, min(graph.work, WORK_PER_SLICE // FEWEST_COVERS_A_SLICE)):
            yield {"progress": run.start / stops}
            drops.append(await in_worker(attribution.occlusion_drops, network, x, target, run))
        heat = attribution.occlusion_map(graph.input_shape, np.concatenate(drops))
        yield {"done": True, "target": target, "map": tensor(heat, request.encoding)}

    return Lines(reports())


def _afford_map(trace: Trace, request: TargetedScene) -> None:
    cells = prod(trace.network.graph.input_shape[1:])
    afford_answer(cells, request.encoding, "use a model with a smaller input")

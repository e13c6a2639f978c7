"""The next training step, opened into its phases. Nothing is changed."""

from math import prod
from typing import Annotated

import numpy as np
from fastapi import Body
from pydantic import Field

from cnncore import Checkpoint, DivergenceError, InputError
from cnncore.checks import whole
from cnncore.graph import INPUT
from cnncore.insight.explanations import check_parameter
from cnncore.insight.updates import explain_update
from cnncore.layers.softmax import softmax
from cnncore.training import Step, train_step, unpack

from .. import limits
from ..apart import LARGEST_LIGHT_MEMORY, move_apart
from ..library import TheLibrary
from ..schema import Index, Name, Schema
from .answers import Answer, Encoding, Json, afford_answer, tensor, tensors
from .routing import ModelId, api_router
from .trace import prediction
from .training import CourseRequest

router = api_router("Training")

MOST_INPUTS_SENT = 64


class Weight(Schema):
    layer: Name
    parameter: Name = "weight"
    index: list[Index] = Field(max_length=5)


class WalkRequest(CourseRequest):
    step: Index | None = None
    """Open the step that would follow this one. Default: the latest."""
    example: Index = 0
    """Whose activations and gradients to give: a place in the batch."""
    weight: Weight | None = None
    """Also explain this one parameter's update."""
    encoding: Encoding = "json"


@router.post("/models/{id}/next-step")
def next_step(
    id: ModelId,
    request: Annotated[
        WalkRequest,
        Body(examples=[{"batch_size": 4, "weight": {"layer": "conv1", "index": [0, 0, 2, 2]}}]),
    ],
    library: TheLibrary,
) -> Answer:
    """All that training one step with these settings would do, bit for bit.

    Laid out like a trace of one example in the batch, whose gradients are of the batch's mean loss.
    Layers add `updated_parameters`.
    """
    model = library.model(id, request.step)
    graph, course = model.network.graph, request.course(library, model)
    size = 2 * sum(map(prod, graph.shapes.values())) + 3 * graph.parameter_count
    count = 1 if course.taught else course.settings.batch_size
    size += min(count, MOST_INPUTS_SENT) * prod(graph.input_shape)
    afford_answer(size, request.encoding, "walk through a smaller network")
    if count * graph.footprint > LARGEST_LIGHT_MEMORY:
        move_apart()
    if request.weight:
        work = count**2 * graph.work
        limits.BULK_WORK.check(work, "each example's share takes", "lower batch_size")
    before = (
        Checkpoint(model.network)
        if model.built_in
        else library.checkpoint(library.stored_model(id), request.step)
    )
    indices, inputs, labels = course.batch(before)
    example, encoding = whole("example", request.example, 0, len(labels) - 1), request.encoding
    try:
        step = train_step(before, inputs, labels, course.settings, watched=True)
    except DivergenceError as error:
        raise InputError(str(error)) from None

    explained = None
    if weight := request.weight:
        index = check_parameter(graph, weight.layer, weight.parameter, weight.index)
        explained = explain_update(
            before, step, course.settings, weight.layer, weight.parameter, index
        )
    shown = np.moveaxis(step.outputs[INPUT][..., :MOST_INPUTS_SENT], -1, 0)
    return Answer(
        {
            "step": before.step,
            "batch": {
                "indices": indices,
                "labels": labels,
                "inputs": tensor(shown, encoding),
                "predictions": step.predictions,
                "losses": step.losses,
                "loss": step.loss,
            },
            "input": tensor(step.outputs[INPUT][..., example], encoding),
            "input_gradient": tensor(step.deltas[INPUT][..., example], encoding),
            "prediction": prediction(
                model, softmax(step.outputs[graph.logits][..., example].reshape(-1))
            ),
            "target": labels[example],
            "loss": step.losses[example],
            "layers": [_layer(name, before, step, example, encoding) for name in graph.nodes],
            "weight": explained,
        }
    )


def _layer(name: str, before: Checkpoint, step: Step, example: int, encoding: Encoding) -> Json:
    network = before.network
    entry = {"name": name, "activation": tensor(step.outputs[name][..., example], encoding)}
    if name in step.deltas:
        entry["gradient"] = tensor(step.deltas[name][..., example], encoding)
    if name in network.parameters:
        entry["parameters"] = tensors(network.parameters[name], encoding)
        entry["parameter_gradients"] = tensors(unpack(network, step.gradient)[name], encoding)
        entry["updated_parameters"] = tensors(step.after.network.parameters[name], encoding)
    return entry

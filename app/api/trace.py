"""The trace: everything that one input does inside a model."""

from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
from fastapi import Body, Response

from cnncore import Gradients, Trace
from cnncore.arrays import Array
from cnncore.graph import INPUT
from cnncore.insight.sensitivity import changes

from ..hurry import hurried
from ..library import TheLibrary
from ..model import Model
from ..schema import Items
from .answers import Answer, Encoding, Json, afford_answer, npz, npz_key, tensor
from .narrowing import Count, Narrowing
from .recent import trace_of
from .routing import ModelId, api_router
from .scene import EXAMPLE_SAMPLE, GradientScene, Run, Scene

router = api_router("Trace")

Part = Literal["activations", "selections", "parameters", "gradients", "parameter_gradients"]
FILE_BODY = {"image/png": {"schema": {"type": "string", "format": "binary"}}}


class TraceRequest(GradientScene, Narrowing):
    include: Items[Part] = ["activations"]  # noqa: RUF012 (pydantic copies defaults)
    max_inputs: Count | None = None
    """Of each filter or unit, only the weights for this many of its input channels."""
    with_input: bool = True
    """False leaves out the input and its gradient."""
    format: Literal["json", "npz"] = "json"


@router.post("/models/{id}/trace", openapi_extra={"requestBody": {"content": FILE_BODY}})
@hurried
def trace(
    id: ModelId,
    request: Annotated[
        TraceRequest, Body(examples=[{**EXAMPLE_SAMPLE, "include": ["activations", "gradients"]}])
    ],
    library: TheLibrary,
) -> Response:
    """Run one input, and give each layer's activations, selections, parameters or gradients.

    The answer is `{"step", "input", "prediction", "layers": [{"name", "type", "activation", ...}]}`.
    The body may also be an image or sound file itself, with the options in the query.
    """
    run = request.run(library, id)
    graph, include = run.trace.network.graph, set(request.include)
    request.check_names(graph)
    wanted = set(request.layers or ())
    gradients = None
    asks_loss = request.model_fields_set & {"target", "loss", "output_gradient"}
    if asks_loss or include & {"gradients", "parameter_gradients"}:
        gradients = request.differentiate(run, parameters="parameter_gradients" in include)

    answer = _summary(run, gradients)
    if request.with_input:
        answer |= {"input": run.trace.activations[INPUT], **run.prepared.shown}
        if gradients and "gradients" in include:
            answer["input_gradient"] = gradients.activations[INPUT]
    answer["layers"] = [
        _layer(name, request, run.trace, gradients)
        for name in graph.nodes
        if request.layers is None or name in wanted
    ]
    arrays = dict(_arrays(answer))
    size = sum(array.size for array in arrays.values())
    afford_answer(size, request.encoding, "narrow it with layers, channels or max_side")
    if request.format == "npz":
        named = {npz_key(*path): array for path, array in arrays.items()}
        return npz(named | {"probabilities": run.trace.probabilities}, "trace.npz")
    return Answer(_encode(answer, request.encoding))


@router.post("/models/{id}/compare")
def compare(
    id: ModelId,
    request: Annotated[Scene, Body(examples=[{**EXAMPLE_SAMPLE, "transform": {"right": 2}}])],
    library: TheLibrary,
) -> Answer:
    """How much `transform`, `silence` and `overwrite` change each layer.

    A change is ‖after − before‖ / max(‖before‖, ‖after‖), so 0 is none.
    """
    run = request.run(library, id)
    before = trace_of(run.model.network, request.prepare(library, run.model)[0].values)
    return Answer(
        {
            "before": prediction(run.model, before.probabilities),
            "after": prediction(run.model, run.trace.probabilities),
            "changes": [{"name": n, "change": c} for n, c in changes(before, run.trace).items()],
        }
    )


def prediction(model: Model, probabilities: Array) -> Json | None:
    if model.card.classes is None:
        return None
    index = int(probabilities.argmax())
    return {
        "index": index,
        "label": model.card.classes[index],
        "probabilities": probabilities.tolist(),
    }


def _summary(run: Run, gradients: Gradients | None) -> Json:
    x, placement = run.trace.activations[INPUT], run.prepared.placement
    nothing = run.model.card.preparation.normalise(
        np.zeros((len(x), *(1 for _ in x.shape[1:])), x.dtype)
    )
    objective = gradients.objective if gradients else None
    summary = {
        "step": run.model.step,
        "blank": bool((x == nothing).all()),
        "placement": None if placement is None else placement.tolist(),
        "label": run.label,
        "prediction": prediction(run.model, run.trace.probabilities),
        "target": objective and objective.target,
        "loss": gradients.value if gradients and gradients.objective.loss else None,
    }
    return {key: value for key, value in summary.items() if value is not None}


def _layer(name: str, request: TraceRequest, trace: Trace, gradients: Gradients | None) -> Json:
    layer = trace.network.graph.nodes[name].layer
    entry: Json = {"name": name, "type": layer.type}
    if (channels := request.channels_of(name, layer.output_shape)) is not None:
        entry["channels"] = channels
    if (thinning := request.thinning(layer.output_shape)) > 1:
        entry["thinning"] = thinning

    maps = {
        "activation": trace.activations[name],
        "selection": trace.selections.get(name) if "selections" in request.include else None,
        "gradient": gradients.activations[name] if gradients else None,
    }
    for key, array in maps.items():
        if f"{key}s" in request.include and array is not None:
            entry[key] = request.narrow(name, array)
    groups = {
        "parameters": trace.network.parameters.get(name),
        "parameter_gradients": gradients.parameters.get(name) if gradients else None,
    }
    for key, arrays in groups.items():
        if key in request.include and arrays:
            entry[key] = {
                each: _some_weights(array, channels, request.max_inputs)
                for each, array in arrays.items()
            }
    return entry


def _some_weights(array: Array, channels: list[int] | None, max_inputs: int | None) -> Array:
    array = array[:, :max_inputs] if array.ndim > 1 else array
    return array if channels is None else array[channels]


def _arrays(part: Json, *path: str) -> Iterator[tuple[tuple[str, ...], Array]]:
    """Every array in an answer, with its path, such as conv1, parameters, weight."""
    for key, value in part.items():
        if isinstance(value, np.ndarray):
            yield (*path, key), value
        elif isinstance(value, dict):
            yield from _arrays(value, *path, key)
        elif key == "layers":
            for layer in value:
                yield from _arrays(layer, layer["name"])


def _encode(part: Json, encoding: Encoding) -> Json:
    for key, value in part.items():
        if isinstance(value, np.ndarray):
            part[key] = tensor(value, encoding)
        elif isinstance(value, dict):
            _encode(value, encoding)
        elif key == "layers":
            for layer in value:
                _encode(layer, encoding)
    return part

"""Activations for many inputs at once."""

from math import prod
from time import monotonic
from typing import Annotated, Literal

import numpy as np
from fastapi import Body, Response
from pydantic import Field

from cnncore import InputError
from cnncore.arrays import Array
from cnncore.checks import blame

from .. import limits
from ..datasets import Split
from ..inputs.text import LONGEST
from ..library import Library, TheLibrary
from ..model import Model
from ..schema import Index, Items, Name, Numbers, Schema
from .answers import Answer, npz, npz_key, tensors
from .routing import ModelId, api_router
from .scene import Given, Variant
from .sources import File, exactly_one, from_dataset, from_values

router = api_router("Trace")


class Samples(Schema):
    dataset: Name
    split: Split = "test"
    start: Index = 0
    count: Index


class ActivationsRequest(Variant):
    inputs: Numbers | None = None
    """(N, ...): exactly what the first layer gets."""
    images: Items[File] | None = Field(None, min_length=1)
    audios: Items[File] | None = Field(None, min_length=1)
    texts: Items[Annotated[str, Field(max_length=LONGEST)]] | None = Field(None, min_length=1)
    samples: Samples | None = None
    centre: bool = True
    layers: list[Name] | None = Field(None, max_length=limits.LAYERS.most)
    """Layer names, or "input". Default: every layer."""
    format: Literal["json", "npz"] = "json"

    def count(self) -> int:
        exactly_one(self, "inputs", "images", "audios", "texts", "samples")
        if self.inputs is not None and self.inputs.ndim == 0:
            raise InputError("inputs must be a list of inputs, not a single number")
        if self.inputs is not None:
            return len(self.inputs)
        return (
            self.samples.count
            if self.samples
            else len(self.images or self.audios or self.texts or ())
        )

    def batch(self, library: Library, model: Model) -> tuple[Array, Array | None]:
        if self.inputs is not None:
            return from_values(model, self.inputs, "each of inputs"), None
        if samples := self.samples:
            dataset = library.dataset(samples.dataset)
            run = dataset.run(samples.split, samples.start, samples.count, "start")
            return from_dataset(model, dataset, samples.split, run)
        prepared, started = [], monotonic()
        kind = "image" if self.images else "audio" if self.audios else "text"
        for position, item in enumerate(getattr(self, f"{kind}s")):
            # A few kilobytes can take a second to decode, and others wait in this queue.
            limits.BULK_TIME.check(
                int(monotonic() - started), f"reading {kind}s took", "send fewer"
            )
            with blame(f"{kind}s[{position}]"):
                given = Given(**{kind: item}, centre=self.centre)
                prepared.append(given.prepare(library, model)[0].values)
        return np.array(prepared), None


@router.post("/models/{id}/activations")
def activations(
    id: ModelId,
    request: Annotated[
        ActivationsRequest,
        Body(examples=[{"samples": {"dataset": "mnist", "count": 3}, "layers": ["scores"]}]),
    ],
    library: TheLibrary,
) -> Response:
    """Run many inputs. Arrays have a leading batch axis; predictions and labels are class indices."""
    model = library.model(id, request.step)
    graph, count = model.network.graph, request.count()
    layers = list(graph.nodes) if request.layers is None else list(dict.fromkeys(request.layers))
    with blame("layers"):
        size = count * sum(prod(graph.shape(name)) for name in layers)
    fewer = "send fewer at a time"
    limits.BULK_EXAMPLES.check(count, "the request has", fewer)
    limits.BULK_WORK.check(count * graph.work, "the request would take", fewer)
    limits.MEMORY.check(count * (prod(graph.input_shape) + graph.output_size), "they need", fewer)
    limits.ANSWER.check(size, "the answer would hold", f"name fewer layers, or {fewer}")

    inputs, labels = request.batch(library, model)
    has_classes = model.card.classes is not None
    outputs = request.network(model).activations(inputs, layers + [graph.logits] * has_classes)
    predictions = outputs[graph.logits].reshape(count, -1).argmax(axis=1) if has_classes else None
    chosen = {name: outputs[name] for name in layers}
    classes = {"predictions": predictions, "labels": labels}
    if request.format == "json":
        return Answer(
            {"step": model.step, "activations": tensors(chosen, request.encoding), **classes}
        )
    if clash := chosen.keys() & classes.keys():
        raise InputError(f"layer '{clash.pop()}' has a name that the .npz needs; ask for JSON")
    arrays = {
        npz_key(name): array for name, array in (chosen | classes).items() if array is not None
    }
    return npz(arrays, "activations.npz")

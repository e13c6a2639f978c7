"""What a channel responds to."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from math import prod
from typing import Annotated

import numpy as np
from fastapi import Body
from pydantic import Field

from cnncore import InputError, Network
from cnncore.arrays import Array, Shape
from cnncore.graph import INPUT
from cnncore.insight import preferences
from cnncore.insight.fields import field_box

from .. import limits
from ..datasets import Dataset, Split
from ..inputs.preparation import value_range
from ..library import Library, TheLibrary
from ..model import Model
from ..schema import Index, Name, Schema
from ..workers import in_worker, slices
from .answers import Encoding, Json, Lines, tensor
from .routing import ModelId, api_router
from .scene import Variant
from .sources import from_dataset

router = api_router("Preferences")

STEPS_PER_PICTURE = 4


class Channel(Schema):
    layer: Name
    channel: Index


@dataclass(frozen=True)
class Search:
    """The first `count` examples of a split, and the network to show them to."""

    model: Model
    network: Network
    dataset: Dataset
    split: Split
    count: int

    @property
    def runs(self) -> list[range]:
        return slices(self.count, self.network.graph.work)

    def inputs(self, run: range) -> tuple[Array, Array]:
        return from_dataset(self.model, self.dataset, self.split, slice(run.start, run.stop))

    def peaks(self, run: range, layer: str, channel: int) -> tuple[Array, Array]:
        return preferences.peak_responses(self.network, self.inputs(run)[0], layer, channel)

    def live_channels(self, run: range) -> dict[str, Array]:
        return preferences.live_channels(self.network, self.inputs(run)[0])

    def patch(self, index: int, layer: str, unit: Shape, encoding: Encoding) -> Json:
        (x,), (label,) = self.inputs(range(index, index + 1))
        return {
            "sample": {"dataset": self.dataset.id, "split": self.split, "index": index},
            "label": self.dataset.card.classes[label],
            "unit": unit,
            "patch": tensor(x[field_box(self.network.graph, layer, unit[1:])], encoding),
        }


class SearchRequest(Variant):
    dataset: Name | None = None
    """Default: the model's own."""
    split: Split = "test"
    examples: Annotated[Index, Field(ge=1)] = 2000
    """How many examples to search, at most."""

    def search(self, library: Library, model_id: str) -> Search:
        model = library.model(model_id, self.step)
        if not (dataset_id := self.dataset or model.card.dataset):
            raise InputError("dataset: this model has none of its own, so name one to search")
        dataset = library.dataset(dataset_id)
        count = min(self.examples, dataset.card.splits[self.split])
        work = count * model.network.graph.work
        limits.STREAMED_WORK.check(work, "the search would take", "search fewer examples")
        search = Search(model, self.network(model), dataset, self.split, count)
        search.inputs(range(1))  # refuses a data set that does not fit before the stream starts
        return search


class PatchesRequest(SearchRequest, Channel):
    count: Annotated[Index, Field(ge=1, le=64)] = 12


class SynthesisRequest(Variant, Channel):
    steps: Annotated[Index, Field(ge=1, le=2000)] = 96
    seed: Index = 0


@router.post("/models/{id}/top-patches", response_class=Lines)
def top_patches(
    id: ModelId,
    request: Annotated[
        PatchesRequest, Body(examples=[{"layer": "conv2", "channel": 3, "count": 2}])
    ],
    library: TheLibrary,
) -> Lines:
    """Streams `progress`, then `patches`: the parts of examples that excite a channel most."""
    search, layer = request.search(library, id), request.layer
    graph = search.network.graph
    channel = preferences.check_channel(graph, layer, request.channel)
    size = request.count * prod(graph.input_shape)
    limits.ANSWER.check(size, "the answer could hold", "lower count")

    async def reports() -> AsyncGenerator[Json, None]:
        found = []
        for run in search.runs:
            yield {"progress": run.start / search.count}
            found.append(await in_worker(search.peaks, run, layer, channel))
        values, cells = map(np.concatenate, zip(*found, strict=True))
        patches = []
        for index in np.argsort(-values, kind="stable")[: request.count].tolist():
            unit = (channel, *map(int, np.unravel_index(cells[index], graph.shapes[layer][1:])))
            patches.append(
                {"value": values[index], **search.patch(index, layer, unit, request.encoding)}
            )
        yield {"done": True, "examples": search.count, "patches": patches}

    return Lines(reports())


@router.post("/models/{id}/dead-channels", response_class=Lines)
def dead_channels(
    id: ModelId,
    request: Annotated[SearchRequest, Body(examples=[{"examples": 500}])],
    library: TheLibrary,
) -> Lines:
    """Streams `progress`, then `dead`: by layer, the channels that are zero for every example."""
    search = request.search(library, id)

    async def reports() -> AsyncGenerator[Json, None]:
        live: dict[str, Array] = {}
        for run in search.runs:
            yield {"progress": run.start / search.count}
            found = await in_worker(search.live_channels, run)
            live = {name: live.get(name, False) | channels for name, channels in found.items()}
        dead = {name: np.flatnonzero(~channels) for name, channels in live.items()}
        yield {"done": True, "examples": search.count, "dead": dead}

    return Lines(reports())


@router.post("/models/{id}/synthesise", response_class=Lines)
def synthesise(
    id: ModelId,
    request: Annotated[
        SynthesisRequest, Body(examples=[{"layer": "conv2", "channel": 3, "steps": 8}])
    ],
    library: TheLibrary,
) -> Lines:
    """Streams a `patch` of input as gradient ascent shapes it to excite the channel's middle unit."""
    model = library.model(id, request.step)
    network, graph = request.network(model), model.network.graph
    if graph.first_with_slopes != INPUT:
        raise InputError("this model reads words, which have no slope for gradient ascent to climb")
    goal = layer, unit = preferences.ascent_goal(graph, request.layer, request.channel)
    network = preferences.up_to(network, layer)
    limits.STREAMED_WORK.check(
        3 * request.steps * network.graph.work, "the ascent would take", "lower steps"
    )
    limits.ANSWER.check(prod(graph.input_shape), "each patch could hold", "use a smaller input")
    bounds, box = (
        value_range(model.card.preparation, graph.input_shape),
        field_box(graph, layer, unit[1:]),
    )

    async def reports() -> AsyncGenerator[Json, None]:
        x = preferences.ascent_start(graph, bounds, request.seed)
        for start in range(0, request.steps, STEPS_PER_PICTURE):
            end = min(start + STEPS_PER_PICTURE, request.steps)
            x, value = await in_worker(preferences.ascend, network, x, goal, bounds, end - start)
            yield {
                "progress": end / request.steps,
                "done": end == request.steps,
                "layer": layer,
                "unit": unit,
                "value": value,
                "patch": tensor(x[box], request.encoding),
            }

    return Lines(reports())

"""The gallery: its cards, fetching the model that does not ship, samples, and games of Catch."""

from collections.abc import AsyncGenerator
from functools import reduce
from typing import Annotated, Literal

import anyio
from fastapi import Body, Path, Request
from pydantic import Field

from cnncore import Graph
from cnncore.checks import one_of

from ..built_in import built_in_models, open_resnet, resnet_file
from ..gallery import resnet
from ..gallery.download import Download
from ..gallery.samples import SAMPLE_SETS
from ..inputs import catch
from ..model import Card
from ..schema import Index, Schema
from .answers import Answer, Json, Lines
from .routing import ModelId, api_router, example

router = api_router("Gallery")

SECONDS_BETWEEN_REPORTS = 0.1


@router.get("/gallery")
def list_gallery() -> Answer:
    """A card for each built-in model. One with `bytes_to_fetch` must be fetched before use."""
    models = built_in_models()
    entries = [_entry(model.id, model.card, model.network.graph) for model in models.values()]
    if resnet.ID not in models:
        card = resnet.card()
        entries.append(_entry(resnet.ID, card, Graph(card.architecture), resnet.FILE_BYTES))
    return Answer(entries)


def _entry(model_id: str, card: Card, graph: Graph, bytes_to_fetch: int | None = None) -> Json:
    return {
        "id": model_id,
        **card.model_dump(include={"name", "about"}),
        "layer_count": len(graph.nodes),
        "parameter_count": graph.parameter_count,
        "bytes_to_fetch": bytes_to_fetch,
    }


@router.post("/gallery/{id}/fetch", response_class=Lines)
async def fetch_model(id: ModelId, request: Request) -> Lines:
    """Fetch a gallery model's weights from Hugging Face, unless they are here. Streams `progress`."""
    one_of("id", id, dict.fromkeys([*built_in_models(), resnet.ID]))
    state = request.app.state

    async def reports() -> AsyncGenerator[Json, None]:
        if id not in built_in_models():
            download: Download | None = getattr(state, "download", None)
            if download is None or download.outcome.done():
                file = resnet_file(state.settings)
                download = state.download = Download(
                    resnet.REPOSITORY, resnet.REVISION, file, open_resnet
                )
            while not download.outcome.done():
                yield {"progress": min(1, download.bytes_done / resnet.FILE_BYTES)}
                await anyio.sleep(SECONDS_BETWEEN_REPORTS)
            download.outcome.result()
        yield {"done": True, "progress": 1}

    return Lines(reports())


@router.get("/samples/{name}")
def list_samples(name: Annotated[str, Path(openapi_examples=example("sentences"))]) -> Answer:
    """Inputs to try, and their `origin`. Each one's `source` is a body for /trace."""
    chosen = SAMPLE_SETS[one_of("name", name, SAMPLE_SETS)]
    return Answer({"origin": chosen.origin, "samples": chosen.samples()})


@router.get("/classes/imagenet")
def imagenet_classes() -> Answer:
    """The names of ImageNet's 1,000 classes, in the order that nearly every model uses."""
    return Answer(resnet.card().classes)


class Play(Schema):
    opening: Index = Field(
        description=f"Where the ball and paddle start, modulo {len(catch.OPENINGS)}"
    )
    actions: list[Literal[0, 1, 2]] = Field([], max_length=catch.MOVES)
    """The moves so far: 0 is left, 1 is stay and 2 is right."""


@router.post("/games/catch")
def play_catch(
    request: Annotated[Play, Body(examples=[{"opening": 7, "actions": [0, 2]}])],
) -> Answer:
    """A game of Catch after some moves. `input` is its last frames, ready for /trace."""
    opening = catch.OPENINGS[request.opening % len(catch.OPENINGS)]
    game = reduce(catch.Game.after, request.actions, opening)
    return Answer({"input": game.frames(), "reward": game.reward, "over": game.over})

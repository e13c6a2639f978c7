"""List, describe, create and copy models."""

from typing import Annotated, Any

from fastapi import Body, HTTPException
from pydantic import Field

from cnncore import Graph, InputError, Network
from cnncore.arrays import show_shape
from cnncore.checks import blame
from cnncore.layers import LAYER_TYPES

from .. import limits
from ..built_in import built_in_models
from ..datasets import Dataset
from ..inputs.preparation import Photo, Preparation, Values, is_picture_shape
from ..library import Library, TheLibrary
from ..model import Card
from ..schema import Index, Name, Numbers, Schema
from .answers import Answer
from .routing import ModelId, api_router

router = api_router("Models")

EXAMPLE_ARCHITECTURE = {
    "input_shape": [1, 28, 28],
    "layers": [
        {"type": "conv", "filters": 8, "kernel": 5},
        {"type": "relu"},
        {"type": "max_pool", "kernel": 2},
        {"type": "flatten"},
        {"type": "dense", "units": 10},
        {"type": "softmax"},
    ],
}


class Architecture(Schema):
    input_shape: list[Index]
    """Channels, then up to three spatial sizes."""
    layers: list[dict[str, Any]] = Field(
        description=f"Each has a `type` ({', '.join(LAYER_TYPES)}), that type's options, "
        "and optionally `name` and `inputs`."
    )

    def graph(self) -> Graph:
        limits.LAYERS.check(len(self.layers), "the architecture has", "use fewer")
        graph = Graph({"input_shape": self.input_shape, "layers": self.layers})
        limits.check_graph(graph)
        return graph


class NewModel(Schema):
    source: Name | None = Field(None, alias="from")
    """The id of a model to copy."""
    reset: bool = False
    """Give the copy new random weights."""
    architecture: Architecture | None = None
    name: Name | None = None
    dataset: Name | None = None
    """The data set to train on. It also gives the default classes and preparation."""
    classes: list[Name] | None = None
    preparation: Preparation | None = None
    seed: Index = 0
    parameters: dict[str, dict[str, Numbers]] = Field({})
    """Weights by layer, such as `{"conv1": {"weight": [...]}}`. The rest are drawn or copied."""


@router.get("/models")
def list_models() -> Answer:
    """The built-in models. Users' models are never listed."""
    return Answer([model.describe() for model in built_in_models().values()])


@router.get("/models/{id}")
def get_model(id: ModelId, library: TheLibrary) -> Answer:
    """A model's input, classes and layers, with each layer's shape, cost and receptive field."""
    return Answer(library.model(id).describe())


@router.post("/models", status_code=201)
def create_model(
    request: Annotated[
        NewModel,
        Body(
            examples=[
                {"architecture": EXAMPLE_ARCHITECTURE, "dataset": "mnist"},
                {"from": "digits", "reset": True, "seed": 1},
            ]
        ),
    ],
    library: TheLibrary,
) -> Answer:
    """Make a model from an `architecture`, or copy one. Its id lets anyone look; keep the `token`."""
    if (request.source is None) == (request.architecture is None):
        raise InputError("give either 'architecture', or 'from' with the id of a model to copy")
    if request.architecture:
        original, network = None, Network.build(request.architecture.graph(), request.seed)
    else:
        source = library.model(str(request.source))
        original = source.card
        network = (
            Network.build(source.network.graph, request.seed) if request.reset else source.network
        )
    with blame("parameters"):
        network = network.with_parameters(request.parameters)
    model, token = library.add_model(_card(request, network.graph, original, library), network)
    return Answer({**model.describe(), "token": token}, 201)


def _card(request: NewModel, graph: Graph, original: Card | None, library: Library) -> Card:
    """What the request leaves open comes from its data set, then from the model that it copies."""
    classes, preparation, dataset_id = request.classes, request.preparation, request.dataset
    if dataset_id:
        dataset = _fitting_dataset(library, dataset_id, graph)
        classes, preparation = (
            classes or dataset.card.classes,
            preparation or dataset.card.preparation,
        )
    if original:
        classes, preparation = classes or original.classes, preparation or original.preparation
    if classes is None and graph.logits != graph.output:
        limits.CLASSES.check(graph.output_size, "the softmax has", "put a dense layer before it")
        classes = [str(index) for index in range(graph.output_size)]
    if classes is not None and len(classes) != graph.output_size:
        raise InputError(
            f"classes has {len(classes)} names, but layer '{graph.output}' "
            f"has {graph.output_size:,} outputs"
        )
    preparation = preparation or (Photo() if is_picture_shape(graph.input_shape) else Values())
    preparation.check(graph.input_shape)
    return Card(
        name=request.name or (f"{original.name} (copy)"[-200:] if original else "Untitled network"),
        architecture=graph.to_dict(),
        preparation=preparation,
        classes=classes,
        dataset=dataset_id or (original.dataset if original else None),
    )


def _fitting_dataset(library: Library, dataset_id: str, graph: Graph) -> Dataset:
    try:
        dataset = library.dataset(dataset_id)
    except HTTPException as error:
        raise InputError(f"dataset: {error.detail}") from None
    shape, count = dataset.card.shape, len(dataset.card.classes)
    if graph.input_shape != shape:
        raise InputError(
            f"dataset '{dataset.id}' holds {show_shape(shape)} examples, so input_shape must be "
            f"{list(shape)}, not {list(graph.input_shape)}"
        )
    if graph.output_size != count:
        raise InputError(
            f"dataset '{dataset.id}' has {count} classes, but layer '{graph.output}' has "
            f"{graph.output_size:,} outputs; end with a dense layer of {count} units"
        )
    return dataset

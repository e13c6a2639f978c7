"""List, describe, create, copy, change and delete models."""

from typing import Annotated, Any

from fastapi import Body, HTTPException, Response
from pydantic import Field

from cnncore import Checkpoint, Graph, InputError, Network
from cnncore.checks import blame
from cnncore.initialisation import SPREADS
from cnncore.layers import LAYER_TYPES

from .. import limits
from ..built_in import built_in_models
from ..datasets import Dataset
from ..inputs.preparation import Photo, Preparation, Values, is_picture_shape
from ..library import Library, TheLibrary
from ..model import Card
from ..schema import Index, Items, Name, Numbers, Schema
from ..training.plan import Plan
from .access import Token, key_for_new_work, owned_model
from .answers import Answer, Json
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
    input_shape: Items[Index]
    """Channels, then up to three spatial sizes."""
    layers: Items[dict[str, Any]] = Field(
        description=f"Each has a `type` ({', '.join(LAYER_TYPES)}), that type's options, "
        "and optionally `name` and `inputs`."
    )

    def graph(self) -> Graph:
        limits.LAYERS.check(len(self.layers), "the architecture has", "use fewer")
        graph = Graph({"input_shape": self.input_shape, "layers": self.layers})
        limits.check_graph(graph)
        return graph


class CardFields(Schema):
    name: Name | None = None
    classes: Items[Name] | None = None
    preparation: Preparation | None = None


class NewModel(CardFields):
    source: Name | None = Field(None, alias="from")
    """The id of a model to copy."""
    step: Index | None = None
    """Copy it as it was at this step. The copy has the same past, and can take another future."""
    reset: bool = False
    """Give the copy new random weights."""
    architecture: Architecture | None = None
    dataset: Name | None = None
    """The data set to train on. It also gives the default classes and preparation."""
    seed: Index = 0
    """Decides the random weights, and the order and augmentation of the examples."""
    initialisation: str = Field("he", description=f"How to draw weights: {', '.join(SPREADS)}")
    parameters: dict[str, dict[str, Numbers]] = Field({})
    """Weights by layer, such as `{"conv1": {"weight": [...]}}`. The rest are drawn or copied."""
    settings: Plan = Plan()
    """The training settings to start with."""


def describe(library: Library, model_id: str) -> Json:
    model = library.model(model_id)
    if model.built_in:
        return {**model.describe(), "settings": Plan().model_dump(), "origin": None}
    stored = library.stored_model(model_id)
    return {**model.describe(), "settings": stored.plan.model_dump(), "origin": stored.origin}


def created(library: Library, token: str | None, card: Card, network: Network) -> Answer:
    """Store a model that has no past, and answer as POST /models does."""
    key = key_for_new_work(token)
    model_id = library.models.add(library.owners.of(key), card, Checkpoint(network), {}, Plan())
    return Answer({**describe(library, model_id), "token": key}, 201)


@router.get("/models")
def list_models(library: TheLibrary) -> Answer:
    """The built-in models. Users' models are never listed."""
    return Answer([describe(library, model_id) for model_id in built_in_models()])


@router.get("/models/{id}")
def get_model(id: ModelId, library: TheLibrary) -> Answer:
    """A model's input, classes and layers, with each layer's shape, cost and receptive field."""
    return Answer(describe(library, id))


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
    token: Token,
) -> Answer:
    """Make a model from an `architecture`, or copy one.

    Its id lets anyone look, and its `token` lets you change it. Send a token that you already
    have, and the new model has the same one.
    """
    if request.source and not request.architecture:
        source = library.model(request.source, request.step)
        graph = source.network.graph
        limits.check_graph(graph)
    elif request.architecture and not request.source:
        source, graph = None, request.architecture.graph()
    else:
        raise InputError("give either 'architecture', or 'from' with the id of a model to copy")
    card = _card(request, graph, source.card if source else None, library)
    stored = library.stored_model(source.id) if source and not source.built_in else None

    origin: Json = {"seed": request.seed, "initialisation": request.initialisation}
    if source and not request.reset:
        network, origin = source.network, {"from": source.id, "step": source.step}
    else:
        network = Network.build(graph, request.seed, request.initialisation)
    with blame("parameters"):
        checkpoint = Checkpoint(network.with_parameters(request.parameters), request.seed)
    # A past that was trained from other weights, data or seed would not lead to this model.
    departs = request.reset or request.model_fields_set & {"parameters", "dataset", "seed"}
    past = stored if stored and not departs else None
    if past:
        checkpoint, origin = library.checkpoint(past, request.step), past.origin | origin

    key, plan = key_for_new_work(token), request.settings.over(stored.plan if stored else Plan())
    owner = library.owners.of(key)
    model_id = library.models.add(owner, card, checkpoint, origin, plan, past.id if past else None)
    return Answer({**describe(library, model_id), "token": key}, 201)


@router.patch("/models/{id}")
def change_model(
    id: ModelId,
    request: Annotated[CardFields, Body(examples=[{"name": "My first network"}])],
    library: TheLibrary,
    token: Token,
) -> Answer:
    """Change your model's name, its classes' names, or how its input is prepared."""
    model = owned_model(library, id, token)
    card = model.card
    changes = NewModel(**{**dict(request), "name": request.name or card.name})
    library.models.change_card(model, _card(changes, Graph(card.architecture), card, library))
    return Answer(describe(library, id))


@router.delete("/models/{id}", status_code=204, response_class=Response)
def delete_model(id: ModelId, library: TheLibrary, token: Token) -> None:
    """Delete your model and its timeline, for good. Copies of it stay."""
    library.models.delete(owned_model(library, id, token).id)


def _card(request: NewModel, graph: Graph, original: Card | None, library: Library) -> Card:
    """What the request leaves open comes from its data set, then from the model that it copies.

    Weights that are kept need their input prepared as before, whatever the data set.
    """
    classes, preparation, dataset_id = request.classes, request.preparation, request.dataset
    if original and not request.reset:
        preparation = preparation or original.preparation
    if dataset_id:
        given = _fitting_dataset(library, dataset_id, graph).card
        classes, preparation = classes or given.classes, preparation or given.preparation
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
    about = original.about if original else None
    return Card(
        name=request.name or (f"{original.name} (copy)"[-200:] if original else "Untitled network"),
        architecture=graph.to_dict(),
        preparation=preparation,
        classes=classes,
        dataset=dataset_id or (original.dataset if original else None),
        about=about and about.model_copy(update={"measured": {}}),  # a copy may be trained on
    )


def _fitting_dataset(library: Library, dataset_id: str, graph: Graph) -> Dataset:
    try:
        dataset = library.dataset(dataset_id)
    except HTTPException as error:
        raise InputError(f"dataset: {error.detail}") from None
    dataset.check_fits(graph)
    return dataset

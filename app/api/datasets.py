"""Data sets and their examples."""

from math import prod
from typing import Annotated

from fastapi import Path, Query

from ..datasets import Split, built_in_datasets
from ..library import TheLibrary
from .answers import Answer, Encoding, afford_answer, tensor
from .routing import api_router, example

router = api_router("Data sets")

DatasetId = Annotated[str, Path(openapi_examples=example("mnist"))]
SplitName = Annotated[Split, Path(openapi_examples=example("test"))]


@router.get("/datasets")
def list_datasets() -> Answer:
    """The built-in data sets, with their shapes, classes, sizes and credits."""
    return Answer([dataset.describe() for dataset in built_in_datasets().values()])


@router.get("/datasets/{id}")
def get_dataset(id: DatasetId, library: TheLibrary) -> Answer:
    """One data set's shape, classes and sizes."""
    return Answer(library.dataset(id).describe())


@router.get("/datasets/{id}/{split}")
def get_examples(
    id: DatasetId,
    split: SplitName,
    library: TheLibrary,
    start: int = 0,
    count: Annotated[int, Query(ge=1, le=200)] = 10,
    encoding: Encoding = "json",
) -> Answer:
    """A run of examples, as `inputs` from 0 to 1 with a leading batch axis, and their `labels`."""
    dataset = library.dataset(id)
    afford_answer(count * prod(dataset.card.shape), encoding, "lower count")
    inputs, labels = dataset.examples(split).take(dataset.run(split, start, count, "start"))
    return Answer({"inputs": tensor(inputs, encoding), "labels": labels})


@router.get("/datasets/{id}/{split}/{index}")
def get_example(
    id: DatasetId,
    split: SplitName,
    index: Annotated[int, Path(openapi_examples=example(0))],
    library: TheLibrary,
    encoding: Encoding = "json",
) -> Answer:
    """One example: its `input` from 0 to 1, its `label`, and that class's `class_index`."""
    dataset = library.dataset(id)
    afford_answer(prod(dataset.card.shape), encoding, "make a data set of smaller examples")
    (x,), (label,) = dataset.examples(split).take(dataset.run(split, index, 1, "index"))
    name = dataset.card.classes[label]
    return Answer({"input": tensor(x, encoding), "label": name, "class_index": int(label)})

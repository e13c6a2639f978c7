"""Data sets: immutable .npz files of bytes, read when first needed."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, Literal

import numpy as np
from cachetools import LRUCache, cached

from cnncore import Examples, Graph, InputError
from cnncore.arrays import show_shape
from cnncore.checks import blame, whole

from .hurry import take_time
from .inputs.preparation import Preparation
from .schema import Schema

FOLDER = Path(__file__).parent / "data" / "datasets"
CACHED_BYTES = 160 * 2**20

Split = Literal["train", "test"]


class DatasetCard(Schema):
    name: str
    shape: tuple[int, ...]
    classes: list[str]
    splits: dict[Split, int]
    preparation: Preparation
    credit: str | None = None


@dataclass(frozen=True)
class Dataset:
    id: str
    card: DatasetCard
    file: Path

    def examples(self, split: Split) -> Examples:
        return _read_split(self.file, split, self.card.shape)

    def run(self, split: Split, start: int, count: int, field: str) -> slice:
        """Check that `count` examples from `start` exist. `field` is what the caller calls `start`."""
        size = self.card.splits[split]
        with blame(f"the {split} split of '{self.id}' has {size:,} examples"):
            whole(field, start, 0, size - 1)
            return slice(start, start + whole("count", count, 1, size - start))

    def check_fits(self, graph: Graph) -> None:
        shape, count = self.card.shape, len(self.card.classes)
        if graph.input_shape != shape:
            raise InputError(
                f"dataset '{self.id}' holds {show_shape(shape)} examples, so input_shape must be "
                f"{list(shape)}, not {list(graph.input_shape)}"
            )
        if graph.output_size != count:
            raise InputError(
                f"dataset '{self.id}' has {count} classes, but layer '{graph.output}' has "
                f"{graph.output_size:,} outputs; end with a dense layer of {count} units"
            )

    def describe(self) -> dict[str, Any]:
        return {"id": self.id, **self.card.model_dump()}


@cached(LRUCache(CACHED_BYTES, getsizeof=lambda examples: examples.inputs.nbytes), lock=Lock())
def _read_split(file: Path, split: Split, shape: tuple[int, ...]) -> Examples:
    take_time()
    with np.load(file) as archive:
        return Examples(archive[f"x_{split}"].reshape(-1, *shape), archive[f"y_{split}"])


@cache
def built_in_datasets() -> dict[str, Dataset]:
    return {
        file.stem: Dataset(
            file.stem, DatasetCard.model_validate_json(file.read_bytes()), file.with_suffix(".npz")
        )
        for file in sorted(FOLDER.glob("*.json"))
    }

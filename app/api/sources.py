"""The ways to give an input: its values, a file, or a data set's example."""

import binascii
from base64 import b64decode
from hashlib import sha256
from threading import Lock
from typing import Annotated, Any

import numpy as np
from cachetools import LRUCache, cached
from PIL import Image
from pydantic import PlainValidator, WithJsonSchema

from cnncore import InputError
from cnncore.arrays import Array, show_shape

from ..datasets import Dataset, Split
from ..inputs.preparation import Prepared, is_picture_shape, value_range
from ..model import Model
from ..schema import Index, Name, Schema


def _read_file(value: Any) -> bytes:
    if isinstance(value, bytes):
        return value
    try:
        return b64decode("".join(value.rpartition("base64,")[2].split()), validate=True)
    except (AttributeError, binascii.Error, ValueError):
        raise ValueError("this must be a file as base64 text, or as a data: URL") from None


File = Annotated[
    bytes,
    PlainValidator(_read_file),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]


class Sample(Schema):
    dataset: Name
    split: Split = "test"
    index: Index


def exactly_one(request: Schema, *fields: str) -> None:
    given = [field for field in fields if getattr(request, field) is not None]
    if len(given) != 1:
        found = f"not {' and '.join(given)} together" if given else "but there is none"
        raise InputError(f"give exactly one of {', '.join(fields)}, {found}")


def from_values(model: Model, batch: Array, field: str) -> Array:
    batch = model.network.check_batch(batch, field)
    if model.built_in and model.card.about and model.card.preparation.bounded:
        low, high = value_range(model.card.preparation, batch.shape[1:])
        if batch.min() < low - (high - low) or batch.max() > high + (high - low):
            raise InputError(
                f"{field} runs from {batch.min():g} to {batch.max():g}, but '{model.id}' takes "
                f"{low:.3g} to {high:.3g}; rescale it (bytes / 255), or send the file as 'image'"
            )
    return batch


def _file_key(model: Model, file: bytes, centre: bool) -> object:
    return model.id, model.card.preparation.model_dump_json(), sha256(file).digest(), centre


# The page asks several questions about each picture, so the last few stay prepared.
@cached(LRUCache(32 * 2**20, lambda prepared: prepared.values.nbytes + 2**16), _file_key, Lock())
def from_file(model: Model, file: bytes, centre: bool) -> Prepared:
    return model.card.preparation.from_file(file, model.network.graph.input_shape, centre)


def from_dataset(model: Model, dataset: Dataset, split: Split, run: slice) -> tuple[Array, Array]:
    """Examples of the model's own shape are used as they are; others are prepared like uploads."""
    preparation, shape = model.card.preparation, model.network.graph.input_shape
    inputs, labels = dataset.examples(split).take(run)
    if dataset.card.shape == shape:
        return preparation.normalise(inputs), labels
    if not (is_picture_shape(shape) and is_picture_shape(dataset.card.shape)):
        raise InputError(
            f"the examples of '{dataset.id}' are {show_shape(dataset.card.shape)}, "
            f"but this model reads {show_shape(shape)}"
        )
    prepared = [preparation.from_picture(as_picture(x), shape, centre=True).values for x in inputs]
    return np.array(prepared), labels


def as_picture(example: Array) -> Image.Image:
    pixels = np.rint(example * 255).astype(np.uint8).transpose(1, 2, 0)
    return Image.fromarray(pixels[..., 0] if len(example) == 1 else pixels).convert("RGBA")

"""The building blocks of request bodies."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, WithJsonSchema

from cnncore.arrays import Array
from cnncore.checks import real_array


class Schema(BaseModel):
    """Unknown fields, NaN and infinities are refused. A field's docstring documents it."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


def _read_array(values: Any) -> Array:
    return real_array("the array", values)


Numbers = Annotated[
    Array,
    PlainValidator(_read_array),
    WithJsonSchema({"type": ["array", "number"], "items": {}, "description": "Nested lists"}),
]
Index = Annotated[int, Field(ge=0, le=2**53, strict=True)]
Name = Annotated[str, Field(min_length=1, max_length=200)]

Item = TypeVar("Item")
Items = Annotated[list[Item], Field(fail_fast=True)]
"""For a list that may be long. Describing millions of wrong items would take gigabytes."""

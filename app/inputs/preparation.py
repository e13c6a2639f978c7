"""How a model wants its input prepared. Each kind of input is one class."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from PIL import Image
from pydantic import Field

from cnncore import InputError
from cnncore.arrays import Array, Shape, show_shape

from ..schema import Schema
from .drawing import prepare_drawing
from .images import open_picture
from .photo import prepare_photo


@dataclass(frozen=True)
class Prepared:
    values: Array
    placement: Array | None = None
    """Where the input lies on the picture that it came from: see `Frame.placement`."""


class Kind(Schema):
    bounded: ClassVar[bool] = False
    """Prepared values lie in `value_range`."""

    def check(self, shape: Shape) -> None:
        """Refuse an input shape that this kind cannot fill."""

    def normalise(self, values: Array) -> Array:
        """From 0 to 1, as data sets hold their examples, to what the first layer gets."""
        return values

    def from_file(self, file: bytes, shape: Shape, centre: bool) -> Prepared:
        return self.from_picture(open_picture(file), shape, centre)

    def from_picture(self, picture: Image.Image, shape: Shape, centre: bool) -> Prepared:
        raise InputError(
            f"this model reads {show_shape(shape)} values, not pictures; give them as 'input'"
        )


class Values(Kind):
    """Numbers, given as they are."""

    kind: Literal["values"] = "values"


class Picture(Kind):
    bounded = True

    def check(self, shape: Shape) -> None:
        if not is_picture_shape(shape):
            raise InputError(
                f"preparation: pictures need 1 or 3 channels, rows and columns, "
                f"but input_shape is {show_shape(shape)}"
            )


class Drawing(Picture):
    """Ink of any colour becomes 0 to 1, light on dark, and is cropped, scaled and centred."""

    kind: Literal["drawing"] = "drawing"
    fill: float = Field(20 / 28, ge=0.1, le=1)
    """The share of the input's side that the ink spans."""

    def from_picture(self, picture: Image.Image, shape: Shape, centre: bool) -> Prepared:
        ink, frame = prepare_drawing(picture, shape[1:], self.fill, centre)
        return Prepared(np.broadcast_to(ink, shape), frame.placement(picture, shape[1:]))


Spread = Annotated[float, Field(ge=1e-6, le=1e6)]
Level = Annotated[float, Field(ge=-1e6, le=1e6)]


class Photo(Picture):
    """The middle is cut out and scaled, and each channel becomes (value from 0 to 1 − mean) / std."""

    kind: Literal["photo"] = "photo"
    crop: float = Field(1, ge=0.1, le=1)
    """The share of the shorter side that is kept."""
    mean: list[Level] = Field([0], min_length=1, max_length=3)
    std: list[Spread] = Field([1], min_length=1, max_length=3)

    def check(self, shape: Shape) -> None:
        super().check(shape)
        if not {len(self.mean), len(self.std)} <= {1, shape[0]}:
            raise InputError(
                f"preparation: mean and std need 1 value, or {shape[0]} (one a channel)"
            )

    def normalise(self, values: Array) -> Array:
        mean, std = (np.array(each, np.float32)[:, None, None] for each in (self.mean, self.std))
        return (values - mean) / std

    def from_picture(self, picture: Image.Image, shape: Shape, centre: bool) -> Prepared:
        values, frame = prepare_photo(picture, shape, self.crop)
        return Prepared(self.normalise(values), frame.placement(picture, shape[1:]))


Preparation = Annotated[Drawing | Photo | Values, Field(discriminator="kind")]


def is_picture_shape(shape: Shape) -> bool:
    return len(shape) == 3 and shape[0] in (1, 3)


def value_range(preparation: Kind, shape: Shape) -> tuple[float, float]:
    """The lowest and highest value that a prepared input holds."""
    ends = np.array([0, 1], np.float32).reshape(2, *(1 for _ in shape))
    prepared = preparation.normalise(ends)
    return float(prepared.min()), float(prepared.max())

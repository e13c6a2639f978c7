"""How a model wants its input prepared. Each kind of input is one class."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from PIL import Image
from pydantic import Field

from cnncore import InputError
from cnncore.arrays import Array, Shape, show_shape

from ..hurry import take_time
from ..schema import Items, Name, Schema
from . import catch, sound, text
from .drawing import prepare_drawing
from .images import open_picture
from .photo import prepare_photo


@dataclass(frozen=True)
class Prepared:
    values: Array
    placement: Array | None = None
    """Where the input lies on the picture that it came from: see `Frame.placement`."""
    shown: dict[str, Any] = field(default_factory=dict)
    """What else a trace tells of the input, such as a sentence's words."""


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

    def from_text(self, sentence: str, shape: Shape) -> Prepared:
        raise InputError("text: this model does not read sentences; give it another kind of input")


class Values(Kind):
    """Numbers, given as they are."""

    kind: Literal["values"] = "values"


Spread = Annotated[float, Field(ge=1e-6, le=1e6)]
Level = Annotated[float, Field(ge=-1e6, le=1e6)]


class Picture(Kind):
    """Each channel becomes (`scale` × value from 0 to 1 − `mean`) / `std`."""

    bounded = True

    scale: Spread = 1
    """255 for a network that was trained on bytes."""
    mean: list[Level] = Field([0], min_length=1, max_length=3)
    std: list[Spread] = Field([1], min_length=1, max_length=3)
    bgr: bool = False
    """The network reads blue first. `mean` and `std` are then in that order too."""

    def check(self, shape: Shape) -> None:
        if not is_picture_shape(shape):
            raise _misfit("pictures need 1 or 3 channels, rows and columns", shape)
        if not {len(self.mean), len(self.std)} <= {1, shape[0]}:
            raise InputError(
                f"preparation: mean and std need 1 value, or {shape[0]} (one a channel)"
            )

    def normalise(self, values: Array) -> Array:
        if (self.scale, self.mean, self.std, self.bgr) == (1, [0], [1], False):
            return values
        mean, std = (np.array(each, np.float32)[:, None, None] for each in (self.mean, self.std))
        return (self.scale * (np.flip(values, -3) if self.bgr else values) - mean) / std


class Drawing(Picture):
    """Ink of any colour becomes 0 to 1, light on dark, and is cropped, scaled and centred."""

    kind: Literal["drawing"] = "drawing"
    fill: float = Field(20 / 28, ge=0.1, le=1)
    """The share of the input's side that the ink spans."""

    def from_picture(self, picture: Image.Image, shape: Shape, centre: bool) -> Prepared:
        ink, frame = prepare_drawing(picture, shape[1:], self.fill, centre)
        values = self.normalise(np.broadcast_to(ink, shape))
        return Prepared(values, frame.placement(picture, shape[1:]))


class Photo(Picture):
    """The middle is cut out and scaled."""

    kind: Literal["photo"] = "photo"
    crop: float = Field(1, ge=0.1, le=1)
    """The share of the shorter side that is kept."""

    def from_picture(self, picture: Image.Image, shape: Shape, centre: bool) -> Prepared:
        values, frame = prepare_photo(picture, shape, self.crop)
        return Prepared(self.normalise(values), frame.placement(picture, shape[1:]))


class Sound(Kind):
    """The loudest second becomes a spectrogram from 0 to 1, with a channel for each band of pitch."""

    bounded = True

    kind: Literal["sound"] = "sound"

    def check(self, shape: Shape) -> None:
        if len(shape) != 2 or shape[0] > sound.FRAME // 2 or shape[1] > sound.RATE:
            most = f"{sound.FRAME // 2} bands and {sound.RATE:,} moments"
            raise _misfit(f"sound needs bands and moments, at most {most}", shape)

    def from_file(self, file: bytes, shape: Shape, centre: bool) -> Prepared:
        take_time()
        return self.from_wave(sound.read_sound(file), shape)

    def from_wave(self, wave: Array, shape: Shape) -> Prepared:
        second = sound.loudest_second(wave)
        return Prepared(sound.spectrogram(second, shape), shown={"wave": second.astype(np.float32)})


class Text(Kind):
    """Each word becomes its number: 0 for none, 1 for an unknown one, then as in `vocabulary`."""

    kind: Literal["text"] = "text"
    vocabulary: Items[Name] = Field(max_length=100_000)
    stem: int = Field(100, ge=1, le=100)
    """Only this many letters of a word count, so that "disappoints" is "disappointed" too."""

    def check(self, shape: Shape) -> None:
        if len(shape) != 2 or shape[0] != 1:
            raise _misfit("text needs one row of words' numbers", shape)

    def from_text(self, sentence: str, shape: Shape) -> Prepared:
        words = text.split_words(sentence)
        values = text.number_words([word[: self.stem] for word in words], self.vocabulary, shape[1])
        return Prepared(
            values, shown={"words": words[: shape[1]], "unread": len(words[shape[1] :])}
        )


class Game(Kind):
    """The last frames of a game of Catch. The outputs are the values of its three actions."""

    bounded = True

    kind: Literal["game"] = "game"

    def check(self, shape: Shape) -> None:
        if shape != catch.SHAPE:
            raise _misfit(f"Catch has {show_shape(catch.SHAPE)} frames", shape)


Preparation = Annotated[Drawing | Photo | Sound | Text | Game | Values, Field(discriminator="kind")]


def _misfit(need: str, shape: Shape) -> InputError:
    return InputError(f"preparation: {need}, but input_shape is {show_shape(shape)}")


def is_picture_shape(shape: Shape) -> bool:
    return len(shape) == 3 and shape[0] in (1, 3)


def value_range(preparation: Kind, shape: Shape) -> tuple[float, float]:
    """The lowest and highest value that a prepared input holds."""
    ends = np.array([0, 1], np.float32).reshape(2, *(1 for _ in shape))
    prepared = preparation.normalise(ends)
    return float(prepared.min()), float(prepared.max())

"""Filters and pooling on real pictures."""

from functools import cache
from typing import Annotated, Literal

import numpy as np
from fastapi import Body
from pydantic import Field

from cnncore import InputError, conv
from cnncore.arrays import Array, show_shape
from cnncore.checks import require_finite, whole
from cnncore.classics import tolerance

from ..api.answers import Answer, Encoding
from ..api.routing import api_router
from ..built_in import DEFAULT_MODEL, built_in_models
from ..datasets import built_in_datasets
from ..inputs.preparation import Photo
from ..pages import STATIC
from ..schema import Index, Numbers, Schema
from .answers import TAG, answer
from .measuring import measured

router = api_router(TAG)

PHOTO_SIDE = 200
LONGEST_KERNEL = 11
DIGITS_MEASURED = 100


class PhotoRequest(Schema):
    photo: Literal["astronaut", "brick", "camera", "chelsea", "coffee", "rocket"] = "camera"
    kernel: Numbers
    """(rows, columns) for the grey photo, or (3, rows, columns) for red, green and blue."""
    encoding: Encoding = "json"


class ToleranceRequest(Schema):
    kind: Literal["shift", "scale", "slant"] = "shift"
    """Pixels to the right, per cent smaller, or degrees."""
    pool: int = Field(2, ge=1, le=10, strict=True)
    """The side of the pooling window."""


class DisturbanceRequest(ToleranceRequest):
    level: int = Field(1, ge=0, le=6, strict=True)
    """Which of the curves' `amounts` to disturb it by."""
    index: Index = Field(0, lt=DIGITS_MEASURED)
    """Which of MNIST's test digits."""
    channel: Index = 0
    encoding: Encoding = "json"


@router.post("/photo")
def photo(request: Annotated[PhotoRequest, Body(examples=[{"kernel": [[-1, 0, 1]]}])]) -> Answer:
    """Slide a kernel over a bundled photo. In colour, `partial_maps` has each channel's share."""
    kernel = request.kernel[None] if request.kernel.ndim == 2 else request.kernel
    if kernel.ndim != 3 or len(kernel) not in (1, 3) or max(kernel.shape) > LONGEST_KERNEL:
        raise InputError(
            f"kernel must be one matrix, or three for colour, of at most {LONGEST_KERNEL} rows "
            f"and columns, not {show_shape(request.kernel.shape)}"
        )
    x = _photo(request.photo, len(kernel))
    shares = np.array([conv(*pair).output for pair in zip(x, kernel, strict=True)])
    with np.errstate(over="ignore"):
        output = shares.sum(axis=0)
    require_finite("the output", output)
    partial_maps = shares if len(shares) > 1 else None
    return answer({"input": x, "partial_maps": partial_maps, "output": output}, request.encoding)


@router.post("/tolerance")
async def tolerance_curves(
    request: Annotated[ToleranceRequest, Body(examples=[{"kind": "shift", "pool": 4}])],
) -> Answer:
    """How much the features of 100 test digits change at each of `amounts`, by way of pooling.

    The features are the default model's first filters, without bias, and a ReLU. A change is
    ‖after − before‖ / max(‖before‖, ‖after‖).
    """
    changes = await measured(_curves, request.kind, request.pool)
    amounts = tolerance.AMOUNTS[request.kind]
    return answer({"digits": DIGITS_MEASURED, "amounts": amounts, "changes": changes})


@router.post("/tolerance/digit")
def tolerance_digit(
    request: Annotated[DisturbanceRequest, Body(examples=[{"kind": "slant", "level": 4}])],
) -> Answer:
    """One digit's `pictures` before and after, one filter's `maps`, and all filters' `changes`."""
    channel = whole("channel", request.channel, 0, len(_filters()) - 1)
    digit = _digits()[[request.index]]
    amount = tolerance.AMOUNTS[request.kind][request.level]
    pictures = np.concatenate([digit, tolerance.disturbed(digit, request.kind, amount)])
    features = tolerance.features(pictures, _filters(), request.pool)
    content = {
        "pictures": pictures[:, 0],
        "maps": {mode: maps[:, channel] for mode, maps in features.items()},
        "changes": {mode: tolerance.change(maps[:1], maps[1:]) for mode, maps in features.items()},
    }
    return answer(content, request.encoding)


@cache
def _photo(name: str, channels: int) -> Array:
    file = (STATIC / "photos" / f"{name}.jpg").read_bytes()
    return Photo().from_file(file, (channels, PHOTO_SIDE, PHOTO_SIDE), centre=True).values


@cache
def _digits() -> Array:
    digits, _ = built_in_datasets()["mnist"].examples("test").take(slice(DIGITS_MEASURED))
    return tolerance.framed(digits)


def _filters() -> Array:
    return built_in_models()[DEFAULT_MODEL].network.parameters["conv1"]["weight"]


def _curves(kind: str, pool: int) -> dict[str, list[float]]:
    return tolerance.curves(_digits(), _filters(), pool, kind)

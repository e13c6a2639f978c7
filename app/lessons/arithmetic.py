"""Convolution and pooling with the working shown."""

from math import prod
from typing import Annotated, Any

from fastapi import Body
from pydantic import Field

from cnncore import InputError
from cnncore.classics import worked
from cnncore.layers.conv import Conv
from cnncore.ops import Operation

from ..api.answers import Answer
from ..api.ops import EXAMPLE_INPUT, ConvRequest, OperationRequest, PoolRequest
from ..api.routing import api_router
from ..schema import Schema
from .answers import SMALLER, TAG, WORKED, answer

router = api_router(TAG)

Convolution = Annotated[
    ConvRequest, Body(examples=[{"input": EXAMPLE_INPUT, "kernel": [[2, 2], [1, 2]]}])
]
Count = Annotated[int, Field(ge=1, le=4096, strict=True)]


class LayerSize(Schema):
    side: Count
    """The input is side × side."""
    channels: Count
    filters: Count
    kernel: Count


@router.post("/conv")
def conv(request: Convolution) -> Answer:
    """`/ops/conv`, with its working.

    `windows` (stops, taps) and `unread` index one channel of the `padded` input. `laid` (filters,
    channels, taps) times `patches` (channels, stops, taps) is `products`, which add up to
    `partial_maps` (filters, channels, ...).
    """
    operation = request.operation()
    results = _run(request, operation)
    return answer(results | worked.conv_working(operation), request.encoding)


@router.post("/pool")
def pool(
    request: Annotated[PoolRequest, Body(examples=[{"input": EXAMPLE_INPUT, "kernel": 2}])],
) -> Answer:
    """`/ops/pool` on one channel, with `windows`, `patches`, and where each is `largest`.

    A max pool's padding, −∞, is null in `patches`.
    """
    _require_one_channel(request)
    operation = request.operation()
    results = _run(request, operation)
    return answer(results | worked.pool_working(operation, request.mode), request.encoding)


@router.post("/matrix")
def matrix(request: Convolution) -> Answer:
    """A one-channel convolution as the `matrix` of a dense layer, before bias and padding's constant.

    `shared` gives each entry's flat index in the kernel, or −1 where there is no connection.
    `product` is the matrix times the flattened input.
    """
    _require_one_channel(request)
    operation = request.operation()
    WORKED.check(operation.graph.output_size * request.input.size, "the matrix has", SMALLER)
    return answer(_run(request, operation) | worked.as_matrix(operation), request.encoding)


@router.post("/weight-counts")
def weight_counts(
    size: Annotated[
        LayerSize, Body(examples=[{"side": 28, "channels": 1, "filters": 6, "kernel": 5}])
    ],
) -> Answer:
    """How many weights a layer needs when `dense`, when `local`, and when also `shared`."""
    layer = Conv((size.channels, size.side, size.side), filters=size.filters, kernel=size.kernel)
    # JSON's writer takes whole numbers of at most 64 bits.
    counts = {k: n if n < 2**63 else float(n) for k, n in worked.weight_counts(layer).items()}
    return answer({"output_shape": layer.output_shape, **counts})


def _run(request: OperationRequest, operation: Operation) -> dict[str, Any]:
    graph, window = operation.graph, worked.window_of(operation)
    channels = graph.input_shape[0]
    WORKED.check(channels * prod(window.padded), "the padded input has", SMALLER)
    WORKED.check(channels * graph.output_size * window.taps, "the working has", SMALLER)
    results = vars(operation.run(request.output_gradient))
    return {**results, "padded": window.padded, "padding": window.padding, **worked.stops(window)}


def _require_one_channel(request: OperationRequest) -> None:
    if request.channels:
        raise InputError("channels: this route works on one channel; leave the field out")

"""The ECE 417 network on numbers of your own."""

from typing import Annotated, Any, Literal

from fastapi import Body
from pydantic import Field

from cnncore import InputError
from cnncore.arrays import show_shape
from cnncore.checks import blame
from cnncore.classics import by_hand
from cnncore.insight.routing import Fate

from ..api.answers import Answer
from ..api.routing import api_router
from ..limits import Limit
from ..schema import Index, Numbers, Schema
from .answers import SMALLER, TAG, WORKED, answer

router = api_router(TAG)

CHECKED_WEIGHTS = Limit(150, "weights")
"""Each is checked by running the network twice more."""
EXAMPLE = {
    "examples": [{"input": [[[1, 2, 0], [0, 1, 3], [2, 0, 1]]], "target": 1}],
    "u": [[[[1, 0], [0, -1]]]],
    "v": [[0.5], [-0.5]],
    "rate": 0.1,
}


class Example(Schema):
    input: Numbers
    """(channels, rows, columns)"""
    target: Index


class ConvNetRequest(Schema):
    examples: list[Example] = Field(min_length=1, max_length=4)
    u: Numbers
    """The filters: (filters, channels, rows, columns)."""
    v: Numbers | None = None
    """The output layer's matrix V: (classes, values of y). Without it, the answer ends at y."""
    pool: int = Field(2, strict=True)
    flip: bool = True
    """The lecture convolves. Without the flip, the layer cross-correlates."""
    loss: Literal["cross_entropy", "squared_error"] = "cross_entropy"
    rate: float | None = Field(None, ge=0, le=1e6)
    """Given a learning rate, the answer adds each example's gradients and the `update`."""


@router.post("/convnet")
def convnet(request: Annotated[ConvNetRequest, Body(examples=[EXAMPLE])]) -> Answer:
    """Convolution, ReLU, max pooling and a softmax classifier, with every number on the way.

    Each example's `fates` holds, for every cell of `a`, an index into `fate_names`.
    """
    inputs = [example.input for example in request.examples]
    targets = [example.target for example in request.examples]
    if len({x.shape for x in inputs}) > 1:
        shapes = " and ".join(show_shape(x.shape) for x in inputs)
        raise InputError(f"the examples are {shapes}; give them all the same shape")
    if request.rate is not None and request.v is None:
        raise InputError("rate: there is no loss to lower without the output layer; give v")
    graph = by_hand.architecture(inputs[0].shape, request.u, request.v, request.pool, request.flip)
    CHECKED_WEIGHTS.check(request.u.size, "the filters have", SMALLER)
    WORKED.check(graph.footprint + graph.parameter_count, "the network holds", SMALLER)
    network = by_hand.with_weights(graph, request.u, request.v)

    examples: list[dict[str, Any]] = []
    for number, example in enumerate(request.examples, 1):
        with blame(f"example {number}"):
            trace = network.trace(example.input)
            examples.append(by_hand.features(trace))
            if request.v is not None:
                examples[-1] |= by_hand.classification(trace, example.target)
            if request.rate is not None:
                examples[-1] |= by_hand.backwards(trace, example.target, request.loss)
    content: dict[str, Any] = {"examples": examples, "fate_names": [f.name.lower() for f in Fate]}
    if request.rate is not None:
        with blame("after the update"):
            content["update"] = by_hand.descend(
                network, inputs, targets, request.loss, request.rate
            )
    return answer(content)

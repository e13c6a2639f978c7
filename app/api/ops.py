"""One convolution or pooling on arrays of your own, for checking homework."""

from math import prod
from typing import Annotated, Literal

from fastapi import Body
from pydantic import Field, StrictInt

from cnncore.ops import Operation, convolution, pooling

from .. import limits
from ..apart import LARGEST_LIGHT_MEMORY, move_apart
from ..schema import Items, Numbers, Schema
from .answers import Answer, Encoding, afford_answer, tensor
from .routing import api_router

router = api_router("Operations")

PerAxis = StrictInt | Items[StrictInt]
Padding = StrictInt | Literal["valid", "same", "full"] | Items[StrictInt | Items[StrictInt]]
EXAMPLE_INPUT = [[3, 9, 2, 4], [7, 7, 3, 1], [0, 3, 6, 9], [8, 1, 2, 0]]


class OperationRequest(Schema):
    input: Numbers
    """1 to 3 spatial axes."""
    padding: Padding = 0
    channels: bool = False
    """Whether the input's first axis holds channels."""
    output_gradient: Numbers | None = None
    """The gradient by the output. The answer then has the other gradients too."""
    encoding: Encoding = "json"

    def answer(self, operation: Operation) -> Answer:
        graph = operation.graph
        limits.check_graph(graph)
        size = 2 * (graph.output_size + prod(graph.input_shape))
        afford_answer(size, self.encoding, "use less padding or a larger stride")
        if graph.footprint > LARGEST_LIGHT_MEMORY:
            move_apart()
        arrays = vars(operation.run(self.output_gradient)).items()
        return Answer(
            {key: tensor(array, self.encoding) for key, array in arrays if array is not None}
        )


class ConvRequest(OperationRequest):
    kernel: Numbers
    """With `channels`, (out, in, ...). With fewer axes than the input, it slides along the last."""
    stride: PerAxis = 1
    pad_value: float = 0
    dilation: PerAxis = 1
    bias: Numbers = Field(0, validate_default=True)
    flip: bool = False
    """Reverse the kernel, for true convolution rather than cross-correlation."""

    def operation(self) -> Operation:
        names = {"stride", "padding", "pad_value", "dilation", "flip", "channels"}
        return convolution(
            self.input, self.kernel, bias=self.bias, **self.model_dump(include=names)
        )


class PoolRequest(OperationRequest):
    kernel: PerAxis
    stride: PerAxis | None = None
    """Default: the kernel."""
    mode: Literal["max", "avg"] = "max"

    def operation(self) -> Operation:
        names = {"kernel", "stride", "padding", "mode", "channels"}
        return pooling(self.input, **self.model_dump(include=names))


@router.post("/ops/conv")
def conv(
    request: Annotated[
        ConvRequest, Body(examples=[{"input": EXAMPLE_INPUT, "kernel": [[2, 2], [1, 2]]}])
    ],
) -> Answer:
    """Slide a kernel over an array."""
    return request.answer(request.operation())


@router.post("/ops/pool")
def pool(
    request: Annotated[PoolRequest, Body(examples=[{"input": EXAMPLE_INPUT, "kernel": 2}])],
) -> Answer:
    """Take the maximum or the mean of each window. A max pool also gives its `selection`."""
    return request.answer(request.operation())

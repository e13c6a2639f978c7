"""One convolution or one pooling on plain arrays, without building a network by hand."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Parameters, Shape, show_shape
from .checks import InputError, one_of, real_array
from .graph import INPUT, Graph
from .network import Network
from .window import Padding, PerAxis


@dataclass(frozen=True)
class Result:
    """The gradients are there when an `output_gradient` was given."""

    output: Array
    selection: Array | None = None
    input_gradient: Array | None = None
    kernel_gradient: Array | None = None
    bias_gradient: Array | None = None


@dataclass(frozen=True)
class Operation:
    """A one-layer network and its input, with the shapes in which the caller gave them."""

    graph: Graph
    x: Array
    parameters: Parameters
    channels: bool

    def run(self, output_gradient: ArrayLike | None = None) -> Result:
        name = self.graph.output
        shapes = self.graph.nodes[name].learned
        parameters = {
            key: np.broadcast_to(values, shapes[key])
            if key == "bias"
            else values.reshape(shapes[key])
            for key, values in self.parameters.items()
        }
        network = Network(self.graph, {name: parameters} if parameters else {}).astype(self.x.dtype)
        trace = network.trace(self.x)
        output, selection = self._as_given(trace.output), trace.selections.get(name)
        selection = None if selection is None else self._as_given(selection)
        if output_gradient is None:
            return Result(output, selection)
        upstream = real_array("output_gradient", output_gradient, output.shape)
        gradients = trace.backward_from(upstream.reshape(trace.output.shape))
        input_gradient = self._as_given(gradients.activations[INPUT])
        if not parameters:
            return Result(output, selection, input_gradient)
        weight, bias = gradients.parameters[name]["weight"], gradients.parameters[name]["bias"]
        kernel_gradient = weight.reshape(self.parameters["weight"].shape)
        return Result(output, None, input_gradient, kernel_gradient, self._as_given(bias))

    def _as_given(self, array: Array) -> Array:
        return array if self.channels else array[0, ...]


def convolution(
    x: ArrayLike,
    kernel: ArrayLike,
    *,
    stride: PerAxis = 1,
    padding: Padding = 0,
    pad_value: float = 0,
    dilation: PerAxis = 1,
    bias: ArrayLike = 0,
    flip: bool = False,
    channels: bool = False,
) -> Operation:
    """Describe a convolution. With `channels`, x is (C, ...) and the kernel (out, in, ...)."""
    x, weight = real_array("input", x), real_array("kernel", kernel)
    shape = _with_channels(x, channels)
    weight_shape = weight.shape if channels else (1, 1, *weight.shape)
    taps = list(weight_shape[2:])
    if not 1 <= len(taps) < len(shape) or weight_shape[1] != shape[0]:
        start = f"(filters, {shape[0]}) and then " if channels else ""
        raise InputError(
            f"kernel is {show_shape(weight.shape)}, but this input needs {start}"
            f"at least 1 and at most {len(shape) - 1} spatial axes"
        )
    filters, biases = weight_shape[0], real_array("bias", bias)
    if biases.shape not in [(), (filters,)]:
        raise InputError(
            f"bias must be one number per filter ({filters}), not {show_shape(biases.shape)}"
        )
    window = _along_last_axes(
        len(shape) - 1, taps, stride=stride, padding=padding, dilation=dilation
    )
    layer = {"type": "conv", "filters": filters, "pad_value": pad_value, "flip": flip, **window}
    graph = Graph({"input_shape": shape, "layers": [{"name": "conv", **layer}]})
    return Operation(graph, x, {"weight": weight, "bias": biases}, channels)


def pooling(
    x: ArrayLike,
    kernel: PerAxis,
    *,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    mode: str = "max",
    channels: bool = False,
) -> Operation:
    """Describe a pooling. `mode` is "max" or "avg"."""
    x = real_array("input", x)
    shape = _with_channels(x, channels)
    taps = list(kernel) if isinstance(kernel, list | tuple) else [kernel] * (len(shape) - 1)
    steps = taps if stride is None else stride
    window = _along_last_axes(len(shape) - 1, taps, stride=steps, padding=padding)
    layer = {"name": "pool", "type": one_of("mode", mode, ["max", "avg"]) + "_pool", **window}
    return Operation(Graph({"input_shape": shape, "layers": [layer]}), x, {}, channels)


def conv(
    x: ArrayLike, kernel: ArrayLike, output_gradient: ArrayLike | None = None, **options: Any
) -> Result:
    """Run a convolution. The options are those of `convolution`."""
    return convolution(x, kernel, **options).run(output_gradient)


def pool(
    x: ArrayLike, kernel: PerAxis, output_gradient: ArrayLike | None = None, **options: Any
) -> Result:
    """Run a pooling. The options are those of `pooling`."""
    return pooling(x, kernel, **options).run(output_gradient)


def _with_channels(x: Array, channels: bool) -> Shape:
    shape = x.shape if channels else (1, *x.shape)
    if not 2 <= len(shape) <= 4:
        axes = "a channel axis and then " if channels else ""
        raise InputError(f"input needs {axes}1 to 3 spatial axes, but is {show_shape(x.shape)}")
    return shape


def _along_last_axes(axes: int, taps: list[Any], **options: Any) -> dict[str, Any]:
    """Extend a short kernel with 1s. It neither skips nor pads the axes that it lacks."""
    missing = axes - len(taps)
    window = {"kernel": [1] * missing + taps}
    for name, value in options.items():
        each = [value] * len(taps) if isinstance(value, int) else value
        if isinstance(each, list | tuple) and len(each) == len(taps):
            each = [0 if name == "padding" else 1] * missing + list(each)
        window[name] = each
    return window

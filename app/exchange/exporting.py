"""From a model to an ONNX file: the table of what each layer type is written as."""

from collections.abc import Callable
from importlib.metadata import version
from math import prod
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from cnncore import Network
from cnncore.arrays import Array, Shape
from cnncore.checks import LARGEST_FLOAT32
from cnncore.graph import INPUT, Node
from cnncore.window import PADDING, Window

from ..datasets import built_in_datasets
from ..model import Card
from .notes import PRODUCER, Notes

OPSET, IR_VERSION = 20, 9


class Writer:
    """Collects nodes and constants. A layer's main node takes the layer's name."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.tensors = {INPUT: INPUT}
        """By layer, the tensor that holds its output."""

    def node(self, operator: str, *inputs: str | Array, name: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], name, **attributes))
        return output

    def _constant(self, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def inputs(self, node: Node) -> list[str]:
        return [self.tensors[source] for source in node.inputs]

    def weights(self, node: Node) -> list[Array]:
        return [self.network.parameters[node.name][key] for key in node.layer.parameter_shapes]

    def layer(self, node: Node, operator: str, *more: Array, **attributes: Any) -> str:
        return self.node(operator, *self.inputs(node), *more, name=node.name, **attributes)

    def reshaped(self, x: str, shape: Shape, name: str = "") -> str:
        return self.node("Reshape", x, np.array([-1, *shape], np.int64), name=name)

    def padded(self, x: str, window: Window, value: float, name: str = "") -> str:
        pads, axes = np.array(_pads(window), np.int64), np.arange(len(window.size), dtype=np.int64)
        return self.node("Pad", x, pads, _number(value), axes + 2, name=name)


Write = Callable[[Writer, Node], str]


def _number(value: float) -> Array:
    return np.array(value, np.float32)


def _window(node: Node) -> Window:
    assert node.layer.window
    return node.layer.window


def _pads(window: Window) -> list[int]:
    return [sides[end] for end in (0, 1) for sides in window.padding]


def _geometry(window: Window) -> dict[str, Any]:
    return {
        "kernel_shape": window.kernel,
        "strides": window.stride,
        "dilations": window.dilation,
        "pads": _pads(window),
    }


def _along_channels(values: Array, node: Node) -> Array:
    return values.reshape(-1, *(1 for _ in node.layer.output_shape[1:]))


def _plain(operator: str, **attributes: str) -> Write:
    """Each keyword is an attribute, and names the option that it comes from."""
    return lambda writer, node: writer.layer(
        node, operator, **{key: float(node.options[option]) for key, option in attributes.items()}
    )


def _conv(writer: Writer, node: Node) -> str:
    (x,), (weight, *bias), window = writer.inputs(node), writer.weights(node), _window(node)
    if node.options["flip"]:
        weight = np.flip(weight, tuple(range(2, weight.ndim)))
    if node.options["pad_value"]:
        x, window = writer.padded(x, window, node.options["pad_value"]), window.after_padding
    groups = node.options["groups"]
    return writer.node("Conv", x, weight, *bias, name=node.name, group=groups, **_geometry(window))


def _pads_widely(window: Window) -> bool:
    """onnxruntime's pools refuse padding as wide as the kernel, so that takes a node of its own."""
    return any(max(sides) >= k for sides, k in zip(window.padding, window.kernel, strict=True))


def _max_pool(writer: Writer, node: Node) -> str:
    (x,), window = writer.inputs(node), _window(node)
    if _pads_widely(window):
        x, window = writer.padded(x, window, -LARGEST_FLOAT32), window.after_padding
    return writer.node("MaxPool", x, name=node.name, **_geometry(window))


def _avg_pool(writer: Writer, node: Node) -> str:
    window, counts_padding = _window(node), node.options["count_padding"]
    if not _pads_widely(window):
        return writer.layer(
            node, "AveragePool", count_include_pad=int(counts_padding), **_geometry(window)
        )
    x = writer.padded(writer.inputs(node)[0], window, 0)
    mean = writer.node("AveragePool", x, name=node.name, **_geometry(window.after_padding))
    if counts_padding:
        return mean
    cells = (window.sources != PADDING).reshape(window.taps, *window.output).sum(axis=0)
    return writer.node("Mul", mean, (window.taps / np.maximum(cells, 1)).astype(np.float32))


def _dense(writer: Writer, node: Node) -> str:
    (x,) = writer.inputs(node)
    vector = x if len(node.layer.input_shape) == 1 else writer.node("Flatten", x)
    return writer.node("Gemm", vector, *writer.weights(node), name=node.name, transB=1)


def _over_all_values(operator: str) -> Write:
    def write(writer: Writer, node: Node) -> str:
        shape = node.layer.output_shape
        if prod(shape) == shape[0]:
            return writer.layer(node, operator, axis=1)
        vector = writer.node("Flatten", *writer.inputs(node))
        return writer.reshaped(writer.node(operator, vector, name=node.name, axis=1), shape)

    return write


def _multiply(writer: Writer, node: Node) -> str:
    (maps, factors), shape = writer.inputs(node), node.layer.output_shape
    if writer.network.graph.shapes[node.inputs[1]] != shape:
        factors = writer.reshaped(factors, (shape[0], *(1 for _ in shape[1:])))
    return writer.node("Mul", maps, factors, name=node.name)


def _scale(writer: Writer, node: Node) -> str:
    weight, bias = (_along_channels(values, node) for values in writer.weights(node))
    return writer.node("Add", writer.layer(node, "Mul", weight), bias)


def _embedding(writer: Writer, node: Node) -> str:
    row = writer.node("Squeeze", *writer.inputs(node), np.array([1], np.int64))
    words = writer.node("Cast", row, to=onnx.TensorProto.INT64)
    vectors = writer.node("Gather", writer.weights(node)[0].T, words, name=node.name)
    return writer.node("Transpose", vectors, perm=[0, 2, 1])


WRITERS: dict[str, Write] = {
    "conv": _conv,
    "max_pool": _max_pool,
    "avg_pool": _avg_pool,
    "global_max_pool": _plain("GlobalMaxPool"),
    "global_avg_pool": _plain("GlobalAveragePool"),
    "pad": lambda writer, node: writer.padded(
        writer.inputs(node)[0], _window(node), node.options["value"], node.name
    ),
    "flatten": _plain("Flatten"),
    "reshape": lambda writer, node: writer.reshaped(
        writer.inputs(node)[0], node.layer.output_shape, node.name
    ),
    "dense": _dense,
    "embedding": _embedding,
    "softmax": _over_all_values("Softmax"),
    "log_softmax": _over_all_values("LogSoftmax"),
    "dropout": lambda writer, node: writer.layer(node, "Dropout", _number(node.options["rate"])),
    "batch_norm": lambda writer, node: writer.layer(
        node, "BatchNormalization", *writer.weights(node), epsilon=float(node.options["epsilon"])
    ),
    "scale": _scale,
    "add": _plain("Sum"),
    "multiply": _multiply,
    "concat": lambda writer, node: writer.layer(node, "Concat", axis=1),
    "relu": _plain("Relu"),
    "tanh": _plain("Tanh"),
    "sigmoid": _plain("Sigmoid"),
    "leaky_relu": _plain("LeakyRelu", alpha="slope"),
    "prelu": lambda writer, node: writer.layer(
        node, "PRelu", _along_channels(writer.weights(node)[0], node)
    ),
    "elu": _plain("Elu", alpha="alpha"),
    "softplus": _plain("Softplus"),
    "hard_swish": _plain("HardSwish"),
    "erf": _plain("Erf"),
    "power": lambda writer, node: writer.layer(node, "Pow", _number(node.options["exponent"])),
    "gelu": lambda writer, node: writer.layer(
        node, "Gelu", approximate="tanh" if node.options["approximate"] else "none"
    ),
    "clip": lambda writer, node: writer.layer(
        node, "Clip", _number(node.options["low"]), _number(node.options["high"])
    ),
}


def export_model(card: Card, network: Network) -> bytes:
    """The graph takes a batch of prepared inputs. How to prepare them goes in the metadata."""
    graph, writer = network.graph, Writer(network)
    for name, node in graph.nodes.items():
        writer.tensors[name] = WRITERS[node.layer.type](writer, node)
    writer.nodes[-1].output[0] = "output"
    ends = [
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", *shape])]
        for name, shape in [(INPUT, graph.input_shape), ("output", graph.shapes[graph.output])]
    ]
    model = helper.make_model(
        helper.make_graph(writer.nodes, card.name, ends[0], ends[1], writer.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name=PRODUCER,
        producer_version=version("convscope"),
    )
    # A user's data set is found by an id that should not travel with the file.
    dataset = card.dataset if card.dataset in built_in_datasets() else None
    notes = Notes(
        name=card.name, preparation=card.preparation, classes=card.classes, dataset=dataset
    )
    helper.set_model_props(model, {PRODUCER: notes.model_dump_json()})
    return model.SerializeToString()

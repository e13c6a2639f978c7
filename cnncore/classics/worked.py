"""A convolution or a pooling with its working shown: every stop of the window, and the matrix."""

from math import prod

import numpy as np

from ..arrays import Array
from ..layers.conv import Conv
from ..layers.sliding import Sliding
from ..ops import Operation
from ..window import PADDING, Window

NO_WEIGHT = -1


def window_of(operation: Operation) -> Window:
    layer = operation.graph.nodes[operation.graph.output].layer
    assert isinstance(layer, Sliding)
    return layer.window


def stops(window: Window) -> dict[str, Array]:
    """`windows` (stops, taps) and `unread` hold flat indices into one channel of the padded input."""
    windows = window.after_padding.sources.reshape(window.taps, -1).T
    return {"windows": windows, "unread": np.setdiff1d(np.arange(prod(window.padded)), windows)}


def conv_working(operation: Operation) -> dict[str, Array]:
    """What `output` adds up, for filters F and channels C.

    `laid` (F, C, taps) is the kernel as it lies on the input, `patches` (C, stops, taps) what it
    covers, `products` (F, C, stops, taps) the two multiplied, and `partial_maps` (F, C, *output)
    their sums.
    """
    layer = _conv_of(operation)
    x = operation.x.reshape(*layer.input_shape, 1)
    patches = _patches(layer.window, x, layer.pad_value)
    laid = operation.parameters["weight"].reshape(-1, len(x), layer.window.taps)
    laid = laid[..., ::-1] if layer.flip else laid
    with np.errstate(over="ignore", invalid="ignore"):
        products = laid[:, :, None] * patches
        partial_maps = products.sum(axis=-1).reshape(*laid.shape[:2], *layer.window.output)
    return {"laid": laid, "patches": patches, "products": products, "partial_maps": partial_maps}


def pool_working(operation: Operation, mode: str) -> dict[str, Array]:
    """For one channel: `patches` (stops, taps), and where they hold their maximum (`largest`)."""
    window = window_of(operation)
    x = operation.x.reshape(1, *window.size, 1)
    if mode == "avg":
        return {"patches": _patches(window, x, 0)[0]}
    (patches,) = _patches(window, x, -np.inf)
    return {"patches": patches, "largest": patches == patches.max(axis=1, keepdims=True)}


def as_matrix(operation: Operation) -> dict[str, Array]:
    """A one-channel convolution as a dense layer's `matrix` (outputs, inputs).

    `shared` says which of the kernel's weights each entry is a copy of, or NO_WEIGHT.
    `product` is the matrix times the flattened input.
    """
    layer = _conv_of(operation)
    sources = layer.window.sources.reshape(layer.window.taps, -1)
    taps, outputs = np.nonzero(sources != PADDING)
    shared = np.full((sources.shape[1], operation.x.size), NO_WEIGHT)
    shared[outputs, sources[taps, outputs]] = layer.window.taps - 1 - taps if layer.flip else taps
    weights = operation.parameters["weight"].reshape(-1)
    matrix = np.where(shared == NO_WEIGHT, 0, weights[shared])
    product = matrix @ operation.x.reshape(-1).astype(np.float64)
    return {"shared": shared, "matrix": matrix, "product": product}


def weight_counts(layer: Conv) -> dict[str, int]:
    """The weights that give this layer's outputs when fully connected, local, and also shared."""
    outputs = prod(layer.output_shape)
    return {
        "dense": outputs * prod(layer.input_shape),
        "local": outputs * layer.inputs_per_group * layer.window.taps,
        "shared": prod(layer.parameter_shapes["weight"]),
    }


def _conv_of(operation: Operation) -> Conv:
    layer = operation.graph.nodes[operation.graph.output].layer
    assert isinstance(layer, Conv)
    return layer


def _patches(window: Window, x: Array, fill: float) -> Array:
    return window.unfold(x, fill).reshape(len(x), window.taps, -1).swapaxes(1, 2)

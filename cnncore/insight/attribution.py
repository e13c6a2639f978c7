"""Which parts of the input made a class's score? Each method gives a map of the input's size."""

from functools import partial
from math import prod

import numpy as np

from ..arrays import Array, Shape
from ..checks import InputError, one_of
from ..graph import INPUT, Graph
from ..network import Network
from ..trace import Trace
from ..window import PADDING, Window
from .fields import extents

COVERS_PER_SIDE = 7
LONGEST_ROW_COVERED_BY_CELL = 64


def _score_gradients(trace: Trace, target: int | None) -> dict[str, Array]:
    logits = trace.network.graph.logits
    upstream = np.zeros_like(trace.activations[logits])
    upstream.flat[trace.check_target(target)] = 1
    return trace.backward_from(upstream, logits, parameters=False).activations


def saliency(trace: Trace, target: int | None = None) -> Array:
    """How fast the score changes with each pixel: |∂score/∂x|, in the channel where it is largest."""
    steepness = np.abs(_score_gradients(trace, target)[trace.network.graph.first_with_slopes])
    return steepness.max(axis=0) if steepness.ndim > 1 else steepness


def grad_cam_layers(graph: Graph) -> list[str]:
    """The layers whose maps can be laid over the input. The last is the usual choice."""
    placed = extents(graph, main_path=True)
    names = [n for n in graph.ancestry(graph.logits) if placed[n] and prod(graph.shapes[n][1:]) > 1]
    return [n for n in names if n != INPUT and graph.nodes[n].layer.wiring != "channelwise"]


def grad_cam(trace: Trace, target: int | None = None, layer: str | None = None) -> Array:
    """A layer's maps, each weighted by its mean gradient; the positive part of their sum."""
    graph = trace.network.graph
    if not (layers := grad_cam_layers(graph)):
        raise InputError("Grad-CAM needs a layer of maps, and this network has none; try saliency")
    layer = layers[-1] if layer is None else one_of("layer", layer, layers)
    maps, gradient = trace.activations[layer], _score_gradients(trace, target)[layer]
    weights = gradient.reshape(len(maps), -1).mean(axis=1)
    heat: Array = np.maximum(np.tensordot(weights, maps, axes=1), 0)

    # Each cell belongs at the middle of its receptive field, which a plain resize would miss.
    extent = extents(graph, main_path=True)[layer]
    for axis, (start, size, jump) in enumerate(zip(*extent or (), strict=True)):
        middles = start + (size - 1) / 2 + jump * np.arange(heat.shape[axis])
        spread = partial(_spread, middles, (size + 1) / 2, graph.input_shape[1 + axis])
        heat = np.apply_along_axis(spread, axis, heat)
    return heat.astype(maps.dtype)


def _spread(middles: Array, reach: float, pixels: int, line: Array) -> Array:
    """Interpolate between the middles, and fade to zero where the outermost fields end."""
    places = [middles[0] - reach, *middles, middles[-1] + reach]
    return np.interp(np.arange(pixels), places, [0, *line, 0])


def occlusion_window(input_shape: Shape) -> Window:
    """The cover: a seventh of each side, moving by half its size. In a short row, it is one cell."""
    size = input_shape[1:] or input_shape
    is_short_row = len(size) == 1 and prod(input_shape) <= LONGEST_ROW_COVERED_BY_CELL
    kernel = [1 if is_short_row else max(1, side // COVERS_PER_SIDE) for side in size]
    return Window.over(size, kernel, [max(1, side // 2) for side in kernel], "same")


def occlusion_drops(network: Network, x: Array, target: int, stops: range) -> Array:
    """How far the score falls when the input is zeroed under the cover, at some of its stops."""
    window = occlusion_window(x.shape)
    covered = np.repeat(x.reshape(1, -1, prod(window.size)), len(stops), axis=0)
    for example, stop in zip(covered, stops, strict=True):
        cells = window.cells_at(stop)
        example[:, cells[cells != PADDING]] = 0
    scores = network.logits(np.concatenate([x[None], covered.reshape(-1, *x.shape)]))[:, target]
    return scores[0] - scores[1:]


def occlusion_map(input_shape: Shape, drops: Array) -> Array:
    """Give each pixel the mean drop of the covers that hid it."""
    window = occlusion_window(input_shape)
    patches = np.broadcast_to(drops.reshape(*window.output, 1), (*window.kernel, *window.output, 1))
    mean: Array = window.fold(patches) / window.fold(np.ones_like(patches))
    return mean[..., 0]


def occlusion(trace: Trace, target: int | None = None) -> Array:
    """Hide each part in turn. Positive values mark parts that the score depends on."""
    x, target = trace.activations[INPUT], trace.check_target(target)
    stops = range(prod(occlusion_window(x.shape).output))
    return occlusion_map(x.shape, occlusion_drops(trace.network, x, target, stops))

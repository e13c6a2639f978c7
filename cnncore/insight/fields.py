"""Receptive fields: what a unit can read, what it did read, and what it can affect."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Shape, one_hot
from ..checks import blame, index_within
from ..graph import INPUT, Graph, Node
from ..trace import Trace

LARGEST_EXTENT = 2**53
"""Strides multiply, and beyond this neither JSON nor NumPy holds the product exactly."""


class Extent(NamedTuple):
    """A layer's fields in input cells, per spatial axis and before clipping at the borders."""

    start: Shape
    """Where the first unit's field starts. It is negative when that lies in padding."""
    size: Shape
    jump: Shape
    """How far apart the fields of neighbouring units are."""

    def corner(self, position: Sequence[int]) -> Shape:
        return tuple(int(n) for n in np.add(self.start, np.multiply(self.jump, position)))


def extents(graph: Graph, *, main_path: bool = False) -> dict[str, Extent | None]:
    """Each layer's extent, or None where units have no place on a regular grid.

    A factor for each whole map lets every unit read everything, without moving any of them.
    `main_path` leaves such factors out, to tell where units lie.
    """
    axes = len(graph.input_shape) - 1
    found = {INPUT: Extent((0,) * axes, (1,) * axes, (1,) * axes) if axes else None}
    for name, node in graph.nodes.items():
        size = node.layer.input_shape[1:]
        inputs = [each for each in node.inputs if not main_path or graph.shapes[each][1:] == size]
        sources = [extent for source in inputs if (extent := found[source])]
        found[name] = _through(node, sources) if len(sources) == len(inputs) else None
    return found


def _through(node: Node, sources: list[Extent]) -> Extent | None:
    window = node.layer.window
    if (window is None and node.layer.wiring != "cellwise") or len({e.jump for e in sources}) > 1:
        return None
    axes = []
    for axis, jump in enumerate(sources[0].jump):
        start = min(extent.start[axis] for extent in sources)
        size = max(extent.start[axis] + extent.size[axis] for extent in sources) - start
        if window:
            start -= window.padding[axis][0] * jump
            size += (window.span[axis] - 1) * jump
        axes.append((start, size, jump * (window.stride[axis] if window else 1)))
    is_exact = all(abs(cells) <= LARGEST_EXTENT for axis in axes for cells in axis)
    return Extent(*zip(*axes, strict=True)) if is_exact else None


def check_unit(graph: Graph, layer: str, unit: Sequence[int]) -> Shape:
    shape = graph.shape(layer)
    with blame(f"layer '{layer}'"):
        return index_within("unit", unit, shape)


def could_reach(graph: Graph, layer: str, unit: Sequence[int]) -> dict[str, Array]:
    """For the input and each layer that leads to a unit: a mask of the units wired to it."""
    return _walk_back(graph, layer, unit, None)


def did_reach(trace: Trace, layer: str, unit: Sequence[int]) -> dict[str, Array]:
    """Like `could_reach`, but only along paths through pooling winners and open ReLUs."""
    return _walk_back(trace.network.graph, layer, unit, trace)


def _walk_back(
    graph: Graph, layer: str, unit: Sequence[int], trace: Trace | None
) -> dict[str, Array]:
    masks = {layer: one_hot(graph.shape(layer), check_unit(graph, layer, unit))[..., None]}
    silencing = trace.network.edits if trace else {}
    for name, node in reversed(graph.nodes.items()):
        if name not in masks:
            continue
        mask = silencing[name](masks[name]) if name in silencing else masks[name]
        for source, port in node.ports:
            if trace and node.layer.gates:
                reached = node.layer.backward(trace.records[name], mask.astype(np.float32))[0] > 0
            else:
                reached = port.reach_back(mask)
            masks[source] = masks.get(source, False) | reached
    return {name: masks[name][..., 0] for name in graph.shapes if name in masks}


def strength(trace: Trace, layer: str, unit: Sequence[int]) -> dict[str, Array]:
    """The unit's derivative by the input and by each layer that leads to it."""
    graph = trace.network.graph
    upstream = one_hot(graph.shape(layer), check_unit(graph, layer, unit), np.float32)
    gradients = trace.backward_from(upstream, layer, parameters=False).activations
    return {name: gradients[name] for name in graph.ancestry(layer)}


def can_affect(graph: Graph, layer: str, unit: Sequence[int]) -> dict[str, Array]:
    """The reverse of `could_reach`: masks of every later unit that this one is wired to."""
    masks = {layer: one_hot(graph.shape(layer), check_unit(graph, layer, unit))[..., None]}
    for name, node in graph.nodes.items():
        reached = [port.reach_forward(masks[each]) for each, port in node.ports if each in masks]
        if reached:
            masks[name] = np.logical_or.reduce(reached)
    return {name: mask[..., 0] for name, mask in masks.items()}


def field_box(graph: Graph, layer: str, position: Sequence[int]) -> tuple[slice, ...]:
    """The part of the input, (C, *size), that holds the field of the units at one position."""
    extent = extents(graph)[layer]
    if extent is None:
        return (slice(None),)
    spans = zip(extent.corner(position), extent.size, strict=True)
    return (slice(None), *(slice(max(start, 0), max(start + size, 1)) for start, size in spans))

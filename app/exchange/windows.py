"""ONNX's convolution, pooling and padding, as layers."""

from math import ceil
from typing import Any

import numpy as np

from cnncore import InputError
from cnncore.arrays import Shape
from cnncore.window import Window

from .draft import Draft, Flow, laid_out
from .onnx_file import Operation

Geometry = dict[str, list[Any]]
"""A window's options, each with one entry for each spatial axis."""


def _geometry(op: Operation, size: Shape, kernel: list[int]) -> Geometry:
    axes = len(size)
    stride, dilation = op.get("strides", [1] * axes), op.get("dilations", [1] * axes)
    pads, mode = op.get("pads", [0] * 2 * axes), op.get("auto_pad", "NOTSET")
    padding = [[before, after] for before, after in zip(pads[:axes], pads[axes:], strict=True)]
    if mode.startswith("SAME"):
        same = Window.over(size, kernel, stride, "same", dilation).padding
        padding = [list(sides if mode == "SAME_UPPER" else sides[::-1]) for sides in same]
    return {"kernel": kernel, "stride": stride, "padding": padding, "dilation": dilation}


def _overhang(size: Shape, geometry: Geometry) -> list[int]:
    """The cells that ceil mode adds at each axis's end, for one more stop that starts on the input."""
    cells = []
    for n, kernel, stride, (before, after), dilation in zip(size, *geometry.values(), strict=True):
        room = before + n + after - (dilation * (kernel - 1) + 1)
        last_start = ceil(room / stride) * stride
        cells.append(last_start - room if last_start < before + n else 0)
    return cells


def _slide(draft: Draft, flow: Flow, layer_type: str, geometry: Geometry, **options: Any) -> Flow:
    """Add a sliding layer, without the idle axes that exporters give a signal to make it a picture."""
    channels, *size = flow.units.shape[1:]
    kernel = geometry.get("kernel", [1] * len(size))
    real = [
        axis
        for axis, n in enumerate(size)
        if (n, kernel[axis], geometry["padding"][axis]) != (1, 1, [0, 0])
    ]
    if not real or draft.shapes[flow.layer] != (channels, *(size[axis] for axis in real)):
        real = list(range(len(size)))
    narrowed: dict[str, Any] = {
        key: [values[axis] for axis in real] for key, values in geometry.items()
    }
    if weights := options.get("weights"):
        weight = weights["weight"]
        weights["weight"] = weight.reshape(*weight.shape[:2], *narrowed["kernel"])
    flow = laid_out(flow, flow.units.reshape(len(flow.units), channels, *(size[a] for a in real)))
    result = draft.add(layer_type, draft.as_declared(flow), **narrowed, **options)
    idle = [2 + axis for axis in range(len(size)) if axis not in real]
    return laid_out(result, np.expand_dims(result.units, idle))


def conv(draft: Draft, op: Operation) -> Flow:
    flow, weight, bias = op.inputs[0], op.constant(1), op.optional(2)
    return _slide(
        draft,
        flow,
        "conv",
        _geometry(op, flow.units.shape[2:], list(weight.shape[2:])),
        weights={"weight": weight} if bias is None else {"weight": weight, "bias": bias},
        filters=len(weight),
        groups=op.get("group", 1),
        bias=bias is not None,
    )


def _pool_geometry(op: Operation) -> tuple[Geometry, list[list[int]]]:
    """The window, and the padding that ceil mode adds to its own."""
    size = op.inputs[0].units.shape[2:]
    geometry = _geometry(op, size, op.get("kernel_shape"))
    overhang = _overhang(size, geometry) if op.get("ceil_mode") else [0] * len(size)
    return geometry, [[0, cells] for cells in overhang]


def max_pool(draft: Draft, op: Operation) -> Flow:
    geometry, overhang = _pool_geometry(op)
    geometry["padding"] = np.add(geometry["padding"], overhang).tolist()
    return _slide(draft, op.inputs[0], "max_pool", geometry)


def average_pool(draft: Draft, op: Operation) -> Flow:
    (geometry, overhang), flow = _pool_geometry(op), op.inputs[0]
    counts_padding = bool(op.get("count_include_pad", 0))
    if counts_padding and np.any(overhang):
        # The overhang never counts, so padding that does count must become part of the input.
        if np.any(geometry["padding"]):
            flow = _slide(draft, flow, "pad", {"padding": geometry["padding"]})
        geometry["padding"], counts_padding = overhang, False
    else:
        geometry["padding"] = np.add(geometry["padding"], overhang).tolist()
    counts_padding = counts_padding or not np.any(geometry["padding"])
    return _slide(draft, flow, "avg_pool", geometry, count_padding=counts_padding)


def pad(draft: Draft, op: Operation) -> Flow:
    flow, pads = op.inputs[0], op.get("pads", or_input=1)
    sides = np.zeros((flow.units.ndim, 2), int)
    sides[op.get("axes", slice(None), or_input=3)] = np.reshape(pads, (2, -1)).T
    if not sides.any():
        return flow
    if (mode := op.get("mode", "constant")) != "constant":
        raise InputError(f"its mode is {mode[:20]!r}, and only constant padding is supported")
    value = float(np.reshape(op.get("value", 0, or_input=2), ()))
    channel_axis = 1 if flow.in_order and not sides[1].any() else -1
    if sides[[0, channel_axis]].any():
        raise InputError("it pads the batch or the channels, and only maps can be padded")
    first = laid_out(flow, np.moveaxis(flow.units, channel_axis, 1))
    padding = np.delete(sides, [0, channel_axis], axis=0).tolist()
    padded = _slide(draft, first, "pad", {"padding": padding}, value=value)
    return laid_out(padded, np.moveaxis(padded.units, 1, channel_axis))


def whole_maps(draft: Draft, flow: Flow, layer_type: str, axes: list[int], keep: bool) -> Flow:
    """Reduce some axes of a tensor, which must between them cover each map exactly."""
    if flow.in_order and sorted(np.mod(axes, flow.units.ndim)) == [*range(2, flow.units.ndim)]:
        is_one_map_a_channel = draft.shapes[flow.layer][0] == flow.units.shape[1]
        if not is_one_map_a_channel or len(draft.shapes[flow.layer]) == 1:
            flow = draft.as_declared(flow)
    channels, count = draft.channels(flow), draft.shapes[flow.layer][0]
    lowest, highest = (end(channels, tuple(axes), keepdims=keep) for end in (np.min, np.max))
    if lowest.size != count or (lowest != highest).any():
        raise InputError("it reduces something other than whole maps, which no layer here does")
    return laid_out(draft.add(layer_type, flow), np.asarray(lowest))

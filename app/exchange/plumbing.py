"""The ONNX operators that need no layer: they rearrange a tensor, or compute a constant.

Exporters use them to work out shapes, and to bring weights into the order that a node wants.
"""

from collections.abc import Callable
from functools import reduce
from math import prod

import numpy as np
import onnx

from cnncore import InputError
from cnncore.arrays import Array

from ..limits import Limit
from .onnx_file import Operation

CONSTANT = Limit(16_000_000, "values")


def _afford(size: int) -> None:
    CONSTANT.check(size, "it would make a constant of", "export with constants folded")


def _reshape(x: Array, op: Operation) -> Array:
    sizes = op.get("shape", or_input=1)
    return x.reshape([size or x.shape[axis] for axis, size in enumerate(sizes)])


def _flatten(x: Array, op: Operation) -> Array:
    return x.reshape(prod(x.shape[: op.get("axis", 1)]), -1)


def _squeeze(x: Array, op: Operation) -> Array:
    axes = op.get("axes", or_input=1)
    return np.squeeze(x, None if axes is None else tuple(axes))


REARRANGEMENTS: dict[str, Callable[[Array, Operation], Array]] = {
    "Identity": lambda x, op: x,
    "Reshape": _reshape,
    "Flatten": _flatten,
    "Squeeze": _squeeze,
    "Unsqueeze": lambda x, op: np.expand_dims(x, op.get("axes", or_input=1)),
    "Transpose": lambda x, op: x.transpose(op.get("perm")),
}
"""These serve constants and flows alike."""


def _broadcast(function: Callable[..., Array]) -> Callable[[Operation], Array]:
    def compute(op: Operation) -> Array:
        _afford(prod(np.broadcast_shapes(*(each.shape for each in op.inputs))))
        return function(*op.inputs)

    return compute


def _divide(a: Array, b: Array) -> Array:
    return (a / b).astype(a.dtype)  # integers are cut towards zero


def _constant(op: Operation) -> Array:
    (value,) = op.attributes.values()
    return _numbers(value)


def _numbers(attribute: object) -> Array:
    """Text is refused, because adding it to itself doubles it with no more values to count."""
    parts = attribute if isinstance(attribute, list) else [attribute]
    if not all(isinstance(each, int | float | np.ndarray | np.number) for each in parts):
        raise InputError("its value must be numbers")
    return np.asarray(attribute)


def _filled(value: Array, shape: tuple[int, ...]) -> Array:
    _afford(prod(shape))
    return np.broadcast_to(value, shape)


def cast_type(op: Operation) -> np.dtype[np.generic]:
    wanted = onnx.helper.tensor_dtype_to_np_dtype(op.get("to"))
    return wanted if wanted.kind in "biu" else np.dtype(np.float32)


def _concat(op: Operation) -> Array:
    _afford(sum(each.size for each in op.inputs))
    return np.concatenate(op.inputs, op.get("axis"))


def _gather(op: Operation) -> Array:
    (x, indices), axis = op.inputs, op.get("axis", 0)
    _afford(x.size // x.shape[axis] * indices.size)
    return np.take(x, indices, axis)


def _slice(op: Operation) -> Array:
    starts, ends = op.get("starts", or_input=1), op.get("ends", or_input=2)
    axes = op.get("axes", range(len(starts)), or_input=3)
    steps = op.get("steps", [1] * len(starts), or_input=4)
    cuts = [slice(None)] * op.inputs[0].ndim
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        cuts[axis] = slice(start, end, step)
    return op.inputs[0][tuple(cuts)]


def _product(op: Operation) -> Array:
    axes = op.get("axes", or_input=1)
    return op.inputs[0].prod(tuple(axes) if axes else None, keepdims=bool(op.get("keepdims", 1)))


CONSTANT_OPERATORS: dict[str, Callable[[Operation], Array]] = {
    "Constant": _constant,
    "ConstantOfShape": lambda op: _filled(
        _numbers(op.get("value", np.float32(0))).reshape(()), tuple(op.get("shape", or_input=0))
    ),
    "Expand": lambda op: _filled(
        op.inputs[0], np.broadcast_shapes(op.inputs[0].shape, op.get("shape", or_input=1))
    ),
    "Shape": lambda op: np.array(op.inputs[0].shape, np.int64)[op.get("start") : op.get("end")],
    "Size": lambda op: np.array(op.inputs[0].size),
    "Cast": lambda op: op.inputs[0].astype(cast_type(op)),
    "Concat": _concat,
    "Gather": _gather,
    "Slice": _slice,
    "ReduceProd": _product,
    "Add": _broadcast(np.add),
    "Sub": _broadcast(np.subtract),
    "Mul": _broadcast(np.multiply),
    "Div": _broadcast(_divide),
    "Max": _broadcast(lambda *each: reduce(np.maximum, each)),
    "Neg": _broadcast(lambda x: -x),
    "Sqrt": _broadcast(lambda x: np.sqrt(x)),
    "Reciprocal": _broadcast(lambda x: 1 / x),
    "Equal": _broadcast(lambda a, b: a == b),
    "Less": _broadcast(lambda a, b: a < b),
    "Not": _broadcast(lambda x: ~x),
    "Where": _broadcast(np.where),
}
"""For nodes whose inputs are all constants."""

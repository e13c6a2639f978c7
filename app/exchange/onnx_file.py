"""Open an ONNX file, and read its nodes as plain Python values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx

from cnncore import InputError
from cnncore.arrays import Array

from .census import check_field_count

FROM_PYTORCH = "torch.onnx.export(model.eval(), (example,), 'model.onnx', external_data=False)"
FROM_KERAS = "model.export('model.onnx', format='onnx')"
EXPORT_LINES = f"From PyTorch, export with {FROM_PYTORCH}; from Keras, with {FROM_KERAS}"
OWN_DOMAINS = ("", "ai.onnx")
LONGEST_OPTION = 64


def open_model(file: bytes) -> onnx.ModelProto:
    """Only these bytes are read: nothing here follows a path that the file names."""
    try:
        check_field_count(file, onnx.ModelProto.DESCRIPTOR)
        model = onnx.ModelProto.FromString(file)
    except (InputError, MemoryError):
        raise
    except Exception:  # protobuf has an error class of its own, and raises others too
        model = onnx.ModelProto()
    if not (model.graph.node and model.graph.output):
        raise InputError(
            "the file is not an ONNX model: it is damaged, or is a checkpoint such as .pt, .h5 or "
            f".keras, which only its own library can run. {EXPORT_LINES}"
        )
    return model


def opset_of(model: onnx.ModelProto) -> int:
    return max(
        (each.version for each in model.opset_import if each.domain in OWN_DOMAINS), default=1
    )


def read_tensor(tensor: onnx.TensorProto) -> Array:
    """Floats of every width become float32."""
    if tensor.data_location == onnx.TensorProto.EXTERNAL or tensor.external_data:
        raise InputError(
            "the model keeps its weights in a separate file. Put them inside it with "
            f"onnx.save(onnx.load('model.onnx'), 'whole.onnx'), or export with {FROM_PYTORCH}"
        )
    try:
        array = onnx.numpy_helper.to_array(tensor)
        return array if array.dtype.kind in "biu" else array.astype(np.float32, casting="same_kind")
    except (ValueError, TypeError, KeyError):
        raise InputError(f"the tensor {tensor.name[:100]!r} is damaged. {EXPORT_LINES}") from None


@dataclass(frozen=True)
class Operation:
    """A node, with its inputs looked up. One that was left out is None."""

    inputs: list[Any]
    attributes: dict[str, Any]
    opset: int

    def get(self, name: str, default: Any = None, *, or_input: int | None = None) -> Any:
        """An attribute. Later opsets moved many of them to an input, which `or_input` names."""
        given = None if or_input is None else self.optional(or_input)
        if given is not None and given.size > LONGEST_OPTION:
            raise InputError(f"its {name} has {given.size:,} values, far more than any axes need")
        return self.attributes.get(name, default) if given is None else given.tolist()

    def optional(self, position: int) -> Array | None:
        is_given = position < len(self.inputs) and self.inputs[position] is not None
        return self.constant(position) if is_given else None

    def constant(self, position: int) -> Array:
        if not isinstance(self.inputs[position], np.ndarray):
            raise InputError(
                f"its input {position} must be fixed, but depends on the model's input"
            )
        return self.inputs[position]


def read_attributes(node: onnx.NodeProto) -> dict[str, Any]:
    attributes = {}
    for attribute in node.attribute:
        value = onnx.helper.get_attribute_value(attribute)
        if isinstance(value, onnx.TensorProto):
            value = read_tensor(value)
        attributes[attribute.name] = value.decode() if isinstance(value, bytes) else value
    return attributes


def operator_of(node: onnx.NodeProto) -> str:
    return node.op_type if node.domain in OWN_DOMAINS else f"{node.domain}.{node.op_type}"


def title_of(node: onnx.NodeProto) -> str:
    return f"{operator_of(node)[:100]} (node {(node.name or ''.join(node.output[:1]))[:100]!r})"


def names_read(node: onnx.NodeProto) -> Iterable[str]:
    """Its inputs, and those that the nodes in its branches take from outside."""
    yield from node.input
    for attribute in node.attribute:
        for inner in attribute.g.node:
            yield from names_read(inner)

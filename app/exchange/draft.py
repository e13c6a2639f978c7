"""A network under construction, and where ONNX's tensors lie in it.

ONNX files shuffle axes freely: Keras keeps channels last, and treats a signal as a picture one row
high. No layer is needed for that. Each tensor is instead a `Flow`: an array of the tensor's shape
that holds, for each element, the index of its unit. Transposing the tensor transposes that array.
"""

from collections import Counter
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from cnncore import InputError
from cnncore.arrays import Array, Parameters, Shape
from cnncore.checks import LARGEST_WHOLE
from cnncore.graph import INPUT
from cnncore.layers import LAYER_TYPES

from .. import limits


@dataclass(frozen=True)
class Flow:
    layer: str
    units: Array
    """Flat indices into the layer's output. The first axis is a batch of one."""
    integers: Array | None = None
    """If the tensor holds words' numbers: what the nodes so far have made of 0, 1, 2 and so on."""

    @property
    def in_order(self) -> bool:
        order = np.arange(self.units.size, dtype=np.int32)
        return bool(np.array_equal(self.units.reshape(-1), order))


def every_word() -> Array:
    return np.arange(LARGEST_WHOLE)


def numbered(shape: Shape) -> Array:
    limits.MEMORY.check(prod(shape), "one example needs", "use a smaller input")
    return np.arange(prod(shape), dtype=np.int32).reshape(shape)


class Draft:
    def __init__(self, input_shape: Shape) -> None:
        self.shapes = {INPUT: input_shape}
        self.layers: dict[str, dict[str, Any]] = {}
        self.parameters: dict[str, Parameters] = {}
        self.parameter_count = 0
        self.shared = {INPUT}
        """Layers that several nodes read, so that nothing may be folded into them."""
        self.next_name = ""
        self._ordinals: Counter[str] = Counter()

    @property
    def architecture(self) -> dict[str, Any]:
        return {"input_shape": self.shapes[INPUT], "layers": list(self.layers.values())}

    def add(
        self, layer_type: str, *sources: Flow, weights: Parameters | None = None, **options: Any
    ) -> Flow:
        """Add a layer. Unless it slides or mixes by weights, its result lies as its source does."""
        if any(source.integers is not None for source in sources):
            raise InputError("it computes with integers, and layers here compute with floats")
        limits.LAYERS.check(len(self.layers) + 1, "the model has", "use a shallower one")
        inputs = [source.layer for source in sources]
        layer = LAYER_TYPES[layer_type](*(self.shapes[each] for each in inputs), **options)
        limits.MEMORY.check(prod(layer.output_shape), "one example needs", "use a smaller input")
        name = self._name(layer_type)
        self.layers[name] = {"name": name, "type": layer_type, "inputs": inputs, **options}
        self.shapes[name] = layer.output_shape
        if weights:
            self.parameters[name] = weights
            self.parameter_count += sum(array.size for array in weights.values())
        has_new_units = layer.window or (weights and layer.wiring == "mixing")
        return Flow(name, numbered((1, *layer.output_shape)) if has_new_units else sources[0].units)

    def _name(self, layer_type: str) -> str:
        name, self.next_name = self.next_name, ""
        while not name or name in self.shapes:
            word = {"batch_norm": "norm"}.get(layer_type, layer_type.rpartition("_")[2])
            self._ordinals[word] += 1
            name = f"{word}{self._ordinals[word]}"
        return name

    def as_vector(self, flow: Flow) -> Flow:
        return flow if len(self.shapes[flow.layer]) == 1 else self.add("flatten", flow)

    def as_declared(self, flow: Flow) -> Flow:
        """The same values in a layer that has the tensor's own shape and order."""
        if flow.units.shape[:1] != (1,) or not flow.in_order:
            raise InputError("its input has been reordered in a way that no layer here can follow")
        shape = flow.units.shape[1:] or (1,)
        if len(shape) == 1:
            return self.as_vector(flow)
        if shape == self.shapes[flow.layer]:
            return flow
        return self.add("reshape", flow, shape=list(shape))

    def channels(self, flow: Flow) -> Array:
        """The channel that each of the tensor's elements lies in."""
        return flow.units // prod(self.shapes[flow.layer][1:])

    def by_channel(self, flow: Flow, *constants: Array) -> tuple[Flow, list[Array]]:
        """Turn constants that broadcast over the tensor into one value for each channel.

        Where they vary within a map, the maps are flattened, which makes each cell a channel.
        """
        channels, gathered = self.channels(flow), []
        for constant in constants:
            spread = np.broadcast_to(constant, channels.shape)
            if not np.isfinite(constant).all():
                raise InputError("it holds a constant that is not finite")
            values = np.zeros(self.shapes[flow.layer][0], np.float32)
            values[channels] = spread
            if not np.array_equal(values[channels], spread.astype(np.float32)):
                return self.by_channel(self.add("flatten", flow), *constants)
            gathered.append(values)
        return flow, gathered

    def scale(self, flow: Flow, weight: Any = 1.0, bias: Any = 0.0) -> Flow:
        """weight · flow + bias. Where the layer before can do that itself, none is added."""
        flow, (weight, bias) = self.by_channel(flow, np.asarray(weight), np.asarray(bias))
        before = None if flow.layer in self.shared else self.layers[flow.layer]
        if before and before["type"] == "scale":
            own = self.parameters[flow.layer]
            own.update(weight=own["weight"] * weight, bias=own["bias"] * weight + bias)
        elif before and "bias" in before and (weight == 1).all():
            own, before["bias"] = self.parameters[flow.layer], True
            own["bias"] = own.get("bias", 0) + bias
        else:
            return self.add("scale", flow, weights={"weight": weight, "bias": bias})
        return flow

    def aligned(self, flows: list[Flow]) -> list[Flow]:
        """Tensors of one shape, in layers whose units correspond one to one."""
        first = flows[0]
        if all(
            self.shapes[each.layer] == self.shapes[first.layer]
            and np.array_equal(each.units, first.units)
            for each in flows
        ):
            return flows
        return [self.as_declared(each) for each in flows]


def laid_out(flow: Flow, units: Array) -> Flow:
    return replace(flow, units=units)

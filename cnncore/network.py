"""A graph with its parameters: the object that a notebook works with."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import passes
from .arrays import Array, Parameters, batch_first, batch_last, show_shape
from .checks import InputError, blame, one_of, real_array, require_finite, whole
from .graph import Architecture, Graph
from .initialisation import initial_parameters
from .layers.softmax import softmax
from .trace import Trace

VALUES_PER_CHUNK = 2_000_000
"""Large batches run in chunks of about this many values, which stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Network:
    """Immutable: every change gives a new network, so one can be shared between threads."""

    graph: Graph
    parameters: dict[str, Parameters]
    silenced: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    dtype: np.dtype[Any] = field(default=np.dtype(np.float32))

    @classmethod
    def build(
        cls, architecture: Architecture | Graph, seed: int = 0, initialisation: str = "he"
    ) -> "Network":
        graph = architecture if isinstance(architecture, Graph) else Graph(architecture)
        return cls(graph, initial_parameters(graph, seed, initialisation))

    def with_parameters(self, given: Mapping[str, Mapping[str, ArrayLike]]) -> "Network":
        """Replace some or all parameters, given as `{layer: {"weight": ..., "bias": ...}}`."""
        parameters = dict(self.parameters)
        for name, arrays in given.items():
            layer = self.graph.nodes[one_of("a layer with parameters", name, parameters)].layer
            with blame(f"layer '{name}'"):
                parameters[name] = dict(parameters[name])
                for key, values in arrays.items():
                    shape = layer.parameter_shapes[one_of("parameter", key, layer.parameter_shapes)]
                    parameters[name][key] = real_array(key, values, shape).astype(self.dtype)
                layer.check_parameters(parameters[name])
        return replace(self, parameters=parameters)

    def with_silenced(self, layer: str, channels: Iterable[int]) -> "Network":
        """Force some channels of a layer's output to zero."""
        last = self.graph.node(layer).layer.output_shape[0] - 1
        with blame(f"layer '{layer}'"):
            chosen = {whole("channel", channel, 0, last) for channel in channels}
        chosen.update(self.silenced.get(layer, ()))
        return replace(self, silenced={**self.silenced, layer: tuple(sorted(chosen))})

    def astype(self, dtype: Any) -> "Network":
        parameters = {
            name: {key: values.astype(dtype) for key, values in arrays.items()}
            for name, arrays in self.parameters.items()
        }
        return replace(self, parameters=parameters, dtype=np.dtype(dtype))

    @property
    def edits(self) -> passes.Edits:
        """Silencing, as the passes apply it. It blocks values and gradients alike."""
        return {name: partial(_without, channels) for name, channels in self.silenced.items()}

    @np.errstate(all="ignore")
    def trace(self, example: ArrayLike) -> Trace:
        """Run one example, and keep everything that happened."""
        x = self.check_batch(real_array("input", example)[None], "input")
        outputs, records = passes.forward(
            self.graph, self.parameters, batch_last(x, self.dtype), edits=self.edits
        )
        for name, y in outputs.items():
            require_finite(f"layer '{name}'", y)
        return Trace(self, {name: y[..., 0] for name, y in outputs.items()}, records)

    def activations(self, batch: ArrayLike, layers: Sequence[str]) -> dict[str, Array]:
        """Run a batch (N, *input_shape), and give the named layers' outputs as (N, *shape)."""
        examples = self.check_batch(real_array("inputs", batch), "each input")
        results = {
            name: np.empty((len(examples), *self.graph.shape(name)), self.dtype) for name in layers
        }
        for chunk, outputs in self._run_in_chunks(examples, set(layers)):
            for name, result in results.items():
                require_finite(f"layer '{name}'", outputs[name])
                result[chunk] = batch_first(outputs[name])
        return results

    def logits(self, batch: ArrayLike) -> Array:
        """(N, classes)"""
        scores = self.activations(batch, [self.graph.logits])[self.graph.logits]
        return scores.reshape(len(scores), -1)

    def probabilities(self, batch: ArrayLike) -> Array:
        """(N, classes)"""
        return softmax(self.logits(batch).T).T

    def check_batch(self, batch: Array, name: str) -> Array:
        """Give a batch as (N, *input_shape). A single channel's axis may have been left out."""
        wanted, given = self.graph.input_shape, batch.shape[1:]
        if wanted not in (given, (1, *given)):
            raise InputError(
                f"{name} must be {show_shape(wanted)} (channels first), not {show_shape(given)}"
            )
        return batch.reshape(len(batch), *wanted)

    def _run_in_chunks(
        self, examples: Array, wanted: set[str]
    ) -> Iterator[tuple[slice, dict[str, Array]]]:
        unwatched = wanted == {self.graph.logits} and not self.silenced
        graph = self.graph.streamlined if unwatched else self.graph
        last = next((name for name in reversed(graph.shapes) if name in wanted), None)
        size = max(1, VALUES_PER_CHUNK // graph.footprint)
        for start in range(0, len(examples), size):
            chunk = slice(start, start + size)
            x = batch_last(examples[chunk], self.dtype)
            with np.errstate(all="ignore"):
                outputs, _ = passes.forward(graph, self.parameters, x, edits=self.edits, until=last)
            yield chunk, outputs

    def __repr__(self) -> str:
        rows = [("layer", "type", "output", "parameters")]
        for name, node in self.graph.nodes.items():
            shape = show_shape(node.layer.output_shape)
            rows.append((name, node.layer.type, shape, f"{node.parameter_count:,}"))
        width = max(len(cell) for row in rows for cell in row) + 2
        lines = ["".join(cell.ljust(width) for cell in row).rstrip() for row in rows]
        inputs = show_shape(self.graph.input_shape)
        return "\n".join(
            [f"Network: {inputs} in, {self.graph.parameter_count:,} parameters", *lines]
        )


def _without(channels: tuple[int, ...], y: Array) -> Array:
    y = y.copy()
    y[list(channels)] = 0
    return y

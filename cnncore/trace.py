"""What happened to one example, forwards and backwards. Arrays are channel-first, with no batch."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import losses, passes
from .arrays import Array, Parameters
from .checks import real_array, require_finite, whole
from .layers.softmax import softmax

if TYPE_CHECKING:
    from .network import Network

SMALLEST_SHOWN_PROBABILITY = 1e-30


@dataclass(frozen=True)
class Objective:
    """What gradients are taken of: a loss for a target class, or Σ `upstream` · a layer's output."""

    layer: str
    loss: str | None = None
    target: int | None = None
    upstream: Array | None = None

    def evaluate(self, output: Array) -> tuple[float, Array]:
        """The objective's value and its gradient, given the output of `layer`."""
        if self.upstream is not None:
            return float(np.vdot(self.upstream, output)), self.upstream.astype(output.dtype)
        value, gradient = losses.LOSSES[str(self.loss)](
            output.reshape(-1, 1), np.array([self.target])
        )
        return float(value[0]), gradient.reshape(output.shape)


@dataclass(frozen=True)
class Gradients:
    objective: Objective
    value: float
    activations: dict[str, Array]
    """By the output of each layer, and by "input"."""
    parameters: dict[str, Parameters]


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    network: "Network"
    activations: dict[str, Array]
    """The output of each layer, after "input"."""
    records: passes.Records

    @property
    def output(self) -> Array:
        return self.activations[self.network.graph.output]

    @cached_property
    def probabilities(self) -> Array:
        with np.errstate(over="ignore"):
            return softmax(self.activations[self.network.graph.logits].reshape(-1))

    @property
    def prediction(self) -> int:
        return int(self.activations[self.network.graph.logits].argmax())

    @cached_property
    def selections(self) -> dict[str, Array]:
        """For each max pool: every winner's flat index within its input channel."""
        nodes = self.network.graph.nodes
        found = {name: nodes[name].layer.selection(record) for name, record in self.records.items()}
        return {name: cells[..., 0] for name, cells in found.items() if cells is not None}

    def check_target(self, target: int | None) -> int:
        last = self.network.graph.output_size - 1
        return self.prediction if target is None else whole("target", target, 0, last)

    def backward(
        self, target: int | None = None, loss: str = "cross_entropy", *, parameters: bool = True
    ) -> Gradients:
        """Differentiate the loss for a target class, by default the predicted one."""
        graph, target = self.network.graph, self.check_target(target)
        objective = Objective(losses.scored_layer(graph, loss), loss, target)
        gradients = self._differentiate(objective, parameters)
        if objective.layer != graph.output:
            # Cross-entropy bypasses the softmax, whose own gradient, −1/z, is only for display.
            probability = max(float(self.probabilities[target]), SMALLEST_SHOWN_PROBABILITY)
            gradients.activations[graph.output].flat[target] = -1 / probability
        return gradients

    def backward_from(
        self, upstream: ArrayLike, layer: str | None = None, *, parameters: bool = True
    ) -> Gradients:
        """Carry a given gradient back from a layer's output, by default the last layer's."""
        graph = self.network.graph
        layer = graph.output if layer is None else layer
        gradient = real_array("output_gradient", upstream, graph.shape(layer))
        return self._differentiate(Objective(layer, upstream=gradient), parameters)

    @np.errstate(all="ignore")
    def _differentiate(self, objective: Objective, with_parameters: bool) -> Gradients:
        network = self.network
        value, gradient = objective.evaluate(self.activations[objective.layer])
        learning = network.parameters if with_parameters else {}
        reached, by_parameter = passes.backward(
            network.graph,
            self.records,
            objective.layer,
            gradient[..., None],
            edits=network.edits,
            learning=learning,
        )
        by_output = {
            name: reached[name][..., 0] if name in reached else np.zeros_like(y)
            for name, y in self.activations.items()
        }
        for name in learning:
            if name not in by_parameter:
                shapes = network.graph.nodes[name].learned.items()
                by_parameter[name] = {key: np.zeros(shape, network.dtype) for key, shape in shapes}
        for name, delta in by_output.items():
            for array in (delta, *by_parameter.get(name, {}).values()):
                require_finite(f"the gradient of layer '{name}'", array)
        return Gradients(
            objective, value, by_output, {name: by_parameter[name] for name in learning}
        )

    def __repr__(self) -> str:
        return f"Trace of {', '.join(self.activations)}"

"""Training as a pure function from one checkpoint to the next.

All randomness comes from the seed and the step, so the weights do not depend on how the steps
are split into calls.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

import numpy as np

from . import passes
from .arrays import Array, Parameters, batch_last
from .checks import InputError, number, one_of, whole
from .losses import LOSSES, score
from .network import Network
from .optimisers import OPTIMISERS, Memory
from .warp import jitter

SHUFFLING, STEPPING = 0, 1  # separate random streams
NEVER_DRAWN = np.random.default_rng(0)
LARGEST_LOSS, LARGEST_UPDATE = 1e9, 1e3


class DivergenceError(ArithmeticError):
    """A step would have thrown the weights far away. The checkpoint before it is still good."""


@dataclass(frozen=True)
class Examples:
    """Inputs (N, *input_shape) and class indices (N,). Bytes stand for 0 to 1, as in images."""

    inputs: Array
    labels: Array
    normalise: Callable[[Array], Array] | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, chosen: Array | slice) -> tuple[Array, Array]:
        inputs = self.inputs[chosen]
        if inputs.dtype == np.uint8:
            inputs = np.divide(inputs, 255, dtype=np.float32)
        return self.normalise(inputs) if self.normalise else inputs, self.labels[chosen]


@dataclass(frozen=True)
class Settings:
    optimizer: str = "adam"
    learning_rate: float = 0.003
    batch_size: int = 32
    loss: str = "cross_entropy"
    weight_decay: float = 0
    augmentation: float = 0
    """How strongly pictures are shifted, turned and zoomed at random. 1 is moderate."""
    frozen: Sequence[str] = ()
    """Layers whose parameters stay as they are."""
    inference_mode: bool = False
    """Run the layers as they run after training: no dropout, and batch norm's running averages."""

    def __post_init__(self) -> None:
        one_of("optimizer", self.optimizer, OPTIMISERS)
        one_of("loss", self.loss, LOSSES)
        whole("batch_size", self.batch_size)
        number("learning_rate", self.learning_rate, least=0)
        number("weight_decay", self.weight_decay, least=0)
        number("augmentation", self.augmentation, least=0, most=3)

    def learning_layers(self, network: Network) -> set[str]:
        for name in self.frozen:
            one_of("each frozen layer", name, network.parameters)
        return network.parameters.keys() - self.frozen


@dataclass(frozen=True)
class Checkpoint:
    network: Network
    seed: int = 0
    step: int = 0
    examples_seen: int = 0
    memory: Memory = field(default_factory=dict)


class Step(NamedTuple):
    """What one step did. `gradient` and `update` are packed; the last three are batch-last."""

    after: Checkpoint
    losses: Array
    predictions: Array
    gradient: Array
    update: Array
    outputs: dict[str, Array]
    deltas: dict[str, Array]
    records: passes.Records

    @property
    def loss(self) -> float:
        return float(self.losses.sum()) / len(self.losses)


def train(
    checkpoint: Checkpoint, examples: Examples, steps: int, settings: Settings | None = None
) -> tuple[Checkpoint, list[float]]:
    """Take `steps` steps. Return the new checkpoint and each step's loss."""
    settings, losses = settings or Settings(), []
    for _ in range(steps):
        batch = examples.take(next_batch(checkpoint, len(examples), settings.batch_size))
        step = train_step(checkpoint, *batch, settings)
        checkpoint = step.after
        losses.append(step.loss)
        del step  # the next one then reuses its memory, which is still in the cache
    return checkpoint, losses


def next_batch(checkpoint: Checkpoint, example_count: int, batch_size: int) -> Array:
    """The indices of the next examples, in an order that is shuffled anew for each epoch."""
    parts, position, end = [], checkpoint.examples_seen, checkpoint.examples_seen + batch_size
    while position < end:
        epoch, start = divmod(position, example_count)
        parts.append(
            _shuffled(checkpoint.seed, epoch, example_count)[start : start + end - position]
        )
        position += len(parts[-1])
    return np.concatenate(parts)


@lru_cache(maxsize=32)
def _shuffled(seed: int, epoch: int, count: int) -> Array:
    return np.random.default_rng([seed, SHUFFLING, epoch]).permutation(count)


@np.errstate(all="ignore")
def train_step(
    checkpoint: Checkpoint, inputs: Array, labels: Array, settings: Settings, watched: bool = False
) -> Step:
    """Learn from one batch: forward, loss, backward, update.

    A `watched` step computes every layer's own values. The weights come out the same either way.
    """
    network = checkpoint.network
    graph = network.graph if watched else network.graph.streamlined
    if not all(0 <= label < graph.output_size for label in labels.tolist()):
        raise InputError(f"labels must be from 0 to {graph.output_size - 1}, one for each output")
    if not graph.parameter_count:
        raise InputError("this network has no weights to learn; add a conv or dense layer")
    rng = NEVER_DRAWN  # seeding one would take a tenth of a small step
    if graph.is_random or settings.augmentation:
        rng = np.random.default_rng([checkpoint.seed, STEPPING, checkpoint.step])
    inputs = network.check_batch(inputs, "each input")
    if settings.augmentation:
        inputs = jitter(inputs, rng, settings.augmentation)
    learning = settings.learning_layers(network)

    x = batch_last(inputs, network.dtype)
    outputs, records = passes.forward(
        graph, network.parameters, x, rng=None if settings.inference_mode else rng
    )
    losses, layer, error = score(graph, outputs, labels, settings.loss)
    deltas, gradients = passes.backward(
        graph, records, layer, error / len(labels), learning=learning, to_input=watched
    )

    weights, gradient = pack(network, network.parameters), pack(network, gradients)
    decayed = gradient + settings.weight_decay * weights if settings.weight_decay else gradient
    direction, memory = OPTIMISERS[settings.optimizer](decayed, checkpoint.memory)
    update = -settings.learning_rate * direction
    for name in settings.frozen:
        for part in unpack(network, update)[name].values():
            part[...] = 0
    _stop_if_diverging(checkpoint.step + 1, losses, update)

    weights += update
    parameters = unpack(network, weights)
    for name, arrays in parameters.items():
        for key in graph.nodes[name].layer.statistics:
            arrays[key] = network.parameters[name][key]
        if name in learning and not settings.inference_mode:
            arrays.update(graph.nodes[name].layer.measured_statistics(records[name]))
    trained = Network(network.graph, parameters, dtype=network.dtype)
    seen = checkpoint.examples_seen + len(labels)
    after = Checkpoint(trained, checkpoint.seed, checkpoint.step + 1, seen, memory)
    predictions = outputs[graph.logits].reshape(-1, len(labels)).argmax(axis=0)
    return Step(after, losses, predictions, gradient, update, outputs, deltas, records)


def _stop_if_diverging(step: int, losses: Array, update: Array) -> None:
    """Stopping well before the numbers overflow leaves weights that can still be looked at."""
    if losses.dot(losses) < LARGEST_LOSS**2 and update.dot(update) < LARGEST_UPDATE**2:
        return  # a vector's length bounds its largest entry, and is quicker to find
    loss, jump = float(losses.max()), float(np.abs(update).max())
    if loss < LARGEST_LOSS and jump < LARGEST_UPDATE:
        return
    symptom = "the numbers overflowed"
    if isfinite(loss) and isfinite(jump):
        symptom = f"a loss reached {loss:.3g} and a weight was about to move by {jump:.3g}"
    raise DivergenceError(f"training diverged at step {step}: {symptom}; lower the learning rate")


def pack(network: Network, arrays: Mapping[str, Parameters]) -> Array:
    """Join one array per learned parameter into a single vector. A missing layer gives zeros."""
    parts = [
        arrays[name][key] if name in arrays else np.zeros(shape, network.dtype)
        for name, key, _, shape in network.graph.packing
    ]
    return np.concatenate(parts, axis=None)


def unpack(network: Network, vector: Array) -> dict[str, Parameters]:
    """The reverse of `pack`, as views of the vector."""
    arrays: dict[str, Parameters] = {name: {} for name in network.parameters}
    for name, key, place, shape in network.graph.packing:
        arrays[name][key] = vector[place].reshape(shape)
    return arrays


def accuracy(network: Network, examples: Examples) -> float:
    inputs, labels = examples.take(slice(None))
    return float(np.mean(network.logits(inputs).argmax(axis=1) == labels))

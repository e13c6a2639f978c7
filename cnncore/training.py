"""Training as a pure function from one checkpoint to the next.

All randomness comes from the seed and the step, so the weights do not depend on how the steps
are split into calls.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import isfinite, prod

import numpy as np

from . import passes
from .arrays import Array, Parameters, batch_last
from .checks import InputError, number, one_of, whole
from .losses import LOSSES, score
from .network import Network
from .optimisers import OPTIMISERS, Memory
from .warp import jitter

SHUFFLING, STEPPING = 0, 1  # separate random streams


class DivergenceError(ArithmeticError):
    """A step would have left numbers that are not finite. The checkpoint before it is still good."""


@dataclass(frozen=True)
class Examples:
    """Inputs (N, *input_shape) and class indices (N,). Bytes stand for 0 to 1, as in images."""

    inputs: Array
    labels: Array

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, chosen: Array | slice) -> tuple[Array, Array]:
        inputs = self.inputs[chosen]
        if inputs.dtype == np.uint8:
            inputs = np.divide(inputs, 255, dtype=np.float32)
        return inputs, self.labels[chosen]


@dataclass(frozen=True)
class Settings:
    optimizer: str = "adam"
    learning_rate: float = 0.003
    batch_size: int = 32
    loss: str = "cross_entropy"
    weight_decay: float = 0
    augmentation: float = 0

    def __post_init__(self) -> None:
        one_of("optimizer", self.optimizer, OPTIMISERS)
        one_of("loss", self.loss, LOSSES)
        whole("batch_size", self.batch_size)
        number("learning_rate", self.learning_rate, least=0)
        number("weight_decay", self.weight_decay, least=0)
        number("augmentation", self.augmentation, least=0, most=3)


@dataclass(frozen=True)
class Checkpoint:
    network: Network
    seed: int = 0
    step: int = 0
    examples_seen: int = 0
    memory: Memory = field(default_factory=dict)


def train(
    checkpoint: Checkpoint, examples: Examples, steps: int, settings: Settings | None = None
) -> tuple[Checkpoint, list[float]]:
    """Take `steps` steps. Return the new checkpoint and each step's loss."""
    settings, losses = settings or Settings(), []
    for _ in range(steps):
        batch = examples.take(next_batch(checkpoint, len(examples), settings.batch_size))
        checkpoint, loss = train_step(checkpoint, *batch, settings)
        losses.append(loss)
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
    checkpoint: Checkpoint, inputs: Array, labels: Array, settings: Settings
) -> tuple[Checkpoint, float]:
    """Learn from one batch: forward, loss, backward, update."""
    network = checkpoint.network
    graph = network.graph.streamlined
    if not 0 <= labels.min() <= labels.max() < graph.output_size:
        raise InputError(f"labels must be from 0 to {graph.output_size - 1}, one for each output")
    rng = np.random.default_rng([checkpoint.seed, STEPPING, checkpoint.step])
    inputs = network.check_batch(inputs, "each input")
    if settings.augmentation:
        inputs = jitter(inputs, rng, settings.augmentation)

    x = batch_last(inputs, network.dtype)
    outputs, records = passes.forward(graph, network.parameters, x, rng=rng)
    losses, layer, error = score(graph, outputs, labels, settings.loss)
    _, gradients = passes.backward(
        graph, records, layer, error / len(labels), learning=network.parameters, to_input=False
    )

    weights, gradient = pack(network, network.parameters), pack(network, gradients)
    if settings.weight_decay:
        gradient += settings.weight_decay * weights
    direction, memory = OPTIMISERS[settings.optimizer](gradient, checkpoint.memory)
    weights -= settings.learning_rate * direction

    loss = float(losses.sum()) / len(labels)
    if not (isfinite(loss) and np.isfinite(weights).all()):
        raise DivergenceError(f"step {checkpoint.step + 1} overflowed; lower the learning rate")
    parameters = unpack(network, weights)
    for name, arrays in parameters.items():
        arrays.update(graph.nodes[name].layer.measured_statistics(records[name]))
    trained = replace(network, parameters=parameters)
    seen = checkpoint.examples_seen + len(labels)
    return Checkpoint(trained, checkpoint.seed, checkpoint.step + 1, seen, memory), loss


def pack(network: Network, arrays: Mapping[str, Parameters]) -> Array:
    """Join one array per learned parameter into a single vector. A missing layer gives zeros."""
    parts = [
        arrays[name][key].reshape(-1) if name in arrays else np.zeros(prod(shape), network.dtype)
        for name in network.parameters
        for key, shape in network.graph.nodes[name].learned.items()
    ]
    if not parts:
        raise InputError("this network has no weights to learn; add a conv or dense layer")
    return np.concatenate(parts)


def unpack(network: Network, vector: Array) -> dict[str, Parameters]:
    """The reverse of `pack`, as views of the vector."""
    arrays: dict[str, Parameters] = {name: {} for name in network.parameters}
    end = 0
    for name in arrays:
        for key, shape in network.graph.nodes[name].learned.items():
            start, end = end, end + prod(shape)
            arrays[name][key] = vector[start:end].reshape(shape)
    return arrays


def accuracy(network: Network, examples: Examples) -> float:
    inputs, labels = examples.take(slice(None))
    return float(np.mean(network.logits(inputs).argmax(axis=1) == labels))

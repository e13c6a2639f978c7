"""Is a known signal hidden in Gaussian noise? The matched filter, in theory, simulated and learned."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import erfc, log, sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..checks import InputError
from ..network import Network
from ..training import Checkpoint, Settings, train_step
from .fixed import filtered

FAINTEST_ENERGY = 1e-6
LEARNING_STEPS, BATCH_SIZE, FIRST_RATE = 300, 128, 0.1


class Rates(NamedTuple):
    false_alarm: float
    detection: float
    error: float


@dataclass(frozen=True)
class Task:
    """H0: x = noise. H1: x = signal + noise."""

    signal: Array
    noise: float = 1
    """The noise's standard deviation, σ."""
    prior: float = 0.5
    """The probability of H1."""

    def __post_init__(self) -> None:
        if self.energy < FAINTEST_ENERGY:
            raise InputError("the signal is flat at zero, so there is nothing to detect; draw one")

    @cached_property
    def energy(self) -> float:
        return float(np.square(self.signal, dtype=np.float64).sum())

    @property
    def spread(self) -> float:
        """The standard deviation of y[0], under either hypothesis."""
        return self.noise * sqrt(self.energy)

    @property
    def best_threshold(self) -> float:
        return self.energy / 2 + self.noise**2 * log((1 - self.prior) / self.prior)

    def receive(self, present: Array, rng: np.random.Generator) -> Array:
        """(N, 1, length): noise, plus the signal wherever `present` is 1."""
        noise = rng.standard_normal((len(present), 1, len(self.signal)), np.float32)
        return self.noise * noise + present.astype(np.float32)[:, None, None] * self.signal

    def filter(self, received: Array, padding: str = "valid") -> Array:
        """Convolve with h[n] = s[−n]. Without padding, that leaves only y[0]."""
        return filtered(received, self.signal[None, None, ::-1], flip=True, padding=padding)[:, 0]

    def theory(self, threshold: float) -> Rates:
        def above(mean: float) -> float:
            return erfc((threshold - mean) / self.spread / sqrt(2)) / 2

        return self._rates(above(0), above(self.energy))

    def density(self, y: Array, mean: float) -> Array:
        return np.exp(-(((y - mean) / self.spread) ** 2) / 2) / (self.spread * sqrt(2 * np.pi))

    def simulate(self, trials: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """y[0] in `trials` trials without the signal, and in as many with it."""
        absent, present = self.filter(self.receive(np.repeat([0, 1], trials), rng)).reshape(2, -1)
        return absent, present

    def count(self, absent: Array, present: Array, threshold: float) -> Rates:
        return self._rates(float(np.mean(absent > threshold)), float(np.mean(present > threshold)))

    def _rates(self, false_alarm: float, detection: float) -> Rates:
        error = (1 - self.prior) * false_alarm + self.prior * (1 - detection)
        return Rates(false_alarm, detection, error)


class Progress(NamedTuple):
    step: int
    filter: Array
    """At unit length, as it lies on the input, and with the sign that votes for H1."""
    correlation: float
    """The cosine of the angle between that filter and the signal."""
    error: float
    """On examples that training never sees."""


def rediscover(task: Task, seed: int = 0) -> Iterator[Progress]:
    """Train one filter and a classifier on labelled examples. They never see the clean signal."""
    length, rng = len(task.signal), np.random.default_rng(seed)
    layers = [
        {"type": "conv", "name": "filter", "filters": 1, "kernel": length, "bias": False},
        {"type": "flatten"},
        {"type": "dense", "name": "scores", "units": 2},
    ]
    network = Network.build({"input_shape": [1, length], "layers": layers}, seed)
    checkpoint = Checkpoint(network.with_parameters({"scores": {"weight": [[-0.5], [0.5]]}}))
    loudness = sqrt(task.noise**2 + task.energy / 4)  # dividing by it lets one rate suit any task

    def examples(count: int) -> tuple[Array, Array]:
        labels = (rng.random(count) < task.prior).astype(int)
        return task.receive(labels, rng) / loudness, labels

    unseen = examples(4000)
    for step in range(LEARNING_STEPS + 1):
        if step < 60 or step % 10 == 0:  # most of the learning happens early
            yield _progress(task, checkpoint, *unseen)
        rate = FIRST_RATE * (1 - step / LEARNING_STEPS)
        settings = Settings("momentum", rate, weight_decay=0.01)
        checkpoint = train_step(checkpoint, *examples(BATCH_SIZE), settings).after


def _progress(task: Task, checkpoint: Checkpoint, inputs: Array, labels: Array) -> Progress:
    network = checkpoint.network
    # Negating both the filter and the classifier changes nothing, so only their product has a sign.
    (against,), (in_favour,) = network.parameters["scores"]["weight"]
    weights = network.parameters["filter"]["weight"].reshape(-1) * np.sign(in_favour - against)
    weights = weights / max(float(np.linalg.norm(weights)), 1e-30)
    error = float(np.mean(network.logits(inputs).argmax(axis=1) != labels))
    correlation = float(weights @ task.signal) / sqrt(task.energy)
    return Progress(checkpoint.step, weights, correlation, error)

"""Measure a network on a whole split, in slices."""

from dataclasses import dataclass

import numpy as np

from cnncore import Network
from cnncore.arrays import Array

from .. import limits
from ..datasets import Split
from ..workers import in_worker, slices
from .course import Course
from .measuring import outcomes


@dataclass(frozen=True)
class Evaluation:
    losses: Array
    predictions: Array
    labels: Array

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.predictions == self.labels))


async def evaluate(course: Course, network: Network, split: Split, count: int) -> Evaluation:
    limits.STREAMED_WORK.check(count * network.graph.work, "evaluating takes", "use fewer examples")
    runs = slices(count, network.graph.work)
    parts = [await in_worker(_evaluate_run, course, network, split, run) for run in runs]
    return Evaluation(*map(np.concatenate, zip(*parts, strict=True)))


def _evaluate_run(course: Course, network: Network, split: Split, run: range) -> tuple[Array, ...]:
    inputs, labels = course.examples(split).take(slice(run.start, run.stop))
    return *outcomes(network, inputs, labels, course.settings.loss), labels

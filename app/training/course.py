"""What a model is trained on, and how. With a checkpoint, that decides every later step."""

from dataclasses import dataclass, replace
from functools import cached_property
from time import process_time

from cnncore import Checkpoint, Examples, InputError, Network, Settings
from cnncore.arrays import Array
from cnncore.training import Step, next_batch, train_step

from .. import limits
from ..datasets import Dataset, Split
from ..inputs.preparation import Preparation
from ..schema import Schema
from ..store.timeline import Stretch
from ..weights import dump_arrays, load_arrays
from .plan import Plan

SECONDS_PER_SLICE = 0.05


class Method(Schema):
    plan: Plan
    preparation: Preparation


@dataclass(frozen=True)
class Course:
    method: Method
    dataset: Dataset | None
    taught: Examples | None = None
    """One example to learn from, in place of the data set's batches."""

    @classmethod
    def from_stretch(cls, stretch: Stretch, dataset: Dataset | None) -> "Course":
        arrays = load_arrays(stretch.taught)["taught"] if stretch.taught else None
        taught = Examples(arrays["inputs"], arrays["labels"]) if arrays else None
        return cls(Method.model_validate_json(stretch.method), dataset, taught)

    def to_stretch(self) -> Stretch:
        taught = self.taught
        arrays = {"taught": {"inputs": taught.inputs, "labels": taught.labels}} if taught else None
        return Stretch(self.method.model_dump_json(), dump_arrays(arrays) if arrays else None)

    @cached_property
    def settings(self) -> Settings:
        # One example has no batch statistics, and must not replace those of all the others.
        return replace(self.method.plan.settings(), inference_mode=bool(self.taught))

    def check(self, network: Network) -> None:
        """Refuse what cannot work before any step is taken."""
        if not (self.dataset or self.taught):
            raise InputError(
                "this model has no data set; copy it with a 'dataset', or give 'teach'"
            )
        if not network.parameters:
            raise InputError("this network has no weights to learn; add a conv or dense layer")
        if self.settings.augmentation and len(network.graph.input_shape) != 3:
            raise InputError("augmentation must be 0 for inputs that are not pictures")
        self.settings.learning_layers(network)
        count, graph = 1 if self.taught else self.settings.batch_size, network.graph
        limits.MEMORY.check(count * graph.footprint, "a batch needs", "lower batch_size")
        limits.BULK_WORK.check(3 * count * graph.work, "a step takes", "lower batch_size")

    def examples(self, split: Split) -> Examples:
        if self.dataset is None:
            raise InputError("this model has no data set; copy it with a 'dataset'")
        return replace(self.dataset.examples(split), normalise=self.method.preparation.normalise)

    def batch(self, checkpoint: Checkpoint) -> tuple[Array | None, Array, Array]:
        """The next batch: its indices in the training split, its inputs and its labels."""
        if self.taught:
            return None, self.taught.inputs, self.taught.labels
        examples = self.examples("train")
        count = min(len(examples), self.method.plan.train_examples or len(examples))
        indices = next_batch(checkpoint, count, self.settings.batch_size)
        return indices, *examples.take(indices)

    def step(self, checkpoint: Checkpoint) -> tuple[Step, Array]:
        _, inputs, labels = self.batch(checkpoint)
        return train_step(checkpoint, inputs, labels, self.settings), labels

    def replay(self, checkpoint: Checkpoint, until: int) -> Checkpoint:
        """One slice of the way to step `until`."""
        deadline = process_time() + SECONDS_PER_SLICE
        while checkpoint.step < until and process_time() < deadline:
            checkpoint = self.step(checkpoint)[0].after
        return checkpoint

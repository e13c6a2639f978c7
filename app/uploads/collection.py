"""Labelled examples on their way to becoming a data set, and an account of what was left out."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cnncore import Examples, InputError
from cnncore.arrays import Array

from .. import limits
from ..datasets import DatasetCard, Split
from ..inputs.preparation import Preparation

HELD_OUT_EVERY = 5
NAMES_PER_REASON = 10


@dataclass
class Skipped:
    by_reason: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, name: str, reason: str) -> None:
        self.by_reason[reason].append(name)

    def describe(self) -> list[dict[str, Any]]:
        return [
            {"reason": reason, "count": len(names), "names": names[:NAMES_PER_REASON]}
            for reason, names in self.by_reason.items()
        ]

    def __str__(self) -> str:
        counts = (
            f"{len(names):,} ({reason}, such as {names[0]!r})"
            for reason, names in self.by_reason.items()
        )
        return f". Skipped: {'; '.join(counts)}" if self.by_reason else ""


@dataclass(frozen=True)
class Collection:
    inputs: Array
    """Bytes, (N, C, ...)."""
    labels: Array
    classes: list[str]
    is_test: Array

    def split(self, skipped: Skipped) -> dict[Split, Examples]:
        """Where nothing is marked as test, hold out every fifth example of each class."""
        limits.DATASET_CLASSES.check(len(self.classes), "the data has", "merge or drop some")
        counts = np.bincount(self.labels[~self.is_test], minlength=len(self.classes))
        if np.count_nonzero(counts) < 2:
            raise InputError(f"a data set needs training examples of at least 2 classes{skipped}")
        is_test = self.is_test.copy()
        for label in np.flatnonzero(counts > 1) if not is_test.any() else ():
            is_test[np.flatnonzero(self.labels == label)[1::HELD_OUT_EVERY]] = True
        if not is_test.any():
            raise InputError(
                f"each class has one example; at least one more is needed to test on{skipped}"
            )
        # Uploads come class by class, and "the first 100 examples" should still be a fair sample.
        order = (
            np.random.default_rng(0).permutation(len(self.labels))
            if self._is_grouped()
            else np.arange(len(self.labels))
        )
        chosen: dict[Split, Array] = {
            "train": order[~is_test[order]],
            "test": order[is_test[order]],
        }
        return {
            split: Examples(self.inputs[rows], self.labels[rows]) for split, rows in chosen.items()
        }

    def _is_grouped(self) -> bool:
        return int(np.count_nonzero(np.diff(self.labels))) < 3 * len(self.classes)

    def card(
        self, name: str, preparation: Preparation, splits: dict[Split, Examples]
    ) -> DatasetCard:
        sizes = {split: len(examples) for split, examples in splits.items()}
        shape = self.inputs.shape[1:]
        return DatasetCard(
            name=name, shape=shape, classes=self.classes, splits=sizes, preparation=preparation
        )

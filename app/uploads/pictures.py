"""Prepare many labelled picture files, in the workers."""

from collections.abc import Callable, Iterator
from math import prod
from time import monotonic
from typing import NamedTuple

import numpy as np
from anyio import from_thread

from cnncore import InputError
from cnncore.arrays import Array, Shape

from .. import limits
from ..inputs.preparation import Kind
from ..workers import in_worker
from .collection import Collection, Skipped

BYTES_PER_SLICE, FILES_PER_SLICE = 500_000, 60


class PictureFile(NamedTuple):
    name: str
    label: str
    is_test: bool
    read: Callable[[], bytes]


def collect_pictures(
    files: list[PictureFile], preparation: Kind, shape: Shape, skipped: Skipped
) -> Collection:
    limits.DATASET.check(
        len(files) * prod(shape), "the pictures make", "use fewer, or a smaller size"
    )
    started, kept = monotonic(), list[PictureFile]()
    inputs = np.empty((len(files), *shape), np.uint8)
    for group in _read_in_groups(files, skipped):
        limits.IMPORT_TIME.check(int(monotonic() - started), "reading took", "use smaller pictures")
        contents = [content for _, content in group]
        results = from_thread.run(in_worker, _prepare, contents, preparation, shape)
        for (file, _), result in zip(group, results, strict=True):
            if isinstance(result, str):
                skipped.add(file.name, result)
            else:
                inputs[len(kept)] = result
                kept.append(file)
    inputs = inputs[: len(kept)]
    is_grey = all(np.array_equal(inputs[:, 0], inputs[:, c]) for c in range(1, shape[0]))
    classes = {label: index for index, label in enumerate(dict.fromkeys(f.label for f in kept))}
    labels = np.array([classes[file.label] for file in kept], int)
    is_test = np.array([file.is_test for file in kept], bool)
    return Collection(inputs[:, :1] if is_grey else inputs, labels, list(classes), is_test)


def _read_in_groups(
    files: list[PictureFile], skipped: Skipped
) -> Iterator[list[tuple[PictureFile, bytes]]]:
    group: list[tuple[PictureFile, bytes]] = []
    for file in files:
        try:
            group.append((file, file.read()))
        except InputError as error:
            skipped.add(file.name, str(error))
        if (
            len(group) >= FILES_PER_SLICE
            or sum(len(content) for _, content in group) >= BYTES_PER_SLICE
        ):
            yield group
            group = []
    yield group


def _prepare(files: list[bytes], preparation: Kind, shape: Shape) -> list[Array | str]:
    """Each picture as bytes, or the reason that it cannot be used."""
    results: list[Array | str] = []
    for file in files:
        try:
            values = preparation.from_file(file, shape, centre=True).values
            results.append(np.rint(values * 255).astype(np.uint8))
        except InputError as error:
            results.append(str(error).removeprefix("image: "))
    return results

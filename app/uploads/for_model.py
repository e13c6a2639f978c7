"""Read a data set in the form that one model takes, be that pictures, recordings or sentences."""

from dataclasses import replace
from math import prod
from zipfile import ZipFile

import numpy as np
from anyio import from_thread

from cnncore import InputError
from cnncore.arrays import Array, Shape
from cnncore.checks import blame, real_array, whole

from .. import limits
from ..inputs import sound, text
from ..inputs.preparation import Picture, Preparation, Sound, Text
from ..workers import in_worker
from .collection import Collection, Skipped
from .folders import class_folders
from .npy import as_labels, name_classes, read_array
from .npz import collect_arrays, is_npz
from .pictures import collect_pictures

EXAMPLES = limits.Limit(100_000, "examples")
SENTENCE = limits.Limit(text.LONGEST, "characters")
EXAMPLES_PER_SLICE = 100


def collect_for(
    archive: ZipFile, preparation: Preparation, shape: Shape, skipped: Skipped
) -> Collection:
    if not isinstance(preparation, Picture | Sound | Text):
        raise InputError("only models of pictures, sound or text can be given a data set here")
    if is_npz(archive) and isinstance(preparation, Sound | Text):
        return _collect_rows(archive, preparation, shape)
    if is_npz(archive):
        return collect_arrays(archive, skipped)
    if isinstance(preparation, Text):
        raise InputError("sentences must come as an .npz, with x_train and y_train")
    # A data set holds 0 to 1, which a model then normalises in its own way.
    plain = type(preparation)(**preparation.model_dump(exclude={"scale", "mean", "std", "bgr"}))
    collection = collect_pictures(class_folders(archive, skipped), plain, shape, skipped)
    # Pictures that are all grey come back with one channel, whatever the model reads.
    return replace(
        collection, inputs=np.broadcast_to(collection.inputs, (len(collection.labels), *shape))
    )


def in_order_of(classes: list[str], collection: Collection) -> Collection:
    """Labels that are the model's own classes, by name or by number, go to its own outputs."""
    for names in (classes, [str(number) for number in range(len(classes))]):
        if sorted(names) == sorted(collection.classes):
            places = np.array([names.index(name) for name in collection.classes])
            return replace(collection, labels=places[collection.labels], classes=classes)
    return collection


def _collect_rows(archive: ZipFile, preparation: Sound | Text, shape: Shape) -> Collection:
    def read(key: str) -> Array:
        with blame(key):
            if f"{key}.npy" not in archive.namelist():
                raise InputError("the .npz needs it, as one of x_train, y_train, x_test and y_test")
            return read_array(archive, f"{key}.npy", limits.DATASET.most // 4)

    def has(key: str) -> bool:
        return f"{key}.npy" in archive.namelist()

    rate = whole("sample_rate", read("sample_rate").flat[0]) if has("sample_rate") else sound.RATE
    inputs, labels = [], []
    for split in ["train", *["test"] * has("x_test")]:
        rows = np.atleast_1d(read(f"x_{split}"))
        labels.append(as_labels(read(f"y_{split}"), len(rows)))
        count = sum(map(len, labels))
        EXAMPLES.check(count, "the data has", "use fewer")
        limits.DATASET.check(count * prod(shape), "the examples make", "use fewer")
        with blame(f"x_{split}"):
            for start in range(0, len(rows), EXAMPLES_PER_SLICE):
                some = rows[start : start + EXAMPLES_PER_SLICE]
                inputs.append(from_thread.run(in_worker, _prepare, some, preparation, shape, rate))
    names = "class_names.npy" if has("class_names") else None
    indices, classes = name_classes(archive, np.concatenate(labels), names)
    is_test = np.arange(len(indices)) >= len(labels[0])
    return Collection(np.concatenate(inputs), indices, classes, is_test)


def _prepare(rows: Array, preparation: Sound | Text, shape: Shape, rate: int) -> Array:
    if isinstance(preparation, Text):
        if rows.ndim != 1 or rows.dtype.kind != "U":
            raise InputError("it must hold one string for each example")
        SENTENCE.check(rows.itemsize // 4, "the longest sentence has", "shorten it")
        return np.array([preparation.from_text(row, shape).values for row in rows], np.int32)
    if rows.ndim != 2:
        raise InputError("it must hold one row of samples for each recording")
    sound.SECONDS.check(rows.shape[1] // rate, "each recording lasts", "cut them down to the word")
    waves = (sound.at_our_rate(row, rate) for row in real_array("it", rows).astype(float))
    spectrograms = np.array([preparation.from_wave(wave, shape).values for wave in waves])
    return np.rint(spectrograms * 255).astype(np.uint8)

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
from ..uploads.collection import Collection, Skipped
from ..uploads.folders import class_folders
from ..uploads.npz import _as_labels, _as_text, _distinct, _read, collect_arrays, is_npz
from ..uploads.pictures import collect_pictures
from ..workers import in_worker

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


def _collect_rows(archive: ZipFile, preparation: Sound | Text, shape: Shape) -> Collection:
    def read(key: str) -> Array:
        with blame(key):
            if f"{key}.npy" not in archive.namelist():
                raise InputError("the .npz needs it, as one of x_train, y_train, x_test and y_test")
            return _read(archive, f"{key}.npy", limits.DATASET.most // 4)

    def has(key: str) -> bool:
        return f"{key}.npy" in archive.namelist()

    rate = whole("sample_rate", read("sample_rate").flat[0]) if has("sample_rate") else sound.RATE
    inputs, labels = [], []
    for split in ["train", *["test"] * has("x_test")]:
        rows = np.atleast_1d(read(f"x_{split}"))
        labels.append(_as_labels(read(f"y_{split}"), len(rows)))
        count = sum(map(len, labels))
        EXAMPLES.check(count, "the data has", "use fewer")
        limits.DATASET.check(count * prod(shape), "the examples make", "use fewer")
        with blame(f"x_{split}"):
            for start in range(0, len(rows), EXAMPLES_PER_SLICE):
                some = rows[start : start + EXAMPLES_PER_SLICE]
                inputs.append(from_thread.run(in_worker, _prepare, some, preparation, shape, rate))
    found, indices = _distinct(np.concatenate(labels))
    names = read("class_names").reshape(-1) if has("class_names") else found
    classes = [name[:200] for name in _as_text(names if len(names) == len(found) else found)]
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

"""Read an .npz with Keras's keys or MedMNIST's."""

from zipfile import ZipFile

import numpy as np

from cnncore import InputError
from cnncore.arrays import Array, show_shape
from cnncore.checks import blame

from .. import limits
from .collection import Collection, Skipped
from .npy import as_labels, name_classes, read_array

VALUES_PER_PIECE = 1_000_000
KEYS = [
    [("x_train", "y_train"), ("x_test", "y_test")],
    [("train_images", "train_labels"), ("test_images", "test_labels")],
]


def is_npz(archive: ZipFile) -> bool:
    return all(name.endswith(".npy") for name in archive.namelist()) and bool(archive.namelist())


def collect_arrays(archive: ZipFile, skipped: Skipped) -> Collection:
    names = {name.removesuffix(".npy").casefold(): name for name in archive.namelist()}
    pairs = next(([p for p in each if p[0] in names] for each in KEYS if each[0][0] in names), [])
    wanted = [key for pair in pairs for key in pair]
    if not wanted or not names.keys() >= set(wanted):
        raise InputError(
            "the .npz needs x_train and y_train (and x_test, y_test), or train_images and "
            f"train_labels (and test_images, test_labels); it has {', '.join(names)[:300]}"
        )
    for key in sorted(names.keys() - {*wanted, "class_names"}):
        skipped.add(key, "only the training and test arrays are used")

    inputs, labels, room = [], [], limits.DATASET.most
    for images_key, labels_key in pairs:
        with blame(images_key):
            inputs.append(_as_images(read_array(archive, names[images_key], room)))
            room -= inputs[-1].size
        with blame(labels_key):
            labels.append(
                as_labels(read_array(archive, names[labels_key], 10_000_000), len(inputs[-1]))
            )
    if len({x.shape[1:] for x in inputs}) > 1 or len({y.dtype.kind for y in labels}) > 1:
        raise InputError("the training and test arrays must have one shape, and one kind of label")
    indices, classes = name_classes(archive, np.concatenate(labels), names.get("class_names"))
    return Collection(
        np.concatenate(inputs), indices, classes, np.arange(len(indices)) >= len(inputs[0])
    )


def _as_images(array: Array) -> Array:
    """Bytes, channels first."""
    if array.ndim not in (3, 4) or array.dtype.kind not in "biuf":
        raise InputError(
            f"it must be numbers shaped (N, H, W) or (N, H, W, 3), not {show_shape(array.shape)}"
        )
    if array.dtype != np.uint8:
        low, high = float(array.min()), float(array.max())
        if not 0 <= low <= high <= 255:
            raise InputError(
                f"its values must be 0 to 1 or 0 to 255, but run from {low:g} to {high:g}"
            )
        scale, scaled = 255 if high <= 1 else 1, np.empty(array.shape, np.uint8)
        step = max(1, VALUES_PER_PIECE // array[0].size)  # a whole copy could take 640 MB
        for rows in (slice(start, start + step) for start in range(0, len(array), step)):
            scaled[rows] = np.rint(np.multiply(array[rows], scale, dtype=np.float32))
        array = scaled
    if array.ndim == 4 and array.shape[3] in (1, 3):
        return np.moveaxis(array, 3, 1)
    return array if array.ndim == 4 and array.shape[1] in (1, 3) else array[:, None]

"""Read an .npz with Keras's keys or MedMNIST's."""

import sys
from math import prod
from tokenize import TokenError
from zipfile import ZipFile

import numpy as np

from cnncore import InputError
from cnncore.arrays import Array, show_shape
from cnncore.checks import blame

from .. import limits
from .collection import Collection, Skipped
from .zips import DAMAGE, open_entry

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
            inputs.append(_as_images(_read(archive, names[images_key], room)))
            room -= inputs[-1].size
        with blame(labels_key):
            labels.append(
                _as_labels(_read(archive, names[labels_key], 10_000_000), len(inputs[-1]))
            )
    if len({x.shape[1:] for x in inputs}) > 1 or len({y.dtype.kind for y in labels}) > 1:
        raise InputError("the training and test arrays must have one shape, and one kind of label")
    found, indices = _distinct(np.concatenate(labels))
    classes = [str(label)[:200] for label in found]
    if "class_names" in names and found.dtype.kind == "i":
        with blame("class_names"):
            given = _read(archive, names["class_names"], 1_000_000).reshape(-1)
            if not 0 <= found[0] <= found[-1] < len(given):
                raise InputError(
                    f"it has {len(given)} names, but labels run from {found[0]} to {found[-1]}"
                )
        classes = [name[:200] for name in _as_text(given[found])]
    return Collection(
        np.concatenate(inputs), indices, classes, np.arange(len(indices)) >= len(inputs[0])
    )


def _read(archive: ZipFile, name: str, most_values: int) -> Array:
    """The header is checked first, because NumPy allocates whatever size it claims."""
    entry = archive.getinfo(name)
    try:
        with open_entry(archive, entry) as stream:
            is_first_version = np.lib.format.read_magic(stream) == (1, 0)
            read_header = (
                np.lib.format.read_array_header_1_0
                if is_first_version
                else np.lib.format.read_array_header_2_0
            )
            shape, _, dtype = read_header(stream)
            if dtype.hasobject:
                raise InputError(
                    "it is pickled, and pickles can run code; save a plain numeric array"
                )
            if dtype.kind not in "biufUS":
                raise InputError("it must hold plain numbers or text")
            # Every string is stored as long as the longest, so each character counts as a value.
            width = {"U": dtype.itemsize // 4, "S": dtype.itemsize}.get(dtype.kind, 1)
            size = prod(shape) * width
            limits.Limit(most_values, "values").check(size, "it has", "use fewer examples")
            if prod(shape) * dtype.itemsize > entry.file_size or not size:
                raise InputError("it is empty or cut short")
            stream.seek(0)
            return _with_valid_text(np.lib.format.read_array(stream, allow_pickle=False))
    except InputError:
        raise
    except (*DAMAGE, SyntaxError, TypeError, TokenError):
        raise InputError("it is damaged; save the .npz again") from None


def _with_valid_text(array: Array) -> Array:
    """NumPy takes any four bytes for a character, and then fails to make a string of them."""
    if array.dtype.kind == "U":
        codes = array.ravel().view(np.dtype(np.uint32).newbyteorder(array.dtype.byteorder))
        if codes.max() > sys.maxunicode:
            raise InputError("its text is damaged; save the .npz again")
    return array


def _distinct(labels: Array) -> tuple[Array, Array]:
    """The different labels, and each label's place among them."""
    found, _ = np.unique(labels, return_counts=True)  # sorts; hashing would hold Python's lock
    limits.DATASET_CLASSES.check(len(found), "the data has", "merge or drop some")
    return found, np.searchsorted(found, labels)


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


def _as_labels(array: Array, count: int) -> Array:
    if array.shape[:1] != (count,):
        raise InputError(
            f"it must have a label for each of {count:,} examples, but is {show_shape(array.shape)}"
        )
    columns = array.reshape(count, -1)
    if array.dtype.kind in "US" and columns.shape[1] == 1:
        found, indices = _distinct(columns[:, 0])
        return np.array(_as_text(found))[indices]
    if array.dtype.kind not in "biuf" or not np.all(
        (np.abs(columns) < 2**31) & (columns == np.rint(columns))
    ):
        raise InputError("labels must be whole numbers or text")
    if columns.shape[1] == 1:
        return columns[:, 0].astype(int)
    if np.any(np.count_nonzero(columns, axis=1) != 1):
        raise InputError("some examples have several labels or none; each needs exactly one")
    return columns.argmax(axis=1)


def _as_text(array: Array) -> list[str]:
    texts = (
        each if isinstance(each, bytes) else str(each).encode(errors="replace")
        for each in array.tolist()
    )
    return [text.decode(errors="replace") for text in texts]

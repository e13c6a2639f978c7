"""Read the arrays inside an .npz without trusting them, and make classes of its labels."""

import sys
from math import prod
from tokenize import TokenError
from zipfile import ZipFile

import numpy as np

from cnncore import InputError
from cnncore.arrays import Array, show_shape
from cnncore.checks import blame

from .. import limits
from .zips import DAMAGE, open_entry


def read_array(archive: ZipFile, name: str, most_values: int) -> Array:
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


def name_classes(archive: ZipFile, labels: Array, entry: str | None) -> tuple[Array, list[str]]:
    """Each example's class index, and the classes' names: from that entry, or else the labels."""
    found, indices = _distinct(labels)
    if entry and found.dtype.kind == "i":
        with blame("class_names"):
            given = read_array(archive, entry, 1_000_000).reshape(-1)
            if not 0 <= found[0] <= found[-1] < len(given):
                raise InputError(
                    f"it has {len(given)} names, but labels run from {found[0]} to {found[-1]}"
                )
        found = given[found]
    return indices, [name[:200] for name in _as_text(found)]


def as_labels(array: Array, count: int) -> Array:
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

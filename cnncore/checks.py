"""Checks on what callers give, with messages that say what would work."""

import reprlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Shape, show_shape

LARGEST_WHOLE = 100_000
LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


class InputError(ValueError):
    """Something the caller gave cannot work. The message names it and the cause."""


@contextmanager
def blame(subject: str) -> Iterator[None]:
    """Start the message of any InputError raised inside with `subject`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None


def refuse(name: str, wanted: str, value: object) -> InputError:
    return InputError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def whole(name: str, value: object, least: int = 1, most: int = LARGEST_WHOLE) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise refuse(name, f"a whole number from {least:,} to {most:,}", value)
    return int(value)


def number(
    name: str, value: object, least: float = -LARGEST_FLOAT32, most: float = LARGEST_FLOAT32
) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value < least or not value <= most:
        raise refuse(name, f"a number from {least:g} to {most:g}", value)
    return float(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise refuse(name, "true or false", value)
    return value


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise refuse(name, f"one of {', '.join(choices)}", value)
    return value


def per_axis(name: str, value: object, axes: int) -> Sequence[object]:
    """Repeat one value for every spatial axis, or accept one value for each."""
    if not isinstance(value, list | tuple):
        return [value] * axes
    if len(value) != axes:
        raise refuse(name, f"one value, or a list of {axes} (one per spatial axis)", value)
    return value


def index_within(name: str, index: Sequence[int], shape: Shape) -> Shape:
    if len(index) != len(shape) or not all(0 <= i < n for i, n in zip(index, shape, strict=True)):
        first, last = [0] * len(shape), [n - 1 for n in shape]
        raise refuse(name, f"from {first} to {last}", list(index))
    return tuple(map(int, index))


def real_array(name: str, values: ArrayLike, shape: Shape | None = None) -> Array:
    """Read nested lists or an array as finite float32. A float64 array stays as it is."""
    array = values if isinstance(values, np.ndarray) else _from_lists(name, values)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold only numbers")
    if shape is not None and array.shape != shape:
        raise InputError(f"{name} must be {show_shape(shape)}, not {show_shape(array.shape)}")
    if array.size == 0:
        raise InputError(f"{name} is empty")
    if not -LARGEST_FLOAT32 <= float(array.min()) <= float(array.max()) <= LARGEST_FLOAT32:
        raise InputError(f"{name} must hold finite numbers within ±{LARGEST_FLOAT32:.1e}")
    keep = array is values and array.dtype == np.float64
    return array if keep else array.astype(np.float32, copy=False)


def _from_lists(name: str, values: ArrayLike) -> Array:
    # Look before converting: NumPy would read "1" as a number, and None as NaN.
    try:
        cells = np.array(values, dtype=object)
        kinds = set(map(type, cells.reshape(-1)))
        if all(issubclass(kind, Real) for kind in kinds):
            return cells.astype(np.float64)
    except (ValueError, OverflowError):
        kinds = set()
    problem = "rows of equal length" if kinds & {list, tuple, np.ndarray} else "only numbers"
    raise InputError(f"{name} must hold {problem}")


def require_finite(name: str, array: Array) -> None:
    if not np.isfinite(array).all():
        raise InputError(f"{name} overflows {array.dtype}; use smaller inputs or weights")

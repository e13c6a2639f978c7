"""A small request may ask for a great deal. Such a one starts over in the heavy queue's process.

A thread would not do: writing a large answer holds Python's lock, and many threads that each
decode a huge picture would exhaust the web process's memory.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

LARGEST_LIGHT_MEMORY = 16_000_000
"""In values."""

_is_light = ContextVar("is_light", default=False)


class _TooHeavy(BaseException):
    """Not an Exception, so that no handler on its way mistakes it for a failure."""


def move_apart() -> None:
    """Call this ahead of heavy work, and before the request has changed anything."""
    if _is_light.get():
        raise _TooHeavy


@contextmanager
def while_light() -> Iterator[None]:
    """The block is abandoned if anything in it calls `move_apart`."""
    token = _is_light.set(True)
    try:
        with suppress(_TooHeavy):
            yield
    finally:
        _is_light.reset(token)

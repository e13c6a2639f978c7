"""Slow measurements run in a worker, once: a whole class asks for the same ones."""

from collections.abc import Callable, Hashable
from typing import Any

from cachetools import LRUCache

from ..workers import in_worker

_results: LRUCache[Hashable, Any] = LRUCache(256)


async def measured(job: Callable[..., Any], *arguments: Hashable) -> Any:
    key = job, arguments
    if key not in _results:
        _results[key] = await in_worker(job, *arguments)
    return _results[key]

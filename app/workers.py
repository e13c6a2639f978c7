"""Slow work runs in worker processes, in short slices, so that drawings are answered meanwhile.

A slice is a pure function, and slices queue first come, first served. That makes work fair to
share, easy to cancel (ask for no more slices) and safe to repeat if a worker dies.
"""

import os
import signal
from collections.abc import Callable
from functools import cache
from typing import TypeVar, TypeVarTuple

from anyio import BrokenWorkerProcess, to_process
from fastapi import HTTPException
from threadpoolctl import threadpool_limits

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

WORK_PER_SLICE = 400_000_000
"""In `Graph.work`'s operations: a few hundredths of a second."""


async def in_worker(job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    for _attempt in range(3):
        try:
            return await to_process.run_sync(_run, job, *arguments)
        except BrokenWorkerProcess:
            continue
    detail = "the worker process keeps stopping, perhaps for lack of memory; try a smaller network"
    raise HTTPException(503, detail, {"Retry-After": "5"})


def slices(count: int, work_each: int) -> list[range]:
    """Cut `count` items into runs that each make one slice of work."""
    size = max(1, WORK_PER_SLICE // work_each)
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def _run(job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    _settle_in()
    return job(*arguments)


@cache
def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the web process, which stops us
    threadpool_limits(1)
    if hasattr(os, "nice"):
        os.nice(5)

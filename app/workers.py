"""Slow work runs in worker processes, in short slices, so that drawings are answered meanwhile.

A slice is a pure function, and visitors' slices take turns. That makes work fair to share, easy
to cancel (ask for no more slices) and safe to repeat if a worker dies.
"""

import logging
import os
import signal
from collections.abc import Callable
from functools import cache
from math import inf
from typing import TypeVar, TypeVarTuple

from anyio import BrokenWorkerProcess, CapacityLimiter, sleep, to_process
from fastapi import HTTPException
from threadpoolctl import threadpool_limits

from .fairness import Lane, busy

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

WORK_PER_SLICE = 400_000_000
"""In `Graph.work`'s operations: a few hundredths of a second."""
NICENESS = 10
CROWD, SECONDS_GIVEN_TO_A_CROWD = 8, 0.2

log = logging.getLogger("convscope")


class Workers:
    """The one pool. Its size is set when the server starts; inside a worker it has none."""

    lane: Lane | None = None
    drawings: Lane

    @classmethod
    def open(cls, count: int, drawings: Lane) -> None:
        cls.drawings = drawings
        cls.lane = Lane(count, per_visitor=count, most_waiting=200, patience=30)


async def in_worker(job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    if Workers.lane is None:
        return job(*arguments)
    async with Workers.lane.turn():
        # Each slice costs the web process time too, so they come more seldom while it is behind.
        if Workers.drawings.visitors >= CROWD:
            await sleep(SECONDS_GIVEN_TO_A_CROWD)
        for _attempt in range(2):
            try:
                return await in_process(job, *arguments)
            except WorkerLostError:
                continue
        return await in_process(job, *arguments)


class WorkerLostError(HTTPException):
    def __init__(self) -> None:
        refusal = busy("a worker process stopped, perhaps for lack of memory")
        super().__init__(refusal.status_code, refusal.detail, refusal.headers)


async def in_process(job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Run a job at once, in an idle process or a new one. The caller's lane limits how many."""
    try:
        return await to_process.run_sync(_run, job, *arguments, limiter=CapacityLimiter(inf))
    except BrokenWorkerProcess:
        log.warning("a worker process stopped, and is being replaced")
        raise WorkerLostError from None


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
        os.nice(NICENESS)

"""Timing, and the rows of the table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from tests.live_server import LiveServer


@dataclass(frozen=True)
class Row:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        target, missed = "", False
        if self.at_least is not None:
            target, missed = f"≥ {self.at_least:g}", self.value < self.at_least
        if self.at_most is not None:
            target, missed = f"≤ {self.at_most:g}", self.value > self.at_most
        figure = (
            f"{self.value:,.{2 if self.value < 10 else 1 if self.value < 100 else 0}f} {self.unit}"
        )
        return f"| {self.name} | {figure} | {target}{' MISSED' if missed else ''} | {self.detail} |"


def interleaved(
    *contenders: Callable[[], object], seconds: float = 1, rounds: int = 8
) -> list[float]:
    """Each one's median milliseconds. They take turns, so that the machine's moods hit all alike."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds):
        for contender, own in zip(contenders, times, strict=True):
            contender()  # to warm the caches that the others have used
            end = perf_counter() + seconds / rounds / len(contenders)
            while True:
                started = perf_counter()
                contender()
                own.append(perf_counter() - started)
                if started + own[-1] > end:
                    break
    return [1000 * float(np.median(own)) for own in times]


@contextmanager
def running_server() -> Iterator[LiveServer]:
    quiet = {"CONVSCOPE_LOG_LEVEL": "warning"}
    with TemporaryDirectory() as folder, LiveServer(folder, env=quiet) as server:
        yield server

"""The matched filter: its theory beside a simulation, and a network that learns it."""

from typing import Annotated

import numpy as np
from fastapi import Body
from pydantic import Field

from cnncore.classics.matched_filter import Progress, Task, rediscover

from ..api.answers import Answer
from ..api.routing import api_router
from ..schema import Index, Schema
from ..workers import in_worker
from .answers import TAG, answer

router = api_router(TAG)

TRIALS = 10_000
BINS = 60
EXAMPLE = {"signal": [0, 1, 2, -2, -1, 0], "noise": 1.5}


class TaskRequest(Schema):
    signal: list[Annotated[float, Field(ge=-100, le=100)]] = Field(min_length=2, max_length=64)
    noise: float = Field(1, ge=0.01, le=100)
    """The noise's standard deviation."""
    prior: float = Field(0.5, ge=0.01, le=0.99)
    """The probability that the signal is there."""
    seed: Index = 0

    def task(self) -> Task:
        return Task(np.array(self.signal, np.float32), self.noise, self.prior)


class DetectionRequest(TaskRequest):
    threshold: float | None = Field(None, ge=-1e9, le=1e9)
    """Default: the one with the fewest errors."""


@router.post("/matched-filter")
def matched_filter(request: Annotated[DetectionRequest, Body(examples=[EXAMPLE])]) -> Answer:
    """Detect a signal in noise, in `theory` and in 10,000 `simulated` trials per hypothesis.

    `histograms` and `densities` of y[0] (H0, then H1) are weighted by the priors.
    """
    task, rng = request.task(), np.random.default_rng(request.seed)
    threshold = task.best_threshold if request.threshold is None else request.threshold
    received = task.receive(np.array([0, 1]), rng)
    outcomes = task.simulate(TRIALS, rng)
    edges = np.linspace(-4 * task.spread, task.energy + 4 * task.spread, BINS + 1)
    fine = np.linspace(edges[0], edges[-1], 4 * BINS + 1)
    priors = np.array([[1 - task.prior], [task.prior]])
    counts = np.array([np.histogram(each, edges)[0] for each in outcomes])
    content = {
        "energy": task.energy,
        "threshold": threshold,
        "best_threshold": task.best_threshold,
        "trials": TRIALS,
        "received": received[:, 0],
        "filtered": task.filter(received, "full"),
        "theory": task.theory(threshold),
        "simulated": task.count(*outcomes, threshold),
        "edges": edges,
        "histograms": priors * counts / TRIALS / np.diff(edges),
        "densities": priors * [task.density(fine, mean) for mean in (0, task.energy)],
        "roc": {
            "theory": [task.theory(each)[:2] for each in fine[::2].tolist()],
            "simulated": [task.count(*outcomes, each)[:2] for each in edges[::2].tolist()],
        },
    }
    return answer(content)


@router.post("/matched-filter/learn")
async def learn(request: Annotated[TaskRequest, Body(examples=[EXAMPLE])]) -> Answer:
    """Train a one-filter network on the task. `history` has its filter along the way."""
    task = request.task()
    content = {
        "history": await in_worker(_history, task, request.seed),
        "signal": task.signal / np.linalg.norm(task.signal),
        "least_error": task.theory(task.best_threshold).error,
    }
    return answer(content)


def _history(task: Task, seed: int) -> list[Progress]:
    return list(rediscover(task, seed))

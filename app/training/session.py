"""A training request from start to end: run a slice, save it, report it."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from math import inf
from time import monotonic
from typing import Any

from anyio import to_thread
from fastapi import HTTPException

from cnncore import Checkpoint, InputError

from ..library import Library
from ..store.database import StoreError
from ..store.models import StoredModel
from ..workers import in_worker
from .course import SECONDS_PER_SLICE
from .evaluation import evaluate
from .slices import Job, Progress

Report = dict[str, Any]


class Session:
    def __init__(self, library: Library, model: StoredModel, start: Checkpoint, job: Job) -> None:
        self.library, self.model, self.job = library, model, job
        self.saved = start

    async def reports(
        self, seconds: float | None, with_test: bool, release: Callable[[], None]
    ) -> AsyncGenerator[Report, None]:
        last: Report = {"done": True}
        deadline = monotonic() + (inf if seconds is None else seconds) - SECONDS_PER_SLICE
        progress = Progress(self.saved)
        running = self._start_slice(progress, deadline)
        try:
            while not progress.finished:
                progress = await running
                if not progress.finished:  # the worker trains on while this slice is saved
                    running = self._start_slice(progress, deadline)
                await to_thread.run_sync(self._save, progress)
                for report in progress.reports:
                    yield report
            if progress.error:
                last["error"] = (
                    f"{progress.error}. The weights of step {self.saved.step:,} are kept"
                )
            if with_test and (dataset := self.job.course.dataset):
                count = dataset.card.splits["test"]
                result = await evaluate(self.job.course, self.saved.network, "test", count)
                last["test_accuracy"] = result.accuracy
        except (InputError, StoreError, HTTPException) as error:
            last.setdefault("error", getattr(error, "detail", str(error)))
        finally:
            # A slice in flight is left to finish unheard: cancelling it would kill its worker.
            running.add_done_callback(lambda task: task.cancelled() or task.exception())
        release()  # before the last line, on which a client may at once ask for more
        yield last | {"step": self.saved.step}

    def _start_slice(self, progress: Progress, deadline: float) -> asyncio.Task[Progress]:
        return asyncio.create_task(in_worker(self.job.run_slice, progress, monotonic() > deadline))

    def _save(self, progress: Progress) -> None:
        course, checkpoint = self.job.course, progress.checkpoint
        if not self.library.models.advance(
            self.model,
            self.saved.step,
            checkpoint,
            self.model.plan if course.taught else course.method.plan,
            course.to_stretch(),
            progress.reports,
        ):
            raise HTTPException(
                409, "the model was deleted, or trained by another server, meanwhile"
            )
        self.library.remember(self.model.id, checkpoint)
        self.saved = checkpoint

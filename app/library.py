"""Finds models and data sets by id, whether built in or stored, at any step."""

from dataclasses import replace
from threading import Lock
from typing import Annotated

from anyio import from_thread
from cachetools import LRUCache
from fastapi import Depends, HTTPException, Request

from cnncore import Checkpoint, Graph

from .built_in import built_in_model, built_in_models
from .datasets import Dataset, built_in_datasets
from .hurry import take_time
from .model import Model
from .settings import Settings
from .store.database import Database
from .store.datasets import Datasets
from .store.models import Models, StoredModel
from .store.owners import Owners
from .store.shares import Shares
from .store.timeline import Timeline
from .training.course import Course
from .workers import in_worker

CACHED_PARAMETERS, CACHED_GRAPHS = 20_000_000, 500


class Library:
    """Its methods may block, so call them from a thread."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.owners = Owners(database, settings.owner_quota_mb, settings.total_quota_mb)
        self.models = Models(database, self.owners)
        self.datasets = Datasets(database, self.owners)
        self.shares = Shares(database, self.owners, self.models)
        self._lock = Lock()
        self._graphs: LRUCache[str, Graph] = LRUCache(CACHED_GRAPHS)
        # A model's past never changes, so a cached step is never stale.
        self._checkpoints: LRUCache[tuple[str, int], Checkpoint] = LRUCache(
            CACHED_PARAMETERS, getsizeof=lambda each: each.network.graph.parameter_count + 30_000
        )

    def model(self, model_id: str, step: int | None = None) -> Model:
        if model := built_in_model(model_id):
            _check_step(step, model.step)
            return model
        stored = self.stored_model(model_id)
        checkpoint = self.checkpoint(stored, step)
        return Model(model_id, stored.card, checkpoint.network, checkpoint.step)

    def stored_model(self, model_id: str) -> StoredModel:
        if stored := self.models.find(model_id):
            return stored
        known = ", ".join(built_in_models())
        raise HTTPException(404, f"there is no model {model_id[:100]!r}; built in are: {known}")

    def checkpoint(self, model: StoredModel, step: int | None = None) -> Checkpoint:
        step = _check_step(step, model.step)
        with self._lock:
            checkpoint = self._checkpoints.get((model.id, step))
        if checkpoint is None:
            checkpoint = self._rebuild(model, step)
            self.remember(model.id, checkpoint)
        return checkpoint

    def remember(self, model_id: str, checkpoint: Checkpoint) -> None:
        """A worker's checkpoint comes with a copy of the graph, and hundreds of those slow the collector."""
        with self._lock:
            graph = self._graphs.setdefault(model_id, checkpoint.network.graph)
            network = replace(checkpoint.network, graph=graph)
            self._checkpoints[model_id, checkpoint.step] = replace(checkpoint, network=network)

    def _rebuild(self, model: StoredModel, step: int) -> Checkpoint:
        """Load the nearest earlier checkpoint, and take the logged steps from there again."""
        take_time()
        timeline = Timeline(self.database, model.id)
        with self._lock:
            checkpoint = self._checkpoints.get((model.id, step - 1))
        if checkpoint is None or step in timeline.stored_steps():
            checkpoint = timeline.checkpoint_by(step, Graph(model.card.architecture))
        if checkpoint is None:
            raise HTTPException(404, "this model has just been deleted")
        while checkpoint.step < step:
            stretch, end = timeline.stretch_from(checkpoint.step)
            dataset = None if stretch.taught else self.dataset(str(model.card.dataset))
            course = Course.from_stretch(stretch, dataset)
            checkpoint = from_thread.run(
                in_worker, course.replay, checkpoint, min(step, end or step)
            )
        return checkpoint

    def dataset(self, dataset_id: str) -> Dataset:
        if dataset := built_in_datasets().get(dataset_id):
            return dataset
        if stored := self.datasets.find(dataset_id):
            return stored.dataset
        known = ", ".join(built_in_datasets())
        raise HTTPException(
            404, f"there is no data set {dataset_id[:100]!r}; built in are: {known}"
        )


def _check_step(step: int | None, latest: int) -> int:
    if step is not None and step > latest:
        raise HTTPException(422, f"step must be from 0 to {latest:,} for this model, not {step:,}")
    return latest if step is None else step


async def _library(request: Request) -> Library:
    return request.app.state.library


TheLibrary = Annotated[Library, Depends(_library)]

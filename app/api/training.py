"""Train a model, read its curves, and measure it."""

from collections.abc import AsyncIterator
from contextlib import ExitStack
from typing import Annotated

import numpy as np
from anyio import to_thread
from fastapi import Body, Depends, HTTPException
from pydantic import Field

from cnncore import Examples, InputError
from cnncore.checks import blame, whole

from .. import limits
from ..datasets import Split
from ..library import Library, TheLibrary
from ..model import Model
from ..schema import Index, Name, Schema
from ..store.timeline import Timeline
from ..training.course import Course, Method
from ..training.evaluation import evaluate
from ..training.plan import Plan
from ..training.session import Session
from ..training.slices import Job
from ..training.teaching import gentle_plan
from .access import Token, owned_model
from .answers import Answer, Lines
from .routing import ModelId, api_router
from .scene import Given

router = api_router("Training")

MOST_CLASSES_IN_A_MATRIX = 100
MISTAKES_PER_CELL = 12

_being_trained: set[str] = set()


class Taught(Given):
    """One example of your own: its input, as for a trace, and its class."""

    target: Index


class CourseRequest(Plan):
    teach: Taught | None = None
    """Learn from this one example, in place of the data set's batches. Omitted settings are then
    gentle ones, and the model's own are kept for later."""

    def course(self, library: Library, model: Model) -> Course:
        earlier = Plan() if model.built_in else library.stored_model(model.id).plan
        if (taught := self._taught(library, model)) and model.network.parameters:
            earlier = gentle_plan(model.network, taught)
        method = Method(plan=self.over(earlier), preparation=model.card.preparation)
        dataset = library.dataset(model.card.dataset) if model.card.dataset else None
        course = Course(method, dataset, taught)
        course.check(model.network)
        return course

    def _taught(self, library: Library, model: Model) -> Examples | None:
        if self.teach is None:
            return None
        with blame("teach"):
            prepared, _ = self.teach.prepare(library, model)
            target = whole("target", self.teach.target, 0, model.network.graph.output_size - 1)
        return Examples(np.array([prepared.values], np.float32), np.array([target]))


class TrainRequest(CourseRequest):
    steps: Annotated[Index, Field(ge=1, le=limits.STEPS.most)]
    report_every: Annotated[Index, Field(ge=1)] = 25
    evaluate: bool = True
    """End with `test_accuracy`, on the whole test split."""
    held_out: Annotated[Index, Field(le=2000)] = 500
    """Now and then, add to a report how the model does on this many test examples."""
    seconds: float | None = Field(None, gt=0)
    """Finish after about this long, even if steps remain."""
    from_step: Index | None = None
    """Refuse with 409 unless the model is at this step, so that nobody's steps go unnoticed."""


async def _sole_trainer(id: ModelId, library: TheLibrary, token: Token) -> AsyncIterator[ExitStack]:
    """Holds the model until the stack is closed, or the request ends in any other way."""
    owned_model(library, id, token)
    if id in _being_trained:
        raise HTTPException(409, "this model is being trained already; wait, or train a copy of it")
    with ExitStack() as hold:
        _being_trained.add(id)
        hold.callback(_being_trained.remove, id)
        yield hold


@router.post("/models/{id}/train", response_class=Lines)
def train(
    id: ModelId,
    hold: Annotated[ExitStack, Depends(_sole_trainer)],
    request: Annotated[TrainRequest, Body(examples=[{"steps": 100, "report_every": 50}])],
    library: TheLibrary,
) -> Lines:
    """Train your model, and stream reports. A step that a line has reported is on disk.

    Omitted settings keep their last values. Closing the connection stops the training.
    """
    stored = library.stored_model(id)
    if request.from_step not in (None, stored.step):
        raise HTTPException(
            409, f"from_step: the model has been trained on to step {stored.step:,}"
        )
    course = request.course(library, library.model(stored.id))
    steps = range(stored.step, stored.step + request.steps)
    job = Job(course, steps, request.report_every, request.held_out)
    session = Session(library, stored, library.checkpoint(stored), job)
    return Lines(session.reports(request.seconds, request.evaluate, hold.close))


@router.get("/models/{id}/history")
def history(id: ModelId, library: TheLibrary) -> Answer:
    """The thinned `training` and `held_out` curves, and the `stored_steps` that open at once."""
    timeline = Timeline(library.database, library.model(id).id)
    return Answer({**timeline.curves(), "stored_steps": timeline.stored_steps() or [0]})


class EvaluateRequest(Schema):
    step: Index | None = None
    dataset: Name | None = None
    """Default: the model's own."""
    split: Split = "test"
    examples: Annotated[Index, Field(ge=1)] | None = None
    """Only the first so many. Default: all."""


@router.post("/models/{id}/evaluate")
async def evaluate_model(
    id: ModelId,
    request: Annotated[EvaluateRequest, Body(examples=[{"examples": 1000}])],
    library: TheLibrary,
) -> Answer:
    """Accuracy, mean cross-entropy and `confusion[true][predicted]`, with some of each mistake."""
    model = await to_thread.run_sync(library.model, id, request.step)
    if not (dataset_id := request.dataset or model.card.dataset):
        raise InputError("dataset: this model has none of its own, so name one")
    dataset = library.dataset(dataset_id)
    dataset.check_fits(model.network.graph)
    course = Course(Method(plan=Plan(), preparation=model.card.preparation), dataset)
    count = min(dataset.card.splits[request.split], request.examples or 2**53)
    result = await evaluate(course, model.network, request.split, count)
    answer = {
        "step": model.step,
        "examples": count,
        "accuracy": result.accuracy,
        "loss": result.losses.mean(),
    }
    if (classes := len(dataset.card.classes)) > MOST_CLASSES_IN_A_MATRIX:
        return Answer(answer)
    cells = result.labels.astype(int) * classes + result.predictions
    wrong = np.flatnonzero(result.labels != result.predictions)
    mistakes = [
        {
            "true": cell // classes,
            "predicted": cell % classes,
            "indices": wrong[cells[wrong] == cell][:MISTAKES_PER_CELL],
        }
        for cell in np.unique(cells[wrong])
    ]
    confusion = np.bincount(cells, minlength=classes**2).reshape(classes, classes)
    return Answer({**answer, "confusion": confusion, "mistakes": mistakes})

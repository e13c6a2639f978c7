"""One slice of a training request, as a worker runs it."""

from dataclasses import dataclass, field
from math import log2
from time import process_time
from typing import Any

from cnncore import Checkpoint, DivergenceError, InputError
from cnncore.training import Step

from .. import limits
from .course import SECONDS_PER_SLICE, Course
from .measuring import held_out_report, layer_sizes

STEPS_BETWEEN_CHECKS = 500
"""Measuring the held-out examples this seldom keeps it to a few percent of the work."""


def checks_by(step: int) -> int:
    """Early on they come closer together, because that is when the curve bends."""
    early = min(step, 4 * STEPS_BETWEEN_CHECKS)
    return int(3 * log2(1 + early)) + (step - early) // STEPS_BETWEEN_CHECKS


@dataclass
class Progress:
    """What a request carries from one slice to the next."""

    checkpoint: Checkpoint
    losses: list[float] = field(default_factory=list)
    correct: int = 0
    """`losses` and `correct` run from the last report."""
    reports: list[dict[str, Any]] = field(default_factory=list)
    finished: bool = False
    error: str | None = None


@dataclass(frozen=True)
class Job:
    course: Course
    steps: range
    report_every: int
    held_out: int

    def run_slice(self, progress: Progress, is_last: bool) -> Progress:
        """Train for a moment. With `is_last`, finish there even if steps remain."""
        deadline, progress.reports = process_time() + SECONDS_PER_SLICE, []
        while not progress.finished:
            try:
                step, labels = self.course.step(progress.checkpoint)
            except DivergenceError as error:
                progress.finished, progress.error = True, str(error)
                break
            progress.checkpoint = step.after
            progress.losses.append(step.loss)
            progress.correct += int((step.predictions == labels).sum())
            out_of_time = process_time() > deadline
            progress.finished = step.after.step == self.steps.stop or (out_of_time and is_last)
            if progress.finished or (step.after.step - self.steps.start) % self.report_every == 0:
                progress.reports.append(self._report(progress, step))
            if out_of_time:
                break
            del step  # as in cnncore's `train`
        return progress

    def _report(self, progress: Progress, step: Step) -> dict[str, Any]:
        now, count = step.after.step, len(progress.losses)
        report = {
            "step": now,
            "loss": sum(progress.losses) / count,
            "accuracy": progress.correct / (count * len(step.losses)),
            "layers": layer_sizes(step),
        }
        progress.losses, progress.correct = [], 0
        is_due = checks_by(now) > checks_by(now - count) or now == self.steps.stop
        if self.held_out and self.course.dataset and is_due:
            report |= self._check_held_out(step)
        return report

    def _check_held_out(self, step: Step) -> dict[str, Any]:
        network, examples = step.after.network, self.course.examples("test")
        count = max(
            1, min(self.held_out, len(examples), limits.MEMORY.most // network.graph.footprint)
        )
        spread_out = slice(None, len(examples) // count * count, len(examples) // count)
        try:
            return {
                "held_out": held_out_report(
                    network, *examples.take(spread_out), self.course.settings.loss
                )
            }
        except InputError:  # they overflow, which the next step will report
            return {}

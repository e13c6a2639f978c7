"""A scene: one input, passing through one model, with any what-if changes. Most routes take one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from cnncore import Gradients, Graph, InputError, Network, Trace
from cnncore.arrays import Array
from cnncore.checks import blame, index_within, one_of, real_array
from cnncore.graph import INPUT
from cnncore.warp import sampling_matrices, warp

from ..hurry import take_time
from ..inputs.preparation import Prepared, value_range
from ..inputs.text import LONGEST
from ..library import Library
from ..model import Model
from ..schema import Index, Items, Name, Numbers, Schema
from .answers import Encoding
from .recent import gradients_of, trace_of
from .sources import File, Sample, exactly_one, from_dataset, from_file, from_values

EXAMPLE_SAMPLE = {"sample": {"dataset": "mnist", "split": "test", "index": 0}}
MOST_QUICK_WORK, MOST_QUICK_VALUES, MOST_QUICK_PARTS = 2_000_000, 250_000, 50


class Silence(Schema):
    layer: Name
    channel: Index


class Overwrite(Schema):
    """`parameter[index] = values`. A short index sets a whole filter or kernel."""

    layer: Name
    parameter: Name = "weight"
    index: list[Index] = Field(max_length=5)
    values: Numbers


class Variant(Schema):
    """A model at some step, with changes that last for this request only."""

    step: Index | None = None
    """An earlier training step. Default: the latest."""
    silence: Items[Silence] = Field([], max_length=10_000)
    """Channels to force to zero."""
    overwrite: Items[Overwrite] = Field([], max_length=10_000)
    """Weights to replace."""
    encoding: Encoding = "json"

    def network(self, model: Model) -> Network:
        network, changed = model.network, {}
        for edit in self.overwrite:
            with blame("overwrite"):
                arrays = network.parameters[one_of("layer", edit.layer, network.parameters)]
                key = edit.layer, one_of("parameter", edit.parameter, arrays)
                if key not in changed:
                    changed[key] = arrays[edit.parameter].copy()
                array = changed[key]
                index = index_within("index", edit.index, array.shape[: len(edit.index)])
                array[index] = real_array("values", edit.values, array.shape[len(index) :])
        for (layer, parameter), array in changed.items():
            network = network.with_parameters({layer: {parameter: array}})
        for layer in {each.layer for each in self.silence}:
            channels = [each.channel for each in self.silence if each.layer == layer]
            network = network.with_silenced(layer, channels)
        return network


class Transform(Schema):
    """A change to the prepared input."""

    down: float = Field(0, ge=-10_000, le=10_000)
    """In cells."""
    right: float = Field(0, ge=-10_000, le=10_000)
    degrees: float = Field(0, ge=-360, le=360)
    """Clockwise."""
    scale: float = Field(1, ge=0.05, le=20)
    noise: float = Field(0, ge=0, le=10)
    """The standard deviation of added Gaussian noise, as a share of the input's range."""
    seed: Index = 0

    def apply(self, prepared: Prepared, model: Model) -> Prepared:
        x, placement = prepared.values, prepared.placement
        if (self.down, self.right, self.degrees, self.scale) != (0, 0, 0, 1):
            if x.ndim != 3:
                raise InputError("transform: only 2-D inputs can be moved; noise works on any")
            matrix = sampling_matrices(
                x.shape[1:], (self.down, self.right), self.degrees, self.scale
            )
            x = warp(x[None], matrix)[0]
            placement = _moved(placement, matrix[0], x.shape[1:])
        if self.noise:
            if model.network.graph.first_with_slopes != INPUT:
                raise InputError(
                    "transform: this model looks words up, so its input takes no noise"
                )
            low, high = value_range(model.card.preparation, x.shape)
            noise = np.random.default_rng(self.seed).standard_normal(x.shape, np.float32)
            x = x + self.noise * (high - low) * noise
            x = x.clip(low, high) if model.card.preparation.bounded else x
        return Prepared(x, placement, prepared.shown)


def _moved(placement: Array | None, sampling: Array, size: tuple[int, ...]) -> Array:
    if placement is None:
        placement = np.array([[1 / size[1], 0, 0], [0, 1 / size[0], 0]])
    # Sampling goes by (row, column) of cell centres; a placement by (x, y) of cell corners.
    to_centres = np.array([[0, 1, -0.5], [1, 0, -0.5], [0, 0, 1]])
    moved: Array = (
        placement @ np.linalg.inv(to_centres) @ np.vstack([sampling, [0, 0, 1]]) @ to_centres
    )
    return moved


@dataclass(frozen=True)
class Run:
    model: Model
    prepared: Prepared
    label: str | None
    trace: Trace


class Given(Schema):
    """One input, in any of its forms."""

    input: Numbers | None = None
    """Exactly what the first layer gets. A single channel's axis may be left out."""
    image: File | None = None
    """An image file, prepared as the model needs."""
    audio: File | None = None
    """A sound file, for a model that listens."""
    text: str | None = Field(None, max_length=LONGEST)
    """A sentence, for a model that reads."""
    sample: Sample | None = None
    """An example from a data set."""
    centre: bool = True
    """Whether a drawing is cropped, scaled and centred."""

    def prepare(self, library: Library, model: Model) -> tuple[Prepared, str | None]:
        exactly_one(self, "input", "image", "audio", "text", "sample")
        if self.input is not None:
            return Prepared(from_values(model, self.input[None], "input")[0]), None
        if self.text is not None:
            shape = model.network.graph.input_shape
            return model.card.preparation.from_text(self.text, shape), None
        if self.audio is not None and model.card.preparation.kind != "sound":
            raise InputError("audio: this model does not listen; give it another kind of input")
        if self.sample is None:
            return from_file(model, self.image or self.audio or b"", self.centre), None
        dataset, split = library.dataset(self.sample.dataset), self.sample.split
        run = dataset.run(split, self.sample.index, 1, "sample.index")
        (x,), (label,) = from_dataset(model, dataset, split, run)
        return Prepared(x), dataset.card.classes[label]


class Scene(Given, Variant):
    transform: Transform | None = None

    def run(self, library: Library, model_id: str) -> Run:
        model = library.model(model_id, self.step)
        if not self._is_quick(model.network.graph):
            take_time()
        prepared, label = self.prepare(library, model)
        if self.transform:
            prepared = self.transform.apply(prepared, model)
        return Run(model, prepared, label, trace_of(self.network(model), prepared.values))

    def _is_quick(self, graph: Graph) -> bool:
        return (
            graph.work <= MOST_QUICK_WORK
            and graph.footprint + graph.parameter_count <= MOST_QUICK_VALUES
            and len(graph.nodes) + len(self.overwrite) + len(self.silence) <= MOST_QUICK_PARTS
        )


class TargetedScene(Scene):
    target: Index | None = None
    """A class index. Default: the predicted class."""


class GradientScene(TargetedScene):
    loss: Literal["cross_entropy", "squared_error"] | None = None
    """Default: cross_entropy."""
    output_gradient: Numbers | None = None
    """The gradient by the last layer's output, in place of a loss."""

    def differentiate(self, run: Run, *, parameters: bool) -> Gradients:
        if self.output_gradient is not None:
            if self.target is not None or self.loss is not None:
                raise InputError(
                    "output_gradient takes the place of target and loss; drop one side"
                )
            return run.trace.backward_from(self.output_gradient, parameters=parameters)
        if self.target is None and run.model.card.classes is None:
            raise InputError(
                "this model has no classes, so gradients need target or output_gradient"
            )
        return gradients_of(run.trace, self.target, self.loss or "cross_entropy", parameters)

"""Model cells of the visual cortex, and the Neocognitron."""

from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from fastapi import Body
from pydantic import Field

from cnncore import InputError
from cnncore.checks import whole
from cnncore.classics import cortex, neocognitron
from cnncore.layers.conv import Conv

from ..api.answers import Answer
from ..api.routing import api_router
from ..library import TheLibrary
from ..model import Model
from ..schema import Index, Name, Schema
from .answers import TAG, answer
from .measuring import measured

router = api_router(TAG)

LONGEST_FIELD = 15
Letter = Literal["T", "L", "X", "Z", "H", "E", "N", "O", "U", "Y"]
Shift = Annotated[int, Field(ge=-neocognitron.REACH, le=neocognitron.REACH, strict=True)]
Cell = Annotated[Index, Field(lt=neocognitron.SIDE**2)]


class BarRequest(Schema):
    angle: float = Field(0, ge=0, le=180)
    """In degrees, clockwise from upright."""
    offset: float = Field(0, ge=-20, le=20)
    """From the retina's centre, across the bar."""
    model: Name | None = None
    """Probe a filter of this model's first layer, in place of the textbook cell."""
    channel: Index = 0


class Alphabet(Schema):
    letters: list[Letter] = Field(min_length=1, max_length=10)
    """What the Neocognitron is shown, once each, centred and without labels."""


class LetterRequest(Alphabet):
    letter: Letter
    right: Shift = 0
    down: Shift = 0
    toggled: list[Cell] = Field([], max_length=neocognitron.SIDE**2)
    """Cells of the input to invert, by flat index."""


@router.post("/cells")
def cells(
    request: Annotated[BarRequest, Body(examples=[{"angle": 20}, {"model": "digits"}])],
    library: TheLibrary,
) -> Answer:
    """Show a bar to a simple and a complex cell. The tuning curves turn it, and move it.

    `favourite` is the bar that excites the simple cell most.
    """
    probed = cortex.Cells(cortex.gabor())
    if request.model is not None:
        probed = _trained_cells(library.model(request.model), request.channel)
    angle, offset = request.angle, request.offset
    retina = cortex.bars(probed.side, angle, offset)
    content = {
        "retina": retina[0],
        "field": probed.field,
        "simple_cells": probed.simple_cells(retina)[0],
        "answers": {cell: each.item() for cell, each in probed.answers(angle, offset).items()},
        "favourite": probed.favourite(),
        "by_angle": {"at": cortex.ANGLES, **probed.answers(cortex.ANGLES, offset)},
        "by_offset": {"at": probed.offsets, **probed.answers(angle, probed.offsets)},
    }
    return answer(content)


@router.post("/neocognitron")
def recognise(
    request: Annotated[
        LetterRequest, Body(examples=[{"letters": ["T", "L"], "letter": "L", "right": 3}])
    ],
) -> Answer:
    """Let a Neocognitron organise itself, then show it a letter.

    `winner` is the last layer's most active cell, or −1. `names` lists for each of those cells
    the shown letters that it wins; they are attached after learning.
    """
    stages, names = _organised(tuple(request.letters))
    x = neocognitron.pattern(request.letter, request.right, request.down)
    x.flat[request.toggled] = 1 - x.flat[request.toggled]
    layers = neocognitron.respond(stages, x[None])
    content = {
        "input": x,
        "layers": {name: planes[0] for name, planes in layers.items()},
        "features": neocognitron.unit_length(stages[0].weights)[:, 0],
        "winner": int(neocognitron.winners(layers)[0]),
        "names": names,
    }
    return answer(content, "float32")


@router.post("/neocognitron/shifts")
async def shifts(request: Annotated[Alphabet, Body(examples=[{"letters": ["T", "L"]}])]) -> Answer:
    """The share of letters recognised at each shift (down, right), beside plain `templates`."""
    return answer(await measured(neocognitron.shift_test, tuple(dict.fromkeys(request.letters))))


def _trained_cells(model: Model, channel: int) -> cortex.Cells:
    name, node = next(iter(model.network.graph.nodes.items()))
    layer = node.layer
    if not (
        isinstance(layer, Conv)
        and layer.input_shape[0] == 1
        and layer.window.dilation == (1, 1)
        and max(layer.window.kernel) <= LONGEST_FIELD
    ):
        raise InputError(
            "model: its first layer must be an undilated 2-D convolution of one channel, "
            f"with a kernel of at most {LONGEST_FIELD} cells a side"
        )
    parameters = model.network.parameters[name]
    channel = whole("channel", channel, 0, layer.output_shape[0] - 1)
    field = parameters["weight"][channel, 0]
    bias = float(parameters["bias"][channel]) if "bias" in parameters else 0
    return cortex.Cells(np.flip(field) if layer.flip else field, bias)


@lru_cache(maxsize=64)
def _organised(letters: tuple[str, ...]) -> tuple[tuple[neocognitron.Stage, ...], list[list[str]]]:
    centred = np.array([neocognitron.pattern(letter) for letter in letters])
    stages = neocognitron.self_organise(centred)
    cell_of = dict(
        zip(letters, neocognitron.winners(neocognitron.respond(stages, centred)), strict=True)
    )
    cells = range(len(stages[-1].weights))
    return stages, [[letter for letter in cell_of if cell_of[letter] == cell] for cell in cells]

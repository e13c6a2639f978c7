"""Finding a bicycle as in 2001: matched filters for its parts, then a check of their geometry."""

from dataclasses import dataclass
from itertools import permutations, product
from math import dist
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .bicycles import BACK_HUB, FRONT_HUB, HANDLEBAR, HANDLEBAR_AT, STROKE, WHEEL
from .fixed import filtered, pooled
from .strokes import Sketch, ink, pixel_centres

THRESHOLD = 0.5
"""A perfect part scores 1."""
SLACK = 5
"""How far a part may lie from where the front wheel puts it, in pixels."""
MOST_CANDIDATES = 6
FILTER_STROKE = 4
"""Wider than the pictures' strokes, so that a part that is slightly off still matches."""


def _matched_filter(part: Sketch, side: int) -> Array:
    """The part's picture less its mean, so that solid ink scores 0 and the part itself 1."""
    distance = part.distance(pixel_centres(side))
    template = ink(distance, FILTER_STROKE)
    template -= template.mean()
    return template / np.vdot(template, ink(distance, STROKE))


FILTERS = {"wheel": _matched_filter(WHEEL, 21), "handlebar": _matched_filter(HANDLEBAR, 13)}


class Part(NamedTuple):
    x: int
    y: int
    score: float


@dataclass(frozen=True)
class Finding:
    scores: dict[str, Array]
    """Each filter's output, the size of the picture."""
    candidates: dict[str, list[Part]]
    bicycle: tuple[Part, Part, Part] | None
    """The back wheel, front wheel and handlebar, if three candidates lie as a bicycle's do."""


def find_bicycles(
    pictures: Array, threshold: float = THRESHOLD, slack: float = SLACK
) -> list[Finding]:
    scores = {
        name: filtered(pictures, template[None, None], padding="same")
        for name, template in FILTERS.items()
    }
    peaks = {
        name: (maps > threshold) & (maps == pooled(maps, "max", kernel=5, stride=1, padding=2))
        for name, maps in scores.items()
    }
    findings = []
    for i in range(len(pictures)):
        maps = {name: scores[name][i, 0] for name in FILTERS}
        candidates = {name: _strongest(maps[name], peaks[name][i, 0]) for name in FILTERS}
        findings.append(Finding(maps, candidates, _assemble(candidates, slack)))
    return findings


def _strongest(scores: Array, peaks: Array) -> list[Part]:
    parts = [Part(x, y, float(scores[y, x])) for y, x in np.argwhere(peaks).tolist()]
    return sorted(parts, key=lambda part: -part.score)[:MOST_CANDIDATES]


def _assemble(candidates: dict[str, list[Part]], slack: float) -> tuple[Part, Part, Part] | None:
    def is_at(part: Part, place: tuple[int, int], front: Part) -> bool:
        expected = np.add((front.x, front.y), place) - FRONT_HUB
        return dist((part.x, part.y), expected) <= slack

    pairs = permutations(candidates["wheel"], 2)
    for (back, front), handlebar in product(pairs, candidates["handlebar"]):
        if is_at(back, BACK_HUB, front) and is_at(handlebar, HANDLEBAR_AT, front):
            return back, front, handlebar
    return None

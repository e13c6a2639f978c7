"""Generated pictures of bicycles, and of things that share their parts."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .strokes import Sketch, ink, pixel_centres

SIDE = 48
STROKE = 1.6
WHEEL_RADIUS = 7
BACK_HUB, FRONT_HUB, HANDLEBAR_AT = (-12, 6), (12, 6), (7, -11)

WHEEL = Sketch(circles=[((0, 0), WHEEL_RADIUS)])
HANDLEBAR = Sketch([[(-4, -1), (4, -1)], [(0, -1), (1, 4)]])
FRAME = Sketch(
    [
        [BACK_HUB, (-1, 6), (8.5, -5), (-5, -5), BACK_HUB],
        [(-1, 6), (-5.7, -7.5)],
        [(-8, -7.5), (-4, -7.5)],
        [(8, -7), FRONT_HUB],
    ]
)
# Each of these has two wheels in a bicycle's places, so wheels alone cannot decide.
LOOKALIKES = {
    "glasses": Sketch([[(-5, 4), (0, 2), (5, 4)], [(-19, 4), (-12, -9)], [(19, 4), (22, -6)]]),
    "cart": Sketch([[(-20, -2), (20, -2), (22, -8), (-22, -8), (-20, -2)]]),
}
SUBJECTS = ("bicycle", "jumble", *LOOKALIKES)
VARIATIONS = ("size", "tilt", "wheels", "wobble")


@dataclass(frozen=True)
class Style:
    size: float = 1
    tilt: float = 0
    """In degrees, clockwise."""
    wheels: float = 1
    """The front wheel's radius is multiplied by this, and the back wheel's divided."""
    wobble: float = 0
    """How far an unsteady hand strays, in pixels."""
    mirrored: bool = False

    @classmethod
    def random(cls, rng: np.random.Generator, variety: float, of: Collection[str]) -> "Style":
        """At variety 0 every style is the standard one; at 1 they differ most."""
        size, tilt, wheels, wobble = (
            variety * rng.uniform(-1, 1) * (name in of) for name in VARIATIONS
        )
        return cls(0.65 ** abs(size), 35 * tilt, 1.6**wheels, 2.5 * abs(wobble))


def draw(subject: str, style: Style, rng: np.random.Generator) -> Array:
    """(1, SIDE, SIDE), a little off centre."""
    points = pixel_centres(SIDE) - complex(*rng.uniform(-2, 2, 2))
    phases = rng.uniform(0, 2 * np.pi, 2).tolist()
    ripple = np.sin(points.imag / 3.5 + phases[0]) + 1j * np.sin(points.real / 3.5 + phases[1])
    points = (points + style.wobble * ripple) * complex(np.exp(-1j * np.radians(style.tilt)))
    if style.mirrored:
        points = -points.conj()
    distance = _sketch(subject, style, rng).distance(points / style.size) * style.size
    return ink(distance, STROKE)[None]


def collection(
    count: int, variety: float, rng: np.random.Generator, of: Collection[str] = VARIATIONS
) -> tuple[Array, Array]:
    """Pictures and their labels. Every second one is a bicycle, with label 1."""
    labels = 1 - np.arange(count) % 2
    subjects = ["bicycle" if label else str(rng.choice(SUBJECTS[1:])) for label in labels]
    return np.array([draw(each, Style.random(rng, variety, of), rng) for each in subjects]), labels


def _sketch(subject: str, style: Style, rng: np.random.Generator) -> Sketch:
    back, front = WHEEL_RADIUS / style.wheels, WHEEL_RADIUS * style.wheels
    if subject == "jumble":
        parts = [Sketch(circles=[((0, 0), radius)]) for radius in (back, front)] + [HANDLEBAR]
        scattered = (part.moved(*rng.uniform(-15, 15, 2).tolist()) for part in parts)
        return sum(scattered, FRAME.moved(*rng.uniform(-10, 10, 2).tolist()))
    wheels = Sketch(circles=[(BACK_HUB, back), (FRONT_HUB, front)])
    return wheels + LOOKALIKES.get(subject, FRAME + HANDLEBAR.moved(*HANDLEBAR_AT))

"""Catch: a ball falls, drifting and bouncing off the walls, and a paddle must get under it.

One frame cannot show which way the ball drifts, so a player is given the last four.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from cnncore.arrays import Array

SIDE, FRAMES = 12, 4
SHAPE = (FRAMES, SIDE, SIDE)
ACTIONS = ("left", "stay", "right")
MOVES = SIDE - 1
"""Every game lasts this long."""


@dataclass(frozen=True)
class Game:
    balls: tuple[int, ...]
    """The ball's column in each row that it has reached."""
    paddles: tuple[int, ...]
    """Where the middle of the paddle, which is three cells wide, was at those times."""
    drift: int

    @property
    def over(self) -> bool:
        return len(self.balls) > MOVES

    @property
    def reward(self) -> int:
        """1 for a catch, −1 for a miss, and 0 until then."""
        if not self.over:
            return 0
        return 1 if abs(self.balls[-1] - self.paddles[-1]) <= 1 else -1

    def after(self, action: int) -> "Game":
        drift = self.drift if 0 <= self.balls[-1] + self.drift < SIDE else -self.drift
        paddle = min(max(self.paddles[-1] + action - 1, 1), SIDE - 2)
        balls = (*self.balls, self.balls[-1] + drift)
        return replace(self, balls=balls, paddles=(*self.paddles, paddle), drift=drift)

    def frames(self) -> Array:
        """(FRAMES, SIDE, SIDE), oldest first. Frames from before the game began are empty."""
        frames = np.zeros(SHAPE, np.float32)
        for frame, time in zip(frames[::-1], reversed(range(len(self.balls))), strict=False):
            frame[-1, self.paddles[time] - 1 : self.paddles[time] + 2] = 0.5
            frame[time, self.balls[time]] = 1
        return frames


OPENINGS = [
    Game((ball,), (paddle,), drift)
    for ball, paddle, drift in product(range(SIDE), range(1, SIDE - 1), (-1, 0, 1))
]

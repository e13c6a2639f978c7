"""How much each layer changes when the input or the network does."""

import numpy as np

from ..arrays import Array
from ..trace import Trace


def relative_change(before: Array, after: Array) -> float:
    """‖after − before‖ / max(‖before‖, ‖after‖): 0 is no change, 2 the most."""
    old, new = before.astype(np.float64), after.astype(np.float64)
    size = max(np.linalg.norm(old), np.linalg.norm(new))
    return float(np.linalg.norm(new - old) / size) if size else 0.0


def changes(before: Trace, after: Trace) -> dict[str, float]:
    return {
        name: relative_change(old, after.activations[name])
        for name, old in before.activations.items()
    }

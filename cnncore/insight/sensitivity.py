"""How much each layer changes when the input or the network does."""

import numpy as np

from ..trace import Trace


def changes(before: Trace, after: Trace) -> dict[str, float]:
    """For each layer, ‖after − before‖ / max(‖before‖, ‖after‖): 0 is no change, 2 the most."""
    result = {}
    for name, old in before.activations.items():
        old, new = old.astype(np.float64), after.activations[name].astype(np.float64)
        size = max(np.linalg.norm(old), np.linalg.norm(new))
        result[name] = float(np.linalg.norm(new - old) / size) if size else 0.0
    return result

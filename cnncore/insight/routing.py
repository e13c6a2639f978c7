"""Where a max pool sends its gradient."""

from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..checks import one_of
from ..trace import Trace


class Fate(IntEnum):
    UNREAD = 0
    LOST = 1
    WON = 2
    BLOCKED = 3
    """It won, but the ReLU beside the pool is shut there, so the gradient stops."""


def routing(trace: Trace, layer: str) -> Array:
    """The fate of every cell of a max pool's input."""
    graph = trace.network.graph
    pool = graph.nodes[one_of("a max pooling layer", layer, trace.selections)]
    record = trace.records[layer]
    everywhere = np.ones_like(record.y)
    read = pool.layer.reach_back(everywhere > 0)
    won = pool.layer.backward(record, everywhere)[0] > 0

    before, after = graph.nodes.get(pool.inputs[0]), graph.readers(layer)
    gated_before = before is not None and before.layer.rule == "gate"
    gated_after = {node.layer.rule for node in after} == {"gate"}
    passes = won & (record.x > 0) if gated_before or gated_after else won
    fates = np.select([passes, won, read], [Fate.WON, Fate.BLOCKED, Fate.LOST], Fate.UNREAD)
    return fates[..., 0]

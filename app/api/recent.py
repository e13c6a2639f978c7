"""The last few passes through large networks.

The page asks many questions about each input, and all of them can share one pass.
"""

from hashlib import sha256
from threading import Condition

from cachetools import LRUCache, cached

from cnncore import Gradients, Network, Trace
from cnncore.arrays import Array

WORTH_KEEPING = 50_000_000
"""In operations. A smaller network is run again, which takes a few milliseconds."""
KEPT_VALUES = 100_000_000


def trace_of(network: Network, x: Array) -> Trace:
    return _kept_trace(network, x) if network.graph.work > WORTH_KEEPING else network.trace(x)


def gradients_of(trace: Trace, target: int | None, loss: str, parameters: bool) -> Gradients:
    if trace.network.graph.work > WORTH_KEEPING:
        return _kept_gradients(trace, target, loss, parameters)
    return trace.backward(target, loss, parameters=parameters)


def _trace_key(network: Network, x: Array) -> object:
    # The kept trace holds its parameters, so no others can take their id meanwhile.
    return id(network.parameters), *sorted(network.silenced.items()), sha256(x.tobytes()).digest()


def _size(trace: Trace) -> int:
    graph = trace.network.graph
    return min(graph.footprint + graph.parameter_count, KEPT_VALUES)


# With a condition, a request waits for a pass that another has begun, rather than repeating it.
@cached(LRUCache(KEPT_VALUES, _size), _trace_key, condition=Condition())
def _kept_trace(network: Network, x: Array) -> Trace:
    return network.trace(x)


@cached(LRUCache(2), condition=Condition())
def _kept_gradients(trace: Trace, target: int | None, loss: str, parameters: bool) -> Gradients:
    return trace.backward(target, loss, parameters=parameters)

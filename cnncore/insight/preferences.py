"""What a channel responds to: the examples that excite it most, and an input made to excite it."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Shape, one_hot
from ..checks import blame, whole
from ..graph import INPUT, Graph
from ..network import Network

ASCENT_RATE, ASCENT_DECAY = 0.08, 0.06


def check_channel(graph: Graph, layer: str, channel: int) -> int:
    last = graph.node(layer).layer.output_shape[0] - 1
    with blame(f"layer '{layer}'"):
        return whole("channel", channel, 0, last)


def peak_responses(network: Network, batch: Array, layer: str, channel: int) -> tuple[Array, Array]:
    """Each example's largest value in one channel, and that value's flat index in the map."""
    channel = check_channel(network.graph, layer, channel)
    maps = network.activations(batch, [layer])[layer][:, channel].reshape(len(batch), -1)
    return maps.max(axis=1), maps.argmax(axis=1)


def live_channels(network: Network, batch: Array) -> dict[str, Array]:
    """For each layer, which channels are ever non-zero on these examples. The others are dead."""
    outputs = network.activations(batch, list(network.graph.nodes))
    return {name: np.asarray(y.any(axis=(0, *range(2, y.ndim)))) for name, y in outputs.items()}


def ascent_goal(graph: Graph, layer: str, channel: int) -> tuple[str, Shape]:
    """The unit to excite: the channel's middle one, ahead of any ReLU, pool or softmax.

    A shut ReLU or a saturated softmax has no slope to climb.
    """
    channel, node = check_channel(graph, layer, channel), graph.nodes[layer]
    while (node.layer.gates or node.layer.normalises_scores) and node.inputs != (INPUT,):
        node = graph.nodes[node.inputs[0]]
    return node.name, (channel, *(side // 2 for side in node.layer.output_shape[1:]))


def up_to(network: Network, layer: str) -> Network:
    """Only the layers that lead to one. The ascent has no use for the rest."""
    graph, kept = network.graph, network.graph.ancestry(layer)[1:]
    layers = [graph.nodes[name].to_dict() for name in kept]
    return replace(
        network,
        graph=Graph({"input_shape": graph.input_shape, "layers": layers}),
        parameters={name: arrays for name, arrays in network.parameters.items() if name in kept},
    )


def ascent_start(graph: Graph, value_range: tuple[float, float], seed: int = 0) -> Array:
    """Faint noise around the middle of the input's range."""
    low, high = value_range
    noise = np.random.default_rng(seed).uniform(0.45, 0.55, graph.input_shape)
    return (low + (high - low) * noise).astype(np.float32)


def ascend(
    network: Network,
    x: Array,
    goal: tuple[str, Shape],
    value_range: tuple[float, float],
    steps: int,
) -> tuple[Array, float]:
    """Gradient ascent on the input. Return the new input and the unit's value there.

    A pull towards the middle of the range keeps pixels that hardly matter from saturating.
    """
    (layer, unit), (low, high) = goal, value_range
    upstream = one_hot(network.graph.shapes[layer], unit, np.float32)
    for _ in range(steps):
        slope = network.trace(x).backward_from(upstream, layer, parameters=False).activations[INPUT]
        if slope.any():
            x = x + ASCENT_RATE * (high - low) * slope / (2 * np.abs(slope[slope != 0]).mean())
        x = np.clip(x - ASCENT_DECAY * (x - (low + high) / 2), low, high)
    return x, float(network.trace(x).activations[layer][unit])

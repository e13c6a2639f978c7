"""How well a network does on examples, and how hard each layer is being pushed."""

from typing import Any

import numpy as np

from cnncore import Network
from cnncore.arrays import Array, batch_last
from cnncore.losses import score, scored_layer
from cnncore.training import Step, unpack


def outcomes(network: Network, inputs: Array, labels: Array, loss: str) -> tuple[Array, Array]:
    """Each example's loss and predicted class."""
    return _judge(network, network.activations(inputs, _judged_layers(network, loss)), labels, loss)


def held_out_report(network: Network, inputs: Array, labels: Array, loss: str) -> dict[str, Any]:
    """`dead` is the share of each ReLU's channels or units that no example opens."""
    gates = [name for name, node in network.graph.nodes.items() if node.layer.rule == "gate"]
    outputs = network.activations(inputs, _judged_layers(network, loss) + gates)
    losses, predictions = _judge(network, outputs, labels, loss)
    peaks = {name: outputs[name].max(axis=0) for name in gates}
    return {
        "loss": float(losses.mean()),
        "accuracy": float(np.mean(predictions == labels)),
        "dead": {
            n: float(np.mean(p.reshape(len(p), -1).max(axis=1) == 0)) for n, p in peaks.items()
        },
    }


def _judged_layers(network: Network, loss: str) -> list[str]:
    return [network.graph.logits, scored_layer(network.graph, loss)]


def _judge(
    network: Network, outputs: dict[str, Array], labels: Array, loss: str
) -> tuple[Array, Array]:
    graph, layer = network.graph, scored_layer(network.graph, loss)
    losses = score(graph, {layer: batch_last(outputs[layer], network.dtype)}, labels, loss).losses
    return losses, outputs[graph.logits].reshape(len(labels), -1).argmax(axis=1)


def layer_sizes(step: Step) -> dict[str, dict[str, float]]:
    """For each layer, the root mean square of its weights, their gradient and their update."""
    network = step.after.network
    parts = {
        "weight": network.parameters,
        "gradient": unpack(network, step.gradient),
        "update": unpack(network, step.update),
    }
    return {
        name: {key: _size(part[name]["weight"]) for key, part in parts.items()}
        for name in network.parameters
    }


def _size(values: Array) -> float:
    return float(f"{np.sqrt(np.square(values, dtype=np.float64).mean()):.4g}")

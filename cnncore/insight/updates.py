"""How one training step changed one weight."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Shape
from ..training import Checkpoint, Settings, Step, unpack


@dataclass(frozen=True)
class Update:
    """`after` = `before` + `change`, and `change` = −learning rate × the optimiser's direction."""

    before: float
    gradient: float
    shares: list[float]
    """What each example of the batch adds to the gradient."""
    decay: float
    """What weight decay adds to the gradient before the optimiser sees it."""
    memory_before: dict[str, float]
    memory_after: dict[str, float]
    change: float
    after: float


def explain_update(
    before: Checkpoint, step: Step, settings: Settings, layer: str, parameter: str, index: Shape
) -> Update:
    """`step` must have been watched."""
    network = before.network

    def of_weight(packed: Array) -> float:
        return float(
            packed if packed.ndim == 0 else unpack(network, packed)[layer][parameter][index]
        )

    def share(example: int) -> float:
        """The gradient is linear in δ, so keeping one example's δ gives that example's part."""
        delta = np.zeros_like(step.deltas[layer])
        delta[..., example] = step.deltas[layer][..., example]
        gradients = network.graph.nodes[layer].layer.parameter_gradients(step.records[layer], delta)
        return float(gradients[parameter][index])

    weight = float(network.parameters[layer][parameter][index])
    learns = layer in step.deltas and layer not in settings.frozen
    return Update(
        before=weight,
        gradient=of_weight(step.gradient),
        shares=[share(example) if learns else 0 for example in range(len(step.losses))],
        decay=settings.weight_decay * weight,
        memory_before={
            name: of_weight(before.memory.get(name, np.array(0))) for name in step.after.memory
        },
        memory_after={name: of_weight(values) for name, values in step.after.memory.items()},
        change=of_weight(step.update),
        after=float(step.after.network.parameters[layer][parameter][index]),
    )

"""What the gallery's recipes share: a validation part, augmentation, and folding batch norm away."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from cnncore import Examples, Network
from cnncore.arrays import Array

Vary = Callable[[Array, np.random.Generator], Array]


def varied(inputs: Array, labels: Array, vary: Vary) -> Examples:
    """Examples that come out a little different every time that they are taken."""
    rng = np.random.default_rng(0)
    return Examples(inputs, labels, normalise=lambda batch: vary(batch, rng).astype(np.float32))


def read_archive(file: Path) -> dict[str, Array]:
    with np.load(file) as archive:
        return dict(archive)


def pictures(data: dict[str, Array], split: str) -> Examples:
    x = data[f"x_{split}"]
    return Examples(x[:, None] if x.ndim == 3 else x.transpose(0, 3, 1, 2), data[f"y_{split}"])


def part(examples: Examples, chosen: Array) -> Examples:
    return Examples(examples.inputs[chosen], examples.labels[chosen])


def hold_out(examples: Examples, count: int) -> tuple[Examples, Examples]:
    """The part to train on, and `count` examples to choose settings on."""
    order = np.random.default_rng(0).permutation(len(examples))
    return part(examples, order[count:]), part(examples, order[:count])


def mirror_half(batch: Array, rng: np.random.Generator) -> Array:
    return np.where(rng.random((len(batch), 1, 1, 1)) < 0.5, batch, batch[..., ::-1])


def crop_at_random(batch: Array, rng: np.random.Generator, margin: int) -> Array:
    """Shift each picture by up to `margin` cells, and fill the gap with its reflection."""
    height, width = batch.shape[2:]
    padded = np.pad(batch, [(0, 0), (0, 0), (margin, margin), (margin, margin)], "reflect")
    corners = rng.integers(0, 2 * margin + 1, (len(batch), 2))
    placed = zip(padded, corners, strict=True)
    return np.array([x[:, top : top + height, left : left + width] for x, (top, left) in placed])


def block(filters: int, kernel: int = 3, **options: Any) -> list[dict[str, Any]]:
    conv = {"type": "conv", "filters": filters, "kernel": kernel, **options}
    return [conv, {"type": "batch_norm"}, {"type": "relu"}]


def pool(number: int) -> dict[str, Any]:
    return {"type": "max_pool", "name": f"pool{number}", "kernel": 2}


def head(classes: int, dropout: float) -> list[dict[str, Any]]:
    return [
        {"type": "flatten", "name": "flatten"},
        {"type": "dropout", "rate": dropout},
        {"type": "dense", "name": "scores", "units": classes},
        {"type": "softmax", "name": "softmax"},
    ]


def for_showing(network: Network) -> Network:
    """The same function without the layers that only help training, so that there is less to see.

    Dropout then copies, and batch norm scales and shifts, which the convolution before it can do.
    """
    layers, parameters = [], dict(network.parameters)
    for name, node in network.graph.nodes.items():
        if node.layer.statistics:
            norm, conv = parameters.pop(name), parameters[node.inputs[0]]
            gain = norm["weight"] / np.sqrt(norm["running_var"] + node.options["epsilon"])
            parameters[node.inputs[0]] = {
                "weight": (conv["weight"].T * gain).T,
                "bias": (conv["bias"] - norm["running_mean"]) * gain + norm["bias"],
            }
        elif node.layer.type != "dropout":
            layers.append({"name": name, "type": node.layer.type, **node.options})
    architecture = {"input_shape": network.graph.input_shape, "layers": layers}
    return Network.build(architecture).with_parameters(parameters)

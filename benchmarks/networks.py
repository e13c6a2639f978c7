"""The networks that are timed, and their PyTorch twins."""

from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import torch

from cnncore import Network
from convscope.pytorch_code import attribute_names, pytorch_code

RELU, POOL, FLATTEN = {"type": "relu"}, {"type": "max_pool", "kernel": 2}, {"type": "flatten"}


def conv(filters: int, kernel: int, **options: Any) -> dict[str, Any]:
    return {"type": "conv", "filters": filters, "kernel": kernel, **options}


def dense(units: int) -> dict[str, Any]:
    return {"type": "dense", "units": units}


def classifier(shape: list[int], *layers: dict[str, Any]) -> dict[str, Any]:
    return {"input_shape": shape, "layers": [*layers, dense(10)]}


DIGIT = [1, 28, 28]
ARCHITECTURES = {
    "ECE 417": classifier(DIGIT, conv(8, 5), RELU, POOL, FLATTEN),
    "ConvNetJS": classifier(
        [1, 24, 24],
        *(conv(8, 5, padding=2), RELU, POOL),
        *(conv(16, 5, padding=2), RELU, {"type": "max_pool", "kernel": 3}, FLATTEN),
    ),
    "LeNet-5": classifier(
        DIGIT,
        *(conv(6, 5, padding=2), RELU, POOL, conv(16, 5), RELU, POOL),
        *(FLATTEN, dense(120), RELU, dense(84), RELU),
    ),
    "Tiny VGG": classifier([3, 64, 64], *(conv(10, 3), RELU, conv(10, 3), RELU, POOL) * 2, FLATTEN),
    "strided": classifier(
        DIGIT,
        conv(12, 5, stride=2, padding=2),
        RELU,
        conv(12, 5, stride=2, padding=2),
        RELU,
        FLATTEN,
    ),
    "dilated": classifier(
        DIGIT,
        conv(8, 3),
        RELU,
        conv(8, 3, dilation=2),
        RELU,
        conv(8, 3, dilation=3),
        RELU,
        POOL,
        FLATTEN,
    ),
    "1-D": classifier([16, 128], conv(24, 5), RELU, POOL, conv(24, 5), RELU, POOL, FLATTEN),
    "residual": classifier(
        DIGIT,
        *(conv(8, 3, stride=2, padding=1), RELU),
        *(conv(8, 3, padding=1), {"type": "batch_norm"}, RELU, conv(8, 3, padding=1)),
        *({"type": "add", "inputs": ["relu1", "conv3"]}, RELU, POOL, FLATTEN),
    ),
}


def twin(network: Network) -> torch.nn.Module:
    """The module that the designer shows as PyTorch code, with the same weights."""
    namespace: dict[str, Any] = {}
    with redirect_stdout(StringIO()):
        exec(pytorch_code(network.graph), namespace)
    module, names = namespace["Net"](), attribute_names(network.graph)
    for layer, arrays in network.parameters.items():
        state = {key: torch.tensor(array) for key, array in arrays.items()}
        getattr(module, names[layer]).load_state_dict(state, strict=False)
    return module

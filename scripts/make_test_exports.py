"""Write the files in tests/exports with the real exporters, so that the tests need neither library.

    python scripts/make_test_exports.py pytorch    (needs torch, onnx and onnxscript)
    python scripts/make_test_exports.py keras      (needs tensorflow and tf2onnx)

Each is a tiny network with random weights, built from the parts of a well-known one.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx

FOLDER = Path(__file__).parents[1] / "tests" / "exports"
BATCH_AXIS = {0: "batch"}
PYTORCH_WAYS = {
    "opset9": (4, {"dynamo": False, "opset_version": 9}),
    "script": (1, {"dynamo": False, "input_names": ["x"], "dynamic_axes": {"x": BATCH_AXIS}}),
    "dynamo": (2, {"external_data": False, "verbose": False, "dynamic_shapes": (BATCH_AXIS,)}),
}


def pytorch_networks() -> dict[str, tuple[tuple[int, ...], list[Any]]]:
    import torch
    from torch import nn

    class Step(nn.Module):
        """function(x, *modules)"""

        def __init__(self, function: Callable[..., Any], *modules: nn.Module) -> None:
            super().__init__()
            self.function, self.parts = function, nn.ModuleList(modules)

        def forward(self, x: Any) -> Any:
            return self.function(x, *self.parts)

    def block(inputs: int, filters: int, *after: nn.Module, **options: int) -> nn.Module:
        conv = nn.Conv2d(inputs, filters, 3, padding=1, bias=False, **options)
        return nn.Sequential(conv, nn.BatchNorm2d(filters), *after)

    def stacked(*branches: nn.Module) -> nn.Module:
        return Step(lambda x, *parts: torch.cat([part(x) for part in parts], 1), *branches)

    def excited(x: Any, weigh: nn.Module) -> Any:
        return x * weigh(x.mean((2, 3))).view(x.shape[0], x.shape[1], 1, 1).expand_as(x)

    means = torch.tensor([0.4, 0.5, 0.6]).view(1, 3, 1, 1)
    # fmt: off
    return {
        "lenet": ((1, 12, 12), [
            nn.Conv2d(1, 2, 5, padding=2), nn.Tanh(), nn.AvgPool2d(2), nn.Conv2d(2, 3, 3), nn.Sigmoid(),
            Step(lambda x: x.view(x.size(0), -1)), nn.Linear(48, 4, bias=False), nn.LogSoftmax(1)]),
        "alexnet": ((3, 23, 23), [
            Step(lambda x: (x - means) / 0.25), nn.Conv2d(3, 4, 5, 3, 2), nn.ReLU(),
            nn.LocalResponseNorm(3, alpha=0.5), nn.MaxPool2d(3, 2), nn.Flatten(), nn.Dropout(),
            nn.Linear(36, 6), nn.BatchNorm1d(6), nn.ReLU(), nn.Linear(6, 4), nn.Softmax(-1)]),
        "vgg": ((3, 8, 8), [
            block(3, 4, nn.LeakyReLU(0.2)), block(4, 4, nn.PReLU(4)), nn.MaxPool2d(2),
            nn.AdaptiveAvgPool2d(2), nn.Flatten(), nn.Linear(16, 6), nn.GELU(), nn.Linear(6, 4)]),
        "resnet": ((3, 12, 12), [
            block(3, 4, nn.ReLU()), nn.MaxPool2d(3, 2, 1),
            Step(lambda x, main, shortcut: main(x) + shortcut(x),
                 block(4, 6, stride=2), nn.Conv2d(4, 6, 1, 2)),
            nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(6, 4)]),
        "squeezenet": ((3, 18, 18), [
            nn.Conv2d(3, 4, 3, 2), nn.MaxPool2d(3, 2, ceil_mode=True),
            stacked(nn.Conv2d(4, 2, 1), nn.Conv2d(4, 2, 3, padding=1)), nn.SELU(),
            nn.AdaptiveAvgPool2d(1), Step(lambda x: x.squeeze(-1).squeeze(-1))]),
        "mobilenet": ((3, 8, 8), [
            block(3, 4, nn.ReLU6()), block(4, 4, nn.Hardswish(), groups=4),
            Step(excited, nn.Sequential(nn.Linear(4, 4), nn.Hardsigmoid())), nn.SiLU(),
            Step(lambda x: x.mean([2, 3])), nn.Linear(4, 4)]),
        "densenet": ((3, 8, 8), [
            stacked(nn.Identity(), block(3, 2, nn.ELU())), nn.BatchNorm2d(5), nn.ReLU(),
            nn.ZeroPad2d((0, 1, 2, 0)), nn.AvgPool2d(3), nn.Flatten(), nn.Linear(45, 4)]),
        "signal": ((30,), [
            Step(lambda x: x.unsqueeze(1)), nn.Conv1d(1, 3, 5, dilation=2), nn.BatchNorm1d(3),
            nn.MaxPool1d(2), nn.AvgPool1d(2), Step(lambda x: x.max(2)[0]), nn.Linear(3, 4)]),
        "text": ((9,), [
            nn.Embedding(20, 3), Step(lambda x: x.transpose(1, 2)), nn.Conv1d(3, 4, 3), nn.ReLU(),
            nn.AdaptiveMaxPool1d(1), nn.Flatten(), nn.Linear(4, 2)]),
    }
    # fmt: on


def export_from_pytorch() -> None:
    import torch

    torch.manual_seed(0)
    for name, (shape, modules) in pytorch_networks().items():
        network = torch.nn.Sequential(*modules).eval()
        for buffer in network.buffers():
            if buffer.is_floating_point():
                buffer.uniform_(0.5, 1.5)  # batch norm's statistics
        for way, (batch, options) in PYTORCH_WAYS.items():
            example = torch.zeros(batch, *shape, dtype=torch.int64 if name == "text" else None)
            torch.onnx.export(network, (example,), FOLDER / f"pytorch-{name}-{way}.onnx", **options)


def keras_networks() -> dict[str, tuple[tuple[int, ...], list[Any]]]:
    from keras import layers

    def excited(x: Any) -> Any:
        means = layers.GlobalAveragePooling2D(keepdims=True)(x)
        return layers.Multiply()([x, layers.Conv2D(4, 1, activation="hard_sigmoid")(means)])

    # fmt: off
    return {
        "lenet": ((12, 12, 1), [
            layers.Rescaling(0.5), layers.Conv2D(2, 4, padding="same", activation="relu"),
            layers.MaxPool2D(), layers.Conv2D(3, 3, activation="tanh"), layers.Flatten(),
            layers.BatchNormalization(), layers.Dropout(0.5), layers.Dense(4, activation="softmax")]),
        "resnet": ((11, 10, 3), [
            layers.Rescaling([0.5, 1.0, 2.0], offset=[0.1, 0.2, 0.3]), layers.Conv2D(4, 3),
            layers.ZeroPadding2D(1), layers.MaxPool2D(3, 2),
            lambda x: layers.Add()([x, layers.Conv2D(4, 3, padding="same")(x)]),
            layers.GlobalAveragePooling2D(), layers.Dense(4)]),
        "mobilenet": ((9, 9, 3), [
            layers.ZeroPadding2D(((0, 1), (0, 1))), layers.SeparableConv2D(4, 3, 2),
            layers.BatchNormalization(), layers.ReLU(6.0), layers.Activation("hard_swish"), excited,
            layers.GlobalMaxPooling2D(keepdims=True), layers.Conv2D(4, 1), layers.Reshape((4,))]),
        "densenet": ((7, 6, 3), [
            lambda x: layers.Concatenate()([x, layers.Conv2D(2, 3, padding="same")(x)]),
            layers.BatchNormalization(), layers.PReLU(shared_axes=[1, 2]),
            layers.AveragePooling2D(3, 2, padding="same"), layers.Flatten(), layers.Dense(4)]),
        "signal": ((30, 2), [
            layers.Conv1D(3, 5, activation="swish"), layers.MaxPool1D(2),
            layers.Conv1D(3, 3, padding="causal", dilation_rate=2), layers.AveragePooling1D(2),
            layers.Flatten(), layers.Dense(4, activation="softmax")]),
        "text": ((9,), [
            layers.Embedding(20, 3), layers.Conv1D(4, 3, activation="relu"),
            layers.GlobalMaxPooling1D(), layers.Dense(2)]),
    }
    # fmt: on


def export_from_keras() -> None:
    import keras

    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    for name, (shape, steps) in keras_networks().items():
        x = start = keras.Input(shape)
        for step in steps:
            x = step(x)
        network = keras.Model(start, x)
        for weight in network.weights:
            if weight.name != "kernel" and weight.dtype == "float32":
                weight.assign(rng.uniform(0.3, 1, weight.shape))
        network(np.zeros((1, *shape)))
        network.export(str(FOLDER / f"keras-{name}.onnx"), format="onnx", verbose=False)


def drop_stack_traces(file: Path) -> None:
    """Exporters note the source file behind each node, which says nothing about the network."""
    model = onnx.load(file)
    graph = model.graph
    for part in [
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ]:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    onnx.save(model, file)


if __name__ == "__main__":
    {"pytorch": export_from_pytorch, "keras": export_from_keras}[sys.argv[1]]()
    for each in FOLDER.glob("*.onnx"):
        drop_stack_traces(each)

"""Write an architecture as the PyTorch module that computes the same function."""

import re
from collections.abc import Callable
from typing import Any

from cnncore import Graph
from cnncore.graph import INPUT, Node

TRUE_CONVOLUTION = '''
class FlippedConv{axes}d(nn.Conv{axes}d):
    """True convolution: PyTorch's own layer cross-correlates, so reverse the kernel first."""

    def forward(self, x):
        return self._conv_forward(x, self.weight.flip({kernel_axes}), self.bias)
'''


def _call(name: str, *arguments: object, **options: tuple[object, object]) -> str:
    """Options are (value, default), and are written only where they differ."""
    given = [f"{key}={value}" for key, (value, default) in options.items() if value != default]
    return f"{name}({', '.join([*map(str, arguments), *given])})"


def _per_axis(values: tuple[int, ...]) -> object:
    return values[0] if len(set(values)) == 1 else values


def _sliding(
    node: Node, name: str, *leading: object, fill: object, stride: object, **options: Any
) -> str:
    """PyTorch's layers pad only evenly, with their own value and within limits; else pad first."""
    window = node.layer.window
    assert window is not None
    before, after = zip(*window.padding, strict=True)
    is_small = node.layer.parameter_shapes or all(
        2 * p <= k for p, k in zip(before, window.kernel, strict=True)
    )
    pads_itself = not any(before + after) or (
        before == after and is_small and fill in (0, "-torch.inf")
    )
    layer = _call(
        f"{name}{len(window.kernel)}d",
        *leading,
        _per_axis(window.kernel),
        stride=(_per_axis(window.stride), stride),
        padding=(_per_axis(before) if pads_itself else 0, 0),
        dilation=(_per_axis(window.dilation), 1),
        **options,
    )
    sides = tuple(side for axis in reversed(window.padding) for side in axis)
    pad = f"nn.ConstantPad{len(window.kernel)}d({sides}, {fill})"
    return layer if pads_itself else f"nn.Sequential({pad}, {layer})"


def _conv(node: Node) -> str:
    options, channels = node.options, (node.layer.input_shape[0], node.layer.output_shape[0])
    name = "FlippedConv" if options["flip"] else "nn.Conv"
    extras = {"groups": (options["groups"], 1), "bias": (options["bias"], True)}
    return _sliding(node, name, *channels, fill=options["pad_value"], stride=1, **extras)


def _pool(name: str, fill: object) -> Callable[[Node], str]:
    def write(node: Node) -> str:
        assert node.layer.window is not None
        return _sliding(node, name, fill=fill, stride=_per_axis(node.layer.window.kernel))

    return write


def _avg_pool(node: Node) -> str:
    window = node.layer.window
    if window and max(window.dilation) > 1:
        raise NotImplementedError("PyTorch's average pooling has no dilation")
    return _pool("nn.AvgPool", 0)(node)


def _axes(node: Node) -> int:
    return len(node.layer.input_shape) - 1


def _softmax(node: Node) -> str:
    if not _axes(node):
        return "nn.Softmax(1)"
    return f"nn.Sequential(nn.Flatten(), nn.Softmax(1), nn.Unflatten(1, {node.layer.input_shape}))"


def _dense(node: Node) -> str:
    sizes = node.layer.input_shape[0], node.options["units"]
    linear = _call("nn.Linear", *sizes, bias=(node.options["bias"], True))
    return f"nn.Sequential(nn.Flatten(), {linear})" if _axes(node) else linear


MODULES: dict[str, Callable[[Node], str]] = {
    "conv": _conv,
    "relu": lambda node: "nn.ReLU()",
    "tanh": lambda node: "nn.Tanh()",
    "sigmoid": lambda node: "nn.Sigmoid()",
    "max_pool": _pool("nn.MaxPool", "-torch.inf"),
    "avg_pool": _avg_pool,
    "global_max_pool": lambda node: f"nn.AdaptiveMaxPool{_axes(node)}d(1)",
    "global_avg_pool": lambda node: f"nn.AdaptiveAvgPool{_axes(node)}d(1)",
    "flatten": lambda node: "nn.Flatten()",
    "dense": _dense,
    "softmax": _softmax,
    "dropout": lambda node: f"nn.Dropout({node.options['rate']})",
    "batch_norm": lambda node: _call(
        f"nn.BatchNorm{max(1, _axes(node))}d",
        node.layer.input_shape[0],
        eps=(node.options["epsilon"], 1e-5),
        momentum=(node.options["momentum"], 0.1),
    ),
}
JOINS: dict[str, Callable[[list[str]], str]] = {"add": " + ".join}
"""Layers with several inputs are expressions rather than modules."""


def attribute_names(graph: Graph) -> dict[str, str]:
    """A layer's name is any text; in code it must be a new identifier that nn.Module does not use."""
    names = {INPUT: "x"}
    for position, (name, node) in enumerate(graph.nodes.items(), 1):
        is_safe = re.fullmatch(r"[a-z][a-z_]*\d+", name) or name in (
            "flatten",
            "scores",
            "softmax",
            "out",
        )
        wanted = name if is_safe and name != "bfloat16" else f"{node.layer.type}{position}"
        while wanted in names.values():
            wanted += "_"
        names[name] = wanted
    return names


def pytorch_code(graph: Graph) -> str:
    names, modules, steps = attribute_names(graph), [], []
    nodes = list(graph.nodes.values())
    variables = {INPUT: "x"}
    for position, node in enumerate(nodes):
        name, sources = names[node.name], [variables[source] for source in node.inputs]
        if node.layer.joins:
            value = JOINS[node.layer.type](sources)
        else:
            value = f"self.{name}({sources[0]})"
            try:
                modules.append(f"self.{name} = {MODULES[node.layer.type](node)}")
            except NotImplementedError as reason:
                return f"# Layer {position + 1} has no equivalent: {reason}.\n"
        # A value needs a name of its own only if some layer beyond the next reads it.
        if position == 0 and _is_read_later(INPUT, nodes[1:]):
            steps.append("first = x")
            variables[INPUT] = "first"
        variables[node.name] = name if _is_read_later(node.name, nodes[position + 2 :]) else "x"
        steps.append(f"{variables[node.name]} = {value}")
    if graph.logits != graph.output:
        steps[-1] += "  # to train with nn.CrossEntropyLoss, leave this out"

    axes = len(graph.input_shape) - 1
    flips = any(node.options.get("flip") for node in nodes)
    helper = (
        TRUE_CONVOLUTION.format(axes=axes, kernel_axes=list(range(2, 2 + axes))) + "\n"
        if flips
        else ""
    )
    indent = "\n" + " " * 8
    return f"""import torch
from torch import nn

{helper}
class Net(nn.Module):
    def __init__(self):
        {indent.join(["super().__init__()", *modules])}

    def forward(self, x):
        {indent.join([*steps, "return x"])}


print(Net().eval()(torch.zeros(1, {", ".join(map(str, graph.input_shape))})).shape)
"""


def _is_read_later(name: str, later: list[Node]) -> bool:
    return any(name in node.inputs for node in later)

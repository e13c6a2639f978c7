"""Write an architecture as the PyTorch module that computes the same function."""

import re
from collections.abc import Callable
from typing import Any

from cnncore import Graph
from cnncore.graph import INPUT, Node
from cnncore.layers.joins import Multiply

TRUE_CONVOLUTION = '''
class FlippedConv{axes}d(nn.Conv{axes}d):
    """True convolution: PyTorch's own layer cross-correlates, so reverse the kernel first."""

    def forward(self, x):
        return self._conv_forward(x, self.weight.flip({kernel_axes}), self.bias)
'''
CLASSES = {
    "scale": """
class Scale(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(channels))
        self.bias = nn.Parameter(torch.zeros(channels))

    def forward(self, x):
        return (x.movedim(1, -1) * self.weight + self.bias).movedim(-1, 1)
""",
    "embedding": """
class Embedding(nn.Module):
    def __init__(self, words, channels):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(channels, words) * (2 / words) ** 0.5)

    def forward(self, x):
        words = x[:, 0].round().long().clamp(0, self.weight.shape[1] - 1)
        return self.weight[:, words].movedim(0, 1)
""",
}
"""The modules that the code must define for itself, by layer type."""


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
    return layer if pads_itself else f"nn.Sequential({_padding(node, fill)}, {layer})"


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
    assert window is not None
    if max(window.dilation) > 1:
        raise NotImplementedError("PyTorch's average pooling has no dilation")
    counting = {"count_include_pad": (node.options["count_padding"], True)}
    code = _sliding(node, "nn.AvgPool", fill=0, stride=_per_axis(window.kernel), **counting)
    if "ConstantPad" in code and not node.options["count_padding"]:
        raise NotImplementedError("PyTorch leaves only small, even padding out of a mean")
    return code


def _padding(node: Node, fill: object) -> str:
    window = node.layer.window
    assert window is not None
    sides = tuple(side for axis in reversed(window.padding) for side in axis)
    return f"nn.ConstantPad{len(window.kernel)}d({sides}, {fill})"


def _axes(node: Node) -> int:
    return len(node.layer.input_shape) - 1


def _flattened(node: Node, *modules: str) -> str:
    """Modules that work on one vector, whose result takes the layer's output shape."""
    if modules and not _axes(node):
        return modules[0]
    steps = ["nn.Flatten()", *modules, f"nn.Unflatten(1, {node.layer.output_shape})"]
    return f"nn.Sequential({', '.join(steps)})"


def _multiply(node: Node, sources: list[str]) -> str:
    per_channel = ", ".join(["-1", str(node.layer.output_shape[0]), *["1"] * _axes(node)])
    is_per_cell = isinstance(node.layer, Multiply) and len(set(node.layer.input_shapes)) == 1
    return " * ".join(sources) + ("" if is_per_cell else f".reshape({per_channel})")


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
    "softmax": lambda node: _flattened(node, "nn.Softmax(1)"),
    "log_softmax": lambda node: _flattened(node, "nn.LogSoftmax(1)"),
    "reshape": _flattened,
    "pad": lambda node: _padding(node, node.options["value"]),
    "scale": lambda node: f"Scale({node.layer.input_shape[0]})",
    "embedding": lambda node: f"Embedding({node.options['words']}, {node.options['channels']})",
    "clip": lambda node: f"nn.Hardtanh({node.options['low']}, {node.options['high']})",
    "leaky_relu": lambda node: f"nn.LeakyReLU({node.options['slope']})",
    "prelu": lambda node: f"nn.PReLU({node.layer.input_shape[0]})",
    "elu": lambda node: f"nn.ELU({node.options['alpha']})",
    "softplus": lambda node: "nn.Softplus(threshold=40)",
    "hard_swish": lambda node: "nn.Hardswish()",
    "gelu": lambda node: 'nn.GELU("tanh")' if node.options["approximate"] else "nn.GELU()",
    "dropout": lambda node: f"nn.Dropout({node.options['rate']})",
    "batch_norm": lambda node: _call(
        f"nn.BatchNorm{max(1, _axes(node))}d",
        node.layer.input_shape[0],
        eps=(node.options["epsilon"], 1e-5),
        momentum=(node.options["momentum"], 0.1),
    ),
}
EXPRESSIONS: dict[str, Callable[[Node, list[str]], str]] = {
    "add": lambda node, sources: " + ".join(sources),
    "concat": lambda node, sources: f"torch.cat([{', '.join(sources)}], 1)",
    "multiply": _multiply,
    "erf": lambda node, sources: f"torch.erf({sources[0]})",
    "power": lambda node, sources: f"{sources[0]} ** {node.options['exponent']}",
}
"""The layers that PyTorch has no module for, and that have no parameters."""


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
        if node.layer.type in EXPRESSIONS:
            value = EXPRESSIONS[node.layer.type](node, sources)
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

    flipped = {len(node.layer.input_shape) - 1 for node in nodes if node.options.get("flip")}
    helper = "".join(
        TRUE_CONVOLUTION.format(axes=axes, kernel_axes=list(range(2, 2 + axes))) + "\n"
        for axes in sorted(flipped)
    )
    used = {node.layer.type for node in nodes}
    helper += "".join(f"{code}\n" for layer_type, code in CLASSES.items() if layer_type in used)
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

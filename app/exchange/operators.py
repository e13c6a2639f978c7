"""The table of ONNX operators that become layers. What it lacks is refused, never approximated."""

from collections.abc import Callable
from dataclasses import replace
from math import prod

import numpy as np

from cnncore import InputError
from cnncore.checks import LARGEST_FLOAT32
from cnncore.graph import INPUT

from .. import limits
from . import windows
from .draft import Draft, Flow, every_word, laid_out
from .onnx_file import Operation
from .plumbing import cast_type

Translate = Callable[[Draft, Operation], Flow]

SELU_ALPHA, SELU_GAMMA = 1.6732632, 1.050701


def _plain(layer_type: str, **attributes: tuple[str, float]) -> Translate:
    """A layer of one input. Each keyword is an option, given as (ONNX's name, its default)."""
    return lambda draft, op: draft.add(
        layer_type, op.inputs[0], **{key: op.get(*named) for key, named in attributes.items()}
    )


def _global_pool(layer_type: str) -> Translate:
    return lambda draft, op: windows.whole_maps(
        draft, op.inputs[0], layer_type, [*range(2, op.inputs[0].units.ndim)], keep=True
    )


def _reduction(layer_type: str) -> Translate:
    return lambda draft, op: windows.whole_maps(
        draft, op.inputs[0], layer_type, op.get("axes", [], or_input=1), bool(op.get("keepdims", 1))
    )


def _dense(draft: Draft, op: Operation) -> Flow:
    """Gemm and MatMul. The weights' columns move to wherever a transpose left the inputs."""
    matrix, bias = op.constant(1), op.optional(2)
    flow = op.inputs[0]
    if op.get("transA") or matrix.ndim != 2 or flow.units.size != flow.units.shape[-1]:
        raise InputError("only one vector an example, times a fixed matrix, makes a dense layer")
    weight = matrix if op.get("transB") else matrix.T
    if weight.shape[1] != flow.units.size:
        raise InputError(
            f"it has weights for {weight.shape[1]:,} inputs, but gets {flow.units.size:,}"
        )
    if not flow.in_order:
        weight = weight[:, np.argsort(flow.units.reshape(-1))]
    weights = {"weight": weight * op.get("alpha", 1)}
    if bias is not None:
        weights["bias"] = np.broadcast_to(bias, (1, len(weight)))[0] * op.get("beta", 1)
    options = {"units": len(weight), "bias": bias is not None}
    result = draft.add("dense", draft.as_vector(flow), weights=weights, **options)
    return laid_out(result, result.units.reshape(*flow.units.shape[:-1], -1))


def _batch_norm(draft: Draft, op: Operation) -> Flow:
    if op.get("training_mode"):
        raise InputError("it is in training mode; call model.eval() before exporting")
    along_channels = (-1, *(1 for _ in op.inputs[0].units.shape[2:]))
    constants = (op.constant(position).reshape(along_channels) for position in range(1, 5))
    flow, values = draft.by_channel(op.inputs[0], *constants)
    weights = dict(zip(("weight", "bias", "running_mean", "running_var"), values, strict=True))
    return draft.add("batch_norm", flow, weights=weights, epsilon=op.get("epsilon", 1e-5))


def _split(op: Operation) -> tuple[list[Flow], list[np.ndarray]]:
    """A node's flows and its constants. Before opset 7, `axis` said where a constant starts."""
    flows = [each for each in op.inputs if isinstance(each, Flow)]
    constants = [each for each in op.inputs if not isinstance(each, Flow)]
    if (axis := op.get("axis")) is not None:
        rank = flows[0].units.ndim - axis
        constants = [each.reshape(each.shape + (1,) * (rank - each.ndim)) for each in constants]
    return flows, constants


def _add(draft: Draft, op: Operation) -> Flow:
    flows, constants = _split(op)
    total = draft.add("add", *draft.aligned(flows)) if len(flows) > 1 else flows[0]
    for constant in constants:
        total = draft.scale(total, bias=constant)
    return total


def _subtract(draft: Draft, op: Operation) -> Flow:
    first, second = op.inputs
    negated = draft.scale(second, -1) if isinstance(second, Flow) else -second
    return _add(draft, replace(op, inputs=[first, negated]))


def _multiply(draft: Draft, op: Operation) -> Flow:
    flows, constants = _split(op)
    if constants:
        return draft.scale(flows[0], constants[0])
    maps, factors = sorted(flows, key=lambda flow: -prod(draft.shapes[flow.layer]))
    is_one_a_channel = prod(draft.shapes[factors.layer]) == draft.shapes[factors.layer][0]
    spread = np.broadcast_to(factors.units, maps.units.shape)
    if is_one_a_channel and np.array_equal(spread, draft.channels(maps)):
        return draft.add("multiply", maps, factors)
    if maps.units.shape != factors.units.shape:
        raise InputError("it needs a factor for each cell or for each channel")
    return draft.add("multiply", *draft.aligned([maps, factors]))


def _divide(draft: Draft, op: Operation) -> Flow:
    first, second = op.inputs
    inverse = draft.add("power", second, exponent=-1) if isinstance(second, Flow) else 1 / second
    return _multiply(draft, replace(op, inputs=[first, inverse]))


def _local_response_norm(draft: Draft, op: Operation) -> Flow:
    """The mean square of neighbouring channels is a pool, once the channels are a spatial axis."""
    flow, size = draft.as_declared(op.inputs[0]), op.get("size")
    channels = flow.units.shape[1]
    squares = draft.add(
        "reshape", draft.add("power", flow), shape=[1, channels, flow.units.size // channels]
    )
    padding = [[(size - 1) // 2, size // 2], 0]
    mean = draft.add("avg_pool", squares, kernel=[size, 1], stride=1, padding=padding)
    base = draft.scale(laid_out(mean, flow.units), op.get("alpha", 1e-4), op.get("bias", 1))
    factors = draft.add("power", draft.as_declared(base), exponent=-op.get("beta", 0.75))
    return draft.add("multiply", flow, factors)


def _expand(draft: Draft, op: Operation) -> Flow:
    """`factors.expand_as(maps)` only spells out what the multiplication after it does anyway."""
    flow = op.inputs[0]
    shape = np.broadcast_shapes(flow.units.shape, op.get("shape", or_input=1))
    limits.MEMORY.check(prod(shape), "one example needs", "use a smaller input")
    return laid_out(flow, np.broadcast_to(flow.units, shape))


def _concat(draft: Draft, op: Operation) -> Flow:
    flows, constants = _split(replace(op, attributes={}))
    if constants:
        raise InputError("it joins a constant to the maps, which no layer here does")
    if len(flows) == 1:
        return flows[0]
    if flows[0].units.ndim == 2:
        flows = [draft.as_vector(flow) for flow in flows]
    elif len({draft.shapes[flow.layer][1:] for flow in flows}) > 1:
        flows = [draft.as_declared(flow) for flow in flows]
    joined = draft.add("concat", *flows)
    starts = np.cumsum([0, *(flow.units.size for flow in flows[:-1])], dtype=np.int32)
    parts = [flow.units + start for flow, start in zip(flows, starts, strict=True)]
    return laid_out(joined, np.concatenate(parts, op.get("axis", 1)))


def _normalised(layer_type: str) -> Translate:
    def translate(draft: Draft, op: Operation) -> Flow:
        flow = op.inputs[0]
        shape = flow.units.shape
        # Before opset 13, the axis and all those after it were taken together.
        count = shape[op.get("axis", -1)] if op.opset >= 13 else prod(shape[op.get("axis", 1) :])
        if count != flow.units.size:
            raise InputError(
                "it normalises parts of an example separately, which no layer here does"
            )
        return draft.add(layer_type, draft.as_vector(flow) if len(shape) == 2 else flow)

    return translate


def _clip(draft: Draft, flow: Flow, low: float = -np.inf, high: float = np.inf) -> Flow:
    ends = np.clip([np.reshape(low, ()), np.reshape(high, ())], -LARGEST_FLOAT32, LARGEST_FLOAT32)
    return draft.add("clip", flow, low=float(ends[0]), high=float(ends[1]))


def _bounded(end: str) -> Translate:
    def translate(draft: Draft, op: Operation) -> Flow:
        flows, constants = _split(op)
        if len(op.inputs) != 2 or len(flows) != 1 or constants[0].size != 1:
            raise InputError("it must compare its input with one fixed number")
        return _clip(draft, flows[0], **{end: constants[0].item()})

    return translate


def _prelu(draft: Draft, op: Operation) -> Flow:
    flow, (slopes,) = draft.by_channel(op.inputs[0], op.constant(1))
    return draft.add("prelu", flow, weights={"weight": slopes})


def _selu(draft: Draft, op: Operation) -> Flow:
    bent = draft.add("elu", op.inputs[0], alpha=op.get("alpha", SELU_ALPHA))
    return draft.scale(bent, op.get("gamma", SELU_GAMMA))


def _celu(draft: Draft, op: Operation) -> Flow:
    alpha = op.get("alpha", 1)
    return draft.scale(draft.add("elu", draft.scale(op.inputs[0], 1 / alpha)), alpha)


def _hard_sigmoid(draft: Draft, op: Operation) -> Flow:
    ramp = draft.scale(op.inputs[0], op.get("alpha", 0.2), op.get("beta", 0.5))
    return _clip(draft, ramp, 0, 1)


def _mish(draft: Draft, op: Operation) -> Flow:
    return draft.add(
        "multiply", op.inputs[0], draft.add("tanh", draft.add("softplus", op.inputs[0]))
    )


def _dropout(draft: Draft, op: Operation) -> Flow:
    if op.get("training_mode", or_input=2):
        raise InputError("it is in training mode; call model.eval() before exporting")
    return draft.add("dropout", op.inputs[0], rate=min(op.get("ratio", 0.5, or_input=1), 0.99))


def _cast(draft: Draft, op: Operation) -> Flow:
    flow, kind = op.inputs[0], cast_type(op).kind
    if kind == "b" or (kind != "f" and flow.layer != INPUT):
        raise InputError(
            "it turns computed values into integers, and layers here compute with floats"
        )
    return flow if kind == "f" else replace(flow, integers=every_word())


def _embedding(draft: Draft, op: Operation) -> Flow:
    table, words = op.constant(0), op.inputs[1]
    are_unchanged = np.array_equal(words.integers, every_word())
    if op.get("axis", 0) or table.ndim != 2 or not are_unchanged:
        raise InputError("it must look the model's input up in a table of word vectors")
    row = draft.as_declared(Flow(INPUT, words.units.reshape(1, 1, -1)))
    size = {"words": table.shape[0], "channels": table.shape[1]}
    vectors = draft.add("embedding", row, weights={"weight": table.T}, **size)
    return laid_out(vectors, vectors.units[0].T[words.units])


LAYER_OPERATORS: dict[str, Translate] = {
    "Conv": windows.conv,
    "MaxPool": windows.max_pool,
    "AveragePool": windows.average_pool,
    "GlobalMaxPool": _global_pool("global_max_pool"),
    "GlobalAveragePool": _global_pool("global_avg_pool"),
    "ReduceMax": _reduction("global_max_pool"),
    "ReduceMean": _reduction("global_avg_pool"),
    "Pad": windows.pad,
    "Gemm": _dense,
    "MatMul": _dense,
    "Gather": _embedding,
    "BatchNormalization": _batch_norm,
    "LRN": _local_response_norm,
    "Dropout": _dropout,
    "Cast": _cast,
    "Add": _add,
    "Sum": _add,
    "Sub": _subtract,
    "Mul": _multiply,
    "Div": _divide,
    "Neg": lambda draft, op: draft.scale(op.inputs[0], -1),
    "Expand": _expand,
    "Concat": _concat,
    "Relu": _plain("relu"),
    "Tanh": _plain("tanh"),
    "Sigmoid": _plain("sigmoid"),
    "LeakyRelu": _plain("leaky_relu", slope=("alpha", 0.01)),
    "PRelu": _prelu,
    "Elu": _plain("elu", alpha=("alpha", 1)),
    "Selu": _selu,
    "Celu": _celu,
    "Softplus": _plain("softplus"),
    "Mish": _mish,
    "HardSigmoid": _hard_sigmoid,
    "HardSwish": _plain("hard_swish"),
    "Erf": _plain("erf"),
    "Erfc": lambda draft, op: draft.scale(draft.add("erf", op.inputs[0]), -1, 1),
    "Pow": lambda draft, op: draft.add("power", op.inputs[0], exponent=op.constant(1).item()),
    "Sqrt": lambda draft, op: draft.add("power", op.inputs[0], exponent=0.5),
    "Gelu": lambda draft, op: draft.add(
        "gelu", op.inputs[0], approximate=op.get("approximate") == "tanh"
    ),
    "Clip": lambda draft, op: _clip(
        draft, op.inputs[0], op.get("min", -np.inf, or_input=1), op.get("max", np.inf, or_input=2)
    ),
    "Max": _bounded("low"),
    "Min": _bounded("high"),
    "Softmax": _normalised("softmax"),
    "LogSoftmax": _normalised("log_softmax"),
}

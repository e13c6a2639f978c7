"""From an ONNX file to a card and a network of ordinary layers."""

from collections.abc import Callable
from math import prod

import numpy as np
import onnx
from pydantic import ValidationError

from cnncore import Graph, InputError, Network
from cnncore.arrays import Array, Shape
from cnncore.checks import blame, real_array
from cnncore.graph import INPUT

from .. import limits
from ..datasets import built_in_datasets
from ..inputs.preparation import Drawing, Photo, Preparation, Values, is_picture_shape
from ..model import Card
from .draft import Draft, Flow, every_word, numbered
from .notes import PRODUCER, Notes
from .onnx_file import names_read, open_model, operator_of, opset_of, read_tensor, title_of
from .translation import NODES, SUPPORTED, UNSUPPORTED, Translation

LARGEST_DRAWING = 32
WORD_TYPES = (onnx.TensorProto.INT32, onnx.TensorProto.INT64)


@np.errstate(all="ignore")
def import_model(
    file: bytes,
    name: str | None,
    check: Callable[[Graph], None] = limits.check_graph,
    notes: Notes | None = None,
) -> tuple[Card, Network]:
    model = open_model(file)
    draft = _best_draft(model)
    graph = Graph(draft.architecture)
    check(graph)
    return _card(graph, notes or _notes_in(model), name), _network(graph, draft)


def _needed_nodes(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """Those that lead to the first output, checked against the tables of operators."""
    NODES.check(len(graph.node), "the model has", "use a shallower one")
    needed, nodes = {graph.output[0].name}, []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            needed.update(filter(None, names_read(node)))
            nodes.append(node)
    for node in reversed(nodes):
        if operator_of(node) not in SUPPORTED:
            raise InputError(f"the operator {title_of(node)} {UNSUPPORTED}")
    return nodes[::-1]


def _declared_input(graph: onnx.GraphProto) -> tuple[onnx.ValueInfoProto, int, Shape]:
    """The input, its batch size, and the shape of one example."""
    fixed = {tensor.name for tensor in graph.initializer}
    inputs = [each for each in graph.input if each.name not in fixed]
    if len(inputs) != 1:
        names = ", ".join(repr(each.name[:50]) for each in inputs[:5]) or "none"
        raise InputError(
            f"the model must have one input, and its weights inside it, but has {names}"
        )
    batch, *shape = [axis.dim_value for axis in inputs[0].type.tensor_type.shape.dim] or [0]
    if not 1 <= len(shape) <= 4 or min(shape) < 1:
        raise InputError(
            f"the input {inputs[0].name[:100]!r} must have a batch axis and then 1 to 4 axes of "
            "fixed size; export with only the batch axis dynamic"
        )
    return inputs[0], max(batch, 1), tuple(shape)


def _layouts(shape: Shape) -> list[tuple[Shape, Array]]:
    """The channel-first shapes that an input may stand for, the likeliest first, and its units."""
    turned = (shape[-1], *shape[:-1])
    as_it_is = shape, numbered((1, *shape))
    channels_last = turned, np.moveaxis(numbered((1, *turned)), 1, -1)
    one_channel = (1, *shape), as_it_is[1]
    if len(shape) == 1:
        return [as_it_is, one_channel]
    if is_picture_shape(turned) and not is_picture_shape(shape):
        return [channels_last, as_it_is]
    return [as_it_is, channels_last, *[one_channel] * (len(shape) < 4)]


def _best_draft(model: onnx.ModelProto) -> Draft:
    """A file does not say where its channels are, so try each layout, and keep the plainest."""
    constants = {tensor.name: read_tensor(tensor) for tensor in model.graph.initializer}
    nodes, (declared, batch, shape) = _needed_nodes(model.graph), _declared_input(model.graph)
    integers = every_word() if declared.type.tensor_type.elem_type in WORD_TYPES else None
    drafts, failures = [], []
    for input_shape, units in _layouts(shape):
        values = {**constants, declared.name: Flow(INPUT, units, integers)}
        translation = Translation(Draft(input_shape), values, opset_of(model), batch)
        translation.keeps_names = model.producer_name == PRODUCER
        try:
            translation.finish(translation.run(nodes, model.graph.output[0].name))
        except InputError as error:
            failures.append((translation.nodes_done, str(error)))
            continue
        drafts.append(translation.draft)
        if translation.keeps_names or not _reshapes(translation.draft):
            break
    if not drafts:
        raise InputError(max(failures, key=lambda failure: failure[0])[1])
    return min(drafts, key=_reshapes)


def _reshapes(draft: Draft) -> int:
    return sum(layer["type"] == "reshape" for layer in draft.layers.values())


def _network(graph: Graph, draft: Draft) -> Network:
    for name, arrays in draft.parameters.items():
        layer = graph.nodes[name].layer
        with blame(f"layer '{name}'"):
            for key, shape in layer.parameter_shapes.items():
                arrays[key] = np.ascontiguousarray(real_array(key, arrays[key], shape), np.float32)
            layer.check_parameters(arrays)
    return Network(graph, draft.parameters)


def _notes_in(model: onnx.ModelProto) -> Notes:
    written = {entry.key: entry.value for entry in model.metadata_props}.get(PRODUCER, "{}")
    try:
        return Notes.model_validate_json(written)
    except ValidationError:
        raise InputError(f"the file's '{PRODUCER}' metadata is damaged; export it again") from None


def _card(graph: Graph, notes: Notes, name: str | None) -> Card:
    preparation = notes.preparation or _likely_preparation(graph.input_shape)
    preparation.check(graph.input_shape)
    classes = notes.classes if "classes" in notes.model_fields_set else _numbered_classes(graph)
    if classes is not None and len(classes) != graph.output_size:
        raise InputError(f"it names {len(classes):,} classes for {graph.output_size:,} outputs")
    if dataset := built_in_datasets().get(notes.dataset or ""):
        dataset.check_fits(graph)
    return Card(
        name=notes.name or name or "Imported network",
        architecture=graph.to_dict(),
        preparation=preparation,
        classes=classes,
        dataset=dataset.id if dataset else None,
    )


def _likely_preparation(shape: Shape) -> Preparation:
    """Small grey pictures are nearly always MNIST's kind. The owner can change this."""
    if not is_picture_shape(shape):
        return Values()
    return Drawing() if shape[0] == 1 and max(shape) <= LARGEST_DRAWING else Photo()


def _numbered_classes(graph: Graph) -> list[str] | None:
    """A classifier ends in a softmax, or in several scores that are no map."""
    outputs = graph.shapes[graph.output]
    if graph.logits == graph.output and not prod(outputs) == outputs[0] > 1:
        return None
    limits.CLASSES.check(graph.output_size, "the model has", "end it with a smaller dense layer")
    return [str(index) for index in range(graph.output_size)]

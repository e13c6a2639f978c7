"""Walk an ONNX graph node by node, and draft the network that computes the same."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np
import onnx

from cnncore import InputError
from cnncore.arrays import Array
from cnncore.checks import blame
from cnncore.graph import INPUT, MOST_INPUTS

from ..limits import Limit
from .draft import Draft, Flow, laid_out
from .onnx_file import Operation, names_read, operator_of, read_attributes, read_tensor, title_of
from .operators import LAYER_OPERATORS
from .plumbing import CONSTANT_OPERATORS, REARRANGEMENTS

NODES = Limit(5000, "nodes")
TENSORS = Limit(250_000_000, "values")
READS = Limit(1_000_000_000, "values")
INPUTS = Limit(MOST_INPUTS, "inputs")
READ_ONLY_SHAPES = ("Shape", "Size")
ON_WORDS = ("Cast", "Add", "Mul", "Less", "Not", "Where")
SUPPORTED = {*LAYER_OPERATORS, *CONSTANT_OPERATORS, *REARRANGEMENTS, "If"}
UNSUPPORTED = "is not supported, and is never approximated; docs/onnx.md lists what is"


class Translation:
    """Everything is worked out for a batch of one, whatever size the file was exported with."""

    def __init__(self, draft: Draft, values: dict[str, Any], opset: int, batch: int) -> None:
        self.draft, self.values, self.opset, self.batch = draft, values, opset, batch
        self.keeps_names = False
        self.nodes_done = self._values_made = self._values_read = 0
        self._uses: Counter[str] = Counter()

    def run(self, nodes: Sequence[onnx.NodeProto], output: str) -> Any:
        """Translate the nodes, and give the flow or constant that `output` then names."""
        self._uses.update(name for node in nodes for name in names_read(node))
        for node in nodes:
            with blame(title_of(node)):
                self._define(node)
            self.nodes_done += 1
        return self._look_up(output)

    def _look_up(self, name: str) -> Any:
        if name not in self.values:
            raise InputError(f"it needs {name[:100]!r}, which is no earlier node's first output")
        return self.values[name]

    def _define(self, node: onnx.NodeProto) -> None:
        self.draft.next_name = node.name if self.keeps_names else ""
        try:
            inputs = [self._look_up(name) if name else None for name in node.input]
            if operator_of(node) not in READ_ONLY_SHAPES:
                self._afford(inputs)
            operation = Operation(inputs, read_attributes(node), self.opset)
            result = self.values[node.output[0]] = self._translate(operator_of(node), operation)
        except InputError:
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"its inputs and attributes do not fit together ({error})") from None
        if isinstance(result, Flow) and self._uses[node.output[0]] > 1:
            self.draft.shared.add(result.layer)
        self._account_for(result, inputs)

    def _afford(self, inputs: list[Any]) -> None:
        """Each input may be spread over the largest, which takes time even if little is made."""
        INPUTS.check(len(inputs), "it has", "join fewer at a time")
        flows = [each.units for each in inputs if isinstance(each, Flow)]
        self._values_read += len(inputs) * max(map(np.size, flows or inputs), default=0)
        READS.check(self._values_read, "the nodes up to here read", "use a smaller model or input")

    def _account_for(self, result: Flow | Array, inputs: list[Any]) -> None:
        """A small file can describe a great deal of memory, so each node's share is added up."""
        if isinstance(result, Flow):
            self._values_made += result.units.size
        elif not (
            inputs and isinstance(inputs[0], np.ndarray) and np.may_share_memory(result, inputs[0])
        ):
            self._values_made += result.size
        held = self._values_made + self.draft.parameter_count
        TENSORS.check(held, "the tensors up to here hold", "use a smaller model or input")
        NODES.check(self.nodes_done, "the model has more than", "use a shallower one")

    def _translate(self, operator: str, op: Operation) -> Flow | Array:
        flows = [each for each in op.inputs if isinstance(each, Flow)]
        if operator == "If":
            return self._branch(op)
        if operator in READ_ONLY_SHAPES and flows:
            return CONSTANT_OPERATORS[operator](replace(op, inputs=[flows[0].units]))
        if operator != "Mul" and any(map(self._is_expanded, flows)):
            raise InputError("it reads repeated values, which only a multiplication can do here")
        if operator in REARRANGEMENTS:
            return self._rearrange(operator, op)
        if flows and operator in ON_WORDS and flows[0].integers is not None:
            return self._renumber(operator, op, flows[0])
        if flows and operator in LAYER_OPERATORS:
            return LAYER_OPERATORS[operator](self.draft, op)
        if not flows and operator in CONSTANT_OPERATORS:
            return np.asarray(CONSTANT_OPERATORS[operator](op))
        raise InputError(f"on {'computed values' if flows else 'constants'}, it {UNSUPPORTED}")

    def _renumber(self, operator: str, op: Operation, words: Flow) -> Flow:
        """Keras wraps negative words' numbers round. Try such steps on every number there can be."""
        tried = []
        for each in op.inputs:
            if isinstance(each, Flow) and each.integers is not None:
                tried.append(each.integers if np.array_equal(each.units, words.units) else None)
            else:
                tried.append(each.reshape(()))
        return replace(words, integers=CONSTANT_OPERATORS[operator](replace(op, inputs=tried)))

    def _is_expanded(self, flow: Flow) -> bool:
        return flow.units.size != prod(self.draft.shapes[flow.layer])

    def _branch(self, op: Operation) -> Flow | Array:
        """PyTorch's older exporter asks whether an axis has size 1 before it squeezes it."""
        branch = op.get("then_branch" if op.constant(0) else "else_branch")
        self.values |= {tensor.name: read_tensor(tensor) for tensor in branch.initializer}
        return self.run(branch.node, branch.output[0].name)

    def _rearrange(self, operator: str, op: Operation) -> Flow | Array:
        flow = op.inputs[0]
        if not isinstance(flow, Flow):
            return REARRANGEMENTS[operator](flow, op)
        if operator == "Reshape" and (shape := op.get("shape", or_input=1))[:1] == [self.batch]:
            op = replace(op, inputs=[flow, np.array([1, *shape[1:]])])
        flow = laid_out(flow, REARRANGEMENTS[operator](flow.units, op))
        flattens = operator == "Flatten" or (operator == "Reshape" and flow.layer != INPUT)
        return self.draft.as_vector(flow) if flattens and flow.units.ndim == 2 else flow

    def finish(self, result: Any) -> None:
        """Make the draft end with the file's output."""
        if not isinstance(result, Flow) or result.integers is not None or self._is_expanded(result):
            raise InputError("the model's output is not computed from its input by layers")
        self.draft.next_name = ""
        if result.units.ndim > 2 and not result.in_order:
            result = laid_out(result, np.moveaxis(result.units, -1, 1))
        with blame("the model's output"):
            self.draft.as_declared(laid_out(result, np.atleast_2d(result.units)))

"""Shorthand for making ONNX files, importing them, and running them with the oracle."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from tests.app.calls import array, ok, trace

INPUT_TYPES = {"tensor(float)": "f4", "tensor(float16)": "f2", "tensor(int64)": "i8"}


def oracle(file, *, optimise=False):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(file, options)


def run_on_random_input(file, *, words=False):
    """One example as the file takes it, and onnxruntime's answer."""
    session, rng = oracle(file), np.random.default_rng(0)
    (declared,) = session.get_inputs()
    shape = [size if isinstance(size, int) else 1 for size in declared.shape]
    batch = rng.integers(20, size=shape) if words else rng.standard_normal(shape)
    batch = batch.astype(INPUT_TYPES[declared.type])
    return batch[0].astype(float), session.run(None, {declared.name: batch})[0][0]


def imported(api, file):
    answer = api.post("/models/import", content=file)
    assert answer.status_code == 201, answer.text
    return ok(answer)


def output_of(api, model, x):
    last = model["layers"][-1]["name"]
    answer = trace(api, model["id"], input=x.tolist(), layers=[last], with_input=False)
    return array(answer["layers"][0]["activation"])


def onnx_file(shape, *nodes, opset=17, **constants):
    """Nodes are (operator, inputs, attributes). The input is "x", and node n's output is "yn"."""
    made = [
        helper.make_node(operator, inputs, [f"y{n}"], f"node{n}", **attributes)
        for n, (operator, inputs, attributes) in enumerate(nodes)
    ]
    graph = helper.make_graph(
        made,
        "test",
        [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(made[-1].output[0], onnx.TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()],
    )
    versions = {"opset_imports": [helper.make_opsetid("", opset)], "ir_version": 8}
    return helper.make_model(graph, **versions).SerializeToString()

"""Imported files compute what onnxruntime computes."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose
from onnx import numpy_helper

from convscope.exchange.importing import import_model
from tests.app.calls import array, ok, trace
from tests.app.onnx_calls import imported, onnx_file, output_of, run_on_random_input
from tests.live_server import LiveServer

EXPORTS = Path(__file__).parents[1] / "exports"


def noise(*shape):
    return np.random.default_rng(1).standard_normal(shape).astype(np.float32)


CASES = {
    "bias as a separate Add": onnx_file(
        [1, 2, 5, 5],
        ("Conv", ["x", "w"], {"auto_pad": "SAME_LOWER", "strides": [2, 2]}),
        ("Add", ["y0", "b"], {}),
        w=noise(3, 2, 2, 2),
        b=noise(3, 1, 1),
    ),
    "a shift of maps that are also read unshifted": onnx_file(
        [1, 2, 4],
        ("Conv", ["x", "w"], {}),
        ("Add", ["y0", "b"], {}),
        ("Mul", ["y0", "y1"], {}),
        w=noise(3, 2, 2),
        b=noise(3, 1),
    ),
    "a mean picture": onnx_file(
        [1, 2, 3, 3],
        ("Sub", ["x", "m"], {}),
        ("Conv", ["y0", "w"], {}),
        m=noise(2, 3, 3),
        w=noise(1, 2, 2, 2),
    ),
    "ceil mode that counts padding": onnx_file(
        [1, 1, 6, 8],
        (
            "AveragePool",
            ["x"],
            {
                "kernel_shape": [3, 3],
                "strides": [2, 2],
                "pads": [1] * 4,
                "ceil_mode": 1,
                "count_include_pad": 1,
            },
        ),
        opset=19,
    ),
    "local response normalisation": onnx_file(
        [1, 6, 3, 2], ("LRN", ["x"], {"size": 3, "alpha": 0.5})
    ),
    "an old softmax over maps": onnx_file([1, 2, 3], ("Softmax", ["x"], {}), opset=9),
    "a scaled Gemm": onnx_file(
        [1, 4], ("Gemm", ["x", "w", "b"], {"alpha": 2.0, "beta": 0.5}), w=noise(4, 3), b=noise(1)
    ),
    "rarer activations": onnx_file(
        [1, 2, 5],
        ("Celu", ["x"], {"alpha": 2.0}),
        ("Mish", ["y0"], {}),
        ("Min", ["y1", "top"], {}),
        opset=18,
        top=np.float32(0.5),
    ),
}


@pytest.mark.parametrize("file", sorted(EXPORTS.glob("*.onnx")), ids=lambda file: file.stem)
def test_what_the_real_exporters_write(api, file):
    x, expected = run_on_random_input(file.read_bytes(), words="text" in file.stem)
    model = imported(api, file.read_bytes())
    if file.stem.startswith("keras"):
        x = np.moveaxis(x, -1, 0)
    assert model["input_shape"] == [1] * (x.ndim == 1) + list(x.shape)
    assert model["classes"] == [str(n) for n in range(len(expected))]
    assert_allclose(output_of(api, model, x), expected, atol=1e-5)


@pytest.mark.parametrize("case", CASES)
def test_single_operators(api, case):
    x, expected = run_on_random_input(CASES[case])
    assert_allclose(output_of(api, imported(api, CASES[case]), x), expected, atol=1e-5)


def test_keras_transposes_and_separate_biases_leave_no_layers_behind(api):
    signal = imported(api, (EXPORTS / "keras-text.onnx").read_bytes())
    types = [layer["type"] for layer in signal["layers"]]
    assert types == ["embedding", "conv", "relu", "global_max_pool", "flatten", "dense"]
    assert signal["layers"][1]["window"]["kernel"] == [3]


def test_every_way_of_looking_works_on_an_imported_network(api):
    model = imported(api, (EXPORTS / "pytorch-mobilenet-dynamo.onnx").read_bytes())
    path, scene = f"/models/{model['id']}", {"input": noise(3, 8, 8).tolist()}
    for layer in model["layers"]:
        place = {"layer": layer["name"], "unit": [0] * len(layer["output_shape"])}
        value = ok(api.post(f"{path}/explain/value", json=scene | place))
        assert value["total"] == pytest.approx(value["value"], abs=1e-5)
        slope = ok(api.post(f"{path}/explain/gradient", json=scene | place | {"check": True}))
        assert slope["check"]["verdict"] != "differs"
        assert array(ok(api.post(f"{path}/reach", json=place))["layers"]["input"]).any()
    last_maps = [each["name"] for each in model["layers"] if each["output_shape"] == [4, 8, 8]][-1]
    assert ok(api.post(f"{path}/attribution/grad-cam", json=scene))["layer"] == last_maps


def test_the_operators_model_is_served_with_its_notes(tmp_path):
    file = tmp_path / "mine.onnx"
    file.write_bytes((EXPORTS / "pytorch-resnet-dynamo.onnx").read_bytes())
    file.with_suffix(".json").write_text(json.dumps({"classes": list("abcd")}))
    x, expected = run_on_random_input(file.read_bytes())
    with LiveServer(tmp_path / "store", env={"CONVSCOPE_MODEL": str(file)}) as server:
        answer = trace(server.api, "local", input=x.tolist())
        assert answer["prediction"]["label"] == "abcd"[expected.argmax()]
        assert 'data-first="local"' in server.api.get(server.url).text


def test_the_five_outside_models(api, outside_data):
    files = sorted((outside_data / "files" / "onnx").glob("*.onnx"))
    assert len(files) == 5
    for file in files:
        x, expected = run_on_random_input(file.read_bytes())
        found = output_of(api, imported(api, file.read_bytes()), x)
        assert_allclose(
            found, expected, atol=1e-2 if "fp16" in file.stem else 1e-4, err_msg=file.stem
        )


def test_the_onnx_backend_cases(outside_data):
    files = sorted((outside_data / "files" / "onnx" / "backend_tests").glob("*/*/model.onnx"))
    assert len(files) == 77
    for file in files:
        model, data = onnx.load(file), file.parent / "test_data_set_0"
        x, *weights = (onnx.load_tensor(each) for each in sorted(data.glob("input_*.pb")))
        model.graph.initializer.extend(weights)  # these cases pass their filters as inputs
        _, network = import_model(model.SerializeToString(), None)
        last = network.graph.output
        found = network.activations(numpy_helper.to_array(x), [last])[last]
        expected = numpy_helper.to_array(onnx.load_tensor(data / "output_0.pb"))
        assert_allclose(found, expected, atol=1e-4, err_msg=file.parent.name)

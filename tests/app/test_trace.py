from io import BytesIO

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, special

from tests.app.calls import EVERYTHING, SEVEN, array, by_name, create, ok, refused, trace

TRACE, BULK = "/models/digits/trace", "/models/digits/activations"


@pytest.fixture(scope="module")
def full(api):
    return trace(api, **SEVEN, include=EVERYTHING, target=2)


def test_the_parts_of_a_trace_agree_with_each_other(full):
    layers, x = by_name(full), array(full["input"])
    conv, pool, scores = layers["conv1"], layers["pool1"], layers["scores"]
    weight, bias = array(conv["parameters"]["weight"]), array(conv["parameters"]["bias"])
    expected = signal.correlate(x[0], weight[3, 0], "valid") + bias[3]
    assert_allclose(array(conv["activation"])[3], expected, atol=1e-5)

    rectified = array(layers["relu1"]["activation"]).reshape(8, -1)
    winners = np.take_along_axis(rectified, array(pool["selection"]).reshape(8, -1), axis=1)
    assert_array_equal(winners, array(pool["activation"]).reshape(8, -1))

    z = special.softmax(array(scores["activation"]))
    assert full["loss"] == pytest.approx(-np.log(z[2]), rel=1e-5)
    assert_allclose(array(scores["gradient"]), z - np.eye(10)[2], atol=1e-6)
    assert array(layers["softmax"]["gradient"])[2] == pytest.approx(-1 / z[2], rel=1e-4)
    expected = signal.correlate(x[0], array(conv["gradient"])[3], "valid")
    assert_allclose(array(conv["parameter_gradients"]["weight"])[3, 0], expected, atol=1e-4)
    assert (full["label"], full["prediction"]["label"]) == ("7", "7")
    assert full["input_gradient"]["shape"] == [1, 28, 28]


def test_only_activations_come_by_default(api):
    answer = trace(api, **SEVEN)
    assert all(layer.keys() == {"name", "type", "activation"} for layer in answer["layers"])
    assert "input_gradient" not in answer


@pytest.mark.parametrize("encoding", ["float32", "int8"])
def test_encodings_hold_the_same_numbers(api, full, encoding):
    packed = by_name(trace(api, **SEVEN, include=EVERYTHING, target=2, encoding=encoding))["pool1"]
    plain = by_name(full)["pool1"]
    for key in ("activation", "gradient"):
        step = packed[key].get("scale", 0)
        assert packed[key]["dtype"] == encoding
        assert_allclose(
            array(packed[key]), np.float32(array(plain[key])), rtol=0, atol=step * 0.501
        )
    assert_array_equal(array(packed["selection"]), array(plain["selection"]))


def test_narrowing(api, full):
    answer = trace(api, **SEVEN, layers=["scores", "conv1"], channels=[5, 2, 12], max_side=10)
    conv, scores = answer["layers"]
    assert (conv["channels"], conv["thinning"]) == ([5, 2], 3)
    whole = array(by_name(full)["conv1"]["activation"])
    assert_array_equal(array(conv["activation"]), whole[[5, 2], ::3, ::3])
    assert scores["activation"]["shape"] == [10]


def test_a_given_output_gradient_replaces_the_loss(api):
    model = ok(create(api, [1, 3], {"type": "relu"}))["id"]
    answer = trace(api, model, input=[1, -1, 2], output_gradient=[[4, 5, 6]], include=["gradients"])
    assert answer["input_gradient"]["values"] == [[4, 0, 6]]
    assert "loss" not in answer


def test_a_blank_input_gets_no_confident_claim(api):
    answer = trace(api, input=np.zeros((28, 28)).tolist(), include=EVERYTHING, encoding="int8")
    assert answer["blank"]
    assert max(answer["prediction"]["probabilities"]) < 0.2


def test_the_whole_trace_as_npz(api, full):
    body = {**SEVEN, "include": EVERYTHING, "target": 2, "format": "npz"}
    with np.load(BytesIO(api.post(TRACE, json=body).content)) as arrays:
        expected = by_name(full)["conv2"]["parameter_gradients"]["weight"]
        assert_array_equal(arrays["conv2/parameter_gradients/weight"], np.float32(array(expected)))
        assert {"input", "input_gradient", "pool1/selection", "probabilities"} <= set(arrays)


def test_layer_names_cannot_become_paths_in_an_npz(api):
    model = ok(create(api, [2], {"type": "relu", "name": "../up"}, {"type": "relu", "name": ".."}))
    answer = api.post(f"/models/{model['id']}/trace", json={"input": [1, 2], "format": "npz"})
    with np.load(BytesIO(answer.content)) as arrays:
        assert {"..%2Fup/activation", "%2E%2E/activation"} < set(arrays)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "exactly one of input, image, audio, text, sample"),
        ({**SEVEN, "input": [1]}, "not input and sample together"),
        ({"input": [[255] * 28] * 28}, "takes 0 to 1"),
        ({"input": [[0] * 27] * 28}, "must be 1×28×28 (channels first), not 28×27"),
        ({"image": "not base64!"}, "image: this must be a file as base64"),
        ({"image": "AAAA"}, "image: the file is damaged"),
        ({**SEVEN, "target": 10}, "target must be a whole number from 0 to 9"),
        ({**SEVEN, "layers": ["c9"]}, "layers: layer must be one of input, conv1"),
        ({**SEVEN, "include": ["all"]}, "include[0]"),
        ({**SEVEN, "step": 5}, "step"),
        ({**SEVEN, "output_gradient": [1]}, "output_gradient must be 10"),
    ],
)
def test_bad_requests_are_explained(api, body, message):
    assert message in refused(api.post(TRACE, json=body))


def test_an_answer_that_is_too_large_names_the_ways_to_narrow_it(api):
    model = ok(create(api, [1, 28, 28], {"type": "conv", "filters": 30_000, "kernel": 1}))["id"]
    assert "layers, channels or max_side" in refused(api.post(f"/models/{model}/trace", json=SEVEN))
    assert trace(api, model, **SEVEN, channels=[0])["layers"][0]["activation"]["shape"] == [
        1,
        28,
        28,
    ]


def test_digits_reads_99_percent_of_the_mnist_test_split(api):
    answer = ok(
        api.post(BULK, json={"samples": {"dataset": "mnist", "count": 10_000}, "layers": []})
    )
    assert np.mean(np.equal(answer["predictions"], answer["labels"])) >= 0.99


def test_a_thousand_inputs_in_one_call_match_a_single_trace(api, full):
    inputs = array(ok(api.get("/datasets/mnist/test", params={"count": 200}))["inputs"])
    body = {
        "inputs": np.tile(inputs[:, 0], (5, 1, 1)).tolist(),
        "layers": ["pool2"],
        "format": "npz",
    }
    with np.load(BytesIO(api.post(BULK, json=body).content)) as arrays:
        assert arrays["pool2"].shape == (1000, 16, 4, 4)
        assert_allclose(
            arrays["pool2"][800], array(by_name(full)["pool2"]["activation"]), atol=1e-5
        )
        assert arrays["predictions"][800] == 7


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"samples": {"dataset": "mnist", "count": 10_000}}, "name fewer layers"),
        ({"samples": {"dataset": "mnist", "split": "train", "count": 10_001}}, "10,000 examples"),
        ({"samples": {"dataset": "mnist", "start": 9_999, "count": 2}}, "count must be"),
        ({"images": ["AAAA"]}, "images[0]"),
    ],
)
def test_bad_bulk_requests_are_explained(api, body, message):
    assert message in refused(api.post(BULK, json=body))


def test_ops_give_outputs_and_gradients(api):
    body = {"input": [1, 2, 4], "kernel": [1, -1], "bias": 10, "output_gradient": [1, 3]}
    answer = {key: each["values"] for key, each in ok(api.post("/ops/conv", json=body)).items()}
    assert answer == {
        "output": [9, 8],
        "input_gradient": [1, 2, -3],
        "kernel_gradient": [7, 14],
        "bias_gradient": 4,
    }
    body = {"input": [[1, 5, 2, 2]], "kernel": 2, "channels": True, "output_gradient": [[6, 7]]}
    answer = {key: each["values"] for key, each in ok(api.post("/ops/pool", json=body)).items()}
    assert answer == {"output": [[5, 2]], "selection": [[1, 2]], "input_gradient": [[0, 6, 7, 0]]}
    huge = {"input": [[1]], "kernel": [[1]], "padding": 100_000}
    assert "over the limit" in refused(api.post("/ops/conv", json=huge))


def test_unknown_options_and_layers_are_refused_wherever_they_stand(api):
    assert "takes start, count" in refused(api.get("/datasets/mnist/test?cont=3"))
    body = {**SEVEN, "channels": {"nope": [0]}}
    assert "channels: layer must be one of" in refused(api.post("/models/digits/trace", json=body))

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.app.calls import SEVEN, array, by_name, create, ok, refused, trace
from tests.live_server import LiveServer

CLASSIFIER = [{"type": "flatten"}, {"type": "dense", "units": 10}, {"type": "softmax"}]


def first_filters(api, model):
    answer = trace(api, model, **SEVEN, include=["parameters"])
    return array(by_name(answer)["conv1"]["parameters"]["weight"])


def test_the_default_model_is_listed_and_users_models_are_not(api):
    mine = ok(api.post("/models", json={"from": "digits"}))
    listed = [model["id"] for model in ok(api.get("/models"))]
    assert listed[0] == "digits"
    assert mine["id"] not in listed
    assert ok(api.get(f"/models/{mine['id']}")) | {"token": mine["token"]} == mine


def test_a_description_has_names_shapes_and_counts(api):
    response = create(api, [1, 28, 28], {"type": "conv", "filters": 64, "kernel": 5}, *CLASSIFIER)
    model = response.json()
    assert response.status_code == 201
    assert [layer["name"] for layer in model["layers"]] == [
        "conv1",
        "flatten1",
        "dense1",
        "softmax1",
    ]
    assert model["layers"][0]["output_shape"] == [64, 24, 24]
    assert model["layers"][0]["parameter_count"] == 64 * 26
    assert (model["step"], model["classes"]) == (0, list("0123456789"))


def test_a_copy_keeps_the_weights_unless_reset(api):
    def copy(**fields):
        return first_filters(api, ok(api.post("/models", json={"from": "digits", **fields}))["id"])

    assert_array_equal(copy(), first_filters(api, "digits"))
    assert_array_equal(copy(reset=True, seed=1), copy(reset=True, seed=1))
    assert not np.allclose(copy(reset=True, seed=1), copy(reset=True, seed=2))


def test_given_parameters_are_used_and_a_network_may_end_anywhere(api):
    layer = {"type": "conv", "name": "<b>c</b>", "filters": 1, "kernel": 2}
    given = {"<b>c</b>": {"weight": [[[1, -1]]], "bias": [10]}}
    model = ok(create(api, [1, 3], layer, parameters=given))
    answer = trace(api, model["id"], input=[5, 3, 4])
    assert answer["layers"][0]["activation"]["values"] == [[12, 9]]
    assert "prediction" not in answer


def test_without_a_softmax_classes_make_the_outputs_logits(api):
    model = ok(create(api, [2], {"type": "relu"}, classes=["no", "yes"]))
    prediction = trace(api, model["id"], input=[0, np.log(3)])["prediction"]
    assert (prediction["label"], prediction["probabilities"]) == (
        "yes",
        pytest.approx([0.25, 0.75]),
    )


@pytest.mark.parametrize(
    ("layers", "fields", "message"),
    [
        ([{"type": "conv", "filters": 1, "kernel": 3, "stride": 0}], {}, "layer 'conv1': stride"),
        (
            [{"type": "conv", "filters": 1, "kernel": 30}],
            {},
            "30×30 cells but its input, with padding, is only 28×28",
        ),
        (CLASSIFIER, {"classes": ["a"]}, "classes has 1 names"),
        (CLASSIFIER, {"dataset": "nope"}, "dataset: there is no data set 'nope'"),
        (CLASSIFIER[:1], {"dataset": "mnist"}, "end with a dense layer of 10 units"),
        (CLASSIFIER, {"parameters": {"dense1": {"bias": [1]}}}, "bias must be 10, not 1"),
        (CLASSIFIER, {"colour": "red"}, "colour: there is no such field"),
        (CLASSIFIER, {"from": "digits"}, "give either"),
        ([{"type": "relu"}] * 501, {}, "over the limit of 500 layers"),
        ([{"type": "flatten"}, {"type": "dense", "units": 100_000}], {}, "16,000,000 parameters"),
        ([{"type": "conv", "filters": 9, "kernel": 1, "padding": 100_000}], {}, "values in memory"),
        ([{"type": "conv", "filters": 3000, "kernel": 1}] * 2, {}, "5,000,000,000 operations"),
    ],
)
def test_impossible_models_are_explained(api, layers, fields, message):
    assert message in refused(create(api, [1, 28, 28], *layers, **fields))


def test_a_missing_model_names_the_built_in_ones(api):
    assert "digits" in refused(api.get("/models/nope"), 404)


def test_models_survive_a_kill(tmp_path):
    first = LiveServer(tmp_path)
    model = ok(first.api.post("/models", json={"from": "digits", "reset": True}))
    before = first_filters(first.api, model["id"])
    first.stop(kill=True)
    with LiveServer(tmp_path) as second:
        assert_array_equal(first_filters(second.api, model["id"]), before)


def test_data_sets_give_their_examples(api):
    mnist = next(each for each in ok(api.get("/datasets")) if each["id"] == "mnist")
    assert mnist["splits"] == {"train": 60_000, "test": 10_000}
    example = ok(api.get("/datasets/mnist/test/0"))
    assert example["label"] == "7"
    assert_array_equal(array(example["input"]), array(trace(api, **SEVEN)["input"]))
    assert "from 0 to 9,999" in refused(api.get("/datasets/mnist/test/10000"))

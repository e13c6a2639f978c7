"""The routes that explain, attribute and ask "what if?"."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.app.calls import EVERYTHING, SEVEN, array, by_name, lines, ok, refused, trace


@pytest.fixture(scope="module")
def layers(api):
    return by_name(trace(api, **SEVEN, include=EVERYTHING, target=2))


def ask(api, route, **body):
    return api.post(f"/models/digits/{route}", json=body)


def added_up(explanation):
    listed = sum(term["product"] for term in explanation["terms"])
    return listed + explanation["remainder"]["sum"] + (explanation["offset"] or 0)


def strongest(tensor):
    values = np.abs(array(tensor))
    return [int(n) for n in np.unravel_index(values.argmax(), values.shape)]


def test_the_fixed_receptive_field_route(api):
    def field(layer, unit):
        return api.get("/models/digits/receptive-field", params={"layer": layer, "unit": unit})

    answer, expected = ok(field("conv2", "0,3,4")), np.zeros((28, 28))
    expected[6:20, 8:22] = 1
    assert (answer["size"], answer["jump"]) == ([14, 14], [2, 2])
    assert_array_equal(array(answer["mask"]), expected)
    assert ok(field("scores", "3"))["size"] is None
    assert "from [0, 0, 0] to [15, 7, 7]" in refused(field("conv2", "0,8,0"))


def test_the_three_readings_nest_and_the_reverse_agrees(api, layers):
    unit = strongest(layers["relu2"]["activation"])

    def reading(name):
        answer = ask(
            api, "reach", **SEVEN, layer="relu2", unit=unit, reading=name, encoding="float32"
        )
        return array(ok(answer)["layers"]["conv1"]) != 0

    could, did = reading("could"), reading("did")
    assert 0 < did.sum() < could.sum()
    assert not (did & ~could).any()
    assert_array_equal(reading("strength"), did)
    source = np.argwhere(did)[0].tolist()
    affected = ok(ask(api, "reach", layer="conv1", unit=source, reading="affects"))["layers"]
    assert array(affected["relu2"])[tuple(unit)] == 1


def test_a_value_opens_into_terms_and_a_map_into_partial_maps(api, layers):
    traced = array(layers["conv2"]["activation"])
    answer = ok(ask(api, "explain/value", **SEVEN, layer="conv2", unit=[3, 2, 5], terms=5))
    assert (len(answer["terms"]), answer["remainder"]["count"]) == (5, 195)
    assert added_up(answer) == pytest.approx(traced[3, 2, 5], abs=1e-5)
    patch = array(layers["pool1"]["activation"])[:, 2:7, 5:10]
    assert_array_equal(array(answer["groups"][0]["values"]), patch)
    opened = ok(ask(api, "explain/map", **SEVEN, layer="conv2", channel=3))
    assert_allclose(
        array(opened["partial_maps"]).sum(axis=0) + opened["bias"], traced[3], atol=1e-5
    )


def test_a_weights_gradient_opens_and_is_checked(api, layers):
    gradient = layers["conv2"]["parameter_gradients"]["weight"]
    index = strongest(gradient)
    body = {"layer": "conv2", "parameter": "weight", "unit": index, "target": 2, "check": True}
    answer = ok(ask(api, "explain/gradient", **SEVEN, **body))
    assert added_up(answer) == pytest.approx(array(gradient)[tuple(index)], rel=1e-4)
    assert answer["check"]["verdict"] == "agrees"


def test_only_unblocked_winners_pass_a_gradient(api, layers):
    answer = ok(ask(api, "explain/routing", **SEVEN, layer="pool2", target=2))
    fates = np.array(answer["names"])[array(answer["fates"])]
    assert set(fates.ravel()) == {"lost", "won", "blocked"}
    assert_array_equal(array(layers["conv2"]["gradient"]) != 0, fates == "won")


@pytest.mark.parametrize("method", ["saliency", "grad-cam", "occlusion"])
def test_attributions_have_the_inputs_size(api, method):
    answer = lines(ask(api, f"attribution/{method}", **SEVEN))[-1]
    assert (answer["target"], answer["map"]["shape"]) == (7, [28, 28])
    assert array(answer["map"]).max() > 0


def test_top_patches_are_the_largest_activations(api):
    *progress, last = lines(
        ask(api, "top-patches", layer="relu2", channel=4, examples=300, count=3)
    )
    bulk = ok(ask(api, "activations", samples={"dataset": "mnist", "count": 300}, layers=["relu2"]))
    peaks = array(bulk["activations"]["relu2"])[:, 4].max(axis=(1, 2))
    assert progress
    assert [each["sample"]["index"] for each in last["patches"]] == np.argsort(-peaks)[:3].tolist()
    best = last["patches"][0]
    _, row, column = best["unit"]
    x = array(trace(api, sample=best["sample"])["input"])
    assert_array_equal(
        array(best["patch"]), x[:, 2 * row : 2 * row + 14, 2 * column : 2 * column + 14]
    )


def test_synthesis_streams_as_it_climbs(api):
    reports = lines(ask(api, "synthesise", layer="relu2", channel=4, steps=24))
    assert [report["done"] for report in reports] == [False] * 5 + [True]
    assert reports[-1]["value"] > reports[0]["value"]


def test_a_filter_of_zeros_makes_a_dead_channel(api):
    zeros = {"layer": "conv1", "index": [2], "values": np.zeros((1, 5, 5)).tolist()}
    bias = {"layer": "conv1", "parameter": "bias", "index": [2], "values": -1}
    dead = lines(ask(api, "dead-channels", overwrite=[zeros, bias], examples=100))[-1]["dead"]
    assert (dead["conv1"], dead["relu1"], dead["pool1"]) == ([], [2], [2])


def test_what_ifs_change_only_later_layers_and_never_the_model(api, layers):
    answer = ok(ask(api, "compare", **SEVEN, silence=[{"layer": "relu1", "channel": 0}]))
    changed = [each["name"] for each in answer["changes"] if each["change"]]
    assert changed[:3] == ["relu1", "pool1", "conv2"]
    trace(api, **SEVEN, overwrite=[{"layer": "conv1", "index": [0, 0, 0, 0], "values": 9}])
    assert by_name(trace(api, **SEVEN, include=EVERYTHING, target=2)) == layers


def test_shifting_the_input_shifts_the_first_maps(api, layers):
    moved = by_name(trace(api, **SEVEN, transform={"right": 2}))["conv1"]["activation"]
    assert_allclose(
        array(moved)[..., 2:], array(layers["conv1"]["activation"])[..., :-2], atol=1e-5
    )


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("explain/value", {"layer": "nope", "unit": [0]}, "one of input, conv1"),
        ("explain/value", {"layer": "scores", "unit": [10]}, "from [0] to [9]"),
        (
            "explain/gradient",
            {"layer": "relu1", "parameter": "weight", "unit": [0]},
            "conv1, conv2",
        ),
        ("explain/map", {"layer": "conv1", "channel": 8}, "from 0 to 7"),
        ("explain/map", {"layer": "pool1", "channel": 0}, "no convolution"),
        ("explain/routing", {"layer": "conv1"}, "one of pool1, pool2"),
        ("trace", {"silence": [{"layer": "conv1", "channel": 8}]}, "from 0 to 7"),
        ("trace", {"overwrite": [{"layer": "conv1", "index": [0], "values": 1}]}, "must be 1×5×5"),
    ],
)
def test_missing_units_get_the_valid_range(api, route, body, message):
    assert message in refused(ask(api, route, **SEVEN, **body))

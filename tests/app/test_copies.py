"""What a copy, a lesson on one example and a shared link keep, and what they leave behind."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.app.calls import SEVEN, Mine, array, by_name, ok, refused, trace
from tests.app.test_uploads import two_classes, upload, zipped

QUICK = {"evaluate": False, "held_out": 0}
NORMALISED = {
    "input_shape": [1, 28, 28],
    "layers": [
        {"type": "flatten"},
        {"type": "dense", "name": "hidden", "units": 16},
        {"type": "batch_norm", "name": "norm"},
        {"type": "dense", "units": 10},
    ],
}


def test_teaching_what_is_known_already_undoes_nothing(api):
    model, boot = Mine(api, {"from": "fashion"}), {"dataset": "fashion_mnist", "index": 0}
    before = ok(model.post("evaluate"))["accuracy"]
    model.train(steps=3, teach={"sample": boot, "target": 9}, **QUICK)
    assert ok(model.post("evaluate"))["accuracy"] == pytest.approx(before, abs=0.01)
    assert ok(api.get(model.path))["settings"]["optimizer"] == "adam"


def test_teaching_passes_through_batch_norm_and_leaves_its_averages(api):
    model = Mine(api, {"architecture": NORMALISED, "dataset": "mnist"})
    model.train(steps=20, **QUICK)

    def parameter(layer, name):
        layers = by_name(trace(api, model.id, **SEVEN, include=["parameters"]))
        return array(layers[layer]["parameters"][name])

    weights, means = parameter("hidden", "weight"), parameter("norm", "running_mean")
    model.train(steps=3, teach={**SEVEN, "target": 1}, **QUICK)
    assert (parameter("hidden", "weight") != weights).any()
    assert_array_equal(parameter("norm", "running_mean"), means)


def test_a_sentence_can_be_taught_but_not_made_noisy(api):
    model, sentence = Mine(api, {"from": "sentences"}), {"text": "an awful film"}
    model.train(steps=20, teach={**sentence, "target": 1}, **QUICK)
    assert trace(api, model.id, **sentence)["prediction"]["index"] == 1
    assert "no noise" in refused(model.post("trace", **sentence, transform={"noise": 0.1}))


def test_kept_weights_keep_their_preparation_on_another_data_set(api):
    original = Mine(api, {"from": "digits", "preparation": {"kind": "drawing", "mean": [0.13]}})
    for reset, mean in [(False, [0.13]), (True, [0])]:
        copy = ok(
            api.post("/models", json={"from": original.id, "dataset": "mnist", "reset": reset})
        )
        assert copy["preparation"]["mean"] == mean


def test_a_copy_keeps_its_warning_but_not_its_accuracy(api):
    about = ok(api.post("/models", json={"from": "chest-xrays", "reset": True}))["about"]
    assert "clinical" in about["warning"]
    assert about["measured"] == {}


def test_a_changed_card_counts_towards_the_quota(api):
    model = Mine(api)

    def size():
        return ok(api.get("/me", headers=model.headers))["models"][0]["bytes"]

    before, names = size(), [str(digit) * 200 for digit in range(10)]
    ok(api.patch(model.path, json={"classes": names}, headers=model.headers))
    assert size() > before + 1900


def test_a_link_shows_one_example_of_my_data_and_outlives_the_rest(api):
    dataset = ok(upload(api, zipped(two_classes())))
    layers = [{"type": "flatten"}, {"type": "dense", "units": 2}]
    architecture = {"input_shape": dataset["shape"], "layers": layers}
    mine = Mine(api, {"architecture": architecture, "dataset": dataset["id"]}, dataset["token"])
    sample = {"sample": {"dataset": dataset["id"], "split": "train", "index": 0}}
    seen = trace(api, mine.id, **sample)
    link = ok(api.post("/shares", json={"model": mine.id, **sample}, headers=mine.headers))
    for path in (mine.path, f"/datasets/{dataset['id']}"):
        assert api.delete(path, headers=mine.headers).status_code == 204

    shared = api.get(f"/shares/{link['id']}")
    content = shared.json()["content"]
    assert dataset["id"] not in shared.text + api.get(f"/models/{content['model']}").text
    again = trace(api, content["model"], input=content["input"])
    np.testing.assert_allclose(
        again["prediction"]["probabilities"], seen["prediction"]["probabilities"]
    )

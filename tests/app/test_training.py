import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.app.calls import SEVEN, Mine, array, by_name, create, lines, ok, refused, trace

QUICK = {"evaluate": False, "held_out": 0}


def test_from_scratch_it_reaches_97_percent(api):
    *reports, last = Mine(api).train(steps=1000, report_every=400)
    assert [report["step"] for report in reports] == [400, 800, 1000]
    assert reports[-1]["loss"] < reports[0]["loss"] / 2
    assert reports[-1]["held_out"]["accuracy"] > 0.9
    assert reports[-1]["layers"].keys() == {"conv1", "conv2", "scores"}
    assert last == {"done": True, "step": 1000, "test_accuracy": pytest.approx(0.98, abs=0.01)}


def test_a_report_is_the_mean_since_the_last(api):
    each = [r["loss"] for r in Mine(api).train(steps=6, report_every=1, **QUICK)[:-1]]
    means = [r["loss"] for r in Mine(api).train(steps=6, report_every=3, **QUICK)[:-1]]
    assert means == pytest.approx([np.mean(each[:3]), np.mean(each[3:])])


def test_splitting_into_requests_changes_nothing_and_settings_are_kept(api):
    settings = {"optimizer": "momentum", "learning_rate": 0.01, "augmentation": 1, "batch_size": 8}
    whole, pieces = Mine(api), Mine(api)
    whole.train(steps=120, **settings, **QUICK)
    pieces.train(steps=1, **settings, **QUICK)
    for steps in (50, 69):
        pieces.train(steps=steps, **QUICK)
    assert_array_equal(whole.weights(), pieces.weights())


def test_any_earlier_step_is_replayed_exactly_and_can_be_branched(api):
    lesson = {"input": np.eye(28).tolist(), "target": 1}
    history = [{"steps": 7}, {"steps": 3, "teach": lesson}, {"steps": 30, "optimizer": "sgd"}]
    original, stepwise = Mine(api), Mine(api)
    for request in history:
        original.train(**request, **QUICK)
    for request, steps in zip(history, (7, 3, 11), strict=True):
        stepwise.train(**request | {"steps": steps}, **QUICK)
    assert_array_equal(original.weights(step=21), stepwise.weights())
    assert_array_equal(original.weights(step=0), Mine(api).weights())

    branch = Mine(api, {"from": original.id, "step": 21})
    assert_array_equal(branch.weights(step=9), original.weights(step=9))
    branch.train(steps=19, **QUICK)
    assert_array_equal(branch.weights(), original.weights())
    assert "from 0 to 40" in refused(api.post(f"{original.path}/trace", json={**SEVEN, "step": 41}))


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_the_walked_step_is_the_real_step(api, optimizer):
    model, settings = Mine(api), {"optimizer": optimizer, "augmentation": 1, "weight_decay": 0.01}
    model.train(steps=2, **settings, **QUICK)
    weight = {"layer": "conv2", "index": [3, 1, 2, 2]}
    walked = ok(api.post(f"{model.path}/next-step", json={"weight": weight, "example": 5}))
    report, _ = model.train(steps=1, **QUICK)
    assert report["loss"] == walked["batch"]["loss"]
    after = by_name(trace(api, model.id, **SEVEN, include=["parameters"]))
    for name in ("conv1", "conv2", "scores"):
        assert by_name(walked)[name]["updated_parameters"] == after[name]["parameters"]
    update = walked["weight"]
    assert len(update["shares"]) == 32
    assert sum(update["shares"]) == pytest.approx(update["gradient"], abs=1e-6)
    assert np.float32(update["before"]) + np.float32(update["change"]) == np.float32(
        update["after"]
    )


def test_teaching_moves_the_prediction_towards_my_label(api):
    model, x = Mine(api, {"from": "digits"}), array(trace(api, **SEVEN)["input"]).tolist()
    model.train(steps=15, teach={"input": x, "target": 3}, **QUICK)
    assert trace(api, model.id, **SEVEN)["prediction"]["label"] == "3"
    assert trace(api, **SEVEN)["prediction"]["label"] == "7"


@pytest.mark.parametrize(("optimizer", "rate"), [("sgd", 1e30), ("adam", 1e6), ("momentum", 30)])
def test_divergence_stops_with_a_reason_and_usable_weights(api, optimizer, rate):
    model = Mine(api)
    last = model.train(steps=300, optimizer=optimizer, learning_rate=rate, evaluate=False)[-1]
    assert "lower the learning rate" in last["error"]
    assert last["step"] == ok(api.get(model.path))["step"] < 300
    assert np.isfinite(model.weights()).all()


def test_only_the_owner_trains_and_built_ins_never_change(api):
    model, other = Mine(api), Mine(api)
    refused(api.post(f"{model.path}/train", json={"steps": 1}), 401)
    refused(api.post(f"{model.path}/train", json={"steps": 1}, headers=other.headers), 403)
    refused(api.delete(model.path, headers=other.headers), 403)
    assert "copy" in refused(
        api.post("/models/digits/train", json={"steps": 1}, headers=model.headers), 403
    )


def test_a_second_trainer_gets_409_and_closing_the_stream_stops_the_first(api):
    model = Mine(api)
    with model.endless_training() as reports:
        seen = json.loads(next(reports))["step"]
        assert "already" in refused(model.post("train", steps=1), 409)
    stopped_at = lines(model.when_free("train", steps=1, **QUICK))[-1]["step"]
    assert seen < stopped_at < 100_000
    assert "from_step" in refused(model.post("train", steps=1, from_step=seen), 409)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "steps: Field required"),
        ({"steps": 1, "frozen": ["relu1"]}, "one of conv1, conv2, scores"),
        ({"steps": 1, "batch_size": 4096}, "lower batch_size"),
        ({"steps": 1, "teach": {"input": [1], "target": 1}}, "teach: input must be 1×28×28"),
    ],
)
def test_impossible_training_is_refused_before_it_starts(api, body, message):
    assert message in refused(Mine(api).post("train", **body))


def test_a_model_without_a_data_set_cannot_train(api):
    model = ok(create(api, [2], {"type": "dense", "units": 2}))
    headers = {"Authorization": f"Bearer {model['token']}"}
    assert "no data set" in refused(
        api.post(f"/models/{model['id']}/train", json={"steps": 1}, headers=headers)
    )


def test_the_confusion_matrix_leads_to_the_mistakes(api):
    answer = ok(api.post("/models/digits/evaluate", json={"examples": 3000}))
    confusion, mistake = np.array(answer["confusion"]), answer["mistakes"][0]
    assert (confusion.sum(), np.trace(confusion) / 3000) == (3000, answer["accuracy"])
    traced = trace(api, sample={"dataset": "mnist", "index": mistake["indices"][0]})
    assert (traced["label"], traced["prediction"]["index"]) == (
        str(mistake["true"]),
        mistake["predicted"],
    )

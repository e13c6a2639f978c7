"""Exported files run to the same result in onnxruntime, and import back."""

import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose

from cnncore.layers import LAYER_TYPES
from convscope.built_in import built_in_models
from convscope.exchange.exporting import export_model
from convscope.exchange.importing import import_model
from convscope.inputs.preparation import Values
from convscope.model import Card
from tests.app.calls import Mine, ok
from tests.app.onnx_calls import imported, oracle, output_of
from tests.core.random_networks import branching_network, random_network, single_layer


def assert_survives_the_trip(network, x):
    network = network.astype(np.float32)
    card = Card(name="it", architecture=network.graph.to_dict(), preparation=Values())
    file, expected = export_model(card, network), network.trace(x).output
    onnx.checker.check_model(file, full_check=True)
    (found,) = oracle(file, optimise=True).run(None, {"input": np.float32([x, x])})
    assert_allclose(found, [expected, expected], rtol=1e-4, atol=1e-5)
    assert_allclose(import_model(file, None)[1].trace(x).output, expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layer_type", LAYER_TYPES)
def test_every_layer_type(layer_type, seed):
    rng = np.random.default_rng(seed)
    network = single_layer(rng, layer_type)
    shape = network.graph.input_shape
    x = rng.integers(3, size=shape) if layer_type == "embedding" else rng.standard_normal(shape)
    assert_survives_the_trip(network, x)


@pytest.mark.parametrize("seed", range(40))
def test_whole_networks(seed):
    rng = np.random.default_rng(seed)
    types = sorted(set(LAYER_TYPES) - {"flatten", "dense", "embedding"})
    network = random_network(rng, types) if seed > 3 else branching_network(rng)
    assert_survives_the_trip(network, rng.standard_normal(network.graph.input_shape))


@pytest.mark.parametrize("model_id", built_in_models())
def test_built_in_models_come_back_whole(api, model_id):
    original, file = (
        ok(api.get(f"/models/{model_id}")),
        api.get(f"/models/{model_id}/export").content,
    )
    copy = imported(api, file)
    for key in ("name", "classes", "preparation", "dataset", "input_shape"):
        assert copy[key] == original[key]
    assert [each["name"] for each in copy["layers"]] == [
        each["name"] for each in original["layers"]
    ]
    x = np.random.default_rng(0).integers(2, size=original["input_shape"]).astype(np.float32)
    expected = oracle(file, optimise=True).run(None, {"input": x[None]})[0][0]
    for model in (original, copy):
        assert_allclose(output_of(api, model, x), expected, atol=1e-4)


def test_an_earlier_step_can_be_exported(api):
    mine = Mine(api)
    at_first = api.get(f"{mine.path}/export").content
    mine.train(steps=2, evaluate=False)
    assert api.get(f"{mine.path}/export").content != at_first
    assert api.get(f"{mine.path}/export", params={"step": 0}).content == at_first

import ast

import numpy as np
import pytest
from numpy.testing import assert_allclose

from convscope.pytorch_code import attribute_names, pytorch_code
from tests.app.calls import Mine, ok
from tests.core.random_networks import random_input, random_network


@pytest.fixture(scope="module")
def starts(api):
    return {
        each["id"]: each["model"]
        for group in ok(api.get("/starting-points")).values()
        for each in group
    }


def check(api, *layers):
    return ok(api.post("/architectures/check", json={"input_shape": [1, 8, 8], "layers": layers}))


def test_a_check_gives_costs_and_fields(api):
    (layer,) = check(api, {"type": "conv", "filters": 2, "kernel": 3, "dilation": 2})["layers"]
    assert (layer["output_shape"], layer["parameter_count"]) == ([2, 4, 4], 20)
    assert (layer["multiply_adds"], layer["receptive_field"]["size"]) == (32 * 9, [5, 5])


def test_a_problem_is_placed_at_its_layer(api):
    pool = {"type": "max_pool", "kernel": 3}
    answer = check(api, {"type": "relu"}, pool, pool, {"type": "relu"})
    assert (answer["problem"]["index"], len(answer["layers"])) == (2, 2)
    assert "only 2×2" in answer["problem"]["message"]


def test_a_layers_name_cannot_become_code(api):
    names = ["forward", "x); import os #", "class", "relu1"]
    code = check(api, *({"type": "relu", "name": name} for name in names))["pytorch"]
    attributes = [
        n.attr
        for n in ast.walk(ast.parse(code))
        if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    ]
    assert attributes == ["relu1", "relu2", "relu3", "relu1_"]


@pytest.mark.parametrize("seed", range(30))
def test_the_pytorch_code_computes_the_same_function(seed):
    torch = pytest.importorskip("torch", reason="needs PyTorch, which `make bench` installs")
    rng = np.random.default_rng(seed)
    while "no equivalent" in (code := pytorch_code((network := random_network(rng)).graph)):
        pass
    namespace = {}
    exec(code, namespace)
    module, x = namespace["Net"]().double().eval(), random_input(rng, network)
    for layer, arrays in network.parameters.items():
        part = list(getattr(module, attribute_names(network.graph)[layer]).modules())[-1]
        part.load_state_dict({key: torch.tensor(a) for key, a in arrays.items()}, strict=False)
    assert_allclose(module(torch.tensor(x[None])).detach()[0], network.trace(x).output, atol=1e-9)


@pytest.mark.parametrize("name", ["ece417", "lenet-1989", "lenet-5", "tiny-vgg", "residual"])
def test_every_starting_point_learns(api, starts, name):
    *reports, _ = Mine(api, starts[name]).train(steps=75, evaluate=False)
    assert reports[-1]["loss"] < 0.7 * reports[0]["loss"]


@pytest.mark.parametrize(
    ("name", "lowest", "highest"),
    [
        ("zero-weights", 0.05, 0.12),
        ("linear", 0.87, 0.93),
        ("mlp", 0.8, 0.93),
        ("overfitting", 0.6, 0.9),
    ],
)
def test_the_experiments_fail_as_they_say(api, starts, name, lowest, highest):
    *_, report, last = Mine(api, starts[name]).train(steps=600, report_every=100)
    assert lowest < last["test_accuracy"] < highest
    assert (report["accuracy"] == 1) == (name == "overfitting")


def test_too_high_a_rate_learns_nothing(api, starts):
    last = Mine(api, starts["rate-too-high"]).train(steps=200)[-1]
    assert last["test_accuracy"] < 0.2

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cnncore import Network
from cnncore.insight.differences import check_gradient, check_parameter_gradient
from cnncore.insight.explanations import explain_gradient, explain_parameter_gradient, explain_value
from cnncore.insight.routing import Fate, routing
from cnncore.layers import LAYER_TYPES
from tests.core.random_networks import (
    branching_network,
    random_index,
    random_input,
    random_network,
    single_layer,
)


def assert_terms_add_up(explanation, operands, expected, unit=()):
    """`operands` are the traced arrays that the terms claim to quote."""
    terms, remainder = explanation.largest(3)
    total = sum(term.product for term in terms) + remainder + (explanation.offset or 0)
    every_term, nothing = explanation.largest(10**6)
    assert nothing == 0
    assert sum(t.product for t in every_term) + (explanation.offset or 0) == pytest.approx(total)
    assert abs(terms[-1].product if terms else 0) >= max(
        (abs(t.product) for t in every_term[3:]), default=0
    )
    for term in every_term:
        if term.unit is not None and term.value:
            assert term.value == operands[term.layer][term.unit]
        if term.factor is not None:
            assert term.product == pytest.approx(term.value * term.factor)
    if explanation.rule == "share":
        total = next(term.product for term in every_term if term.unit == unit) / total
    assert explanation.value == expected
    assert (0 if explanation.silenced else total) == pytest.approx(expected, abs=1e-10)


def assert_everything_adds_up(rng, trace, gradients):
    graph, deltas = trace.network.graph, gradients.activations
    for layer, shape in graph.shapes.items():
        for unit in (random_index(rng, shape) for _ in range(4)):
            forward = explain_value(trace, layer, unit)
            assert_terms_add_up(forward, trace.activations, trace.activations[layer][unit], unit)
            backward = explain_gradient(trace, gradients, layer, unit)
            assert_terms_add_up(backward, deltas, deltas[layer][unit])
    for layer, arrays in gradients.parameters.items():
        for name, array in arrays.items():
            index = random_index(rng, array.shape)
            explanation = explain_parameter_gradient(trace, gradients, layer, name, index)
            assert_terms_add_up(explanation, deltas, array[index])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("layer_type", LAYER_TYPES)
def test_terms_add_up_for_every_layer_type(layer_type, seed):
    rng = np.random.default_rng(seed)
    network = single_layer(rng, layer_type)
    trace = network.trace(random_input(rng, network))
    assert_everything_adds_up(
        rng, trace, trace.backward_from(rng.standard_normal(trace.output.shape))
    )


@pytest.mark.parametrize("seed", range(20))
def test_terms_add_up_in_whole_networks_with_branches_and_silence(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    if seed % 3 == 0:
        network = network.with_silenced("layer0", [0])
    trace = network.trace(random_input(rng, network))
    loss = ["cross_entropy", "squared_error"][seed % 2]
    assert_everything_adds_up(rng, trace, trace.backward(1, loss))


@pytest.mark.parametrize("seed", range(6))
def test_terms_add_up_through_joins_of_unlike_inputs(seed):
    rng = np.random.default_rng(seed)
    network = branching_network(rng)
    trace = network.trace(random_input(rng, network))
    assert_everything_adds_up(
        rng, trace, trace.backward_from(rng.standard_normal(trace.output.shape))
    )


@pytest.mark.parametrize("seed", range(10))
def test_partial_maps_and_bias_add_up_to_the_map(seed):
    rng = np.random.default_rng(seed)
    network = single_layer(rng, "conv")
    trace, layer = network.trace(random_input(rng, network)), network.graph.nodes["it"].layer
    for channel, bias in enumerate(network.parameters["it"]["bias"]):
        partial_maps = layer.partial_maps(trace.records["it"], channel)
        assert_allclose(partial_maps.sum(axis=0) + bias, trace.output[channel], atol=1e-12)


@pytest.mark.parametrize("order", [("relu", "max_pool"), ("max_pool", "relu")])
def test_routing_tells_lost_won_blocked_and_unread_apart(order):
    layers = [{"type": t, "name": t, **({"kernel": 2} if t == "max_pool" else {})} for t in order]
    trace = Network.build({"input_shape": [1, 5], "layers": layers}).trace([1, 3, -1, -2, 9])
    fates = [Fate.LOST, Fate.WON, Fate.BLOCKED, Fate.LOST, Fate.UNREAD]
    assert_array_equal(routing(trace, "max_pool"), [fates])
    assert_array_equal(trace.backward_from([[1, 1]]).activations["input"], [[0, 1, 0, 0, 0]])


@pytest.mark.parametrize("seed", range(10))
def test_the_numerical_check_agrees_in_float32_networks(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, ["conv", "tanh", "avg_pool", "batch_norm"]).astype(np.float32)
    trace = network.trace(random_input(rng, network))
    gradients = trace.backward(0)
    for layer, shape in network.graph.shapes.items():
        assert check_gradient(trace, gradients, layer, random_index(rng, shape)).verdict == "agrees"
    assert (
        check_parameter_gradient(trace, gradients, "dense1", "weight", [0, 0]).verdict == "agrees"
    )


def test_the_numerical_check_names_a_tie_and_catches_a_wrong_gradient():
    network = Network.build({"input_shape": [1, 4], "layers": [{"type": "max_pool", "kernel": 2}]})
    trace = network.trace([2, 2, 1, 5])
    gradients = trace.backward_from([[1, 1]])
    tie = check_gradient(trace, gradients, "input", [0, 0])
    assert (tie.verdict, tie.analytic, tie.numeric) == ("kink", 1, pytest.approx(0.5))
    gradients.activations["input"][0, 3] = 1.1
    assert check_gradient(trace, gradients, "input", [0, 3]).verdict == "differs"

"""Attributions and preferred inputs, on networks whose answers are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cnncore import InputError, Network
from cnncore.insight import attribution, preferences
from cnncore.insight.sensitivity import changes

CROSS = np.array([[-1, 1, -1], [1, 1, 1], [-1, 1, -1]], float)


@pytest.fixture
def linear():
    layers = [{"type": "flatten"}, {"type": "dense", "units": 2}, {"type": "softmax"}]
    return Network.build({"input_shape": [2, 6, 5], "layers": layers})


@pytest.fixture
def cross_finder():
    """Channel 0 fires only on a cross, and is class 0's score. Channel 1 can never fire."""
    layers = [
        {"type": "conv", "filters": 2, "kernel": 3},
        {"type": "relu"},
        {"type": "global_avg_pool"},
    ]
    given = {"conv1": {"weight": [[CROSS], [0 * CROSS]], "bias": [-4, -1]}}
    return Network.build({"input_shape": [1, 14, 14], "layers": layers}).with_parameters(given)


def cross_at(row, column):
    picture = np.zeros((14, 14))
    picture[row - 1 : row + 2, column - 1 : column + 2] = CROSS > 0
    return picture


def test_saliency_and_occlusion_of_a_linear_model_are_its_weights(linear):
    x = np.random.default_rng(0).random((2, 6, 5))
    weights = linear.parameters["dense1"]["weight"][1].reshape(x.shape)
    assert_allclose(attribution.saliency(linear.trace(x), 1), np.abs(weights).max(axis=0))
    assert_allclose(attribution.occlusion(linear.trace(x), 1), (weights * x).sum(axis=0), atol=1e-5)


def test_grad_cam_and_occlusion_point_at_the_cross(cross_finder):
    trace = cross_finder.trace(cross_at(2, 10))
    heat = attribution.grad_cam(trace, 0)
    assert np.argwhere(heat).tolist() == [[2, 10]]
    assert heat[2, 10] == pytest.approx(1 / 144)
    assert attribution.occlusion(trace, 0)[2, 10] == pytest.approx(1 / 144)
    assert not attribution.occlusion(trace, 0)[6:].any()


def test_grad_cam_says_when_there_are_no_maps(linear):
    with pytest.raises(InputError, match="needs a layer of maps"):
        attribution.grad_cam(linear.trace(np.ones((2, 6, 5))))


def test_peaks_and_dead_channels(cross_finder):
    batch = np.array([np.zeros((14, 14)), cross_at(5, 3)])
    values, cells = preferences.peak_responses(cross_finder, batch, "relu1", 0)
    assert_array_equal(values, [0, 1])
    assert divmod(cells[1], 12) == (4, 2)
    assert_array_equal(preferences.live_channels(cross_finder, batch)["relu1"], [True, False])


def test_ascent_finds_the_cross_even_from_behind_a_shut_relu(cross_finder):
    goal = preferences.ascent_goal(cross_finder.graph, "relu1", 0)
    start = preferences.ascent_start(cross_finder.graph, (0, 1))
    x, value = preferences.ascend(cross_finder, start, goal, (0, 1), steps=80)
    assert_allclose(x[0, 6:9, 6:9], CROSS > 0, atol=0.01)
    assert value == pytest.approx(1, abs=0.05)


def test_a_shift_changes_the_maps_but_not_their_global_pool(cross_finder):
    found = changes(cross_finder.trace(cross_at(5, 5)), cross_finder.trace(cross_at(8, 8)))
    assert found["relu1"] == pytest.approx(2**0.5)
    assert found["global_avg_pool1"] == 0

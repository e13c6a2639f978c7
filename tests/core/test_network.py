import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import log_softmax

from cnncore import Graph, InputError, Network
from cnncore import network as network_module
from tests.core.loops import central_differences
from tests.core.random_networks import random_input, random_network

SMOOTH = ["conv", "tanh", "sigmoid", "avg_pool", "batch_norm", "add"]


def graph_of(shape, *layers):
    return Graph({"input_shape": shape, "layers": list(layers)})


def conv(**options):
    return {"type": "conv", "filters": 1, "kernel": 3, **options}


@pytest.mark.parametrize("loss", ["cross_entropy", "squared_error"])
@pytest.mark.parametrize("seed", range(6))
def test_whole_network_gradients_match_differences(seed, loss):
    rng = np.random.default_rng(seed)
    network = random_network(rng, SMOOTH)
    x = random_input(rng, network)

    def value():
        trace = network.trace(x)
        if loss == "cross_entropy":
            return -log_softmax(trace.activations["dense1"])[1]
        return np.sum((trace.output - np.eye(len(trace.output))[1]) ** 2) / 2

    gradients = network.trace(x).backward(1, loss)
    assert gradients.value == pytest.approx(value())
    assert_allclose(gradients.activations["input"], central_differences(value, x), atol=1e-6)
    first, arrays = next(iter(gradients.parameters.items()))
    numeric = central_differences(value, network.parameters[first]["weight"])
    assert_allclose(arrays["weight"], numeric, atol=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_batches_in_chunks_match_single_traces(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    network = random_network(rng, ["conv", "relu", "max_pool"])
    monkeypatch.setattr(network_module, "VALUES_PER_CHUNK", 3 * network.graph.footprint)
    batch = np.array([random_input(rng, network) for _ in range(7)])
    expected = [network.trace(x).output for x in batch]
    assert_allclose(network.probabilities(batch), expected, atol=1e-12)


def test_a_confident_mistake_has_a_finite_loss_and_gradients():
    network = Network.build(graph_of([2], {"type": "softmax"}))
    gradients = network.trace([500, -500]).backward(1)
    assert gradients.value == 1000
    assert_array_equal(gradients.activations["input"], [1, -1])
    assert np.isfinite(gradients.activations["softmax1"]).all()


@pytest.mark.parametrize(
    ("size", "options", "expected"),
    [
        (7, {"dilation": 2}, 3),
        (16, {"kernel": 2, "padding": "same"}, 16),
        (7, {"stride": 2, "padding": "same"}, 4),
        (5, {"kernel": 2, "stride": 2}, 2),
        (5, {"padding": "full"}, 7),
        (5, {"padding": [[2, 0], [1, 1]]}, 5),
    ],
)
def test_output_sizes(size, options, expected):
    assert graph_of([1, size, size], conv(**options)).shapes["conv1"] == (1, expected, expected)


def test_same_padding_puts_the_odd_cell_at_the_end():
    graph = graph_of([1, 16], conv(kernel=2, padding="same"))
    assert graph.nodes["conv1"].layer.window.padding == ((0, 1),)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (conv(stride=0), "layer 'conv1': stride must be a whole number from 1 to 100,000, not 0"),
        (
            conv(kernel=9),
            "layer 'conv1': the kernel spans 9×9 cells but its input, with padding, is only 5×5",
        ),
        (conv(kernel=[3]), "kernel must be one value, or a list of 2"),
        (conv(groups=2), "groups (2) must divide both its 3 input channels"),
        (conv(kernal=3), "not 'kernal'"),
        (conv(padding="reflect"), "padding must be one of valid, same, full"),
        (conv(pad_value=float("nan")), "pad_value must be a number"),
        (conv(name="input"), "the name 'input' is taken"),
        (conv(inputs=["later"]), "each input must be one of input, not 'later'"),
        ({"type": "conv"}, "a conv layer needs filters and kernel"),
        ({"type": "lstm"}, "layers[0]: type must be one of conv, relu"),
        ({"type": "dense", "units": 3}, "gets 3×5×5; put a flatten layer before it"),
        ({"type": "add"}, "a list that names two or more layers"),
        ({"type": "max_pool", "kernel": 2, "padding": 2}, "would hold only padding"),
    ],
)
def test_impossible_layers_are_explained(layer, message):
    with pytest.raises(InputError, match=re.escape(message)):
        graph_of([3, 5, 5], layer)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([[1, 2], [3]], "rows of equal length"),
        ([["1", "2"], ["3", "4"]], "only numbers"),
        ([[1, None], [3, 4]], "only numbers"),
        ([[1, float("nan")], [3, 4]], "finite numbers"),
        ([[1, 1e39], [3, 4]], "finite numbers"),
        ([1, 2, 3, 4], "must be 1×2×2 (channels first), not 4"),
        ([[3e38] * 2] * 2, "layer 'avg_pool1' overflows float32"),
    ],
)
def test_bad_inputs_are_explained(x, message):
    network = Network.build(graph_of([1, 2, 2], {"type": "avg_pool", "kernel": 2}))
    with pytest.raises(InputError, match=re.escape(message)):
        network.trace(x)


def test_changes_give_a_new_network_and_leave_the_old_one():
    network = Network.build(graph_of([1, 3], conv(filters=2)))
    before = network.trace([1, 2, 3]).output
    changed = network.with_parameters({"conv1": {"bias": [5, 5]}}).with_silenced("conv1", [0])
    assert_allclose(changed.trace([1, 2, 3]).output, [[0], before[1] + 5])
    assert_array_equal(network.trace([1, 2, 3]).output, before)


def test_a_graph_survives_a_round_trip_through_plain_data():
    graph = random_network(np.random.default_rng(0)).graph
    assert Graph(graph.to_dict()).shapes == graph.shapes


def test_cnncore_imports_only_numpy():
    code = (
        "import sys; before = set(sys.modules); import cnncore; "
        "print(*sorted({m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names))"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in imported if "cython" not in name] == ["cnncore", "numpy"]

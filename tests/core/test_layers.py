import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, special

from cnncore import Network, correlation, passes, products
from cnncore.layers import LAYER_TYPES
from tests.core import loops
from tests.core.random_networks import branching_network, random_input, single_layer


@pytest.fixture(params=["by rows", "by patches", "by rows, in pieces", "by patches, in pieces"])
def either_method(request, monkeypatch):
    """Make these small inputs take every path that large ones do."""
    monkeypatch.setattr(correlation, "SHORTEST_USEFUL_ROW", 0 if "rows" in request.param else 10**9)
    if "pieces" in request.param:
        for name in ("VALUES_PER_STRIP", "FEWEST_COLUMNS_PER_STRIP"):
            monkeypatch.setattr(correlation, name, 1)
        for name, value in {
            "SMALL_PRODUCT": 60,
            "SMALL_RESULT": 8,
            "FEWEST_COLUMNS": 1,
            "FEWEST_ROWS": 1,
        }.items():
            monkeypatch.setattr(products, name, value)


def one_layer(x, **layer):
    return Network.build({"input_shape": x.shape, "layers": [{"name": "it", **layer}]}).astype(
        float
    )


def assert_gradients_match_differences(network, rng, training):
    graph, parameters = network.graph, network.parameters
    x = rng.standard_normal((*graph.input_shape, 2))

    def run():
        return passes.forward(
            graph, parameters, x, rng=np.random.default_rng(0) if training else None
        )

    outputs, records = run()
    last = graph.output
    upstream = rng.standard_normal(outputs[last].shape)
    by_output, by_parameter = passes.backward(graph, records, last, upstream, learning=parameters)
    pairs = [(x, by_output["input"])]
    for name, gradients in by_parameter.items():
        pairs += [(parameters[name][key], gradients[key]) for key in graph.nodes[name].learned]
    for array, gradient in pairs:
        numeric = loops.central_differences(lambda: np.vdot(run()[0][last], upstream), array)
        assert_allclose(gradient, numeric, rtol=1e-5, atol=1e-6)


@pytest.mark.usefixtures("either_method")
@pytest.mark.parametrize("seed", range(30))
def test_convolution_matches_plain_loops_and_differences(seed):
    rng = np.random.default_rng(seed)
    network = single_layer(rng, "conv")
    options = dict(network.graph.nodes["it"].options)
    del options["filters"], options["bias"]
    batch = np.array([random_input(rng, network) for _ in range(2)])
    expected = [loops.conv(x, **network.parameters["it"], **options) for x in batch]
    assert_allclose(network.activations(batch, ["it"])["it"], expected, atol=1e-12)
    assert_gradients_match_differences(network, rng, training=False)


@pytest.mark.usefixtures("either_method")
@pytest.mark.parametrize(
    "options", [{}, {"stride": 2}, {"dilation": 2}, {"groups": 2, "flip": True}]
)
def test_gradients_of_a_convolution_tall_enough_for_several_strips(options):
    layer = {"type": "conv", "filters": 4, "kernel": [3, 2], "padding": 1, **options}
    network = one_layer(np.zeros((2, 18, 4)), **layer)
    assert_gradients_match_differences(network, np.random.default_rng(0), training=False)


@pytest.mark.parametrize("mode", ["valid", "same", "full"])
@pytest.mark.parametrize(("flip", "oracle"), [(False, signal.correlate), (True, signal.convolve)])
@pytest.mark.parametrize("kernel", [(5,), (3, 5), (3, 1, 5)])
def test_convolution_matches_scipy(mode, flip, oracle, kernel):
    rng = np.random.default_rng(0)
    x, weight = rng.standard_normal((1, *[9] * len(kernel))), rng.standard_normal(kernel)
    network = one_layer(x, type="conv", filters=1, kernel=kernel, padding=mode, flip=flip)
    output = network.with_parameters({"it": {"weight": weight[None, None]}}).trace(x).output
    assert_allclose(output[0], oracle(x[0], weight, mode), atol=1e-12)


@pytest.mark.parametrize("seed", range(25))
def test_pooling_matches_plain_loops_with_many_ties(seed):
    rng = np.random.default_rng(seed)
    network = single_layer(rng, "max_pool")
    options = network.graph.nodes["it"].options
    x = rng.integers(-3, 1, network.graph.input_shape).astype(float)
    largest, winner, mean = loops.pool(x, **options)
    trace = network.trace(x)
    assert_array_equal(trace.output, largest)
    assert_array_equal(trace.selections["it"], winner)
    assert_allclose(one_layer(x, type="avg_pool", **options).trace(x).output, mean, atol=1e-12)

    upstream, routed = rng.standard_normal(largest.shape), np.zeros_like(x)
    for unit in np.ndindex(largest.shape):
        routed[unit[0]].flat[winner[unit]] += upstream[unit]
    assert_allclose(trace.backward_from(upstream).activations["input"], routed, atol=1e-12)


@pytest.mark.parametrize(
    ("layer_type", "oracle"),
    [
        ("relu", lambda x: np.where(x > 0, x, 0)),
        ("tanh", lambda x: 2 * special.expit(2 * x) - 1),
        ("sigmoid", special.expit),
        ("softmax", special.softmax),
        ("log_softmax", special.log_softmax),
        ("clip", lambda x: np.minimum(np.maximum(x, 0), 6)),
        ("leaky_relu", lambda x: np.maximum(x, 0.01 * x)),
        ("elu", lambda x: np.maximum(x, 0) + np.exp(np.minimum(x, 0)) - 1),
        ("softplus", special.softplus),
        ("hard_swish", lambda x: x * np.minimum(np.maximum(x + 3, 0), 6) / 6),
        ("erf", special.erf),
        ("gelu", lambda x: x * special.ndtr(x)),
        ("power", np.square),
        ("flatten", np.ravel),
        ("dropout", lambda x: x),
        ("global_max_pool", lambda x: x.max(axis=(1, 2), keepdims=True)),
        ("global_avg_pool", lambda x: x.mean(axis=(1, 2), keepdims=True)),
    ],
)
@pytest.mark.parametrize("spread", [1, 1000])
def test_layers_without_parameters(layer_type, oracle, spread):
    x = np.random.default_rng(0).normal(0, spread, (2, 3, 4))
    assert_allclose(one_layer(x, type=layer_type).trace(x).output, oracle(x), atol=1e-12)


def test_dense_weights_are_out_by_in():
    x = np.array([1.0, 2, 3])
    given = {"it": {"weight": [[1, 0, -1], [2, 2, 0]], "bias": [10, 20]}}
    network = one_layer(x, type="dense", units=2).with_parameters(given)
    assert_array_equal(network.trace(x).output, [8, 26])


def test_batch_norm_uses_the_batch_in_training_and_running_averages_after():
    rng = np.random.default_rng(0)
    x = rng.normal(3, 2, (2, 5, 40))
    network = one_layer(x[..., 0], type="batch_norm", momentum=1)
    outputs, records = passes.forward(network.graph, network.parameters, x, rng=rng)
    assert_allclose(outputs["it"].mean(axis=(1, 2)), 0, atol=1e-9)
    assert_allclose(outputs["it"].std(axis=(1, 2)), 1, atol=1e-5)

    measured = network.graph.nodes["it"].layer.measured_statistics(records["it"])
    mean, deviation = x.mean(axis=(1, 2))[:, None], x.std(axis=(1, 2), ddof=1)[:, None]
    output = network.with_parameters({"it": measured}).trace(x[..., 0]).output
    assert_allclose(output, (x[..., 0] - mean) / deviation, rtol=1e-5)


def test_dropout_drops_its_rate_and_keeps_the_mean():
    network = one_layer(np.ones(10_000), type="dropout", rate=0.25)
    x, rng = np.ones((10_000, 1)), np.random.default_rng(0)
    y = passes.forward(network.graph, {}, x, rng=rng)[0]["it"]
    assert np.mean(y == 0) == pytest.approx(0.25, abs=0.02)
    assert y.mean() == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layer_type", LAYER_TYPES)
def test_every_backward_pass_matches_central_differences(layer_type, seed, training):
    rng = np.random.default_rng(100 + seed)
    assert_gradients_match_differences(single_layer(rng, layer_type), rng, training)


@pytest.mark.parametrize("seed", range(4))
def test_joins_of_unlike_inputs_match_central_differences(seed):
    rng = np.random.default_rng(seed)
    assert_gradients_match_differences(branching_network(rng), rng, training=False)


def test_an_embedding_gives_each_word_its_column():
    words = np.array([[2.0, 0, 2, 99]])
    given = {"it": {"weight": [[1, 2, 3], [4, 5, 6]]}}
    network = one_layer(words, type="embedding", words=3, channels=2).with_parameters(given)
    assert_array_equal(network.trace(words).output, [[3, 1, 3, 3], [6, 4, 6, 6]])


def test_a_mean_can_leave_padding_out():
    x = np.array([[3.0, 6, 9]])
    network = one_layer(x, type="avg_pool", kernel=3, stride=1, padding=1, count_padding=False)
    assert_array_equal(network.trace(x).output, [[4.5, 6, 7.5]])

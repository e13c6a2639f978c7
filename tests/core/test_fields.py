import numpy as np
import pytest
from numpy.testing import assert_array_equal

from cnncore import Graph, InputError, Network
from cnncore.insight import fields
from tests.core.random_networks import branching_network, random_index, random_input, random_network


def pixels_that_move(network, x, layer, nudge):
    """Brute force: (*input_shape, *layer_shape), true where nudging a pixel changes a unit."""
    nudged = x + nudge * np.eye(x.size).reshape(-1, *x.shape)
    outputs = network.activations(np.concatenate([x[None], nudged]), [layer])[layer]
    return (np.abs(outputs[1:] - outputs[0]) > 1e-14).reshape(*x.shape, *outputs.shape[1:])


def with_positive_weights(network):
    """Nothing can then cancel or be shut out, so every wire carries a large enough nudge."""
    arrays = network.parameters.items()
    given = {name: {key: np.abs(a) + 0.1 for key, a in each.items()} for name, each in arrays}
    return network.with_parameters(given)


@pytest.mark.parametrize("seed", range(46))
def test_wiring_masks_match_brute_force_both_ways(seed):
    rng = np.random.default_rng(seed)
    types = ["conv", "conv", "relu", "max_pool", "avg_pool", "add", "dropout"]
    types += ["concat", "pad", "reshape", "scale", "prelu"] * (seed >= 30)
    network = with_positive_weights(
        branching_network(rng) if seed >= 42 else random_network(rng, types, ("flatten", "dense"))
    )
    graph = network.graph
    pixel = random_index(rng, graph.input_shape)
    affected = fields.can_affect(graph, "input", pixel)
    for layer in graph.nodes:
        moves = pixels_that_move(network, np.ones(graph.input_shape), layer, nudge=1e12)
        unit = random_index(rng, graph.shapes[layer])
        assert_array_equal(fields.could_reach(graph, layer, unit)["input"], moves[(..., *unit)])
        assert_array_equal(affected[layer], moves[pixel])


@pytest.mark.parametrize("seed", range(20))
def test_what_did_reach_a_unit_is_what_a_small_nudge_moves(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, ["conv", "relu", "max_pool"], head=())
    x, layer = random_input(rng, network), network.graph.output
    trace, moves = network.trace(x), pixels_that_move(network, x, layer, nudge=1e-5)
    for _ in range(5):
        unit = random_index(rng, network.graph.shapes[layer])
        assert_array_equal(fields.did_reach(trace, layer, unit)["input"], moves[(..., *unit)])
        assert_array_equal(fields.strength(trace, layer, unit)["input"] != 0, moves[(..., *unit)])


def test_dilations_1_2_3_give_fields_3_7_13():
    layers = [{"type": "conv", "filters": 1, "kernel": 3, "dilation": d} for d in (1, 2, 3)]
    extents = fields.extents(Graph({"input_shape": [1, 20], "layers": layers}))
    assert [extent.size for extent in extents.values()] == [(1,), (3,), (7,), (13,)]


def test_an_extent_bounds_the_mask_under_stride_padding_and_branches():
    conv = {"type": "conv", "filters": 1}
    layers = [
        {**conv, "name": "a", "kernel": [3, 5], "stride": 2, "padding": 1},
        {**conv, "name": "b", "kernel": 2, "dilation": 3, "padding": "same"},
        {"type": "add", "name": "sum", "inputs": ["a", "b"]},
        {"type": "max_pool", "name": "pool", "kernel": 2},
        {"type": "flatten", "name": "flat"},
    ]
    graph = Graph({"input_shape": [1, 40, 40], "layers": layers})
    extent = fields.extents(graph)["pool"]
    cells = np.argwhere(fields.could_reach(graph, "pool", [0, 4, 3])["input"][0])
    assert extent.jump == (4, 4)
    assert tuple(cells.min(axis=0)) == extent.corner([4, 3])
    assert tuple(np.ptp(cells, axis=0) + 1) == extent.size
    assert fields.extents(graph)["flat"] is None


def test_a_silenced_channel_passes_nothing():
    layers = [{"type": "conv", "filters": 1, "kernel": 2}, {"type": "tanh"}]
    network = Network.build({"input_shape": [1, 3], "layers": layers}).with_silenced("conv1", [0])
    assert not fields.did_reach(network.trace([1, 2, 3]), "tanh1", [0, 0])["input"].any()


def test_a_missing_unit_or_layer_gets_the_valid_range():
    graph = Graph({"input_shape": [2, 4, 4], "layers": [{"type": "relu"}]})
    with pytest.raises(InputError, match=r"'relu1': unit must be from \[0, 0, 0\] to \[1, 3, 3\]"):
        fields.could_reach(graph, "relu1", [0, 4, 0])
    with pytest.raises(InputError, match="layer must be one of input, relu1"):
        fields.could_reach(graph, "relu2", [0, 0, 0])

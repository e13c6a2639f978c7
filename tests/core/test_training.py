import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from cnncore import Checkpoint, DivergenceError, Examples, Network, Settings, accuracy, train
from cnncore.optimisers import OPTIMISERS
from cnncore.training import next_batch, pack, train_step
from cnncore.warp import sampling_matrices, warp


def small_network(*middle):
    layers = [{"type": "conv", "filters": 4, "kernel": 3}, *middle, {"type": "relu"}]
    layers += [
        {"type": "max_pool", "kernel": 2},
        {"type": "flatten"},
        {"type": "dense", "units": 2},
    ]
    return Network.build({"input_shape": [1, 8, 8], "layers": layers})


def bars(count, seed=0):
    """A noisy row or a noisy column."""
    rng = np.random.default_rng(seed)
    inputs, labels = (
        rng.normal(0, 0.2, (count, 1, 8, 8)).astype(np.float32),
        rng.integers(2, size=count),
    )
    for x, label in zip(inputs, labels, strict=True):
        (x[0].T if label else x[0])[rng.integers(1, 7)] += 1
    return Examples(inputs, labels)


def weights(checkpoint):
    return pack(checkpoint.network, checkpoint.network.parameters)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sgd", [2, -1]),
        ("momentum", [2, 0.9 * 2 - 1]),
        ("adam", [1, (0.18 - 0.1) / 0.19 / np.sqrt((0.999 * 0.004 + 0.001) / 0.001999)]),
    ],
)
def test_optimisers_follow_their_formulas(name, expected):
    first, memory = OPTIMISERS[name](np.array([2.0]), {})
    second, _ = OPTIMISERS[name](np.array([-1.0]), memory)
    assert_allclose([*first, *second], expected, rtol=1e-6)


def test_a_step_follows_the_mean_of_the_examples_traced_gradients():
    network, examples = small_network().astype(np.float64), bars(5)
    traced = [
        network.trace(x).backward(int(y)) for x, y in zip(*examples.take(slice(5)), strict=True)
    ]
    settings = Settings("sgd", learning_rate=0.1, weight_decay=0.01)
    before = Checkpoint(network)
    step = train_step(before, examples.inputs, examples.labels, settings)
    gradient = np.mean([pack(network, each.parameters) for each in traced], axis=0)
    assert step.loss == pytest.approx(np.mean([each.value for each in traced]))
    assert_allclose(weights(step.after), weights(before) * (1 - 0.001) - 0.1 * gradient, atol=1e-12)


@pytest.mark.parametrize(("name", "rate"), [("sgd", 0.1), ("momentum", 0.02), ("adam", 0.01)])
def test_it_learns(name, rate):
    start = Checkpoint(small_network({"type": "batch_norm"}))
    end, _ = train(start, bars(500), 150, Settings(name, rate))
    assert accuracy(end.network, bars(300, seed=1)) > 0.97


def test_weights_do_not_depend_on_how_steps_are_split():
    start = Checkpoint(small_network({"type": "batch_norm"}, {"type": "dropout"}), seed=3)
    examples, settings = bars(50), Settings(augmentation=1)
    pieces = start
    for steps in (1, 7, 4):
        pieces, _ = train(pieces, examples, steps, settings)
    assert_array_equal(weights(pieces), weights(train(start, examples, 12, settings)[0]))


def test_a_watched_step_is_the_real_step_bit_for_bit():
    start = Checkpoint(small_network({"type": "batch_norm"}, {"type": "dropout"}))
    batch, settings = bars(16).take(slice(None)), Settings(augmentation=1)
    plain, watched = (train_step(start, *batch, settings, watched=w) for w in (False, True))
    assert weights(plain.after).tobytes() == weights(watched.after).tobytes()


def test_frozen_layers_stay_despite_decay_and_momentum():
    moving, _ = train(Checkpoint(small_network({"type": "batch_norm"})), bars(50), 3)
    settings = Settings(weight_decay=0.1, frozen=["conv1", "batch_norm1"])
    before, after = (
        moving.network.parameters,
        train(moving, bars(50), 3, settings)[0].network.parameters,
    )
    same = {
        name: all((after[name][k] == a).all() for k, a in before[name].items()) for name in before
    }
    assert same == {"conv1": True, "batch_norm1": True, "dense1": False}


def test_each_epoch_shows_every_example_once_in_a_new_order():
    first, second = next_batch(Checkpoint(small_network()), 10, 20).reshape(2, 10)
    assert sorted(first) == sorted(second) == list(range(10))
    assert list(first) != list(second)


def test_divergence_is_an_error_and_not_a_result():
    with pytest.raises(DivergenceError, match="lower the learning rate"):
        train(
            Checkpoint(small_network()), bars(50), 100, Settings("sgd", 1e6, loss="squared_error")
        )


def test_warping_matches_scipy():
    picture = np.random.default_rng(0).random((1, 2, 9, 12))
    matrix = sampling_matrices((9, 12), (1.5, -2), 25, 1.2, 0.1)
    expected = [
        ndimage.affine_transform(c, matrix[0], order=1, mode="grid-constant") for c in picture[0]
    ]
    assert_allclose(warp(picture, matrix)[0], expected, atol=1e-5)


def test_warping_turns_clockwise_and_shifts_down_and_right():
    picture = np.random.default_rng(0).random((1, 1, 5, 5))
    turned = warp(picture, sampling_matrices((5, 5), degrees=90))
    assert_allclose(turned[0, 0], np.rot90(picture[0, 0], -1), atol=1e-5)
    assert_allclose(
        warp(picture, sampling_matrices((5, 5), (1, 2)))[..., 1:, 2:], picture[..., :-1, :-2]
    )

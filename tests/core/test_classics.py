"""The classic experiments, against independent oracles and against what the lessons claim."""

import numpy as np
import pytest
from scipy import signal as scipy_signal
from scipy.stats import norm

from cnncore import InputError
from cnncore.classics import bicycles, cortex, neocognitron, part_finder, tolerance, worked
from cnncore.classics.matched_filter import Task, rediscover
from cnncore.ops import convolution

CHIRP = (1.5 * np.sin(np.arange(32) ** 2 / 55)).astype(np.float32)


@pytest.mark.parametrize("seed", range(20))
def test_the_working_and_the_matrix_add_up_to_the_convolution(seed):
    rng = np.random.default_rng(seed)
    x, kernel = rng.normal(size=rng.integers(5, 8, 2)), rng.normal(size=rng.integers(1, 4, 2))
    stride, dilation, padding = (int(each) for each in rng.integers([1, 1, 0], [4, 3, 3]))
    flip = bool(seed % 2)
    operation = convolution(x, kernel, stride=stride, dilation=dilation, padding=padding, flip=flip)

    spread = np.zeros(dilation * (np.array(kernel.shape) - 1) + 1)
    spread[::dilation, ::dilation] = kernel
    oracle = scipy_signal.convolve2d if flip else scipy_signal.correlate2d
    expected = oracle(np.pad(x, padding), spread, "valid")[::stride, ::stride]

    working, unrolled = worked.conv_working(operation), worked.as_matrix(operation)
    windows = worked.stops(worked.window_of(operation))["windows"]
    np.testing.assert_allclose(working["partial_maps"][0, 0], expected, atol=1e-12)
    np.testing.assert_allclose(unrolled["matrix"] @ x.ravel(), expected.ravel(), atol=1e-12)
    np.testing.assert_array_equal(np.pad(x, padding).ravel()[windows], working["patches"][0])


@pytest.mark.parametrize(("noise", "prior"), [(2, 0.5), (4, 0.5), (3, 0.1), (3, 0.8)])
def test_the_matched_filters_simulated_error_agrees_with_theory(noise, prior):
    task, trials = Task(CHIRP, noise, prior), 40_000
    outcomes = task.simulate(trials, np.random.default_rng(0))
    energy, threshold = float(CHIRP @ CHIRP), task.best_threshold
    false_alarm, detection = norm.sf(threshold, [0, energy], noise * np.sqrt(energy))
    error = (1 - prior) * false_alarm + prior * (1 - detection)
    assert task.theory(threshold) == pytest.approx((false_alarm, detection, error), rel=1e-4)
    four_standard_errors = 4 * 0.5 / np.sqrt(trials)
    simulated = task.count(*outcomes, threshold)
    assert simulated == pytest.approx(task.theory(threshold), abs=four_standard_errors)
    assert all(task.theory(threshold + nudge).error > error for nudge in (-1, 1))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("noise", "prior"), [(0.5, 0.5), (2, 0.5), (4, 0.3)])
def test_a_one_filter_network_rediscovers_the_signal(noise, prior, seed):
    task = Task(CHIRP, noise, prior)
    first, *_, last = rediscover(task, seed)
    assert abs(np.corrcoef(first.filter, CHIRP)[0, 1]) < 0.6
    assert np.corrcoef(last.filter, CHIRP)[0, 1] > 0.95
    assert last.error == pytest.approx(task.theory(task.best_threshold).error, abs=0.03)


def test_a_flat_signal_is_refused():
    with pytest.raises(InputError, match="flat at zero"):
        Task(np.zeros(4))


def test_both_cells_want_one_angle_but_only_the_simple_cell_one_place():
    cells = cortex.Cells(cortex.gabor())
    assert cells.favourite() == pytest.approx({"angle": 0, "offset": 0, "answer": 1}, abs=1e-5)
    for answers in cells.answers([0, 90], 0).values():
        assert answers[1] < 0.1 * answers[0]
    moved = cells.answers(0, [-3, -2, 2, 3])
    assert moved["simple"].max() == 0
    np.testing.assert_allclose(moved["complex"], 1, rtol=1e-5)


@pytest.mark.parametrize("letters", ["TLXZH", "ENOUY"])
def test_the_neocognitron_recognises_shifted_letters_and_templates_do_not(letters):
    shares = neocognitron.shift_test(letters)
    assert shares["neocognitron"].mean() > 0.95
    assert shares["templates"][neocognitron.REACH, neocognitron.REACH] == 1
    assert shares["templates"].mean() < 0.3


def test_the_neocognitron_grows_one_last_cell_per_pattern_however_often_it_sees_it():
    examples = np.array([neocognitron.pattern(letter) for letter in "TXTXTZ"])
    stages = neocognitron.self_organise(examples)
    assert len(stages[-1].weights) == 3
    assert neocognitron.winners(neocognitron.respond(stages, examples)).tolist() == [
        0,
        1,
        0,
        1,
        0,
        2,
    ]
    assert neocognitron.winners(neocognitron.respond(stages, 0 * examples[:1])) == -1


def test_the_finder_is_right_about_standard_bicycles_and_fails_on_varied_ones():
    def found(variety):
        pictures, labels = bicycles.collection(200, variety, np.random.default_rng(7))
        said = np.array([each.bicycle is not None for each in part_finder.find_bicycles(pictures)])
        return said[labels == 1].mean(), said[labels == 0].mean()

    bicycles_found, impostors_found = found(0)
    assert bicycles_found > 0.97
    assert impostors_found < 0.03
    assert found(1)[0] < 0.2


def test_pooling_lessens_the_change_from_a_shift_but_does_not_remove_it():
    rng = np.random.default_rng(0)
    pictures, filters = tolerance.framed(rng.random((4, 1, 12, 12))), rng.normal(size=(3, 1, 3, 3))
    moved = tolerance.disturbed(pictures, "shift", 1)
    np.testing.assert_allclose(moved, np.roll(pictures, 1, axis=3), atol=1e-6)
    before, after = (tolerance.features(each, filters, 4)["none"] for each in (pictures, moved))
    np.testing.assert_allclose(after, np.roll(before, 1, axis=3), atol=1e-5)
    changes = tolerance.curves(pictures, filters, 4, "shift")
    assert changes["max"][0] == 0 < changes["max"][1] < changes["none"][1]

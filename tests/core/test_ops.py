"""The lectures' worked examples, and the cases that broke similar tools."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from cnncore import InputError, conv, pool
from tests.core.loops import central_differences

FILTER = [[2, 2], [1, 2]]
FOUR = [[3, 9, 2, 4], [7, 7, 3, 1], [0, 3, 6, 9], [8, 1, 2, 0]]
FIVE = [[3, 9, 2, 4, 7], [7, 3, 1, 0, 3], [6, 9, 8, 1, 2], [0, 6, 1, 8, 9], [6, 7, 4, 3, 2]]


@pytest.mark.parametrize(
    ("x", "options", "expected"),
    [
        (FOUR, {}, [[45, 35, 17], [34, 35, 32], [16, 23, 32]]),
        (FOUR, {"flip": True}, [[43, 40, 16], [27, 35, 37], [21, 18, 25]]),
        (FOUR, {"dilation": 2}, [[22, 47], [32, 17]]),
        (FIVE, {"stride": 2}, [[37, 13], [42, 35]]),
        (FIVE, {"stride": 2, "flip": True}, [[35, 10], [33, 35]]),
        (FIVE, {"stride": 2, "padding": 1}, [[6, 13, 18], [26, 33, 11], [12, 29, 41]]),
    ],
)
def test_the_lecture_convolutions(x, options, expected):
    assert_array_equal(conv(x, FILTER, **options).output, expected)


def test_the_lecture_poolings():
    assert_array_equal(pool(FOUR, 2).output, [[9, 4], [8, 9]])
    assert_array_equal(pool(FOUR, 2).selection, [[1, 3], [12, 11]])
    assert_array_equal(pool(FOUR, 2, mode="avg").output, [[6.5, 2.5], [3, 4.25]])


@pytest.mark.parametrize(
    ("flip", "expected"), [(False, [[3, 9], [7, 7]]), (True, [[7, 7], [9, 3]])]
)
def test_the_lecture_filter_gradient(flip, expected):
    result = conv(FOUR, FILTER, [[1, 0, 0], [0, 0, 0], [0, 0, 0]], flip=flip)
    assert_array_equal(result.kernel_gradient, expected)
    assert result.bias_gradient == 1


def test_a_constant_window_has_one_winner_and_conserves_the_gradient():
    result = pool(np.ones((2, 4)), 2, [[5, 7]])
    assert_array_equal(result.input_gradient, [[5, 0, 7, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize("kernel", [(5, 5), (2, 3)])
def test_backward_with_a_stride_that_leaves_cells_unread(kernel):
    rng = np.random.default_rng(0)
    x, weight = rng.standard_normal((32, 32)), rng.standard_normal(kernel)
    upstream = rng.standard_normal(conv(x, weight, stride=2).output.shape)
    numeric = central_differences(
        lambda: np.vdot(signal.correlate2d(x, weight, "valid")[::2, ::2], upstream), x
    )
    assert_allclose(conv(x, weight, upstream, stride=2).input_gradient, numeric, atol=1e-6)


def test_a_short_kernel_slides_along_the_last_axes_only():
    result = conv(FOUR, [1, -1], stride=2, padding=1)
    assert_array_equal(result.output, [np.correlate([0, *row, 0], [1, -1])[::2] for row in FOUR])


def test_flip_never_reverses_channels():
    result = conv([[1, 2], [10, 20]], [[[1, 0], [0, 2]]], flip=True, channels=True, bias=[100])
    assert_array_equal(result.output, [[2 + 2 * 10 + 100]])


def test_a_kernel_with_too_many_axes_is_explained():
    with pytest.raises(InputError, match=r"kernel is 2×2, but this input needs .* at most 1"):
        conv([1, 2, 3], FILTER)

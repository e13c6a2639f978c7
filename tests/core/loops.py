"""Slow, obvious versions of the sliding layers, and central differences: the tests' oracles."""

import numpy as np


def output_size(size, kernel, stride, padding, dilation):
    return [
        (n + before + after - d * (k - 1) - 1) // s + 1
        for n, k, s, (before, after), d in zip(size, kernel, stride, padding, dilation, strict=True)
    ]


def cells_under(stop, size, kernel, stride, padding, dilation):
    """Each tap, and the input cell that it reads (None in the padding)."""
    for tap in np.ndindex(*kernel):
        cell = np.multiply(stop, stride) + np.multiply(tap, dilation) - [p[0] for p in padding]
        yield tap, tuple(cell) if (cell >= 0).all() and (cell < size).all() else None


def conv(x, weight, bias, *, groups, flip, pad_value, **window):
    y = np.zeros((len(weight), *output_size(x.shape[1:], **window)))
    depth = weight.shape[1]
    for stop in np.ndindex(y.shape[1:]):
        for tap, cell in cells_under(stop, x.shape[1:], **window):
            used = tuple(np.subtract(window["kernel"], 1) - tap) if flip else tap
            for f, c in np.ndindex(len(weight), depth):
                channel = f // (len(weight) // groups) * depth + c
                value = pad_value if cell is None else x[channel][cell]
                y[f][stop] += weight[f, c][used] * value
    return y + bias.reshape(-1, *[1] * (x.ndim - 1))


def pool(x, **window):
    """Maxima, their flat indices, and means."""
    shape = (len(x), *output_size(x.shape[1:], **window))
    largest, winner, mean = np.full(shape, -np.inf), np.zeros(shape, int), np.zeros(shape)
    for unit in np.ndindex(shape):
        for _, cell in cells_under(unit[1:], x.shape[1:], **window):
            if cell is None:
                continue
            value = x[unit[0]][cell]
            mean[unit] += value / np.prod(window["kernel"])
            if value > largest[unit]:
                largest[unit], winner[unit] = value, np.ravel_multi_index(cell, x.shape[1:])
    return largest, winner, mean


def central_differences(function, array, nudge=1e-6):
    """The gradient of `function()`, which must read `array` itself."""
    gradient = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        original = array[index]
        array[index] = original + nudge
        above = function()
        array[index] = original - nudge
        below = function()
        array[index] = original
        gradient[index] = (above - below) / (2 * nudge)
    return gradient

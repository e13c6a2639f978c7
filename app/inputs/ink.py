"""Tell ink from paper, whatever their colours."""

import numpy as np
from PIL import Image

from cnncore.arrays import Array

FAINTEST_INK = 0.04


def find_ink(picture: Image.Image) -> Array:
    """(H, W), from 0 for paper to 1 for the strongest ink."""
    opacity = np.asarray(picture.getchannel("A"))
    alpha, see_through = np.divide(opacity, 255, dtype=np.float32), opacity.min() < 128
    if see_through and not _is_card(picture, opacity):
        return _stretch(alpha, floor=0)
    pixels = np.asarray(picture)
    colour = np.divide(pixels[..., :3].transpose(2, 0, 1), 255, dtype=np.float32, order="C")
    if see_through:
        paper = np.median(colour[:, alpha > alpha.max() / 2], axis=1)[:, None, None]
        return _stretch(np.abs(colour - paper).max(axis=0) * alpha, floor=0)
    border = _border(colour)
    paper = np.median(border, axis=1)
    if np.median(np.abs(border - paper[:, None])) < 1 / 512:
        return _stretch(np.abs(colour - paper[:, None, None]).max(axis=0), floor=0)
    # A photograph: its paper is shaded, grainy and perhaps ruled.
    contrast = np.abs(colour - _shaded_paper(colour)).max(axis=0)
    grain = float(np.median(contrast[::3, ::3]))
    return _stretch(contrast, floor=max(4 * grain, 0.3 * float(contrast.max())))


def _stretch(contrast: Array, floor: float) -> Array:
    peak = float(contrast.max())
    if peak - floor < FAINTEST_INK:
        return np.zeros_like(contrast)
    if floor == 0 and peak > 0.9:
        return contrast
    return np.maximum(contrast - floor, 0) / np.float32(peak - floor)


def _is_card(picture: Image.Image, opacity: Array) -> bool:
    """Is the visible part a filled sheet with marks on it, rather than the strokes themselves?"""
    visible = opacity > opacity.max() // 2
    rows, columns = np.count_nonzero(visible.any(axis=1)), np.count_nonzero(visible.any(axis=0))
    if np.count_nonzero(visible) <= 0.75 * rows * columns:
        return False
    return bool(np.ptp(np.asarray(picture)[visible][:, :3], axis=0).max() > 64)


def _border(planes: Array) -> Array:
    return np.concatenate([planes[:, 0], planes[:, -1], planes[:, :, 0], planes[:, :, -1]], axis=1)


def _shaded_paper(colour: Array) -> Array:
    """Fit a smooth surface to the paper, leaving out more of the ink with every round."""
    height, width = colour.shape[1:]
    rows, columns = (
        np.vander(np.linspace(-1, 1, n, dtype=np.float32), 3).astype(np.float32)
        for n in (height, width)
    )
    down, across = (np.linspace(0, n - 1, 40).astype(int) for n in (height, width))
    basis = np.kron(rows[down], columns[across])
    samples = colour[:, down][:, :, across].reshape(3, -1).T
    misfit = np.abs(samples - np.median(_border(colour), axis=1)).max(axis=1)
    for _ in range(5):
        paper = misfit <= 3 * np.median(misfit)
        coefficients = np.linalg.lstsq(basis[paper], samples[paper])[0]
        misfit = np.abs(samples - basis @ coefficients).max(axis=1)
    return rows @ coefficients.T.reshape(3, 3, 3) @ columns.T

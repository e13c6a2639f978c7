"""Tell ink from paper, whatever their colours."""

import numpy as np
from PIL import Image

from cnncore.arrays import Array

FAINTEST_INK = 0.04


def find_ink(picture: Image.Image) -> Array:
    """(H, W), from 0 for paper to 1 for the strongest ink."""
    pixels = np.asarray(picture)
    alpha = np.divide(pixels[..., 3], 255, dtype=np.float32)
    see_through = alpha.min() < 0.5
    if see_through and not _is_card(pixels):
        return _stretch(alpha, floor=0)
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


def _is_card(pixels: Array) -> bool:
    """Is the visible part a filled sheet with marks on it, rather than the strokes themselves?"""
    visible = pixels[..., 3] > pixels[..., 3].max() // 2
    bounding_area = visible.any(axis=0).sum() * visible.any(axis=1).sum()
    if visible.sum() <= 0.75 * bounding_area:
        return False
    return bool(np.ptp(pixels[visible][:, :3], axis=0).max() > 64)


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

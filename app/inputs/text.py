"""Cut a sentence into words, and number them."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cnncore.arrays import Array

LONGEST = 10_000
"""In characters."""
NOTHING, UNKNOWN, FIRST_WORD = 0, 1, 2
"""The numbers of an empty place, of a word outside the vocabulary, and of the first one in it."""

WORD = re.compile(r"n't|\w+?(?=n't)|\w+|[!?]")
"""The "n't" of "isn't" is a word of its own, since it turns the meaning round."""


def split_words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def number_words(stems: Sequence[str], vocabulary: Sequence[str], length: int) -> Array:
    """(1, length)"""
    numbers = _numbers(tuple(vocabulary))
    row = np.full((1, length), NOTHING, np.float32)
    row[0, : len(stems)] = [numbers.get(stem, UNKNOWN) for stem in stems[:length]]
    return row


@lru_cache(maxsize=4)
def _numbers(vocabulary: tuple[str, ...]) -> dict[str, int]:
    return {stem: number for number, stem in enumerate(vocabulary, FIRST_WORD)}

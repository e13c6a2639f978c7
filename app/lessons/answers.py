"""What the lessons' routes share: their tag, their limits and the form of their answers."""

from typing import Any

import numpy as np

from ..api.answers import Answer, Encoding, tensor
from ..limits import Limit

TAG = "Lessons"
WORKED = Limit(50_000, "values")
"""A worked example spells out every product, so it has to be small."""
SMALLER = "a worked example is meant to be read, so use smaller arrays"


def answer(content: dict[str, Any], encoding: Encoding = "json") -> Answer:
    """Every array, however deep, becomes a tensor."""

    def encode(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            return tensor(part, encoding)
        if isinstance(part, tuple) and hasattr(part, "_asdict"):
            return encode(part._asdict())
        if isinstance(part, dict):
            return {key: encode(value) for key, value in part.items() if value is not None}
        return [encode(each) for each in part] if isinstance(part, list | tuple) else part

    return Answer(encode(content))

"""A network's parameters as safetensors, a format that holds only arrays and cannot run code."""

from collections.abc import Mapping

import numpy as np
import safetensors.numpy

from cnncore.arrays import Array, Parameters


def dump_arrays(groups: Mapping[str, Mapping[str, Array]]) -> bytes:
    """Keys are `group.array`, as in PyTorch: `conv1.weight`."""
    flat = {
        f"{group}.{key}": np.asarray(array, order="C")
        for group, arrays in groups.items()
        for key, array in arrays.items()
    }
    return safetensors.numpy.save(flat)


def load_arrays(file: bytes) -> dict[str, Parameters]:
    groups: dict[str, Parameters] = {}
    weights_before_biases = sorted(safetensors.numpy.load(file).items(), reverse=True)
    for name, array in weights_before_biases:
        group, _, key = name.rpartition(".")
        groups.setdefault(group, {})[key] = array
    return groups

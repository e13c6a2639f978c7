"""Layers whose weights are given rather than learned, run on a batch (N, C, *size)."""

from typing import Any

from ..arrays import Array
from ..network import Network


def filtered(batch: Array, filters: Array, **options: Any) -> Array:
    """Slide filters (F, C, *kernel) over a batch. The options are those of a conv layer."""
    layer = {"type": "conv", "filters": len(filters), "kernel": filters.shape[2:], "bias": False}
    network = _one_layer(batch, layer | options).with_parameters({"only": {"weight": filters}})
    return network.activations(batch, ["only"])["only"]


def pooled(batch: Array, mode: str, **options: Any) -> Array:
    """`mode` is "max" or "avg". The options are those of a pooling layer."""
    network = _one_layer(batch, {"type": f"{mode}_pool", **options})
    return network.activations(batch, ["only"])["only"]


def _one_layer(batch: Array, layer: dict[str, Any]) -> Network:
    return Network.build({"input_shape": batch.shape[1:], "layers": [{"name": "only", **layer}]})

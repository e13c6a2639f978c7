"""Ask for less of a large network: some layers, some channels, or every n-th cell."""

from math import ceil
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from cnncore import Graph
from cnncore.arrays import Array, Shape
from cnncore.checks import blame

from .. import limits
from ..schema import Index, Items, Name, Schema

Channels = Annotated[Items[Index], Field(min_length=1, max_length=10_000)]
Count = Annotated[Index, Field(ge=1)]


class Narrowing(Schema):
    layers: list[Name] | None = Field(None, max_length=limits.LAYERS.most + 1)
    """Only these layers."""
    channels: Channels | dict[Name, Channels] | None = None
    """Only these channels of each layer of maps, as far as it has them. Given by layer, as in
    `{"conv1": [0, 1]}`, they also narrow vectors."""
    max_side: Count | None = None
    """Thin larger maps to at most this many cells a side, by keeping every n-th."""

    def check_names(self, graph: Graph) -> None:
        by_layer = self.channels if isinstance(self.channels, dict) else ()
        for field, names in [("layers", self.layers or ()), ("channels", by_layer)]:
            with blame(field):
                for name in names:
                    graph.shape(name)

    def channels_of(self, layer: str, shape: Shape) -> list[int] | None:
        if isinstance(self.channels, dict):
            wanted = self.channels.get(layer)
        else:
            wanted = self.channels if len(shape) > 1 else None
        return wanted and [channel for channel in dict.fromkeys(wanted) if channel < shape[0]]

    def thinning(self, shape: Shape) -> int:
        return ceil(max(shape[1:], default=1) / self.max_side) if self.max_side else 1

    def narrow(self, layer: str, maps: Array) -> Array:
        """In a thinned mask, a cell is set if any of those that it stands for is."""
        channels, step = self.channels_of(layer, maps.shape), self.thinning(maps.shape)
        maps = maps if channels is None else maps[channels]
        for axis in range(1, maps.ndim) if step > 1 else ():
            kept = np.arange(0, maps.shape[axis], step)
            reduce: Any = np.logical_or.reduceat if maps.dtype == bool else np.take
            maps = reduce(maps, kept, axis)
        return maps

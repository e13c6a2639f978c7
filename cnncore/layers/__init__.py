"""Every layer type, by the name that architectures use."""

from .activations import ReLU, Sigmoid, Tanh
from .base import Layer
from .batch_norm import BatchNorm
from .conv import Conv
from .dense import Dense
from .dropout import Dropout
from .pooling import AvgPool, GlobalAvgPool, GlobalMaxPool, MaxPool
from .softmax import Softmax
from .structure import Add, Flatten

_CLASSES: list[type[Layer]] = [
    Conv,
    ReLU,
    Tanh,
    Sigmoid,
    MaxPool,
    AvgPool,
    GlobalMaxPool,
    GlobalAvgPool,
    Flatten,
    Dense,
    Softmax,
    Dropout,
    BatchNorm,
    Add,
]
LAYER_TYPES = {layer.type: layer for layer in _CLASSES}

__all__ = ["LAYER_TYPES", "Layer"]

"""Every layer type, by the name that architectures use."""

from .activations import ReLU, Sigmoid, Tanh
from .base import Layer
from .batch_norm import BatchNorm
from .conv import Conv
from .curves import ELU, GELU, Clip, Erf, HardSwish, LeakyReLU, Power, PReLU, Softplus
from .dense import Dense
from .dropout import Dropout
from .embedding import Embedding
from .joins import Add, Concat, Multiply
from .pooling import AvgPool, GlobalAvgPool, GlobalMaxPool, MaxPool, Pad
from .scale import Scale
from .softmax import LogSoftmax, Softmax
from .structure import Flatten, Reshape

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
    Concat,
    Multiply,
    Scale,
    Pad,
    Reshape,
    Embedding,
    LogSoftmax,
    Clip,
    LeakyReLU,
    PReLU,
    ELU,
    Softplus,
    HardSwish,
    GELU,
    Erf,
    Power,
]
LAYER_TYPES = {layer.type: layer for layer in _CLASSES}

__all__ = ["LAYER_TYPES", "Layer"]

"""Convolutional networks in plain NumPy, built to be looked into."""

from .checks import InputError
from .graph import Graph
from .network import Network
from .ops import conv, pool
from .trace import Gradients, Trace
from .training import Checkpoint, DivergenceError, Examples, Settings, accuracy, train

__all__ = [
    "Checkpoint",
    "DivergenceError",
    "Examples",
    "Gradients",
    "Graph",
    "InputError",
    "Network",
    "Settings",
    "Trace",
    "accuracy",
    "conv",
    "pool",
    "train",
]

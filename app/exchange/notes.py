"""What an exported file says about its model besides the graph, so that it imports back whole."""

from ..inputs.preparation import Preparation
from ..schema import Items, Name, Schema

PRODUCER = "convscope"
"""The file's producer, and the key of its metadata entry."""


class Notes(Schema):
    name: Name | None = None
    preparation: Preparation | None = None
    classes: Items[Name] | None = None
    dataset: Name | None = None

"""The limits on size and work. Each is checked before the memory or time is spent."""

from dataclasses import dataclass
from math import prod

from cnncore import Graph, InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, amount: int, subject: str, remedy: str) -> None:
        if amount > self.most:
            raise InputError(self.refusal(f"{subject} {amount:,} {self.unit}", remedy))

    def refusal(self, finding: str, remedy: str) -> str:
        return f"{finding}, over the limit of {self.most:,} {self.unit}; {remedy}"


BODY = Limit(32 * 2**20, "bytes")
UPLOAD = Limit(200 * 2**20, "bytes")
"""For the routes that end in /import."""
CONTAINERS = Limit(1_000_000, "lists and objects")
FIELDS = Limit(200_000, "fields")
STREAM_VALUES, STREAM_FIELDS = Limit(1_000_000, "values"), Limit(30_000, "fields")
"""For the routes that stream or work in slices, whose bodies the web process reads itself."""
PIXELS = Limit(64_000_000, "pixels")
PICTURE_SIDE = Limit(65_535, "pixels a side")
LAYERS = Limit(500, "layers")
CLASSES = Limit(100_000, "classes")
PARAMETERS = Limit(16_000_000, "parameters")
MEMORY = Limit(64_000_000, "values in memory")
WORK = Limit(5_000_000_000, "operations")
BULK_WORK = Limit(50_000_000_000, "operations")
STREAMED_WORK = Limit(1_000_000_000_000, "operations")
BULK_EXAMPLES = Limit(10_000, "examples")
BULK_TIME = Limit(20, "seconds")
ANSWER = Limit(20_000_000, "values")
SHARE = Limit(4_000_000, "bytes")
STEPS = Limit(10_000_000, "steps")
ZIP_ENTRIES = Limit(200_000, "entries")
UNZIPPED = Limit(1_000_000_000, "bytes")
DATASET = Limit(160_000_000, "values")
DATASET_CLASSES = Limit(1_000, "classes")
IMPORT_TIME = Limit(600, "seconds")


def check_graph(graph: Graph) -> None:
    smaller = "use a smaller input, fewer filters or more pooling"
    for name, node in graph.nodes.items():
        stored = sum(map(prod, node.layer.parameter_shapes.values()))
        PARAMETERS.check(stored, f"layer '{name}' has", "give it fewer units, filters or inputs")
    PARAMETERS.check(graph.parameter_count, "the network has", "use fewer units or filters")
    MEMORY.check(graph.footprint, "one example needs", smaller)
    WORK.check(graph.work, "one example takes", smaller)

"""ResNet-18. Its weights are too large to ship, so they are fetched when somebody asks for them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError

from cnncore import Graph, InputError, Network

from ..inputs.preparation import Photo
from ..model import About, Card
from ..weights import load_arrays

ID = "resnet-18"
REPOSITORY, REVISION = "timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf"
FILE, FILE_BYTES = "model.safetensors", 46_807_446
CLASS_NAMES = Path(__file__).parents[1] / "data" / "models" / "resnet-18-classes.txt"


class Part(NamedTuple):
    layer: dict[str, Any]
    stored_as: str = ""
    """What PyTorch calls its parameters."""


def _conv_and_norm(
    name: str, stored_as: tuple[str, str], filters: int, kernel: int, stride: int, **more: Any
) -> Iterator[Part]:
    window = {"kernel": kernel, "stride": stride, "padding": kernel // 2}
    conv = {"type": "conv", "name": f"conv{name}", "filters": filters, "bias": False}
    yield Part(conv | window | more, stored_as[0])
    yield Part({"type": "batch_norm", "name": f"norm{name}"}, stored_as[1])


def _block(number: int, source: str) -> Iterator[Part]:
    """Two convolutions, added to what went into them. Every other block halves the maps' sides."""
    stage, place = divmod(number - 1, 2)
    filters, stride = 64 * 2**stage, 2 if stage and not place else 1
    prefix = f"layer{stage + 1}.{place}"
    yield from _conv_and_norm(
        f"{number}a", (f"{prefix}.conv1", f"{prefix}.bn1"), filters, 3, stride
    )
    yield Part({"type": "relu", "name": f"relu{number}a"})
    yield from _conv_and_norm(f"{number}b", (f"{prefix}.conv2", f"{prefix}.bn2"), filters, 3, 1)
    if stride > 1:
        stored_as = f"{prefix}.downsample.0", f"{prefix}.downsample.1"
        yield from _conv_and_norm(f"{number}s", stored_as, filters, 1, stride, inputs=[source])
        source = f"norm{number}s"
    yield Part({"type": "add", "name": f"add{number}", "inputs": [f"norm{number}b", source]})
    yield Part({"type": "relu", "name": f"relu{number}"})


def parts() -> Iterator[Part]:
    yield from _conv_and_norm("0", ("conv1", "bn1"), 64, 7, 2)
    yield Part({"type": "relu", "name": "relu0"})
    yield Part({"type": "max_pool", "name": "pool", "kernel": 3, "stride": 2, "padding": 1})
    for number in range(1, 9):
        yield from _block(number, f"relu{number - 1}" if number > 1 else "pool")
    yield Part({"type": "global_avg_pool", "name": "mean"})
    yield Part({"type": "flatten", "name": "flatten"})
    yield Part({"type": "dense", "name": "scores", "units": 1000}, "fc")
    yield Part({"type": "softmax", "name": "softmax"})


@cache
def card() -> Card:
    about = About(
        application="Photos",
        summary="Names what is in a photo, from ImageNet's 1,000 classes. Shortcuts let it be deep.",
        credit=f"Weights: {REPOSITORY}, by Ross Wightman (Apache-2.0), trained on ImageNet-1k. "
        "Class names: WordNet, Princeton University.",
        limits='It knows many breeds of dog, but has no class for "person". Its publisher reports 71.5% on '
        "ImageNet's validation set, which is not measured here.",
        measured={},
        samples="photos",
    )
    return Card(
        name="ResNet-18",
        architecture={"input_shape": [3, 224, 224], "layers": [part.layer for part in parts()]},
        preparation=Photo(crop=0.95, mean=[0.485, 0.456, 0.406], std=[0.229, 0.224, 0.225]),
        classes=CLASS_NAMES.read_text(encoding="utf-8").splitlines(),
        about=about,
    )


def read_network(file: Path) -> Network:
    graph = Graph(card().architecture)
    try:
        stored = load_arrays(file.read_bytes())
        parameters = {
            layer["name"]: {
                key: stored[stored_as][key]
                for key in graph.nodes[layer["name"]].layer.parameter_shapes
            }
            for layer, stored_as in parts()
            if stored_as
        }
    except (SafetensorError, KeyError, OSError):
        raise InputError("the downloaded weights are damaged; fetch them again") from None
    return Network(graph, parameters).with_parameters(parameters)

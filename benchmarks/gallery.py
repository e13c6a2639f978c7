"""ResNet-18 with its real weights, which this fetches from Hugging Face: its error, and its speed."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from playwright.sync_api import sync_playwright
from safetensors.torch import load_file
from torch.nn import functional

from convscope.gallery import resnet
from convscope.pages import STATIC
from tests.app.calls import array, encoded, lines, trace
from tests.browser import chromium
from tests.live_server import LiveServer

from .harness import Row, running_server
from .page import opened

PHOTOS = sorted((STATIC / "photos").glob("*.jpg"))
PAINT_AFTER_CLICK = """button => new Promise((resolve) => {
    const started = performance.now();
    addEventListener("painted", () => resolve(performance.now() - started), {capture: true, once: true});
    button.click();
})"""


def pytorch_scores(weights: dict[str, torch.Tensor], x: torch.Tensor) -> torch.Tensor:
    """The published architecture, written without reference to convscope's description of it."""

    def conv_and_norm(x: torch.Tensor, conv: str, norm: str, stride: int = 1) -> torch.Tensor:
        filters = weights[f"{conv}.weight"]
        x = functional.conv2d(x, filters, stride=stride, padding=filters.shape[-1] // 2)
        keys = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(x, *(weights[f"{norm}.{key}"] for key in keys))

    x = functional.max_pool2d(conv_and_norm(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for block in (f"layer{stage}.{place}" for stage in range(1, 5) for place in range(2)):
        halves = f"{block}.downsample.0.weight" in weights
        y = conv_and_norm(x, f"{block}.conv1", f"{block}.bn1", 1 + halves).relu()
        if halves:
            x = conv_and_norm(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = (x + conv_and_norm(y, f"{block}.conv2", f"{block}.bn2")).relu()
    return functional.linear(x.mean((2, 3)), weights["fc.weight"], weights["fc.bias"])


def error_of(server: LiveServer, weights: dict[str, torch.Tensor], photo: Path) -> float:
    body = {"image": encoded(photo.read_bytes()), "layers": ["scores"], "encoding": "float32"}
    answer = trace(server.api, resnet.ID, **body)
    expected = pytorch_scores(weights, torch.tensor(array(answer["input"])[None]))[0].numpy()
    return float(np.abs(array(answer["layers"][0]["activation"]) - expected).max())


def rows() -> Iterator[Row]:
    with running_server() as server, sync_playwright() as playwright:
        if error := lines(server.api.post(f"/gallery/{resnet.ID}/fetch"))[-1].get("error"):
            raise SystemExit(error)
        with opened(chromium.launch(playwright), server, f"?model={resnet.ID}") as page:
            times = []
            for sample in page.locator("#samples button").all()[1:]:  # it opens with the first
                page.wait_for_timeout(1500)
                times.append(sample.evaluate(PAINT_AFTER_CLICK))
        detail = f"slowest of {len(times)}: {max(times):.0f} ms"
        yield Row("ResNet-18: new photo to its layers", median(times), "ms", None, 1000, detail)

        weights = load_file(
            hf_hub_download(resnet.REPOSITORY, resnet.FILE, revision=resnet.REVISION)
        )
        largest = max(error_of(server, weights, photo) for photo in PHOTOS)
        detail = f"the largest over {len(PHOTOS)} photos' 1,000 scores"
        yield Row(
            "ResNet-18: difference from PyTorch", 1e6 * largest, "millionths", None, 1000, detail
        )

"""The page in headless Chromium. SOAK_SECONDS sets how long the test for leaks runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import monotonic

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright
from threadpoolctl import threadpool_limits

from cnncore import Checkpoint, Network, train
from convscope.built_in import built_in_models
from convscope.datasets import built_in_datasets
from tests.app.calls import Mine, saved
from tests.browser import chromium
from tests.browser.actions import on_pad, press
from tests.live_server import LiveServer

from .harness import Row, interleaved, running_server
from .networks import ARCHITECTURES

SOAK_SECONDS = float(os.environ.get("SOAK_SECONDS", 60))
TRANSFERRED = """until => performance.getEntries()
    .filter((entry) => entry.startTime < until)
    .map((entry) => [entry.name, entry.transferSize ?? 0])"""


@contextmanager
def opened(browser: Browser, server: LiveServer, query: str = "") -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        page = context.new_page()
        page.goto(f"{server.url}/{query}")
        page.locator("#tab-body figure").first.wait_for()
        yield page


def scribble(page: Page, moves: int = 150) -> list[float]:
    """Draw at about 60 moves a second. Return the milliseconds from each to its repaint."""
    press(page, "Clear")
    turns = np.linspace(0, 9, moves)
    first, *rest = on_pad(
        page, list(zip(0.5 + 0.3 * np.sin(2 * turns), 0.5 + 0.35 * np.cos(turns), strict=True))
    )
    page.mouse.move(*first)
    page.mouse.down()
    page.evaluate("stopwatch.strokes.length = 0; performance.clearResourceTimings()")
    for point in rest:
        page.mouse.move(*point)
    waits = page.evaluate("stopwatch.strokes")
    page.mouse.up()
    return waits


def exploring(page: Page) -> Iterator[Row]:
    first = page.evaluate("stopwatch.paints[0]")
    yield Row("Page: first picture", first, "ms", at_most=1000)
    yield Row(
        "Page: transferred by then",
        sum(size for _, size in page.evaluate(TRANSFERRED, first)) / 1000,
        "kB",
        at_most=300,
    )
    waits = scribble(page)
    yield Row(
        "Page: stroke to all maps repainted",
        median(waits),
        "ms",
        at_most=16,
        detail=f"p95 {np.percentile(waits, 95):.0f} ms",
    )
    sizes = [size for name, size in page.evaluate(TRANSFERRED, 1e12) if name.endswith("/trace")]
    yield Row("Page: answer while drawing, largest", max(sizes[:-1]) / 1000, "kB", at_most=10)
    for name, event, watched, target in [
        ("click to explanation", "click", "#tab-body", 50),
        ("hover to lit field", "pointermove", None, 16),
    ]:
        times = []
        for down in np.linspace(0.05, 0.95, 25):
            page.wait_for_timeout(60)
            arguments = ['[data-layer="conv2"] .maps', event, 0.5, down, watched]
            times.append(page.evaluate("each => stopwatch.time(...each)", arguments))
        yield Row(f"Page: {name}", median(times), "ms", at_most=target)


def new_images(page: Page) -> Iterator[Row]:
    script = """async bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "a.jpg", {type: "image/jpeg"}));
        const once = {capture: true, once: true};
        const painted = new Promise((resolve) => addEventListener("painted", resolve, once));
        const started = performance.now();
        dispatchEvent(new DragEvent("drop", {dataTransfer}));
        await painted;
        return performance.now() - started;
    }"""
    rng, times = np.random.default_rng(0), []
    for _ in range(15):
        picture = Image.fromarray(rng.integers(0, 256, (16, 16, 3), np.uint8)).resize((256, 256))
        times.append(page.evaluate(script, list(saved(picture, "JPEG"))))
        page.wait_for_timeout(300)
    yield Row("Page: new image to all maps, Tiny VGG at 3×64×64", median(times), "ms", at_most=40)


def training(page: Page) -> Iterator[Row]:
    start = Checkpoint(Network.build(built_in_models()["digits"].network.graph))
    examples = built_in_datasets()["mnist"].examples("train")
    with threadpool_limits(1):
        library = 500_000 / interleaved(lambda: train(start, examples, 500), seconds=3, rounds=2)[0]
    press(page, "From scratch")
    page.get_by_text("the curves will grow").wait_for()
    press(page, "Train")
    page.wait_for_timeout(1000)
    reading = """[
        performance.now() / 1000,
        document.getElementById("step-number").valueAsNumber,
        stopwatch.paints.length
    ]"""
    before = page.evaluate(reading)
    page.wait_for_timeout(5000)
    seconds, steps, paints = np.subtract(page.evaluate(reading), before)
    yield Row("Page: redraws while training", paints / seconds, "a second", at_least=10)
    detail = f"{steps / seconds:.0f} steps/s; library {library:.0f}"
    yield Row(
        "Page: training speed, over the library's",
        steps / seconds / library,
        "×",
        0.8,
        detail=detail,
    )
    yield Row("Page: stroke to repaint while training", median(scribble(page)), "ms")

    device, heaps, end = page.context.new_cdp_session(page), [], monotonic() + SOAK_SECONDS
    while monotonic() < end:
        scribble(page, 60)
        page.evaluate("stopwatch.paints.length = 0")
        device.send("HeapProfiler.collectGarbage")
        heaps.append(device.send("Runtime.getHeapUsage")["usedSize"] / 1e6)
    thirds = [part.mean() for part in np.array_split(heaps, 3)]
    sizes = ", ".join(f"{size:.1f}" for size in thirds)
    detail = f"{SOAK_SECONDS:g} s of drawing and training; by thirds: {sizes} MB"
    yield Row(
        "Page: growth of the JavaScript heap",
        thirds[2] - thirds[1],
        "MB",
        at_most=0.5,
        detail=detail,
    )


def rows() -> Iterator[Row]:
    with running_server() as server, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        with opened(browser, server) as page:
            yield from exploring(page)
        vgg = Mine(
            server.api, {"architecture": ARCHITECTURES["Tiny VGG"], "classes": list("0123456789")}
        )
        with opened(browser, server, f"?model={vgg.id}") as page:
            yield from new_images(page)
        with opened(browser, server) as page:
            yield from training(page)

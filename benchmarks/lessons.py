"""How soon a lesson's control shows its effect, in headless Chromium."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page, sync_playwright

from tests.browser import chromium
from tests.browser.lessons import settle

from .harness import Row, running_server

# Lesson, figure, the control's label, and values for it that are all new to the page.
CONTROLS = [
    ("cortex", "cells", "Angle", range(5, 105, 5)),
    ("cortex", "neocognitron", "Right", range(-5, 3)),
    ("cortex", "lenet", "Test example", range(1, 20)),
    ("correlation", "slide", "Signal x [0]", range(2, 22)),
    ("sliding-filter", "slide", "Bias b", range(1, 21)),
    ("sliding-filter", "photo", "Weights [0, 0]", range(1, 21)),
    ("sparse-mlp", "unrolled", "Kernel [0, 0]", range(3, 23)),
    ("channels", "sum", "Biases [0]", range(2, 22)),
    ("channels", "colour", "Filter [0, 0, 0]", range(2, 22)),
    ("pooling", "pool", "Input [0, 0]", range(4, 24)),
    ("pooling", "tolerance", "Test example", range(1, 20)),
    ("matched-filter", "decide", "Threshold", range(20)),
    ("matched-filter", "decide", "Noise σ", [tenths / 10 for tenths in range(21, 41)]),
    ("features", "finder", "Tilt", range(5, 105, 5)),
    ("convnet", "classifier", "Weights V [0, 0]", range(1, 21)),
    ("backprop", "filter", "Filters u [0, 0, 0, 0]", range(2, 22)),
]
# These rerun a whole experiment, so they have no target.
EXPERIMENTS = [
    ("pooling", "tolerance", "Pooling window", [2, 3, 5, 6, 7]),
    ("matched-filter", "learn", "Noise σ", [1, 3, 4, 5, 6]),
    ("features", "contest", "Slack", [6, 7, 8]),
]
STOPWATCH = """(control, [id, value]) => new Promise((resolve) => {
  const stage = document.getElementById(id);
  const observer = new MutationObserver(() => {
    if (stage.ariaBusy === "true") return;
    observer.disconnect();
    // A task queued from an animation frame runs once that frame has been painted.
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  });
  observer.observe(stage, {attributeFilter: ["aria-busy"]});
  const started = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input"));
})"""


def delays(page: Page, figure: str, label: str, values: range | list[float]) -> list[float]:
    """Milliseconds from each input event to the frame after the figure was redrawn."""
    stage = page.locator(f"#{figure}")
    own = stage.get_by_label(label).and_(page.locator("input"))
    control = own.first if own.count() else page.get_by_label(label).first
    stage.scroll_into_view_if_needed()
    times = []
    for value in values:
        settle(page)
        times.append(control.evaluate(STOPWATCH, [figure, value]))
    return times


def rows() -> Iterator[Row]:
    with running_server() as server, sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(viewport={"width": 1366, "height": 768})
        for cases, target in [(CONTROLS, 50), (EXPERIMENTS, None)]:
            for lesson, figure, label, values in cases:
                page.goto(f"{server.url}/lessons/{lesson}")
                times = delays(page, figure, label, values)
                detail = f"median of {len(times)}; slowest {max(times):.0f} ms"
                name = f"Lesson {lesson}, figure {figure}: {label}"
                yield Row(name, median(times), "ms", at_most=target, detail=detail)

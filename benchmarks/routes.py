"""Every other route on a small and a ten times larger job, and how long starting takes."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import httpx
import numpy as np
from PIL import Image

from tests.app.calls import SEVEN, Mine, saved
from tests.app.test_uploads import picture, zipped

from .harness import Row, interleaved, running_server

DIGITS, JPEG = "/models/digits", b"\xff\xd8"
CELL = {**SEVEN, "layer": "conv2", "unit": [3, 4, 4], "encoding": "float32"}
CHANNEL = {"layer": "conv2", "channel": 3}
SINGLE: list[tuple[str, dict[str, Any], float | None]] = [
    ("trace", SEVEN, None),
    ("explain/value", CELL, 50),
    ("explain/map", {**SEVEN, **CHANNEL}, 50),
    ("explain/gradient", {**CELL, "check": True}, 50),
    ("explain/routing", {**SEVEN, "layer": "pool1"}, 50),
    ("reach", {**CELL, "reading": "did"}, 16),
    ("compare", {**SEVEN, "transform": {"degrees": 20}}, None),
    ("attribution/saliency", SEVEN, 300),
    ("attribution/grad-cam", SEVEN, 300),
    ("attribution/occlusion", SEVEN, 300),
    ("next-step", {"weight": {"layer": "conv1", "index": [0, 0, 2, 2]}}, None),
]


def noise(*shape: int) -> Any:
    return np.random.default_rng(0).random(shape).round(2)


def photo(scale: int) -> bytes:
    side = round(1000 * scale**0.5)
    return saved(
        Image.fromarray((255 * noise(40, 40, 3)).astype(np.uint8)).resize((side, side)), "JPEG"
    )


def relus(count: int) -> dict[str, Any]:
    return {"input_shape": [1, 28, 28], "layers": [{"type": "relu"}] * count}


SCALED: dict[str, tuple[str, Callable[[int], Any]]] = {
    "1 megapixel photo": (f"{DIGITS}/trace", photo),
    "100 digits in bulk": (
        f"{DIGITS}/activations",
        lambda n: {"inputs": noise(100 * n, 28, 28).tolist(), "layers": ["pool2"]},
    ),
    "evaluate 1,000": (f"{DIGITS}/evaluate", lambda n: {"examples": 1000 * n}),
    "top patches of 1,000": (f"{DIGITS}/top-patches", lambda n: {**CHANNEL, "examples": 1000 * n}),
    "dead channels in 500": (f"{DIGITS}/dead-channels", lambda n: {"examples": 500 * n}),
    "synthesise 20 steps": (f"{DIGITS}/synthesise", lambda n: {**CHANNEL, "steps": 20 * n}),
    "conv of 100×100": (
        "/ops/conv",
        lambda n: {"input": noise(100 * n, 100).tolist(), "kernel": noise(5, 5).tolist()},
    ),
    "pool of 100×100": (
        "/ops/pool",
        lambda n: {"input": noise(100 * n, 100).tolist(), "kernel": 2},
    ),
    "check 20 layers": ("/architectures/check", lambda n: relus(20 * n)),
    "create 20 layers": ("/models", lambda n: {"architecture": relus(20 * n)}),
    "zip of 100 pictures": (
        "/datasets/import",
        lambda n: zipped({f"{i % 2}/{i}.png": picture("red") for i in range(100 * n)}),
    ),
}


def poster(api: httpx.Client, path: str, body: Any) -> Callable[[], object]:
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    # Bytes of chance after its end keep a picture from being answered out of the cache.
    return lambda: api.post(
        path, content=content + os.urandom(8 * content.startswith(JPEG))
    ).raise_for_status()


def starting() -> Iterator[Row]:
    waits = []
    for _ in range(3):
        began = perf_counter()
        with running_server():
            waits.append(perf_counter() - began)
    yield Row("Start-up, to ready", float(np.median(waits)), "s", at_most=1.5)
    ours, numpys = interleaved(
        *(
            partial(subprocess.run, [sys.executable, "-c", f"import {name}"])
            for name in ("cnncore", "numpy")
        ),
        rounds=3,
    )
    yield Row("`import cnncore`", ours, "ms", detail=f"`import numpy` alone {numpys:.0f} ms")


def rows() -> Iterator[Row]:
    yield from starting()
    with running_server() as server:
        api = server.api
        for route, body, target in SINGLE:
            (taken,) = interleaved(poster(api, f"{DIGITS}/{route}", body), seconds=0.3, rounds=2)
            yield Row(f"Route: {route}", taken, "ms", at_most=target)
        for name, (path, make) in SCALED.items():
            small, large = interleaved(
                *(poster(api, path, make(n)) for n in (1, 10)), seconds=0.5, rounds=2
            )
            yield Row(
                f"Route: {name}, ten times over",
                large / small,
                "×",
                at_most=12,
                detail=f"{small:.1f} ms, then {large:.0f} ms",
            )
        model = Mine(api)
        model.train(steps=10_000, evaluate=False)
        steps = iter(np.random.default_rng(0).permutation(10_000).tolist())
        (taken,) = interleaved(
            lambda: model.post("trace", **SEVEN, step=next(steps)), seconds=3, rounds=1
        )
        yield Row("Route: trace at a random one of 10,000 steps", taken, "ms")

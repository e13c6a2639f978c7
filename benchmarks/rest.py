"""Training and full traces over HTTP, against what one would write with PyTorch."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import httpx
import numpy as np
import torch
from threadpoolctl import threadpool_limits

from cnncore import Checkpoint, Graph, Network, train
from convscope.built_in import built_in_models
from convscope.datasets import built_in_datasets
from tests.app.calls import Mine, array

from .harness import Row, interleaved, running_server
from .networks import ARCHITECTURES, twin

STEPS = 1500
PARTS = ["activations", "gradients", "parameters", "parameter_gradients"]


def pytorch_loop(network: Network) -> None:
    examples = built_in_datasets()["mnist"].examples("train")
    images, labels = torch.from_numpy(examples.inputs), torch.from_numpy(examples.labels).long()
    module = twin(network)
    optimiser = torch.optim.Adam(module.parameters(), 0.003)
    for batch in torch.randperm(len(labels)).split(32)[:STEPS]:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(module(images[batch] / 255), labels[batch]).backward()
        optimiser.step()


def training(api: httpx.Client) -> Iterator[Row]:
    described = built_in_models()["digits"].network.graph.to_dict()
    network = Network.build(Graph(described | {"layers": described["layers"][:-1]}))
    examples = built_in_datasets()["mnist"].examples("train")
    torch.set_num_threads(1)
    with threadpool_limits(1):
        served, library, theirs = interleaved(
            lambda: Mine(api).train(steps=STEPS, evaluate=False),
            lambda: train(Checkpoint(network), examples, STEPS),
            lambda: pytorch_loop(network),
            rounds=2,
        )
    detail = f"{1000 * STEPS / served:,.0f} steps/s, saved and reported; PyTorch {1000 * STEPS / theirs:,.0f}"
    yield Row("REST: training, over a plain PyTorch loop", theirs / served, "×", 1.5, detail=detail)
    yield Row("REST: training, over the library", library / served, "×")

    model, seconds = Mine(api), 0.0
    while seconds < 10:  # the clock stops while the test split is measured
        started = perf_counter()
        step = model.train(steps=100, evaluate=False)[-1]["step"]
        seconds += perf_counter() - started
        if model.post("evaluate").json()["accuracy"] >= 0.97:
            break
    yield Row(
        "REST: from scratch to 97% on MNIST's test split",
        seconds,
        "s",
        at_most=3,
        detail=f"step {step}",
    )


@contextmanager
def baseline() -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        options = ["--fd", str(listener.fileno()), "--log-level", "warning"]
        command = [sys.executable, "-m", "uvicorn", "benchmarks.baseline_server:app", *options]
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                    yield client
            finally:
                process.terminate()


def full_trace(api: httpx.Client, other: httpx.Client, name: str) -> Row:
    model = Mine(api, {"architecture": ARCHITECTURES[name]})
    x = np.random.default_rng(0).random(ARCHITECTURES[name]["input_shape"]).round(3).tolist()
    content = json.dumps({"input": x, "target": 3, "include": PARTS})
    headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
    calls = (
        lambda: api.post(f"{model.path}/trace", content=content, headers=headers),
        lambda: other.post(f"/{name}", content=content, headers=headers),
    )
    mine, theirs = (call().json() for call in calls)
    np.testing.assert_allclose(array(mine["input_gradient"]), theirs["input_gradient"], atol=1e-5)
    ours, baselines = interleaved(*calls, seconds=2, rounds=3)
    detail = f"{ours:.1f} ms; baseline {baselines:.0f} ms"
    return Row(f"REST: full trace as plain JSON, {name}", baselines / ours, "×", 10, detail=detail)


def rows() -> Iterator[Row]:
    with running_server() as server:
        yield from training(server.api)
        with baseline() as other:
            for name in ("ECE 417", "ConvNetJS", "LeNet-5", "Tiny VGG"):
                yield full_trace(server.api, other, name)

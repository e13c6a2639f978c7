"""One training step, against PyTorch on the CPU at the better of its two memory layouts."""

from collections.abc import Callable, Iterator
from itertools import product
from statistics import geometric_mean

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from cnncore import Checkpoint, Network, Settings
from cnncore.arrays import Array
from cnncore.training import train_step

from .harness import Row, interleaved
from .networks import ARCHITECTURES, twin

RATE = 1e-4
OPTIMISERS = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}
BATCHES = 8
"""Different batches in turn, so that no network can learn one by heart and get sparse gradients."""

Stepper = Callable[[], float]


def ours(network: Network, inputs: Array, labels: Array, optimiser: str) -> Stepper:
    checkpoint, settings = Checkpoint(network), Settings(optimiser, RATE)

    def step() -> float:
        nonlocal checkpoint
        turn = checkpoint.step % BATCHES
        taken = train_step(checkpoint, inputs[turn], labels[turn], settings)
        checkpoint = taken.after
        return taken.loss

    return step


def pytorchs(
    network: Network, inputs: Array, labels: Array, optimiser: str, layout: torch.memory_format
) -> Stepper:
    module = twin(network).to(memory_format=layout)
    batches = [torch.tensor(x).contiguous(memory_format=layout) for x in inputs]
    targets, turns = torch.tensor(labels), iter(range(10**9))
    updater = OPTIMISERS[optimiser](module.parameters(), lr=RATE)

    def step() -> float:
        turn = next(turns) % BATCHES
        updater.zero_grad()
        loss = torch.nn.functional.cross_entropy(module(batches[turn]), targets[turn])
        loss.backward()
        updater.step()
        return loss.item()

    return step


def compare(name: str, batch_size: int, optimiser: str) -> tuple[float, float, float]:
    """Milliseconds for us, for PyTorch on one thread, and for PyTorch on two."""
    network, rng = Network.build(ARCHITECTURES[name]), np.random.default_rng(0)
    inputs = rng.random((BATCHES, batch_size, *network.graph.input_shape), np.float32)
    case = network, inputs, rng.integers(10, size=(BATCHES, batch_size)), optimiser
    layouts = [torch.contiguous_format] + [torch.channels_last] * (inputs.ndim == 5)
    steppers = [ours(*case), *(pytorchs(*case, layout) for layout in layouts)]
    torch.set_num_threads(1)
    for _ in range(3):  # equal losses after updates mean equal gradients and optimisers too
        losses = [step() for step in steppers]
        np.testing.assert_allclose(losses, losses[0], rtol=2e-3)
    mine, *theirs = interleaved(*steppers, seconds=1.2)
    torch.set_num_threads(2)
    return mine, min(theirs), min(interleaved(*steppers[1:], seconds=0.4, rounds=3))


def rows() -> Iterator[Row]:
    ratios, against_two = [], []
    for name, batch_size, optimiser in product(ARCHITECTURES, (1, 32), OPTIMISERS):
        with threadpool_limits({"libscipy_openblas": 1}):
            mine, one, two = compare(name, batch_size, optimiser)
        ratios.append(one / mine)
        against_two.append(two / mine)
        detail = f"{mine:.2f} ms; PyTorch {one:.2f} ms, or {two:.2f} ms on two threads"
        yield Row(
            f"Step: {name}, batch {batch_size}, {optimiser}", one / mine, "×", 1, detail=detail
        )
    yield Row("Step: geometric mean", geometric_mean(ratios), "×", at_least=2)
    yield Row("Step: geometric mean, PyTorch on two threads", geometric_mean(against_two), "×")

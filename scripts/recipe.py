"""What the training recipes share: a learning-rate schedule, and writing a built-in model."""

from dataclasses import replace
from math import cos, pi
from statistics import fmean

from threadpoolctl import threadpool_limits

from cnncore import Checkpoint, Examples, Network, Settings, train
from convscope.built_in import FOLDER
from convscope.model import Card
from convscope.weights import dump_arrays

STAGES = 100


@threadpool_limits.wrap(1)
def fit(network: Network, examples: Examples, steps: int, settings: Settings) -> Network:
    """Train while the learning rate falls along half a cosine."""
    checkpoint = Checkpoint(network)
    for stage in range(STAGES):
        rate = settings.learning_rate * (1 + cos(pi * stage / STAGES)) / 2
        staged = replace(settings, learning_rate=rate)
        checkpoint, losses = train(checkpoint, examples, steps // STAGES, staged)
        if stage % 10 == 9:
            print(f"step {checkpoint.step:,}: loss {fmean(losses):.4f}", flush=True)
    return checkpoint.network


def ship(model_id: str, card: Card, network: Network) -> None:
    (FOLDER / f"{model_id}.safetensors").write_bytes(dump_arrays(network.parameters))
    text = card.model_dump_json(indent=2)
    (FOLDER / f"{model_id}.json").write_text(text + "\n", encoding="utf-8")
    print(card.about)

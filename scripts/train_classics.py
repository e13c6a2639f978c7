"""Train the lectures' networks and the Fashion-MNIST model: python scripts/train_classics.py

The settings were fixed before any of them was measured on a test split.
"""

import json

from recipe import fit, ship

from cnncore import Network, Settings, accuracy
from convscope.api.design import STARTING_POINTS
from convscope.datasets import built_in_datasets
from convscope.model import About, Card

NETWORKS = {each["id"]: each for each in json.loads(STARTING_POINTS.read_bytes())["networks"]}
SETTINGS = Settings(learning_rate=0.003, batch_size=32, weight_decay=3e-5, augmentation=0.4)
CLOTHES = {
    "title": "Clothes",
    "summary": "Tells ten kinds of clothing apart with two blocks of 3×3 convolution.",
    "model": {
        "dataset": "fashion_mnist",
        "architecture": {
            "input_shape": [1, 28, 28],
            "layers": [
                {"type": "conv", "filters": 12, "kernel": 3, "padding": "same"},
                {"type": "relu"},
                {"type": "max_pool", "name": "pool1", "kernel": 2},
                {"type": "conv", "filters": 16, "kernel": 3, "padding": "same"},
                {"type": "relu"},
                {"type": "max_pool", "name": "pool2", "kernel": 2},
                {"type": "flatten", "name": "flatten"},
                {"type": "dense", "name": "scores", "units": 10},
                {"type": "softmax", "name": "softmax"},
            ],
        },
    },
}


def train(model_id: str, start: dict, settings: Settings, limits: str) -> None:
    model = start["model"]
    dataset = built_in_datasets()[model["dataset"]]
    network = Network.build(model["architecture"], initialisation=model.get("initialisation", "he"))
    network = fit(network, dataset.examples("train"), 12_000, settings)
    measured = {f"{dataset.card.name}, test split": accuracy(network, dataset.examples("test"))}
    credit = f"Trained on {dataset.card.credit}"
    card = Card(
        name=start["title"],
        architecture=model["architecture"],
        preparation=dataset.card.preparation,
        classes=dataset.card.classes,
        dataset=dataset.id,
        about=About(summary=start["summary"], credit=credit, limits=limits, measured=measured),
    )
    ship(model_id, card, network)


if __name__ == "__main__":
    for name in ("ece417", "lenet-1989", "lenet-5"):
        caveat = "It has seen only scanned digits, so it misreads more drawings than Digits does."
        train(name, NETWORKS[name], SETTINGS, caveat)
    gentle = Settings(learning_rate=0.003, weight_decay=5e-4, augmentation=0.2)
    train("fashion", CLOTHES, gentle, "It knows filled product photos, not outline sketches.")

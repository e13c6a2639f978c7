"""Train the bicycle detector: python scripts/train_bicycles.py path/to/quickdraw10.npz

It learns from generated pictures and from people's doodles. The pictures that it is measured on,
here and in the lesson, come from other seeds and from the doodles' test split.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image
from recipe import fit, ship

from cnncore import Examples, Network, Settings, accuracy
from cnncore.classics.bicycles import SIDE, collection
from convscope.inputs.preparation import Drawing
from convscope.model import About, Card

ARCHITECTURE = {
    "input_shape": [1, SIDE, SIDE],
    "layers": [
        {"type": "conv", "filters": 8, "kernel": 5},
        {"type": "relu"},
        {"type": "max_pool", "name": "pool1", "kernel": 2},
        {"type": "conv", "filters": 12, "kernel": 5},
        {"type": "relu"},
        {"type": "max_pool", "name": "pool2", "kernel": 2},
        {"type": "conv", "filters": 16, "kernel": 4},
        {"type": "relu"},
        {"type": "max_pool", "name": "pool3", "kernel": 2},
        {"type": "flatten", "name": "flatten"},
        {"type": "dense", "name": "scores", "units": 2},
        {"type": "softmax", "name": "softmax"},
    ],
}
SETTINGS = Settings(learning_rate=0.004, weight_decay=3e-5, augmentation=0.5)
TRAINING_SEED, TEST_SEED = 1000, 1001


def doodles(file: Path, split: str) -> Examples:
    """Every bicycle, and as many drawings of other things, enlarged to the network's input."""
    with np.load(file) as archive:
        pictures, names = archive[f"x_{split}"], archive["class_names"][archive[f"y_{split}"]]
    bicycles, others = np.flatnonzero(names == "bicycle"), np.flatnonzero(names != "bicycle")
    others = np.random.default_rng(0).permutation(others)[: len(bicycles)]
    chosen = np.concatenate([bicycles, others])
    enlarged = [Image.fromarray(each).resize((SIDE, SIDE)) for each in pictures[chosen]]
    labels = (names[chosen] == "bicycle").astype(int)
    return Examples(np.array(enlarged, np.float32)[:, None] / 255, labels)


def main(doodle_file: Path) -> None:
    rng = np.random.default_rng(TRAINING_SEED)
    parts = [Examples(*collection(4000, variety, rng)) for variety in (0.3, 0.7, 1)]
    parts.append(doodles(doodle_file, "train"))
    parts.append(Examples(np.zeros((50, 1, SIDE, SIDE), np.float32), np.zeros(50, int)))
    inputs = np.concatenate([part.inputs for part in parts])
    labels = np.concatenate([part.labels for part in parts])
    facing_left = rng.random(len(inputs)) < 0.5
    inputs[facing_left] = inputs[facing_left, ..., ::-1]
    network = fit(Network.build(ARCHITECTURE), Examples(inputs, labels), 6000, SETTINGS)

    unseen = Examples(*collection(2000, 1, np.random.default_rng(TEST_SEED)))
    about = About(
        summary="Says whether a line drawing is a bicycle, with filters that nobody designed.",
        credit="Trained on generated drawings and on The Quick, Draw! Dataset (Google; CC BY 4.0).",
        limits="It knows bicycles only as line drawings seen from the side.",
        samples="doodles",
        measured={
            "Generated pictures at full variety": accuracy(network, unseen),
            "Quick, Draw! test doodles, half bicycles": accuracy(
                network, doodles(doodle_file, "test")
            ),
        },
    )
    card = Card(
        name="Bicycles",
        architecture=ARCHITECTURE,
        preparation=Drawing(fill=0.85),
        classes=["other", "bicycle"],
        about=about,
    )
    ship("bicycles", card, network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

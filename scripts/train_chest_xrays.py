"""Train the X-ray model: python scripts/train_chest_xrays.py path/to/pneumoniamnist.npz"""

import sys
from pathlib import Path

import numpy as np
from gallery_recipe import (
    block,
    crop_at_random,
    for_showing,
    head,
    part,
    pictures,
    pool,
    read_archive,
    varied,
)
from recipe import fit, ship

from cnncore import Examples, Network, Settings, accuracy
from cnncore.arrays import Array
from cnncore.warp import jitter
from convscope.inputs.preparation import Photo
from convscope.model import About, Card

ARCHITECTURE = {
    "input_shape": [1, 28, 28],
    "layers": [
        *block(8, padding="same"),
        pool(1),
        *block(16, padding="same"),
        pool(2),
        *block(16, padding="same"),
        *head(2, dropout=0.4),
    ],
}
SETTINGS = Settings(learning_rate=0.003, weight_decay=5e-4)


def vary(batch: Array, rng: np.random.Generator) -> Array:
    """Another machine or technician would frame and expose the same chest differently."""
    contrast, gamma = np.exp(rng.uniform(-0.35, 0.35, (2, len(batch), 1, 1, 1)))
    brightness = rng.uniform(-0.12, 0.12, contrast.shape)
    exposed = ((batch**gamma - 0.5) * contrast + 0.5 + brightness).clip(0, 1)
    framed = np.pad(exposed, [(0, 0), (0, 0), (6, 6), (6, 6)], "edge").astype(np.float32)
    return crop_at_random(jitter(framed, rng, 0.8)[..., 6:-6, 6:-6], rng, margin=1)


def balanced(examples: Examples) -> Examples:
    """Three in four are pneumonia. Repeating the others stops the network from betting on that."""
    repeats = np.rint(np.bincount(examples.labels).max() / np.bincount(examples.labels))
    return part(examples, np.arange(len(examples)).repeat(repeats.astype(int)[examples.labels]))


def main(file: Path) -> None:
    data = read_archive(file)
    training, test = balanced(pictures(data, "train")), pictures(data, "test")
    examples = varied(training.inputs, training.labels, vary)
    network = for_showing(fit(Network.build(ARCHITECTURE), examples, 6000, SETTINGS))
    print(f"validation: {accuracy(network, pictures(data, 'val')):.3f}")
    about = About(
        application="Chest X-rays",
        summary="Sorts children's chest X-rays into normal and pneumonia. Grad-CAM shows where it looks.",
        credit="Trained on PneumoniaMNIST, from MedMNIST v2 (Yang and others, 2023), made from "
        "X-rays by Kermany and others, 2018 (CC BY 4.0).",
        limits="It sees 28×28 pixels, from one collection of children's X-rays. Always answering "
        f"pneumonia would score {test.labels.mean():.1%}.",
        measured={
            "PneumoniaMNIST test split": accuracy(network, test),
            "Its pneumonia cases": accuracy(network, part(test, test.labels == 1)),
            "Its normal cases": accuracy(network, part(test, test.labels == 0)),
        },
        published="https://medmnist.com",
        warning="For teaching only. Not for clinical use.",
        attribution="grad-cam",
    )
    card = Card(
        name="Chest X-rays (not for clinical use)",
        architecture=network.graph.to_dict(),
        preparation=Photo(),
        classes=data["class_names"].tolist(),
        about=about,
    )
    ship("chest-xrays", card, network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

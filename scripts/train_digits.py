"""Train the default model: python scripts/train_digits.py path/to/pendigits.npz

The settings were chosen on 10,000 of MNIST's training images and six of the training writers.
MNIST's test split and the held-out writers are only ever measured.
"""

import sys
from pathlib import Path

import numpy as np
from pen_digits import HELD_OUT_WRITERS, pad_examples
from recipe import fit, ship

from cnncore import Examples, Network, Settings, accuracy
from convscope.datasets import built_in_datasets
from convscope.model import About, Card

ARCHITECTURE = {
    "input_shape": [1, 28, 28],
    "layers": [
        {"type": "conv", "filters": 8, "kernel": 5},
        {"type": "relu"},
        {"type": "max_pool", "name": "pool1", "kernel": 2},
        {"type": "conv", "filters": 16, "kernel": 5},
        {"type": "relu"},
        {"type": "max_pool", "name": "pool2", "kernel": 2},
        {"type": "flatten", "name": "flatten"},
        {"type": "dense", "name": "scores", "units": 10},
        {"type": "softmax", "name": "softmax"},
    ],
}
SETTINGS = Settings(learning_rate=0.005, batch_size=64, weight_decay=3e-5, augmentation=0.6)


def main(pen_file: Path) -> None:
    mnist = built_in_datasets()["mnist"]
    training_writers = set(range(1, 31)) - set(HELD_OUT_WRITERS)
    # Blank inputs with every label teach the network to have no opinion about an empty pad.
    blanks = Examples(np.zeros((200, 1, 28, 28), np.uint8), np.arange(200) % 10)
    parts = [mnist.examples("train"), pad_examples(pen_file, training_writers, 5, seed=0), blanks]
    examples = Examples(
        np.concatenate([part.inputs for part in parts]),
        np.concatenate([part.labels for part in parts]),
    )
    network = fit(Network.build(ARCHITECTURE), examples, 60_000, SETTINGS)

    unseen = pad_examples(pen_file, HELD_OUT_WRITERS, 4, seed=1)
    about = About(
        summary="Reads one handwritten digit with two blocks of convolution, ReLU and pooling.",
        credit="Trained on MNIST (LeCun, Cortes and Burges; CC BY-SA 3.0) and on Pen-Based "
        "Recognition of Handwritten Digits (Alpaydin and Alimoglu, UCI; CC BY 4.0).",
        limits="It takes whatever it is shown for a digit, and reads only one at a time.",
        measured={
            "MNIST test split": accuracy(network, mnist.examples("test")),
            "Pad drawings by six unseen writers": accuracy(network, unseen),
        },
    )
    card = Card(
        name="Digits",
        architecture=ARCHITECTURE,
        preparation=mnist.card.preparation,
        classes=mnist.card.classes,
        dataset=mnist.id,
        about=about,
    )
    ship("digits", card, network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Train the flowers model: python scripts/train_flowers.py path/to/flowers32.npz"""

import sys
from pathlib import Path

import numpy as np
from gallery_recipe import (
    block,
    crop_at_random,
    for_showing,
    head,
    hold_out,
    mirror_half,
    pictures,
    pool,
    read_archive,
    varied,
)
from recipe import fit, ship

from cnncore import Network, Settings, accuracy
from cnncore.arrays import Array
from convscope.inputs.preparation import Photo
from convscope.model import About, Card

ARCHITECTURE = {
    "input_shape": [3, 32, 32],
    "layers": [
        *block(12),
        *block(16),
        pool(1),
        *block(32, padding="same"),
        pool(2),
        *block(32, padding="same"),
        *block(32, padding="same"),
        {"type": "global_avg_pool", "name": "mean"},
        *head(5, dropout=0.1),
    ],
}
SETTINGS = Settings(learning_rate=0.004, weight_decay=5e-4)


def vary(batch: Array, rng: np.random.Generator) -> Array:
    exposure = rng.uniform(0.85, 1.15, (len(batch), 1, 1, 1))
    return np.minimum(crop_at_random(mirror_half(batch, rng), rng, margin=3) * exposure, 1)


def main(file: Path) -> None:
    data = read_archive(file)
    training, validation = hold_out(pictures(data, "train"), 250)
    examples = varied(training.inputs, training.labels, vary)
    network = for_showing(fit(Network.build(ARCHITECTURE), examples, 6000, SETTINGS))
    print(f"validation: {accuracy(network, validation):.3f}")
    about = About(
        application="Photos",
        summary="Tells five flowers apart by colour and shape, in the style of Tiny VGG.",
        credit="Trained on TensorFlow's flower photos, by the Flickr photographers named in that "
        "set's LICENSE.txt (CC BY 2.0), cropped and resized.",
        limits="It sees 32×32 pixels, and takes anything at all for one of its five flowers.",
        measured={"500 held-out photos": accuracy(network, pictures(data, "test"))},
        published="https://www.tensorflow.org/datasets/catalog/tf_flowers",
        samples="flowers",
    )
    card = Card(
        name="Flowers",
        architecture=network.graph.to_dict(),
        preparation=Photo(),
        classes=data["class_names"].tolist(),
        about=about,
    )
    ship("flowers", card, network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

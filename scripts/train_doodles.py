"""Train the doodles model: python scripts/train_doodles.py path/to/quickdraw10.npz"""

import sys
from pathlib import Path

import numpy as np
from gallery_recipe import (
    block,
    for_showing,
    head,
    hold_out,
    mirror_half,
    pictures,
    pool,
    read_archive,
    varied,
)
from PIL import Image, ImageFilter
from recipe import fit, ship

from cnncore import Examples, Network, Settings, accuracy
from convscope.inputs.preparation import Drawing
from convscope.model import About, Card

SHAPE = (1, 28, 28)
ARCHITECTURE = {
    "input_shape": SHAPE,
    "layers": [
        *block(12, 5),
        pool(1),
        *block(24, padding="same"),
        pool(2),
        *block(32),
        *head(10, dropout=0.25),
    ],
}
SETTINGS = Settings(learning_rate=0.004, batch_size=48, weight_decay=1e-4, augmentation=0.5)
PREPARATION = Drawing(fill=24 / 28)
PAD = 84


def through_the_pad(examples: Examples, pens: tuple[int, ...]) -> Examples:
    """Enlarge each bitmap, widen its strokes by one of the pens, and prepare it as the server does."""
    inputs = []
    for index, (bitmap,) in enumerate(examples.inputs):
        ink = Image.fromarray(bitmap).resize((PAD, PAD), Image.Resampling.BICUBIC)
        if (pen := pens[index % len(pens)]) > 1:
            ink = ink.filter(ImageFilter.MaxFilter(pen))
        pad = Image.new("RGBA", ink.size, "white")
        pad.putalpha(ink.point(lambda level: min(255, max(0, 3 * (level - 60)))))
        inputs.append(PREPARATION.from_picture(pad, SHAPE, centre=True).values)
    return Examples(np.rint(np.array(inputs) * 255).astype(np.uint8), examples.labels)


def main(file: Path) -> None:
    data = read_archive(file)
    training, validation = hold_out(pictures(data, "train"), 1500)
    inputs = np.concatenate([training.inputs, through_the_pad(training, (1, 1, 3, 3, 5)).inputs])
    examples = varied(inputs, np.tile(training.labels, 2), mirror_half)
    network = for_showing(fit(Network.build(ARCHITECTURE), examples, 12_000, SETTINGS))
    print(f"validation: {accuracy(network, validation):.3f}")
    test = pictures(data, "test")
    about = About(
        summary="Recognises ten kinds of doodle, the lecture's bicycle among them.",
        credit="Trained on The Quick, Draw! Dataset, by Google and the game's players (CC BY 4.0).",
        limits="It takes any drawing for one of its ten kinds, and expects outlines, not shading.",
        measured={
            "5,000 held-out doodles": accuracy(network, test),
            "The same, enlarged and prepared as pad drawings": accuracy(
                network, through_the_pad(test, (1, 3))
            ),
        },
        published="https://github.com/googlecreativelab/quickdraw-dataset",
        samples="doodles",
    )
    card = Card(
        name="Doodles",
        architecture=network.graph.to_dict(),
        preparation=PREPARATION,
        classes=data["class_names"].tolist(),
        about=about,
    )
    ship("doodles", card, network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

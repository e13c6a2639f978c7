"""Train the sentences model: python scripts/train_sentences.py path/to/sentiment_sentences.npz

The settings were chosen by five-fold cross-validation within the training split.
"""

import sys
from pathlib import Path

import numpy as np
from gallery_recipe import for_showing, head, read_archive, varied
from recipe import fit, ship

from cnncore import Examples, Network, Settings, accuracy
from cnncore.arrays import Array
from convscope.inputs import text
from convscope.inputs.preparation import Text
from convscope.model import About, Card

SHAPE = (1, 32)
STEM, FORGETTING = 6, 0.3
CHANNELS, FILTERS, DROPOUT, STEPS = 16, 24, 0.4, 1500
SETTINGS = Settings(learning_rate=0.001, weight_decay=1e-5)


def forget_words(batch: Array, rng: np.random.Generator) -> Array:
    """Hiding some words teaches what an unknown one is worth, and not to lean on any single one."""
    hidden = (rng.random(batch.shape) < FORGETTING) & (batch != text.NOTHING)
    return np.where(hidden, text.UNKNOWN, batch)


def numbered(preparation: Text, sentences: Array, labels: Array) -> Examples:
    return Examples(np.array([preparation.from_text(s, SHAPE).values for s in sentences]), labels)


def trained_on(sentences: Array, labels: Array) -> tuple[Network, Text]:
    stems = {word[:STEM] for sentence in sentences for word in text.split_words(sentence)}
    preparation = Text(vocabulary=sorted(stems), stem=STEM)
    words = text.FIRST_WORD + len(preparation.vocabulary)
    layers = [
        {"type": "embedding", "name": "embed", "words": words, "channels": CHANNELS},
        {"type": "dropout", "rate": DROPOUT},
        {"type": "conv", "name": "conv", "filters": FILTERS, "kernel": 3, "padding": "same"},
        {"type": "relu", "name": "relu"},
        {"type": "global_max_pool", "name": "peak"},
        *head(2, DROPOUT),
    ]
    examples = varied(numbered(preparation, sentences, labels).inputs, labels, forget_words)
    network = Network.build({"input_shape": SHAPE, "layers": layers})
    return for_showing(fit(network, examples, STEPS, SETTINGS)), preparation


def main(file: Path) -> None:
    data = read_archive(file)
    network, preparation = trained_on(data["x_train"], data["y_train"])
    test = numbered(preparation, data["x_test"], data["y_test"])
    about = About(
        application="Language",
        summary="Judges whether a review is positive. Each filter reads three words at a time and "
        "keeps its best match.",
        credit="Trained on Sentiment Labelled Sentences (Kotzias, UCI; CC BY 4.0).",
        limits=f"It reads the first {SHAPE[1]} words, knows only the English of film, phone and "
        "restaurant reviews, and misses irony.",
        measured={"600 held-out sentences": accuracy(network, test)},
        published="https://doi.org/10.24432/C57604",
        samples="sentences",
    )
    card = Card(
        name="Sentences",
        architecture=network.graph.to_dict(),
        preparation=preparation,
        classes=data["class_names"].tolist(),
        about=about,
    )
    ship("sentences", card, network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Train the spoken digits model: python scripts/train_speech.py path/to/fsdd.npz

A second network is trained without one of the speakers, only to measure how a new voice fares.
"""

import sys
from pathlib import Path

import numpy as np
from gallery_recipe import block, for_showing, head, hold_out, part, pool, read_archive, varied
from recipe import fit, ship

from cnncore import Examples, Network, Settings, accuracy
from cnncore.arrays import Array
from convscope.inputs import sound
from convscope.inputs.preparation import Sound
from convscope.model import About, Card

SHAPE = (24, 48)
ARCHITECTURE = {
    "input_shape": SHAPE,
    "layers": [
        *block(24, 5, padding="same"),
        pool(1),
        *block(32, 5, padding="same"),
        pool(2),
        *block(32, 5, padding="same"),
        {"type": "global_max_pool", "name": "peak"},
        *head(10, dropout=0.1),
    ],
}
SETTINGS = Settings(learning_rate=0.004, weight_decay=2e-4)
RETELLINGS = 8
LEFT_OUT = "theo"


def retold(wave: Array, rng: np.random.Generator) -> Array:
    """The same word from a larger or smaller throat, in a room that may be noisy."""
    spoken = sound.resample(wave, round(len(wave) * rng.uniform(0.8, 1.2)))
    room = np.pad(spoken, sound.RATE // 2)
    hiss = 10 ** rng.uniform(-4.5, -1.7) * np.abs(spoken).max()
    return room + rng.normal(0, hiss, len(room))


def vary(batch: Array, rng: np.random.Generator) -> Array:
    """Another microphone favours other pitches, and another speaker takes more or less time."""
    count, bands, moments = batch.shape
    ripples = np.cos(np.outer(np.arange(4), np.linspace(0, np.pi, bands)))
    coloured = batch + (rng.normal(0, 0.06, (count, 4)) @ ripples)[..., None] * (batch > 0)
    pace, shift = np.exp(rng.uniform(-0.25, 0.25, (count, 1))), rng.uniform(-3, 3, (count, 1))
    times = np.rint((np.arange(moments) - moments / 2) * pace + moments / 2 + shift).astype(int)
    return np.take_along_axis(coloured, times.clip(0, moments - 1)[:, None], axis=2).clip(0, 1)


def recordings(data: dict[str, Array], split: str) -> Examples:
    waves = np.empty(len(data[f"y_{split}"]), object)
    waves[:] = [
        x[:n] / 2**15 for x, n in zip(data[f"x_{split}"], data[f"length_{split}"], strict=True)
    ]
    return Examples(waves, data[f"y_{split}"])


def heard(examples: Examples, retellings: int = 0) -> Examples:
    rng = np.random.default_rng(0)
    waves = [
        *examples.inputs,
        *(retold(wave, rng) for wave in np.tile(examples.inputs, retellings)),
    ]
    inputs = np.array([Sound().from_wave(wave, SHAPE).values for wave in waves])
    return Examples(inputs, np.tile(examples.labels, 1 + retellings))


def trained_on(examples: Examples) -> Network:
    spectrograms = heard(examples, RETELLINGS)
    examples = varied(spectrograms.inputs, spectrograms.labels, vary)
    return for_showing(fit(Network.build(ARCHITECTURE), examples, 12_000, SETTINGS))


def main(file: Path) -> None:
    data = read_archive(file)
    everyone = recordings(data, "train")
    training, validation = hold_out(everyone, 200)
    network = trained_on(training)
    print(f"validation: {accuracy(network, heard(validation)):.3f}")
    is_stranger = data["speaker_train"] == LEFT_OUT
    without_stranger = trained_on(part(everyone, ~is_stranger))
    about = About(
        application="Speech",
        summary="Hears one spoken digit. Its filters slide along time, over all pitches at once.",
        credit="Trained on the Free Spoken Digit Dataset, by Zohar Jackson and contributors "
        "(CC BY-SA 4.0).",
        limits="It learned from six men speaking English, and takes any sound for a digit.",
        measured={
            "Test split, by the same six speakers": accuracy(
                network, heard(recordings(data, "test"))
            ),
            "A speaker left out of training, in a second run": accuracy(
                without_stranger, heard(part(everyone, is_stranger))
            ),
        },
        published="https://github.com/Jakobovski/free-spoken-digit-dataset",
        samples="spoken-digits",
    )
    card = Card(
        name="Spoken digits",
        architecture=network.graph.to_dict(),
        preparation=Sound(),
        classes=data["class_names"].tolist(),
        about=about,
    )
    ship("speech", card, network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

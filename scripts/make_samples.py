"""Make the gallery's sample inputs: python scripts/make_samples.py (needs the program espeak-ng)

The data sets behind these models do not ship with convscope, so their samples are generated.
None was trained on, and none was kept or dropped for how a model answers it.
"""

import subprocess
from math import cos, sin, tau
from pathlib import Path

import numpy as np
import soundfile
from pen_digits import draw_on_pad
from PIL import Image, ImageDraw, ImageFilter

from convscope.gallery.samples import FOLDER
from convscope.inputs import sound

Stroke = list[tuple[float, float]]


def oval(x: float, y: float, wide: float, tall: float, start: float = 0, end: float = 1) -> Stroke:
    angles = tau * np.linspace(start, end, 24)
    return [(x + wide * cos(angle), y + tall * sin(angle)) for angle in angles]


def around(x: float, y: float, radius: float, count: int) -> Stroke:
    return [
        (x + radius * cos(tau * n / count), y + radius * sin(tau * n / count)) for n in range(count)
    ]


DOODLES: dict[str, list[Stroke]] = {
    "airplane": [
        [(5, 30), (18, 44), (80, 44), (97, 52), (82, 60), (8, 60), (5, 30)],
        [(42, 44), (34, 18), (46, 18), (62, 44)],
        [(42, 60), (34, 84), (46, 84), (62, 60)],
    ],
    "apple": [oval(50, 60, 34, 32), [(50, 34), (51, 18), (57, 6)], oval(67, 16, 12, 5)],
    "banana": [
        oval(62, 30, 52, 56, 0.17, 0.56),
        [(14, 9), (24, 8), (30, 36), (50, 60), (88, 68), (87, 79)],
    ],
    "bicycle": [
        oval(20, 66, 17, 17),
        oval(80, 66, 17, 17),
        [(20, 66), (36, 40), (70, 40), (80, 66)],
        [(70, 40), (67, 24), (78, 22)],
        [(36, 40), (35, 30), (27, 30), (43, 30)],
    ],
    "book": [
        [(50, 28), (8, 18), (8, 76), (50, 86), (92, 76), (92, 18), (50, 28), (50, 86)],
        *([(x, y), (x + 22, y)] for x in (18, 60) for y in (42, 60)),
    ],
    "cat": [
        oval(50, 56, 30, 27),
        [(26, 40), (27, 12), (44, 30)],
        [(56, 30), (73, 12), (74, 40)],
        *([(50 + side * 14, 62), (50 + side * 46, y)] for side in (-1, 1) for y in (54, 72)),
        *(oval(x, 50, 1, 1) for x in (40, 60)),
    ],
    "eye": [
        oval(50, 66, 52, 40, 0.57, 0.93),
        oval(50, 32, 52, 40, 0.07, 0.43),
        oval(50, 49, 16, 16),
        oval(50, 49, 3, 3),
    ],
    "fish": [oval(40, 50, 34, 20), [(74, 50), (96, 30), (96, 70), (74, 50)], oval(22, 46, 1, 1)],
    "flower": [
        oval(50, 34, 7, 7),
        *(oval(x, y, 10, 10) for x, y in around(50, 34, 18, 5)),
        [(50, 60), (50, 98)],
    ],
    "house": [
        [(18, 44), (18, 92), (82, 92), (82, 44), (50, 10), (18, 44), (82, 44)],
        [(42, 92), (42, 66), (58, 66), (58, 92)],
    ],
}

# The petals' colour, how many there are, their width, and the colour and radius of the middle.
FLOWERS = {
    "daisy": ("#f6f4ee", 17, 17, "#e8b417", 24),
    "dandelion": ("#f5cf12", 70, 5, "#eab308", 20),
    "rose": ("#c81e45", 7, 62, "#8f1230", 26),
    "sunflower": ("#f7b80c", 21, 22, "#3b2410", 46),
}
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def doodle(strokes: list[Stroke]) -> Image.Image:
    paths = [np.array(stroke, float) for stroke in strokes]
    return draw_on_pad(paths, np.random.default_rng(0), size=0.85, pen_width=0.055)


def flower(petal: str, count: int, width: int, middle: str, radius: int) -> Image.Image:
    rng = np.random.default_rng(count)
    leaves = (rng.uniform(0.3, 1, (9, 9, 1)) * [70, 115, 50]).astype(np.uint8)
    picture = Image.fromarray(leaves).resize((256, 256), Image.Resampling.BICUBIC)
    for turn in rng.permutation(count):
        sheet = Image.new("RGBA", picture.size)
        outline = (128, 128 - width / 2, rng.uniform(218, 236), 128 + width / 2)
        ImageDraw.Draw(sheet).ellipse(outline, petal, outline="#0003")
        turned = sheet.rotate(360 * turn / count, Image.Resampling.BICUBIC)
        picture.paste(turned, mask=turned)
    ImageDraw.Draw(picture).circle((128, 128), radius, middle)
    return picture.filter(ImageFilter.GaussianBlur(0.8))


def spoken(word: str) -> np.ndarray:
    command = ["espeak-ng", "-v", "en-us", "-s", "150", "--stdout", word]
    return sound.read_sound(subprocess.run(command, capture_output=True, check=True).stdout)


def place(sample_set: str, name: str) -> Path:
    (FOLDER / sample_set).mkdir(exist_ok=True)
    return FOLDER / sample_set / name


def main() -> None:
    for name, strokes in DOODLES.items():
        doodle(strokes).save(place("doodles", f"{name}.png"), optimize=True)
    for name, looks in FLOWERS.items():
        flower(*looks).save(place("flowers", f"{name}.jpg"), quality=85)
    for digit, word in enumerate(DIGITS):
        soundfile.write(place("spoken-digits", f"{digit}.wav"), spoken(word), sound.RATE)


if __name__ == "__main__":
    main()

"""Uploads as people really make them."""

import numpy as np
import png
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw, ImageOps

from cnncore import accuracy
from convscope.built_in import built_in_models
from convscope.inputs.images import open_picture
from scripts import pen_digits
from tests.app.calls import array, create, encoded, ok, refused, saved, trace

FOUR = [[(0.6, 0), (0, 0.65), (0.8, 0.65)], [(0.6, 0), (0.6, 1)]]


def four(size=(280, 280), box=(70, 40, 200), width=18):
    """A mask of the digit 4 whose top left corner and height are `box`."""
    mask, (left, top, height) = Image.new("L", size), box
    for stroke in FOUR:
        points = [(left + x * height, top + y * height) for x, y in stroke]
        ImageDraw.Draw(mask).line(points, 255, width, "curve")
    return mask


def inked(ink, paper, mask=None):
    mask = mask or four()
    return Image.composite(
        Image.new("RGBA", mask.size, ink), Image.new("RGBA", mask.size, paper), mask
    )


def photographed():
    """Blue pen on grey paper, in uneven light, with grain."""
    pixels = np.asarray(inked((40, 50, 120), (170, 168, 160), four(width=5)).convert("RGB"), float)
    light = np.linspace(0.55, 1.2, 280)[:, None, None] * np.linspace(0.9, 1.1, 280)[:, None]
    grain = np.random.default_rng(0).normal(0, 5, pixels.shape)
    return Image.fromarray((pixels * light + grain).clip(0, 255).astype(np.uint8))


def on_a_card():
    sheet = Image.new("RGBA", (500, 500))
    sheet.paste(inked("black", "white"), (100, 100))
    return sheet


def upload(api, file, model="digits", **options):
    headers = {"Content-Type": "image/png"}
    return api.post(f"/models/{model}/trace", content=file, headers=headers, params=options)


@pytest.fixture(scope="module")
def colour_model(api):
    return ok(create(api, [3, 32, 32], {"type": "relu"}))["id"]


SAME_FOUR = {
    "white on black": lambda: saved(four()),
    "black on transparent": lambda: saved(inked("black", (0, 0, 0, 0))),
    "white on transparent": lambda: saved(inked("white", (255, 255, 255, 0))),
    "yellow on white": lambda: saved(inked("yellow", "white")),
    "red on green": lambda: saved(inked((200, 0, 0), (0, 102, 0))),
    "pencil": lambda: saved(inked("#999", "#ccc")),
    "palette": lambda: saved(inked("black", "white").convert("P")),
    "1-bit": lambda: saved(ImageOps.invert(four()).convert("1")),
    "16-bit": lambda: saved(Image.fromarray(60_000 - np.asarray(four(), np.uint16) * 200)),
    "CMYK": lambda: saved(inked("black", "white").convert("CMYK"), "JPEG", quality=95),
    "WebP": lambda: saved(inked("black", "white"), "WEBP"),
    "a card with a transparent margin": lambda: saved(on_a_card()),
    "wide": lambda: saved(four((900, 280), (600, 40, 200))),
}


@pytest.mark.parametrize("kind", SAME_FOUR)
def test_the_same_picture_gives_the_same_input(api, kind):
    plain = trace(api, image=encoded(saved(inked("black", "white"))))
    answer = ok(upload(api, SAME_FOUR[kind]()))
    assert_allclose(array(answer["input"]), array(plain["input"]), atol=0.15)
    assert answer["prediction"]["label"] == "4"


HARD_FOURS = {
    "photographed": lambda: saved(photographed(), "JPEG"),
    "small in a corner": lambda: saved(four(box=(245, 3, 36), width=3)),
    "hair-thin": lambda: saved(four((900, 900), (100, 50, 800), width=1)),
    "hair-thin in 12 megapixels": lambda: saved(four((4000, 3000), (900, 300, 2400), width=1)),
    "smaller than the input": lambda: saved(four().reduce(20)),
}


@pytest.mark.parametrize("kind", HARD_FOURS)
def test_hard_pictures_are_read(api, kind):
    answer = ok(upload(api, HARD_FOURS[kind]()))
    assert answer["prediction"]["label"] == "4"
    assert array(answer["input"]).max() > 0.8


@pytest.mark.parametrize("paper", ["white", "black", (0, 0, 0, 0)])
def test_an_empty_picture_is_really_empty(api, paper):
    assert not array(ok(upload(api, saved(Image.new("RGBA", (50, 40), paper))))["input"]).any()


@pytest.mark.parametrize("centre", [True, False])
@pytest.mark.parametrize("transform", [None, {"degrees": 30, "scale": 0.8, "right": 2}])
def test_the_placement_leads_back_to_the_ink(api, centre, transform):
    picture = four((400, 240), (200, 30, 150))
    answer = trace(api, image=encoded(saved(picture)), centre=centre, transform=transform)

    def centre_of_mass(ink):
        return (np.indices(ink.shape) + 0.5)[::-1].reshape(2, -1) @ ink.ravel() / ink.sum()

    found = np.dot(answer["placement"], [*centre_of_mass(array(answer["input"])[0]), 1])
    assert_allclose(found * picture.size, centre_of_mass(np.asarray(picture, float)), atol=1.5)


def test_without_centring_the_digit_stays_where_it_was_drawn(api):
    answer = ok(upload(api, saved(four(box=(10, 10, 100))), centre="false", layers="conv1,pool1"))
    assert not array(answer["input"])[0, 14:].any()
    assert [layer["name"] for layer in answer["layers"]] == ["conv1", "pool1"]


def test_a_photo_is_cropped_and_not_squeezed_or_transposed(api, colour_model):
    picture = Image.new("L", (300, 100))
    picture.paste(255, (125, 0, 175, 50))
    x = array(ok(upload(api, saved(picture), colour_model))["input"])
    expected = np.zeros((3, 32, 32), bool)
    expected[:, :16, 8:24] = True
    assert_array_equal(x > 0.5, expected)


@pytest.mark.parametrize("ink", ["black", "white"])
def test_strokes_on_a_transparent_photo_survive(api, colour_model, ink):
    answer = ok(upload(api, saved(inked(ink, (0, 0, 0, 0))), colour_model))
    assert np.ptp(array(answer["input"])) > 0.9


def test_too_many_pixels_are_refused(api):
    assert "64,000,000 pixels" in refused(upload(api, saved(Image.new("1", (9000, 9000)))))


def test_a_cut_off_file_is_refused(api):
    assert "damaged" in refused(upload(api, saved(photographed())[:2000]))


def test_every_pngsuite_file_matches_an_independent_decoder(api, outside_data):
    files = sorted((outside_data / "files/pngsuite").glob("*.png"))
    assert len(files) > 150
    for file in files:
        reader = png.Reader(bytes=file.read_bytes())
        reader.preamble()
        reader.sbit = None  # keep the stored values rather than only their significant bits
        width, height, rows, info = reader.asRGBA()
        expected = np.array([list(row) for row in rows]).reshape(height, width, 4)
        pixels = np.asarray(open_picture(file.read_bytes()))
        assert_allclose(
            pixels, expected * (255 / (2 ** info["bitdepth"] - 1)), atol=1, err_msg=file.name
        )
        ok(upload(api, file.read_bytes()))


@pytest.mark.parametrize("scene", ["Landscape", "Portrait"])
def test_every_exif_orientation_comes_out_upright(api, outside_data, colour_model, scene):
    files = [outside_data / f"files/exif/{scene}_{number}.jpg" for number in range(9)]
    inputs = [array(ok(upload(api, file.read_bytes(), colour_model))["input"]) for file in files]
    assert all(np.abs(x - inputs[1]).mean() < 0.01 for x in inputs)  # each shows its own number
    assert np.abs(inputs[1][..., ::-1] - inputs[1]).mean() > 0.05


def test_digits_reads_98_percent_from_unseen_writers(outside_data):
    file = outside_data / "data/reference/pendigits.npz"
    drawings = pen_digits.pad_examples(file, pen_digits.HELD_OUT_WRITERS, copies=1, seed=7)
    assert accuracy(built_in_models()["digits"].network, drawings) >= 0.98

"""What a visitor does, and what they see."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
FOUR = [[(0.55, 0.15), (0.25, 0.6), (0.75, 0.6)], [(0.6, 0.2), (0.6, 0.85)]]
ONE = [[(0.5, 0.15), (0.5, 0.85)]]
ZERO = [[(0.5 + 0.22 * np.sin(t), 0.5 - 0.33 * np.cos(t)) for t in np.linspace(0, 6.3, 14)]]


def on_pad(page, stroke, pad="[data-testid=pad]"):
    box = page.locator(pad).bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in stroke]


def draw(page, strokes, *, lift=True, **where):
    for stroke in strokes:
        first, *rest = on_pad(page, stroke, **where)
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point, steps=2)
        if lift:
            page.mouse.up()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def maps_of(page, layer):
    return page.locator(f'[data-layer="{layer}"] .maps')


def pixels(canvas):
    file = b64decode(canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2])
    return np.asarray(Image.open(BytesIO(file)).convert("RGBA"))


def until(page, condition):
    """Wait for something that Playwright cannot, such as a canvas's pixels."""
    for _ in range(300):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("the page never reached the expected state")


def last_number(text):
    return float(re.findall(r"-?\d[\d.]*(?:e-?\d+)?", text.replace("−", "-"))[-1])


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []

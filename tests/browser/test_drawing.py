"""Giving the network an input."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.calls import saved
from tests.app.test_images import inked
from tests.browser.actions import (
    FOUR,
    ONE,
    PHONE,
    ZERO,
    draw,
    maps_of,
    on_pad,
    pixels,
    press,
    until,
)
from tests.live_server import LiveServer


def expect_prediction(page, label):
    expect(page.get_by_test_id("prediction")).to_have_text(label)


def test_every_layer_responds_before_the_pen_lifts(page):
    layers = ["input", "conv1", "relu1", "pool1", "conv2", "relu2", "pool2", "flatten", "scores"]
    before = {layer: pixels(maps_of(page, layer)) for layer in layers}
    draw(page, ZERO, lift=False)
    expect_prediction(page, "0")
    assert all((pixels(maps_of(page, layer)) != before[layer]).any() for layer in layers)


def test_clear_undo_and_the_eraser(page):
    draw(page, FOUR)
    expect_prediction(page, "4")
    with page.expect_response(lambda r: r.url.endswith("/trace") and r.json().get("blank")):
        press(page, "Clear")
    expect_prediction(page, "–")
    press(page, "Undo")
    expect_prediction(page, "4")
    press(page, "Clear")
    draw(page, ONE)
    expect_prediction(page, "1")
    press(page, "Eraser")
    draw(page, ONE)
    expect_prediction(page, "–")


def test_a_stroke_ends_when_the_pointer_is_released_outside(page):
    draw(page, [[(0.5, 0.2), (0.5, 1.4)]])
    ink = pixels(page.get_by_test_id("pad"))
    page.mouse.move(*on_pad(page, [(0.1, 0.1)])[0], steps=4)
    assert ink.any()
    assert (pixels(page.get_by_test_id("pad")) == ink).all()


def test_a_finger_draws_without_scrolling(visit):
    page = visit(**PHONE)
    expect_prediction(page, "7")
    device = page.context.new_cdp_session(page)
    points = on_pad(page, [(0.5, y) for y in np.linspace(0.9, 0.1, 8)])
    for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * 7, points, strict=True):
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect_prediction(page, "1")
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]


def test_centring_can_be_switched_off(page):
    draw(page, [[(0.1 + x / 4, y / 4) for x, y in stroke] for stroke in ZERO])

    def ink_in_lower_half():
        prepared = pixels(maps_of(page, "input"))
        return (prepared[len(prepared) // 2 : -6, 6:-6, :3].min(axis=2) > 200).any()

    until(page, ink_in_lower_half)
    page.get_by_label("Crop and centre the ink").uncheck()
    until(page, lambda: not ink_in_lower_half())


def test_samples_and_the_file_button(page):
    press(page, "Sample 1: 2")
    expect_prediction(page, "2")
    with page.expect_file_chooser() as chooser:
        press(page, "Upload")
    chooser.value.set_files(
        {"name": "4.png", "mimeType": "image/png", "buffer": saved(inked("blue", "white"))}
    )
    expect_prediction(page, "4")


@pytest.mark.parametrize(
    "event",
    [
        "new DragEvent('drop', {dataTransfer})",
        "new ClipboardEvent('paste', {clipboardData: dataTransfer})",
    ],
)
def test_drop_and_paste(page, event):
    script = f"""bytes => {{
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "4.png", {{type: "image/png"}}));
        dispatchEvent({event});
    }}"""
    page.evaluate(script, list(saved(inked("black", (0, 0, 0, 0)))))
    expect_prediction(page, "4")


def test_a_file_that_is_no_picture_is_explained_and_replaces_nothing(visit):
    page = visit(allow=["422"])
    expect_prediction(page, "7")
    page.locator("#upload-file").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": b"words"}
    )
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    expect_prediction(page, "7")


def test_reload_and_back_restore_the_drawing(page):
    draw(page, FOUR)
    until(page, lambda: "sample" not in page.url and page.evaluate("history.state.source.drawn"))
    page.wait_for_timeout(400)
    page.reload()
    expect_prediction(page, "4")
    press(page, "Sample 1: 2")
    until(page, lambda: "sample=mnist,test,1" in page.url)
    page.go_back()
    expect_prediction(page, "4")


def test_the_page_reconnects_and_catches_up(visit, tmp_path):
    first = LiveServer(tmp_path)
    page = visit(at=first.url, allow=["net::ERR_"])
    expect_prediction(page, "7")
    first.stop(kill=True)
    draw(page, FOUR)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    with LiveServer(tmp_path, port=first.port):
        expect_prediction(page, "4")
        expect(page.get_by_role("alert")).to_be_empty()
        page.close()

"""Each of the gallery's kinds of input, as a visitor uses it."""

import re
from base64 import b64encode

import numpy as np
import pytest
from playwright.sync_api import expect

from convscope.gallery.samples import FOLDER
from convscope.pages import STATIC
from tests.app.calls import array, by_name, trace
from tests.app.data_for_models import SENTENCES
from tests.browser.actions import PHONE, assert_accessible, draw, last_number, pixels, press, until

# Stand-ins for the devices, which feed real media streams to the page.
MICROPHONE = """async file => {
    const context = new AudioContext();
    const buffer = await context.decodeAudioData(Uint8Array.fromBase64(file).buffer);
    navigator.mediaDevices.getUserMedia = async () => {
        const voice = new AudioBufferSourceNode(context, {buffer});
        const wire = context.createMediaStreamDestination();
        voice.connect(wire);
        await context.resume();
        voice.start(context.currentTime + 0.4);
        return wire.stream;
    };
}"""
CAMERA = """() => {
    const canvas = Object.assign(document.createElement("canvas"), {width: 200, height: 200});
    const picture = document.querySelector("#samples [aria-label='Sample: sunflower'] img");
    setInterval(() => canvas.getContext("2d").drawImage(picture, 0, 0, 200, 200), 50);
    window.film = canvas.captureStream();
    navigator.mediaDevices.getUserMedia = async () => film;
}"""


def opened(visit, model, label, **options):
    page = visit(f"/?model={model}", **options)
    expect(page.get_by_test_id("prediction")).to_have_text(label)
    return page


def ring(x, y, radius):
    return [(x + radius * np.cos(t), y + radius * np.sin(t)) for t in np.linspace(0, 6.3, 14)]


def test_the_gallery_opens_doodles_which_reads_a_drawn_bicycle(page):
    page.locator("#model-button").click()
    expect(page.locator(".card", has_text="Recognises ten")).to_contain_text("CC BY 4.0")
    assert_accessible(page)
    press(page, "Doodles")
    press(page, "Sample: fish")
    expect(page.get_by_test_id("prediction")).to_have_text("fish")
    frame = [(0.25, 0.68), (0.42, 0.45), (0.66, 0.45), (0.74, 0.68)]
    handlebar = [(0.66, 0.45), (0.64, 0.32), (0.55, 0.3)]
    draw(page, [ring(0.25, 0.68, 0.14), ring(0.74, 0.68, 0.14), frame, handlebar])
    expect(page.get_by_test_id("prediction")).to_have_text("bicycle")


def test_the_camera_feeds_the_network_until_it_is_switched_off(visit):
    page = opened(visit, "flowers", "daisy")
    page.evaluate(CAMERA)
    press(page, "Camera")
    expect(page.get_by_test_id("prediction")).to_have_text("sunflowers")
    press(page, "Camera")
    expect(page.locator("#camera")).to_have_attribute("aria-pressed", "false")
    assert not page.evaluate("film.active")


def test_a_plain_http_address_explains_the_missing_microphone(visit):
    page = opened(visit, "speech", "0")
    page.evaluate("() => delete Navigator.prototype.mediaDevices")
    press(page, "Record")
    expect(page.get_by_role("alert")).to_contain_text("only at https://")


def test_a_word_is_recorded_or_uploaded(visit):
    page = opened(visit, "speech", "0", allow=["422"])
    page.evaluate(MICROPHONE, b64encode((FOLDER / "spoken-digits" / "7.wav").read_bytes()).decode())
    press(page, "Record")
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    page.set_input_files("#upload-file", FOLDER / "spoken-digits" / "4.wav")
    expect(page.get_by_test_id("prediction")).to_have_text("4")
    expect(page.get_by_role("img", name="Waveform")).to_be_visible()
    press(page, "Listen")
    page.set_input_files("#upload-file", STATIC / "photos" / "brick.jpg")
    expect(page.get_by_role("alert")).to_contain_text("save it as a WAV")
    page.reload()
    expect(page.get_by_test_id("prediction")).to_have_text("4")


def test_a_typed_sentence_shows_the_words_that_each_filter_picked(visit, api):
    page, sentence = (
        opened(visit, "sentences", "negative"),
        "<b>we</b> had a truly excellent meal there",
    )
    page.get_by_role("textbox", name="Sentence").fill(sentence)
    expect(page.get_by_test_id("prediction")).to_have_text("positive")
    answer = trace(api, "sentences", text=sentence, include=["activations", "selections"])
    peak = by_name(answer)["peak"]
    strongest = array(peak["activation"]).argmax()
    place = array(peak["selection"]).flat[strongest]
    words = answer["words"][place - 1 : place + 2]
    assert "excellent" in words
    page.locator("#picks tbody button").first.click()
    expect(page.locator("#inspected")).to_contain_text(f"relu[{strongest}, {place}]")
    expect(page.locator("#words .chosen")).to_have_text(words)


def test_a_game_is_stepped_played_and_paused(visit):
    page = visit("/?model=catch")
    status = page.locator("#game-status")
    expect(status).to_have_text("Move 4")
    press(page, "One move")
    expect(status).to_have_text("Move 5")
    row = page.locator(".class-row.predicted")
    row.click()
    expect(page.locator("#inspected")).to_contain_text("values[")
    assert last_number(row.inner_text()) == pytest.approx(
        last_number(page.inner_text("#inspected")), rel=0.01
    )
    press(page, "Play")
    expect(page.locator("#game-score")).to_have_text("1 of 1 caught")
    press(page, "Pause")
    page.wait_for_timeout(400)
    paused = status.inner_text()
    page.wait_for_timeout(900)
    assert status.inner_text() == paused


def test_the_x_ray_model_warns_asks_for_a_file_and_shows_grad_cam(visit):
    page = visit("/?model=chest-xrays")
    expect(page.get_by_text("Nothing to read yet")).to_be_visible()
    expect(page.locator("#model-warning")).to_contain_text("Not for clinical use")
    expect(page.get_by_role("link", name="medmnist.com")).to_be_visible()
    page.set_input_files("#upload-file", STATIC / "photos" / "camera.jpg")
    expect(page.get_by_test_id("prediction")).to_have_text(re.compile("normal|pneumonia"))
    until(page, lambda: pixels(page.locator("#pad-overlay"))[..., 3].all())


def test_loading_a_data_set_gives_a_copy_to_train(visit):
    page = opened(visit, "sentences", "negative")
    file = {"name": "mine.npz", "mimeType": "application/zip", "buffer": SENTENCES}
    page.set_input_files("#load-data-file", file)
    expect(page.locator("#model-name")).to_have_text("Sentences (copy)")
    press(page, "Step")
    expect(page.locator("#step-number")).to_have_value("1")
    press(page, "Inspector")
    press(page, "Responds to")
    expect(page.locator(".patches q").first).to_have_text(re.compile("so|bad|good"))


@pytest.mark.parametrize("model", ["flowers", "speech", "sentences", "catch", "chest-xrays"])
def test_every_panel_is_accessible_and_fits_a_phone(visit, model):
    page = visit(f"/?model={model}", color_scheme="dark", **PHONE)
    expect(page.locator("#inspected")).to_contain_text("=")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert_accessible(page)

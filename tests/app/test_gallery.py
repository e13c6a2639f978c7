"""The gallery's models: their cards, their inputs, and the game."""

from io import BytesIO

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from cnncore import Examples, accuracy
from convscope.built_in import built_in_models
from convscope.gallery.samples import FOLDER
from convscope.inputs import catch
from tests.app.calls import Mine, array, encoded, lines, ok, refused, trace

SEVEN, RATE = soundfile.read(FOLDER / "spoken-digits" / "7.wav")


def sound_file(wave, rate=RATE, file_format="WAV", **options):
    file = BytesIO()
    soundfile.write(file, wave, rate, format=file_format, **options)
    return file.getvalue()


def heard(api, file):
    return trace(api, "speech", audio=encoded(file), layers=[])


def test_every_application_has_a_card(api):
    abouts = [each["about"] for each in ok(api.get("/gallery"))]
    applications = {"Drawings", "Photos", "Speech", "Language", "Games", "Chest X-rays"}
    assert {about["application"] for about in abouts} == applications
    assert all(about["credit"] and about["limits"] for about in abouts)


@pytest.mark.parametrize(
    ("model_id", "data", "least"),
    [
        ("flowers", "flowers32", 0.72),
        ("doodles", "quickdraw10", 0.94),
        ("chest-xrays", "pneumoniamnist", 0.89),
        ("speech", "fsdd", 0.98),
        ("sentences", "sentiment_sentences", 0.82),
    ],
)
def test_a_card_states_the_accuracy_on_the_test_split(outside_data, model_id, data, least):
    model = built_in_models()[model_id]
    preparation, shape = model.card.preparation, model.network.graph.input_shape
    with np.load(outside_data / "data" / "reference" / f"{data}.npz") as archive:
        x, labels = archive["x_test"], archive["y_test"]
    if preparation.kind == "sound":
        x = np.array([preparation.from_file(sound_file(wave), shape, True).values for wave in x])
    elif preparation.kind == "text":
        x = np.array([preparation.from_text(sentence, shape).values for sentence in x])
    measured = accuracy(model.network, Examples(np.moveaxis(x, 3, 1) if x.ndim == 4 else x, labels))
    assert measured >= least
    assert measured == pytest.approx(next(iter(model.card.about.measured.values())), abs=0.005)


@pytest.mark.parametrize(
    "file",
    [
        sound_file(signal.resample_poly(SEVEN, 441, 80), 44_100, subtype="PCM_24"),
        sound_file(np.stack([SEVEN, SEVEN / 2], axis=1), file_format="FLAC"),
        sound_file(SEVEN, file_format="OGG"),
        sound_file(np.pad(SEVEN / 30, (3 * RATE, RATE)) + 0.2, subtype="FLOAT"),
    ],
    ids=["44.1 kHz", "stereo FLAC", "Ogg", "faint, late and off centre"],
)
def test_a_word_is_heard_however_it_was_recorded(api, file):
    plain, answer = heard(api, sound_file(SEVEN)), heard(api, file)
    assert answer["prediction"]["label"] == "7"
    assert np.abs(array(answer["input"]) - array(plain["input"])).mean() < 0.02


def test_a_rising_tone_climbs_the_spectrogram(api):
    tone = signal.chirp(np.arange(RATE) / RATE, 200, 1, 3500)
    loudest_bands = array(heard(api, sound_file(tone))["input"]).argmax(axis=0)
    assert (np.diff(loudest_bands) >= 0).all()
    assert loudest_bands[-1] - loudest_bands[0] >= 19


def test_silence_is_blank_and_a_file_may_be_the_whole_body(api):
    assert ok(api.post("/models/speech/trace", content=sound_file(np.zeros(1))))["blank"]


@pytest.mark.parametrize(
    ("model", "body", "message"),
    [
        ("speech", {"audio": encoded(b"RIFF....")}, "save it as a WAV"),
        ("speech", {"audio": encoded(sound_file(np.zeros(0)))}, "empty"),
        ("speech", {"audio": encoded(sound_file([np.nan, 0], subtype="FLOAT"))}, "not finite"),
        ("speech", {"audio": encoded(sound_file(np.zeros(100), rate=1))}, "100 seconds"),
        ("digits", {"audio": encoded(sound_file(SEVEN))}, "does not listen"),
        ("digits", {"text": "seven"}, "does not read"),
        ("sentences", {"text": "a" * 10_001}, "10000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_input_that_cannot_work_is_explained(api, model, body, message):
    assert message in refused(api.post(f"/models/{model}/trace", json=body))


def test_a_sentence_becomes_numbered_words(api):
    vocabulary = ok(api.get("/models/sentences"))["preparation"]["vocabulary"]
    answer = trace(api, "sentences", text="It ISN’T wonderful, 猫!")
    assert answer["words"] == ["it", "is", "n't", "wonderful", "猫", "!"]
    expected = [2 + vocabulary.index(stem) for stem in ("it", "is", "n't", "wonder")]
    assert array(answer["input"])[0, :5].tolist() == [*expected, 1]
    assert trace(api, "sentences", text="so " * 40)["unread"] == 8
    assert trace(api, "sentences", text="")["blank"]


@pytest.mark.parametrize("method", ["saliency", "grad-cam", "occlusion"])
def test_attribution_finds_the_telling_word(api, method):
    body = {"text": "we thought that the film on friday was terrible and left"}
    heat = array(lines(api.post(f"/models/sentences/attribution/{method}", json=body))[-1]["map"])
    assert abs(heat.argmax() - 8) <= 1


def test_the_ball_bounces_and_the_frames_show_its_path():
    game = catch.Game(balls=(1,), paddles=(1,), drift=-1).after(0).after(2)
    assert (game.balls, game.paddles) == ((1, 0, 1), (1, 1, 2))
    assert np.argwhere(game.frames() == 1).tolist() == [[1, 0, 1], [2, 1, 0], [3, 2, 1]]
    assert_array_equal(game.frames()[3, -1, :5], [0, 0.5, 0.5, 0.5, 0])


@pytest.mark.parametrize("plays", [True, False])
def test_the_network_catches_what_standing_still_misses(api, plays):
    rewards = []
    for opening in range(3, len(catch.OPENINGS), 37):
        body = {"opening": opening, "actions": []}
        while not (game := ok(api.post("/games/catch", json=body)))["over"]:
            best = trace(api, "catch", input=game["input"], layers=[])["prediction"]["index"]
            body["actions"].append(best if plays else 1)
        rewards.append(game["reward"])
    assert (min(rewards) == 1) == plays


def test_scaling_is_applied_in_the_networks_channel_order(api):
    photo = ok(api.get("/samples/flowers"))["samples"][0]["source"]
    plain, mine = array(trace(api, "flowers", **photo)["input"]), Mine(api, {"from": "flowers"})
    trace(api, mine.id, **photo)
    scaling = {"kind": "photo", "scale": 255, "mean": [1, 2, 3], "std": [2], "bgr": True}
    ok(api.patch(mine.path, json={"preparation": scaling}, headers=mine.headers))
    expected = (255 * plain[::-1] - np.reshape([1, 2, 3], (3, 1, 1))) / 2
    assert_allclose(array(trace(api, mine.id, **photo)["input"]), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("model", "samples", "kind"),
    [("sentences", "sentences", "text"), ("speech", "spoken-digits", "audio")],
)
def test_sentences_and_sounds_go_in_bulk_as_they_do_one_by_one(api, model, samples, kind):
    sources = [each["source"] for each in ok(api.get(f"/samples/{samples}"))["samples"]]
    body = {f"{kind}s": [source[kind] for source in sources], "layers": []}
    singly = [trace(api, model, **source, layers=[])["prediction"]["index"] for source in sources]
    assert ok(api.post(f"/models/{model}/activations", json=body))["predictions"] == singly

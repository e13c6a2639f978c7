"""The lessons' routes and pages, on a live server."""

import re

import numpy as np
import pytest
from scipy.signal import convolve, correlate2d
from scipy.special import softmax

from convscope.lessons.catalogue import LESSONS
from tests.app.calls import array, ok, refused

RNG = np.random.default_rng(0)
XS, U, V = (
    RNG.normal(size=(2, 2, 6, 5)),
    RNG.normal(size=(3, 2, 3, 2)),
    RNG.normal(size=(4, 12)) / 4,
)
TARGETS = [1, 3]
NETWORK = {
    "examples": [{"input": x.tolist(), "target": t} for x, t in zip(XS, TARGETS, strict=True)],
    "u": U.tolist(),
    "v": V.tolist(),
}
ONE_BY_ONE = {"examples": [{"input": [[[1, 1], [1, 1]]], "target": 0}], "u": [[[[1]]]]}


def lesson(api, route, **body):
    return ok(api.post(f"/lessons/{route}", json=body))


def loss_by_scipy(x, target, u, v, loss):
    a = np.array([sum(convolve(*pair, "valid") for pair in zip(x, f, strict=True)) for f in u])
    z = softmax(v @ np.maximum(a, 0).reshape(3, 2, 2, 2, 2).max(axis=(2, 4)).ravel())
    return (
        -np.log(z[target]) if loss == "cross_entropy" else ((z - np.eye(4)[target]) ** 2).sum() / 2
    )


def slopes(loss_of, weights):
    nudges = 1e-6 * np.eye(weights.size).reshape(-1, *weights.shape)
    differences = [loss_of(weights + nudge) - loss_of(weights - nudge) for nudge in nudges]
    return np.reshape(differences, weights.shape) / 2e-6


@pytest.mark.parametrize("loss", ["cross_entropy", "squared_error"])
def test_the_convnet_steps_against_the_mean_gradient(api, loss):
    def mean_loss(u, v):
        return np.mean([loss_by_scipy(*each, u, v, loss) for each in zip(XS, TARGETS, strict=True)])

    answer = lesson(api, "convnet", **NETWORK, loss=loss, rate=0.01)
    update = answer["update"]
    new_u = U - 0.01 * slopes(lambda u: mean_loss(u, V), U)
    new_v = V - 0.01 * slopes(lambda v: mean_loss(U, v), V)
    np.testing.assert_allclose(array(update["u"]), new_u, atol=1e-6)
    np.testing.assert_allclose(array(update["v"]), new_v, atol=1e-6)
    assert np.mean(update["before"]) == pytest.approx(mean_loss(U, V), rel=1e-5)
    assert np.mean(update["after"]) == pytest.approx(mean_loss(new_u, new_v), rel=1e-5)
    assert np.mean(update["after"]) < np.mean(update["before"])
    assert {verdict for each in answer["examples"] for verdict in each["verdicts"]} == {"agrees"}


def test_a_negative_winner_is_blocked(api):
    examples = [{"input": [[[-3, -1], [-2, -4]]], "target": 0}]
    answer = lesson(api, "convnet", examples=examples, u=[[[[1]]]], v=[[1], [2]], rate=1)
    (example,) = answer["examples"]
    fates = [answer["fate_names"][fate] for fate in array(example["fates"]).ravel()]
    assert fates == ["lost", "blocked", "lost", "lost"]
    assert array(example["y_gradient"]).item() == 0.5
    assert not array(example["delta"]).any()


def test_a_tie_in_pooling_goes_to_the_first_and_padding_never_wins(api):
    answer = lesson(api, "pool", input=[[-1, -1], [-1, -2]], kernel=4, padding=1)
    assert array(answer["output"]).item() == -1
    assert np.flatnonzero(array(answer["largest"])).tolist() == [5, 6, 9]
    assert array(answer["selection"]).item() == 0


def test_a_colour_photos_shares_are_each_channels_correlation(api):
    kernel = RNG.normal(size=(3, 2, 3))
    answer = lesson(api, "photo", photo="coffee", kernel=kernel.tolist())
    shares = [
        correlate2d(*pair, "valid") for pair in zip(array(answer["input"]), kernel, strict=True)
    ]
    np.testing.assert_allclose(array(answer["partial_maps"]), shares, atol=1e-5)
    np.testing.assert_allclose(array(answer["output"]), sum(shares), atol=1e-5)


@pytest.mark.parametrize("kind", ["shift", "scale", "slant"])
def test_pooled_digits_change_less_but_still_change(api, kind):
    changes = lesson(api, "tolerance", kind=kind, pool=4)["changes"]
    for mode in ("max", "avg"):
        pooled, plain = np.array(changes[mode][1:]), np.array(changes["none"][1:])
        assert (pooled > 0.05).all()
        assert (pooled < plain).all()


def test_the_network_outlasts_the_recipe_on_the_same_pictures(api):
    first, *_, last = (each["accuracy"] for each in lesson(api, "bicycle/contest")["rounds"])
    assert min(first.values()) > 0.95
    assert last["recipe"] < 0.6
    assert last["network"] > 0.93


def test_the_histograms_hold_each_priors_share_of_the_trials(api):
    answer = lesson(api, "matched-filter", signal=[1, -2, 1], prior=0.2)
    areas = array(answer["histograms"]) @ np.diff(array(answer["edges"]))
    np.testing.assert_allclose(areas, [0.8, 0.2], atol=1e-3)
    expected = np.correlate(array(answer["received"])[1], [1, -2, 1], "full")
    np.testing.assert_allclose(array(answer["filtered"])[1], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("conv", {"input": [1], "kernel": [1], "stride": 0}, "stride must be"),
        ("conv", {"input": [[1]], "kernel": [[1]], "padding": 90_000}, "over the limit"),
        ("conv", {"input": [3e38, 3e38], "kernel": [3e38]}, "overflows"),
        ("pool", {"input": [[1]], "kernel": 1, "channels": True}, "one channel"),
        ("pool", {"input": [1], "kernel": 1, "padding": 2}, "only padding"),
        ("matrix", {"input": [1] * 400, "kernel": [1]}, "the matrix has"),
        ("weight-counts", {"side": 2, "channels": 1, "filters": 1, "kernel": 3}, "spans 3×3"),
        ("photo", {"kernel": [[[1]], [[1]]]}, "three for colour"),
        ("photo", {"kernel": [[[3e38]]] * 3}, "overflows"),
        ("photo", {"kernel": 1}, "one matrix"),
        ("tolerance/digit", {"channel": 8}, "channel must be"),
        ("cells", {"model": "digits", "channel": 99}, "channel must be"),
        ("neocognitron", {"letters": ["T"], "letter": "T", "toggled": [441]}, "toggled[0]"),
        ("matched-filter", {"signal": [0, 0]}, "flat at zero"),
        ("matched-filter/learn", {"signal": [1] * 65}, "at most 64"),
        ("bicycle", {"image": "AAAA"}, "damaged"),
        ("convnet", {**NETWORK, "v": [[1, 2]]}, "give V 12 columns"),
        ("convnet", {**NETWORK, "u": [[[[1]]]]}, "one slice per input channel"),
        ("convnet", {**NETWORK, "pool": 0}, "kernel must be"),
        ("convnet", {**ONE_BY_ONE, "rate": 1}, "give v"),
        ("convnet", {**ONE_BY_ONE, "v": [[3e38], [-3e38]], "u": [[[[9]]]]}, "overflows"),
        ("convnet", {**NETWORK, "examples": [{"input": XS[0].tolist(), "target": 4}]}, "target"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_impossible_requests_are_explained(api, route, body, message):
    assert message in refused(api.post(f"/lessons/{route}", json=body))


def test_the_contents_link_to_every_lesson(api, server):
    links = re.findall(r'href="/lessons/([\w-]+)"', api.get(f"{server.url}/lessons").text)
    assert set(links) == set(LESSONS)
    assert len(LESSONS) == 10


def test_an_unknown_lesson_gets_the_contents(api, server):
    page = api.get(f"{server.url}/lessons/<b>nope")
    assert page.status_code == 404
    assert "no lesson called “&lt;b&gt;nope”" in page.text

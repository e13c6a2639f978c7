"""ResNet-18 in the page: fetched on request, and loaded only as far as it is in view."""

import re

import pytest
from playwright.sync_api import expect

from tests import hub
from tests.app.calls import array, ok, trace
from tests.browser.actions import last_number, maps_of, pixels, press, until
from tests.live_server import LiveServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with hub.serving(hub.random_weights(), tmp_path_factory.mktemp("resnet")) as (running, _):
        running.api.post("/gallery/resnet-18/fetch")
        yield running


@pytest.fixture
def resnet(visit):
    page = visit("/?model=resnet-18")
    expect(page.locator("#inspected")).to_contain_text("=")
    return page


def go_to(page, layer):
    page.locator("#pager select").select_option(layer)
    expect(page.locator("#inspected")).to_contain_text(re.compile(rf"{layer}\[.*="))


def test_being_offline_is_explained_on_the_card(visit, tmp_path):
    with LiveServer(tmp_path, env=hub.offline(tmp_path)) as offline:
        page = visit(at=offline.url)
        expect(page.get_by_test_id("prediction")).to_have_text("7")
        page.locator("#model-button").click()
        page.get_by_role("button", name="Fetch it").click()
        expect(page.locator(".card", has_text="ResNet-18")).to_contain_text("may be offline")
        page.close()


def test_fetching_shows_progress_and_then_opens_it(visit, tmp_path):
    with hub.serving(hub.random_weights(), tmp_path) as (fresh, _):
        page = visit(at=fresh.url)
        expect(page.get_by_test_id("prediction")).to_have_text("7")
        page.locator("#model-button").click()
        page.get_by_role("button", name="Fetch it").click()
        expect(page.get_by_role("progressbar", name="Fetching")).to_have_attribute(
            "value", re.compile(r"0\.")
        )
        expect(page.locator("#inspected")).to_contain_text("conv0[")
        page.close()


def test_only_what_is_in_view_is_loaded_and_hovering_is_exact(resnet, server):
    until(resnet, lambda: pixels(maps_of(resnet, "conv0")).any())
    assert not pixels(maps_of(resnet, "relu3")).any()
    go_to(resnet, "relu3")
    until(resnet, lambda: pixels(maps_of(resnet, "relu3")).any())

    go_to(resnet, "norm0")
    press(resnet, "Later channels")
    photo = ok(server.api.get("/samples/photos"))["samples"][0]["source"]
    whole = trace(server.api, "resnet-18", **photo, layers=["norm0"], encoding="float32")
    values = array(whole["layers"][0]["activation"])

    def tooltip_is_exact():
        resnet.mouse.move(0, 0)
        maps_of(resnet, "norm0").hover(position={"x": 17, "y": 19})
        place, _, value = resnet.inner_text("#tooltip").partition(" = ")
        index = tuple(map(int, re.findall(r"\d+", place)[1:]))
        return (
            value
            and index[0] == 16
            and last_number(value) == pytest.approx(values[index], rel=1e-6)
        )

    until(resnet, tooltip_is_exact)


def test_every_kind_of_layer_opens_in_every_view(resnet):
    views = {
        "Value": "Activations",
        "Gradient": "Filter gradients",
        "Field": "Gradients",
        "What if": "Filters",
    }
    for tab, view in views.items():
        press(resnet, tab)
        press(resnet, view)
        for layer in ("pool", "add3", "relu5", "mean", "flatten", "scores", "softmax", "conv8a"):
            go_to(resnet, layer)
            expect(resnet.locator("#tab-body").locator("table, .formula").first).to_be_visible()
        until(resnet, lambda: pixels(maps_of(resnet, "conv8a")).any())
        expect(resnet.locator("#tab-body .problem, #notice p")).to_have_count(0)
    press(resnet, "Value")
    press(resnet, "Earlier input channels")
    expect(resnet.locator("#tab-body")).to_contain_text("input channels 480–511 of 512")

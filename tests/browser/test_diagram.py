"""The network as a whole."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.calls import SEVEN, array, by_name, create, ok, trace
from tests.browser.actions import (
    ZERO,
    assert_accessible,
    draw,
    last_number,
    maps_of,
    pixels,
    press,
    until,
)

CONV = {"type": "conv", "filters": 4, "kernel": 3, "padding": "same"}
HEAD = [{"type": "flatten"}, {"type": "dense", "units": 3}, {"type": "softmax"}]
ARCHITECTURES = {
    "every type": (
        [3, 12, 16],
        [
            {**CONV, "name": "<i>first</i>", "dilation": 2, "flip": True},
            {"type": "batch_norm"},
            {"type": "tanh"},
            {**CONV, "groups": 2, "bias": False},
            {"type": "add", "inputs": ["tanh1", "conv2"]},
            {"type": "avg_pool", "kernel": 3, "stride": 2, "padding": 1},
            {"type": "sigmoid"},
            {"type": "dropout"},
            {"type": "global_max_pool"},
            *HEAD,
        ],
    ),
    "1-D": ([2, 40], [CONV, {"type": "max_pool", "kernel": 3}, {"type": "relu"}, *HEAD]),
    "3-D, no classes": ([1, 4, 5, 5], [CONV, {"type": "global_avg_pool"}]),
    "dense only": ([6], [{"type": "dense", "units": 40}, {"type": "relu"}, *HEAD[1:]]),
}


def test_the_default_model_fits_a_projector(page):
    overflow = "e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
    for view in ("Activations", "Gradients", "Filters"):
        press(page, view)
        assert page.locator("#viewport").evaluate(overflow) == [0, 0], view
        assert page.locator("html").evaluate(overflow) == [0, 0], view


@pytest.mark.parametrize(
    ("view", "part", "key"),
    [
        ("Activations", "activations", "activation"),
        ("Gradients", "gradients", "gradient"),
        ("Filters", "parameters", "parameters"),
        ("Filter gradients", "parameter_gradients", "parameter_gradients"),
    ],
)
def test_hovering_shows_the_exact_value(page, api, view, part, key):
    tensor = by_name(trace(api, **SEVEN, include=[part]))["conv2"][key]
    values = array(tensor.get("weight", tensor))
    press(page, view)

    def tooltip_is_exact():
        page.mouse.move(0, 0)
        maps_of(page, "conv2").hover(position={"x": 17, "y": 19})
        place, _, value = page.locator("#tooltip").inner_text().partition(" = ")
        index = tuple(map(int, place[place.index("[") + 1 : -1].split(",")))
        return value and last_number(value) == pytest.approx(values[index], rel=1e-6)

    until(page, tooltip_is_exact)


def test_winners_can_be_marked(page):
    plain = pixels(maps_of(page, "relu2"))
    page.get_by_label("Pool winners").check()
    until(page, lambda: (pixels(maps_of(page, "relu2")) != plain).any())


def test_a_hovered_field_is_drawn_on_the_ink_that_it_reads(page):
    draw(page, [[(0.6 + x / 3, 0.05 + y / 3) for x, y in stroke] for stroke in ZERO])
    expect(page.get_by_test_id("prediction")).to_have_text("0")
    maps_of(page, "scores").hover()

    def painted(canvas):
        """The places, as fractions of the pad's side."""
        opacity = pixels(page.locator(canvas))[..., 3]
        return np.argwhere(opacity) / len(opacity)

    def outline_surrounds_the_ink():
        outline, ink = painted("#pad-overlay"), painted("#pad")
        is_whole_input = len(outline) and 0.27 < np.ptp(outline[:, 0]) < 0.46
        return is_whole_input and np.allclose(outline.mean(axis=0), ink.mean(axis=0), atol=0.014)

    until(page, outline_surrounds_the_ink)


def test_64_filters_give_64_maps(visit, api):
    model = ok(create(api, [1, 28, 28], {**CONV, "filters": 64}, *HEAD))
    page = visit(f"/?model={model['id']}&layer=conv1&unit=0,0,0")
    expect(page.locator("#inspected")).to_contain_text("conv1[0, 0, 0] =")
    box = maps_of(page, "conv1").bounding_box()
    maps_of(page, "conv1").click(position={"x": box["width"] - 4, "y": box["height"] - 4})
    expect(page.locator("#inspected")).to_contain_text("conv1[63, ")


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_every_layer_of_any_network_opens_in_every_tab(visit, api, kind):
    shape, layers = ARCHITECTURES[kind]
    model = ok(create(api, shape, *layers))
    page = visit(f"/?model={model['id']}")
    expect(page.locator("#inspected")).to_contain_text("=")
    draw(page, ZERO) if kind == "every type" else press(page, "Random values")
    for view in ("Filters", "Filter gradients", "Gradients", "Activations"):
        press(page, view)
    for tab in ("Value", "Gradient", "Field", "What if"):
        press(page, tab)
        for name in ["input", *(layer["name"] for layer in model["layers"])]:
            with page.expect_response("**/api/**"):
                page.locator(f'[data-layer="{name}"] :is(.maps, button)').first.click()
            expect(page.locator("#inspected")).to_contain_text(f"{name}[")
            content = "p" if name == "input" else "figure, table, .formula"
            expect(page.locator("#tab-body").locator(content).first).to_be_visible()
            expect(page.locator("#tab-body .problem")).to_have_count(0)


def test_a_model_that_does_not_exist_is_explained(visit):
    page = visit("/?model=gone&layer=x&unit=9", allow=["404"])
    expect(page.get_by_role("alert")).to_contain_text("no model 'gone'")
    expect(page.get_by_test_id("prediction")).to_have_text("7")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(visit, scheme):
    page = visit("/?layer=conv2&unit=5,2,5", color_scheme=scheme)
    for tab, last in [
        ("Value", "table"),
        ("Gradient", "table"),
        ("Field", "table"),
        ("Responds to", ".patches"),
        ("What if", "table"),
    ]:
        press(page, tab)
        expect(page.locator(f"#tab-body {last}").first).to_be_visible()
        assert_accessible(page)


def test_the_api_docs_work_offline(visit):
    page = visit("/docs")
    page.get_by_text("/api/v1/ops/conv").click()
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text("45")

"""The lessons that are experiments: cortex, Neocognitron, matched filter and bicycles."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.actions import draw, last_number
from tests.browser.lessons import live, open_lesson, press, settle


def meters(stage):
    settle(stage.page)
    return [float(text) for text in stage.locator(".meters b").all_text_contents()]


def drag(element, start, end):
    element.scroll_into_view_if_needed()
    box, mouse = element.bounding_box(), element.page.mouse
    first, last = (
        (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)
    )
    mouse.move(*first)
    mouse.down()
    mouse.move(*last, steps=3)
    mouse.up()


def test_dragging_the_bar_silences_only_the_simple_cell(visit):
    page = open_lesson(visit, "cortex")
    stage, trained = page.locator("#cells"), page.locator("#trained")
    assert meters(stage) == [1, 1]
    drag(stage.locator(".retina .maps"), (0.5, 0.5), (0.66, 0.5))
    assert meters(stage) == [0, 1]
    stage.get_by_label("Angle").fill("90")
    assert max(meters(stage)) < 0.1

    trained.get_by_role("slider", name="Filter").fill("1")
    before = meters(trained)[0]
    press(trained, "Its favourite bar")
    assert meters(trained)[0] > before


def test_the_neocognitron_knows_only_what_it_was_shown(visit):
    stage = open_lesson(visit, "cortex").locator("#neocognitron")
    stage.get_by_label("Right").fill("-5")
    expect(stage).to_contain_text("The cell for Z answers most.")
    stage.get_by_label("Right").fill("0")
    whole = meters(stage)[3]
    stage.get_by_role("application").press("Enter")
    settle(stage.page)
    stage.get_by_role("application").press("Space")
    assert meters(stage)[3] != whole
    stage.get_by_label("Letters shown").fill("2")
    expect(stage).to_contain_text("It has never been shown Z.")
    assert len(meters(stage)) == 2


def test_a_drawn_signal_is_detected_as_theory_says_and_then_learned(visit):
    page = open_lesson(visit, "matched-filter?noise=5")
    pad, decide = page.get_by_test_id("signal-pad"), page.locator("#decide")
    drag(pad, (0.01, 0.25), (0.99, 0.75))
    pad.press("ArrowUp")
    settle(page)
    signal = np.array(page.get_by_label("The signal as text").input_value().split(), float)
    np.testing.assert_allclose(signal, [*np.linspace(1, -1, 32)[:-1], -0.9], atol=0.11)
    assert abs(last_number(live(page, "energy").inner_text()) - signal @ signal) < 0.01

    def errors():
        settle(page)
        return [last_number(text) for text in decide.locator("td").all_text_contents()[-2:]]

    theory, simulated = errors()
    assert abs(theory - simulated) < 1.5
    decide.get_by_role("slider", name="Threshold").fill("40")
    assert errors()[0] > theory + 5

    press(page, "Train")
    expect(page.locator("#learn")).to_contain_text("after 300 steps")
    assert float(re.search(r"signal: (\d\.\d+)", page.locator("#progress").inner_text())[1]) > 0.95


def test_the_recipe_finds_the_standard_bicycle_only(visit):
    page = open_lesson(visit, "features")
    stage, verdicts = page.locator("#finder"), page.get_by_test_id("verdicts")
    expect(verdicts).to_contain_text("Recipe: a bicycle")
    stage.get_by_label("Tilt").fill("25")
    expect(verdicts).to_contain_text("Recipe: no bicycle")
    assert last_number(verdicts.inner_text()) > 90
    stage.get_by_label("Tilt").fill("180")
    settle(page)
    assert last_number(verdicts.inner_text()) < 50


def test_a_drawn_bicycle_is_found_and_survives_a_reload(visit):
    page = open_lesson(visit, "features?subject=drawing")
    verdicts, turn = page.get_by_test_id("verdicts"), np.linspace(0, 6.3, 14)
    wheels = [np.c_[hub + 7 * np.cos(turn), 30 + 7 * np.sin(turn)] / 48 for hub in (12, 36)]
    lines = [[(27, 12), (35, 12)], [(31, 12), (36, 30)], [(32, 19), (19, 19), (12, 30), (23, 30)]]
    page.get_by_test_id("pad").scroll_into_view_if_needed()
    draw(page, wheels)
    expect(live(page, "logic")).to_have_text(re.compile("^= yes and .* = no$"))
    draw(page, [np.array(each) / 48 for each in lines])
    expect(verdicts).to_contain_text("Recipe: a bicycle")
    page.wait_for_timeout(500)  # the history entry is rewritten at most every 350 ms
    page.reload()
    expect(verdicts).to_contain_text("Recipe: a bicycle")
    press(page, "Clear")
    expect(verdicts).to_contain_text("Recipe: no bicycle")

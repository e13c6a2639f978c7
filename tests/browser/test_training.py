"""Training, rewinding and keeping models in the page."""

import re

import pytest
from playwright.sync_api import expect

from tests.app.calls import SEVEN, array, by_name, ok, trace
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


def model_id(page):
    until(page, lambda: "model=" in page.url)
    return re.search(r"model=(\w+)", page.url)[1]


def expect_step(page, step):
    expect(page.get_by_label("At step")).to_have_value(str(step))
    expect(page.locator("#play")).not_to_have_text("Pause")


def take_steps(page, count):
    page.get_by_label("Steps at a time").fill(str(count))
    press(page, "Step")


def open_tab(page, name):
    page.locator("#sides").get_by_role("button", name="Training").click()
    page.locator("#training-tabs").get_by_role("button", name=name).click()


@pytest.fixture
def scratch(page):
    press(page, "From scratch")
    expect(page.locator("#model-name")).to_contain_text("from scratch")
    return page


def test_stepping_a_built_in_model_quietly_makes_a_copy(page, api):
    draw(page, ZERO)
    press(page, "Step")
    expect_step(page, 1)
    expect(page.locator("#model-name")).to_have_text("Digits (my copy)")
    expect(page.get_by_test_id("prediction")).to_have_text("0")
    assert ok(api.get(f"/models/{model_id(page)}"))["step"] == 1
    assert ok(api.get("/models/digits"))["step"] == 0


def test_play_pause_reload_and_reset(scratch, api):
    page = scratch
    press(page, "Filters")
    page.wait_for_timeout(300)
    at_first = pixels(maps_of(page, "conv1"))
    press(page, "Train")
    expect(page.locator("#readout")).to_contain_text(re.compile(r"9\d\.\d% of a test sample"))
    press(page, "Pause")
    expect(page.locator("#play")).to_have_text("Train")
    step = ok(api.get(f"/models/{model_id(page)}"))["step"]
    expect_step(page, step)
    assert (pixels(maps_of(page, "conv1")) != at_first).any()
    page.wait_for_timeout(400)
    page.reload()
    expect_step(page, step)
    expect(page.locator(".line.held_out")).to_have_count(2)
    press(page, "Reset to the initial weights")
    until(page, lambda: (pixels(maps_of(page, "conv1")) == at_first).all())


def test_branching_keeps_the_original_and_overlays_it(scratch, api):
    page = scratch
    take_steps(page, 60)
    expect_step(page, 60)
    original = model_id(page)
    page.get_by_label("Timeline").fill("25")
    expect(page.locator("#play")).to_have_text("Branch")
    take_steps(page, 15)
    expect_step(page, 40)
    expect(page.locator(".line.other")).to_have_count(4)
    assert ok(api.get(f"/models/{original}"))["step"] == 60


def test_settings_reach_the_server_and_an_epoch_follows_them(scratch, api):
    page = scratch
    open_tab(page, "Settings")
    page.get_by_label("Optimiser").select_option("sgd")
    page.get_by_label("Batch size").fill("10")
    page.get_by_label("Training examples").fill("70")
    page.get_by_role("checkbox", name="conv1").check()
    press(page, "Epoch")
    expect_step(page, 7)
    settings = ok(api.get(f"/models/{model_id(page)}"))["settings"]
    assert (settings["optimizer"], settings["frozen"]) == ("sgd", ["conv1"])


def test_a_walked_step_is_the_step_that_is_taken(scratch, api):
    page, panel = scratch, scratch.locator("#training-body")
    page.locator("#phases").click()
    press(page, "Next")
    expect(panel).to_contain_text("Forward through conv1")
    expect(maps_of(page, "conv2")).to_be_hidden()
    for _ in range(10):
        press(page, "Next")
    expect(panel).to_contain_text("Back through scores")
    press(page, "Skip to the update")
    expect(panel).to_contain_text("conv1.weight[0, 0, 2, 2]")
    promised = last_number(panel.locator("tr").last.inner_text())
    press(page, "Take this step")
    expect(panel).to_contain_text("Step 2: The batch")
    conv = by_name(trace(api, model_id(page), **SEVEN, include=["parameters"]))["conv1"]
    assert array(conv["parameters"]["weight"])[0, 0, 2, 2] == pytest.approx(promised, rel=1e-6)


def test_learning_from_my_drawing(page):
    draw(page, ZERO)
    expect(page.get_by_test_id("prediction")).to_have_text("0")
    page.get_by_label("It should say").select_option("4")
    for clicks in range(1, 6):
        press(page, "Learn from this drawing")
        expect_step(page, 3 * clicks)
        expect(page.get_by_text("“4” went from")).to_be_visible()
    expect(page.get_by_test_id("prediction")).to_have_text("4")


def test_a_confusion_cell_opens_its_mistake(page):
    open_tab(page, "Mistakes")
    cell = page.locator(".confusion button").first
    actual, guessed = re.findall("“(.)”", cell.get_attribute("aria-label"))
    cell.click()
    expect(page.locator("#truth")).to_have_text(f"The sample’s label is {actual}")
    expect(page.get_by_test_id("prediction")).to_have_text(guessed)


def test_a_failure_runs_with_its_explanation_and_marks_dead_units(page):
    open_tab(page, "Failures")
    press(page, "Zero initialisation")
    expect(page.locator("#training-remarks")).to_contain_text("no gradient back")
    expect(page.locator("#training-body tr", has_text="relu1")).to_contain_text("100%")


def test_divergence_is_explained(scratch):
    open_tab(scratch, "Settings")
    scratch.get_by_label("Learning rate").fill("1e9")
    press(scratch, "Train")
    expect(scratch.locator("#training-remarks")).to_contain_text("lower the learning rate")
    expect_step(scratch, 0)


def test_a_second_tab_cannot_silently_overwrite_the_first(visit):
    first = visit(allow=["409"])
    press(first, "Step")
    expect_step(first, 1)
    second = first.context.new_page()
    second.goto(f"/?model={model_id(first)}")
    take_steps(second, 5)
    expect_step(second, 6)
    press(first, "Step")
    expect(first.locator("#training-remarks")).to_contain_text("Another tab")
    expect_step(first, 6)


def test_closing_the_tab_stops_the_work(scratch, api):
    path = f"/models/{model_id(scratch)}"
    other = scratch.context.new_page()
    press(scratch, "Train")
    expect(scratch.locator("#readout")).to_contain_text("loss")
    scratch.close()
    other.wait_for_timeout(1000)
    step = ok(api.get(path))["step"]
    other.wait_for_timeout(500)
    assert ok(api.get(path))["step"] == step


def test_axe_finds_nothing_in_training(scratch):
    take_steps(scratch, 20)
    expect_step(scratch, 20)
    for tab, last in [
        ("Curves", "table"),
        ("Mistakes", ".confusion"),
        ("Phases", ".thumbnails"),
        ("Settings", ".form"),
        ("Failures", ".card"),
    ]:
        open_tab(scratch, tab)
        expect(scratch.locator(f"#training-body {last}").first).to_be_visible()
        assert_accessible(scratch)

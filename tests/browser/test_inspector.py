"""Clicking a number and having it explained."""

import ast
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.actions import PHONE, ZERO, draw, last_number, maps_of, pixels, press, until


def inspected(page):
    return page.locator("#inspected")


def shown_total(page):
    return last_number(page.locator("#tab-body .totalled tr").last.inner_text())


def test_from_a_probability_down_to_a_pixel(page):
    body = page.locator("#tab-body")
    page.locator(".class-row.predicted").click()
    body.get_by_role("button", name="7", exact=True).click()
    expect(inspected(page)).to_contain_text("scores[7]")
    for layer in ("flatten", "pool2", "relu2", "conv2", "pool1", "relu1", "conv1", "input"):
        patch = body.locator(".numbers").first.locator("button")
        operand = (
            patch if layer in ("pool1", "input") else body.get_by_role("button", name=f"{layer}[")
        )
        if layer in ("pool1", "input"):
            expect(body).to_contain_text("25 products")
        operand.first.click()
        expect(inspected(page)).to_contain_text(f"{layer}[")


def test_the_sum_stays_live_while_drawing(page):
    expect(page.locator("#tab-body")).to_contain_text("total")
    before = shown_total(page)
    draw(page, ZERO, lift=False)
    until(page, lambda: shown_total(page) != before)
    page.mouse.up()
    until(page, lambda: "=" in inspected(page).inner_text())
    until(
        page,
        lambda: (
            shown_total(page) == pytest.approx(last_number(inspected(page).inner_text()), abs=2e-3)
        ),
    )


def test_keys_move_the_selection_and_the_address_keeps_it(visit):
    page = visit("/?layer=conv2&unit=3,7,2")
    expect(inspected(page)).to_contain_text("conv2[3, 7, 2] =")
    for key in ("ArrowRight", "ArrowDown", "PageDown"):
        maps_of(page, "conv2").press(key)
    until(page, lambda: "unit=5,0,3" in page.url)
    page.reload()
    expect(inspected(page)).to_contain_text("conv2[5, 0, 3] =")


def test_a_tap_selects(visit):
    page = visit(**PHONE)
    expect(inspected(page)).to_contain_text("conv1[")
    maps_of(page, "relu1").tap()
    expect(inspected(page)).to_contain_text("relu1[")


def test_the_window_steps_plays_and_pauses(visit):
    page = visit("/?layer=conv2&unit=0,0,7")
    press(page, "Next cell")
    expect(inspected(page)).to_contain_text("conv2[0, 1, 0]")
    press(page, "Slide over the map")
    expect(inspected(page)).to_contain_text("conv2[0, 2, ")
    press(page, "Stop sliding")
    paused = inspected(page).inner_text()
    page.wait_for_timeout(400)
    assert inspected(page).inner_text() == paused


def test_the_backward_pass_with_numerical_checks(visit):
    page = visit("/?layer=scores&unit=2&tab=gradient")
    body = page.locator("#tab-body")
    body.get_by_label("Target").select_option("2")
    expect(body).to_contain_text("∂loss / ∂scores[2] = −1")
    expect(body).to_contain_text("outer product")
    maps_of(page, "flatten").click()
    expect(body).to_contain_text("Vᵀε")
    maps_of(page, "conv2").click()
    expect(body).to_contain_text("won, but blocked by ReLU")
    press(page, "Check this weight numerically")
    expect(body).to_contain_text("They agree.")


def test_the_readings_of_a_field(visit):
    page = visit("/?layer=conv2&unit=5,2,5&tab=field")
    row = page.locator("#tab-body tr", has_text="relu1")
    expect(row).to_contain_text("800 of 4,608")
    press(page, "Did reach")
    expect(row).to_contain_text("200 of 4,608")
    press(page, "Strength")
    expect(page.locator("#tab-body")).to_contain_text("∂unit / ∂input")
    maps_of(page, "input").click()
    expect(page.locator("#tab-body tr", has_text="scores")).to_contain_text("10 of 10")


def test_a_top_patch_opens_its_sample_at_that_unit(visit):
    page = visit("/?layer=relu2&unit=5,0,0&tab=responds")
    best = page.locator(".patches button").first
    value = last_number(best.inner_text())
    expect(page.locator(".synthesis canvas")).to_be_visible()
    best.click()
    until(page, lambda: last_number(inspected(page).inner_text()) == pytest.approx(value, abs=0.01))


def test_slow_work_can_be_cancelled(page):
    page.route("**/top-patches", lambda route: None)
    press(page, "Responds to")
    section = page.locator("#tab-body section").first
    expect(section.get_by_role("progressbar")).to_be_visible()
    with page.expect_event("requestfailed"):
        section.get_by_role("button", name="Cancel").click()
    expect(section).to_contain_text("Cancelled")


@pytest.mark.parametrize("method", ["Saliency", "Grad-CAM", "Occlusion"])
def test_attributions_are_laid_over_the_input(page, method):
    press(page, method)
    expect(page.locator("#why-key")).to_contain_text("“7”")
    until(page, lambda: len(np.unique(pixels(page.locator("#pad-overlay"))[..., 2])) > 20)


def test_what_ifs_apply_and_undo(visit):
    page = visit("/?layer=conv1&unit=2,9,14&tab=what-if")
    expect(inspected(page)).to_contain_text("=")
    original = inspected(page).inner_text()
    press(page, "Zero")
    page.get_by_label("bias 2").fill("0.5")
    page.get_by_label("bias 2").press("Enter")
    expect(inspected(page)).to_have_text("conv1[2, 9, 14] = 0.5")
    page.get_by_label("Silence conv1[2]").check()
    expect(inspected(page)).to_have_text("conv1[2, 9, 14] = 0")
    page.get_by_label("Rotate").fill("90")
    expect(page.get_by_test_id("prediction")).not_to_have_text("7")
    expect(page.locator("#tab-body tr", has_text="input")).not_to_contain_text("0.00")
    press(page, "Undo what-ifs")
    expect(inspected(page)).to_have_text(original)


def test_exported_code_runs_and_gives_the_number_on_the_screen(page):
    draw(page, ZERO)
    expect(page.get_by_test_id("prediction")).to_have_text("0")
    page.wait_for_timeout(500)
    value = last_number(inspected(page).inner_text())
    press(page, "Export this explanation")
    code = page.locator("#export pre").first
    from_curl = json.loads(subprocess.check_output(["sh", "-c", code.inner_text()]))
    press(page, "Python")
    printed = subprocess.check_output([sys.executable, "-c", code.inner_text()], text=True)
    assert (
        from_curl["value"] == ast.literal_eval(printed)["value"] == pytest.approx(value, rel=1e-3)
    )


def test_the_picture_and_the_trace_download(page):
    press(page, "Export the diagram")
    with page.expect_download() as picture:
        press(page, "Picture (PNG)")
    with Image.open(picture.value.path()) as image:
        assert image.width > 1920
        assert len(image.getcolors(10**6)) > 200
    with page.expect_download() as archive:
        press(page, "Whole trace (.npz)")
    with np.load(archive.value.path()) as arrays:
        assert arrays["conv2/gradient"].shape == (16, 8, 8)

"""What every lesson promises."""

import re

import pytest
from playwright.sync_api import expect

from convscope.lessons.catalogue import LESSONS
from tests.browser.actions import PHONE, assert_accessible
from tests.browser.lessons import numbers, open_lesson, press, settle
from tests.live_server import LiveServer

WRONG_THEN_RIGHT = {
    "cortex": ("both", "only the complex cell"),
    "correlation": ("32", "28"),
    "sliding-filter": ("5", "3"),
    "sparse-mlp": ("600", "150"),
    "channels": ("200", "600"),
    "pooling": ("not at all", "less"),
    "matched-filter": ("the spike", "neither"),
    "features": ("both", "only the network"),
    "convnet": ("0", "0.69"),
    "backprop": ("others", "the same ones"),
}


def predict(form, guess):
    if form.get_by_role("textbox").count():
        form.get_by_role("textbox").fill(guess)
    else:
        form.locator(f'[value="{guess}"]').check()
    press(form, "Check")


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_fits_a_projector_asks_a_question_and_leads_to_the_workspace(visit, name):
    page = open_lesson(visit, name, allow=[])
    expect(page.locator(".problem:visible")).to_have_count(0)
    assert max(stage.bounding_box()["height"] for stage in page.locator(".stage").all()) < 720
    assert "" not in page.locator("[data-live]:visible").all_text_contents()

    form = page.locator("#question")
    for guess, verdict in zip(WRONG_THEN_RIGHT[name], ["Not quite", "Right"], strict=True):
        predict(form, guess)
        expect(form.get_by_role("status")).to_contain_text(verdict)
    assert_accessible(page)

    link = page.get_by_role("link", name="See it in a real network")
    wanted = set(re.findall(r"(?:model|layer|unit|tab|view)=[^&]+", link.get_attribute("href")))
    link.click()
    expect(page.locator("[data-layer] .maps").first).to_be_visible()
    page.wait_for_timeout(500)  # the workspace rewrites its address without what it could not use
    assert wanted <= set(page.url.partition("?")[2].split("&"))


@pytest.mark.parametrize("name", ["", *LESSONS])
def test_a_page_fits_a_phone_in_the_dark(visit, name):
    page = visit(f"/lessons/{name}".rstrip("/"), color_scheme="dark", **PHONE)
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert_accessible(page)


def test_the_address_keeps_the_state_and_reset_clears_it(visit):
    page = open_lesson(visit, "sliding-filter")
    stage = page.locator("#slide")
    stage.get_by_label("Kernel [0, 0]").fill("-1/2")
    stage.get_by_label("Stride").fill("2")
    expect(page).to_have_url(re.compile(re.escape("?kernel=[[-0.5,2],[1,2]]&stride=2") + "$"))
    page.reload()
    assert numbers(stage, "Output") == [[37.5, 12], [16, 17]]
    press(page, "Reset")
    expect(page).to_have_url(re.compile("sliding-filter$"))
    assert numbers(stage, "Output")[0] == [45, 35, 17]


def test_a_damaged_address_is_named_and_the_rest_is_used(visit):
    page = open_lesson(visit, "sliding-filter?input=[[1,2],[3]]&bias=oops&stride=2&stop=99")
    expect(page.locator("#address-problem")).to_contain_text("input, bias")
    assert numbers(page.locator("#slide"), "Output") == [[45, 17], [16, 32]]


def test_presenting_shows_each_figure_whole_and_in_turn(visit):
    page = open_lesson(visit, "sparse-mlp")
    press(page, "Present")
    for name in ("unrolled", "counts", "question", "quiz"):
        expect(page.locator(".article > :visible")).to_have_id(name)
        box = page.locator(f"#{name}").bounding_box()
        assert box["y"] + box["height"] <= page.locator("#presenter").bounding_box()["y"]
        page.keyboard.press("PageDown")


def test_a_slide_that_grows_is_fitted_again_and_its_qr_code_leads_to_the_lesson(visit):
    page = open_lesson(visit, "sliding-filter")
    press(page, "Present")
    page.get_by_label("Padding P").fill("3")
    assert len(numbers(page.locator("#slide"), "Output")) == 9
    expect(page.locator("#slide")).to_be_in_viewport(ratio=1)
    press(page, "QR code")
    expect(page.locator("#share pre")).to_contain_text("/lessons/sliding-filter")


def test_v_is_resized_to_fit_another_pooling_window(visit):
    page = open_lesson(visit, "convnet")
    page.get_by_role("spinbutton", name="Pooling window").fill("4")
    press(page, "Resize V to fit")
    expect(page.locator(".stage.stale")).to_have_count(0)
    expect(page.locator('input[aria-label^="Weights V ["]')).to_have_count(4)


def test_a_shared_link_opens_the_same_numbers(visit):
    page = open_lesson(visit, "sliding-filter")
    page.get_by_label("Bias b").fill("100")
    press(page, "Share")
    link = page.locator("#share pre").inner_text()
    other = visit(link[link.index("/s/") :])
    assert numbers(other.locator("#slide"), "Output")[0] == [145, 135, 117]


def test_a_figure_catches_up_when_the_server_is_back(visit):
    page = open_lesson(visit, "sliding-filter", allow=["ERR_FAILED"])
    stage = page.locator("#slide")
    page.route("**/api/**", lambda route: route.abort())
    stage.get_by_label("Bias b").fill("100")
    expect(stage.locator("> .problem")).to_have_text("The server cannot be reached.")
    page.unroute("**/api/**")
    expect(stage.locator("> .problem")).to_be_hidden()
    assert numbers(stage, "Output")[0] == [145, 135, 117]


def test_lessons_work_under_a_path_prefix(visit, tmp_path):
    with LiveServer(tmp_path, env={"CONVSCOPE_PUBLIC_URL": "https://uni.example/cnn/"}) as server:
        page = visit("/cnn/lessons", at=server.url)
        page.get_by_role("link", name="The sliding filter").click()
        expect(page).to_have_url(f"{server.url}/cnn/lessons/sliding-filter")
        assert numbers(page.locator("#slide"), "Output")[0] == [45, 35, 17]

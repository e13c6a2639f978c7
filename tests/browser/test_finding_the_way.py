"""Getting about on a phone and by keyboard, and carrying an input from one place to another."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import PHONE, assert_accessible, maps_of, press


def test_a_phone_shows_the_network_at_once_and_leads_to_the_explanation(visit):
    page = visit(**PHONE)
    for shown in (page.get_by_test_id("pad"), maps_of(page, "conv1")):
        expect(shown).to_be_in_viewport(ratio=0.9)
    assert_accessible(page)
    maps_of(page, "pool1").tap()
    page.get_by_role("button", name="Explain pool1").tap()
    expect(page.locator("#inspected")).to_be_in_viewport()
    press(page, "Step")
    press(page, "Training")
    expect(page.locator("#training-body .plot").first).to_be_in_viewport()
    press(page, "More")
    expect(page.get_by_label("Crop and centre the ink")).to_be_visible()


def test_the_keyboard_alone_follows_an_operand_and_trains(page):
    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    expect(page.locator("#tab-body .numbers button").first).to_be_visible()
    keys("Tab", "Tab", "Enter")
    expect(page.locator("#tab-body")).to_be_focused()
    for _ in range(8):
        keys("Tab")
        if page.locator(".numbers button:focus").count():
            break
    keys("ArrowDown", "ArrowRight", "Enter")
    expect(page.locator("#inspected")).to_contain_text("input[0, 10, 15]")
    expect(page.locator("#tab-body :focus")).to_have_count(1)

    page.get_by_role("button", name="Skip to training").focus()
    keys("Enter", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter")
    expect(page.get_by_label("At step")).to_have_value("1")


@pytest.mark.parametrize(
    ("model", "button", "place", "expected"),
    [
        ("sentences", "Sample: A wonderful film", "#prediction", "positive"),
        ("speech", "Sample: 4", "#prediction", "4"),
        ("catch", "One move", "#game-status", "Move 5"),
    ],
)
def test_a_link_carries_every_kind_of_input(visit, model, button, place, expected):
    page = visit(f"/?model={model}")
    expect(page.locator("#inspected")).to_contain_text("=")
    page.get_by_role("button", name=button).click()
    expect(page.locator(place)).to_have_text(expected)
    press(page, "Share")
    expect(visit(page.locator("#share pre").inner_text()).locator(place)).to_have_text(expected)


def test_a_design_keeps_the_vocabulary_and_the_classes_of_its_original(visit):
    page = visit("/?model=sentences")
    expect(page.get_by_test_id("prediction")).to_have_text("negative")
    press(page, "Design")
    expect(page.locator("#design-status")).to_contain_text("parameters")
    page.locator("#design-create").click()
    expect(page.locator("#model-name")).to_have_text("My network")
    expect(page.get_by_label("Sentence", exact=True)).to_be_visible()
    expect(page.locator(".class-row b")).to_have_text(["negative", "positive"])

"""Designing networks, bringing data, and looking after one's models."""

import numpy as np
from playwright.sync_api import expect

from tests.app.test_uploads import two_classes, zipped
from tests.browser.actions import assert_accessible, draw, maps_of, press


def circle(x, y, radius):
    return [[(x + radius * np.sin(t), y - radius * np.cos(t)) for t in np.linspace(0, 6.3, 10)]]


def cross(x, y, arm):
    return [[(x - arm, y - arm), (x + arm, y + arm)], [(x + arm, y - arm), (x - arm, y + arm)]]


def test_the_designer_follows_my_typing_and_explains_at_the_layer(page):
    press(page, "Design")
    rows = page.locator("#design-layers li")
    rows.first.get_by_label("filters").fill("6")
    rows.first.get_by_label("kernel").fill("3x5")
    expect(rows.first.locator(".facts span")).to_have_text(["6×26×24", "96", "56,160", "3×5"])
    rows.nth(3).get_by_label("stride").fill("0")
    expect(rows.nth(3)).to_contain_text("stride must be a whole number from 1")
    expect(page.get_by_role("button", name="Create")).to_be_disabled()
    assert_accessible(page)
    rows.nth(3).get_by_label("stride").fill("1")
    page.get_by_label("Add a layer").select_option("tanh")
    press(page, "Move tanh1 up")
    press(page, "Remove relu2")
    page.get_by_text("The same network in PyTorch").click()
    expect(page.locator("#design-code")).to_contain_text("nn.Conv2d(1, 6, (3, 5))")
    expect(page.locator("#design-code")).not_to_contain_text("relu2")
    press(page, "Create")
    expect(maps_of(page, "tanh1")).to_have_attribute(
        "aria-label", "tanh1, 16×9×8 values. Arrow keys choose a cell."
    )


def test_three_drawings_a_class_train_a_network_that_reads_a_fourth(page):
    press(page, "My data")
    page.get_by_label("Name of class 2").fill("<cross>")
    press(page, "Train on these")
    expect(page.locator("#drawn-status")).to_contain_text("at least 3 examples")
    for place, shape in enumerate([circle, cross]):
        for size in (0.2, 0.3, 0.4):
            draw(page, shape(0.5, 0.5, size), pad="#class-pad")
            page.get_by_role("button", name="Add the drawing").nth(place).click()
    assert_accessible(page)
    press(page, "Train on these")
    expect(page.get_by_label("At step")).to_have_value("400", timeout=60_000)
    for shape, label in [(cross, "<cross>"), (circle, "circle")]:
        press(page, "Clear")
        draw(page, shape(0.3, 0.6, 0.15))
        expect(page.get_by_test_id("prediction")).to_have_text(label)


def test_a_zip_becomes_a_data_set_and_a_network(page):
    press(page, "My data")
    file = zipped(two_classes("pets/") | {"pets/cat/notes.txt": b"hello"})
    page.locator("#choose-data-file").set_input_files(
        {"name": "pets.zip", "mimeType": "application/zip", "buffer": file}
    )
    expect(page.locator("#upload-status")).to_contain_text("4 training and 2 test examples")
    expect(page.locator("#upload-status")).to_contain_text("cat/notes.txt")
    press(page, "Design a network for it")
    press(page, "Create")
    expect(page.locator(".class-row b")).to_have_text(["cat", "dog"])


def test_my_models_are_renamed_carried_to_another_browser_and_deleted(page, visit):
    name = '<img src=x> "mine"'
    press(page, "From scratch")
    expect(page.locator("#model-name")).to_contain_text("from scratch")
    page.locator("#model-button").click()
    page.get_by_label("Rename").fill(name)
    page.get_by_label("Rename").press("Enter")
    expect(page.locator("#model-name")).to_have_text(name)
    page.get_by_text("Key", exact=True).click()
    assert_accessible(page)
    key = page.locator("#my-work pre").inner_text()

    elsewhere = visit()
    press(elsewhere, "From scratch")
    expect(elsewhere.locator("#model-name")).to_contain_text("from scratch")
    elsewhere.locator("#model-button").click()
    elsewhere.get_by_text("Key", exact=True).click()
    elsewhere.get_by_label("A key from elsewhere").fill(f" {key} ")
    press(elsewhere, "Use this key")
    expect(elsewhere.locator(".my-work li")).to_have_count(2)
    elsewhere.once("dialog", lambda dialog: dialog.accept())
    press(elsewhere, f"Delete {name}")
    expect(elsewhere.locator(".my-work li")).to_have_count(1)

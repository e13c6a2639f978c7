"""What a reader does in a lesson, and what they see."""

import numpy as np
from playwright.sync_api import expect

PASTE = """(element, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  element.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""


def settle(page):
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)


def open_lesson(visit, address, **options):
    """A refused setting is part of normal use, though the browser logs it as an error."""
    page = visit(f"/lessons/{address}", **{"allow": ["422"], **options})
    settle(page)
    return page


def press(stage, name):
    stage.get_by_role("button", name=name, exact=True).click()


def paste(stage, editor, text):
    stage.locator(f'input[aria-label^="{editor} ["]').first.evaluate(PASTE, text)


def numbers(stage, caption):
    """The numbers in a figure, as rows. The slices of a third axis follow one another."""
    settle(stage.page)
    figure = stage.locator(f'figure:has(> figcaption:text-is("{caption}"))')
    columns = figure.locator(".matrix").first.evaluate(
        "grid => getComputedStyle(grid).gridTemplateColumns.split(' ').length"
    )
    texts = figure.locator(".cell").all_text_contents()
    return np.reshape([float(text.replace("−", "-")) for text in texts], (-1, columns)).tolist()


def live(stage, name):
    return stage.locator(f'[data-live="{name}"]:visible')

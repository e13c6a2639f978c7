"""Bringing a model in, naming its classes, and taking it away again."""

from base64 import b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.onnx_calls import imported
from tests.browser.actions import assert_accessible, press

EXPORTS = Path(__file__).parents[1] / "exports"
DROP = """([name, file]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.fromBase64(file)], name));
    dispatchEvent(new DragEvent("drop", {dataTransfer}));
}"""


def drop(page, name, file):
    page.evaluate(DROP, [name, b64encode(file).decode()])


def test_a_dropped_model_is_named_scaled_and_exported(visit, api):
    page = visit(allow=["422"])
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    drop(page, "mine.onnx", (EXPORTS / "keras-mobilenet.onnx").read_bytes())
    expect(page.locator("#model-name")).to_have_text("mine")
    names = page.locator("[name=classes]")
    names.fill("one\ntwo")
    assert_accessible(page)
    press(page, "Save")
    expect(page.locator("#model-settings-status")).to_contain_text("2 names")
    names.fill("<i>a</i>, <i>b</i>, <i>c</i>, <i>d</i>")
    page.get_by_label("Scaling").select_option("−1 to 1")
    press(page, "Save")
    expect(page.get_by_test_id("prediction")).to_contain_text("<i>")

    page.locator("#model-button").click()
    with page.expect_download() as download:
        press(page, "Export as ONNX")
    again = imported(api, download.value.path().read_bytes())
    assert (again["classes"][3], again["preparation"]["mean"]) == ("<i>d</i>", [0.5])


def test_a_checkpoint_gets_the_export_line_and_changes_nothing(visit):
    page = visit(allow=["422"])
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    drop(page, "model.pt", b"PK\3\4")
    expect(page.get_by_role("alert")).to_contain_text("torch.onnx.export(")
    expect(page.get_by_test_id("prediction")).to_have_text("7")


@pytest.mark.parametrize("name", ["alexnet", "densenet", "mobilenet", "text", "vgg"])
def test_every_imported_layer_is_explained(visit, api, name):
    model = imported(api, (EXPORTS / f"pytorch-{name}-dynamo.onnx").read_bytes())
    page = visit(f"/?model={model['id']}")
    expect(page.locator("#inspected")).to_contain_text("=")
    for tab in ("Value", "Gradient"):
        press(page, tab)
        for layer in model["layers"][::-1]:
            with page.expect_response("**/explain/**"):
                page.locator(f'[data-layer="{layer["name"]}"] :is(.maps, button)').first.click()
            expect(page.locator("#tab-body").locator("table, .formula").first).to_be_visible()
            expect(page.locator("#tab-body .problem")).to_have_count(0)

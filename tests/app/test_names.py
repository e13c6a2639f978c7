"""A name is text, whatever it holds."""

import ast

from tests.app.calls import Mine, ok
from tests.app.onnx_calls import imported

ONE_LINE = "<img src=x onerror=alert(1)> \"'''\\ {0} %s ../é"
NAME = f"{ONE_LINE}\r\nSet-Cookie: a=b"
ARCHITECTURE = {"input_shape": [1], "layers": [{"type": "dense", "units": 2, "name": ONE_LINE}]}


def test_names_survive_the_store_a_link_and_onnx(api):
    mine = Mine(api, {"architecture": ARCHITECTURE, "name": NAME, "classes": [NAME, "b"]})
    link = ok(api.post("/shares", json={"model": mine.id, "input": [1]}))
    snapshot = ok(api.get(f"/shares/{link['id']}"))["content"]["model"]
    export = api.get(f"{mine.path}/export")
    assert "set-cookie" not in export.headers
    for model in (ok(api.get(f"/models/{snapshot}")), imported(api, export.content)):
        assert model["name"].startswith(NAME)
        assert (model["classes"][0], model["layers"][0]["name"]) == (NAME, ONE_LINE)


def test_a_layers_name_never_becomes_pytorch_code(api):
    code = ok(api.post("/architectures/check", json=ARCHITECTURE))["pytorch"]
    assert "alert" not in ast.dump(ast.parse(code))

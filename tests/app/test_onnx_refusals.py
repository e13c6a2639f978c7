"""A file that cannot be imported exactly is refused, with the cause and a way forward."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from cnncore import InputError
from convscope.exchange.importing import import_model
from convscope.exchange.translation import SUPPORTED
from tests.app.calls import refused
from tests.app.onnx_calls import onnx_file

WHOLE = (Path(__file__).parents[1] / "exports" / "keras-mobilenet.onnx").read_bytes()
MAPS = [1, 2, 4, 4]
FILTERS = np.ones((1, 2, 1, 1), np.float32)


def refusal(api, file):
    return refused(api.post("/models/import", content=file))


@pytest.mark.parametrize(
    "file",
    [b"", WHOLE[: len(WHOLE) // 2], b"PK\3\4" + bytes(60), b"\x89HDF\r\n\x1a\n", pickle.dumps({})],
    ids=["empty", "cut short", "zip checkpoint", "HDF5", "pickle"],
)
def test_other_files_get_the_export_lines(api, file):
    detail = refusal(api, file)
    assert "torch.onnx.export(" in detail
    assert "model.export(" in detail


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (onnx_file(MAPS, ("Relu", ["x"], {}), ("Resize", ["y0"], {})), "Resize (node 'node1')"),
        (onnx_file(MAPS, ("Relu", ["x"], {"domain": "my.own"})), "my.own.Relu (node 'node0')"),
        (onnx_file(MAPS, ("Softmax", ["x"], {"axis": 1})), "normalises parts"),
        (onnx_file(MAPS, ("ReduceMean", ["x"], {"axes": [2]})), "other than whole maps"),
        (
            onnx_file(MAPS, ("Slice", ["x", "n", "n"], {}), n=[1]),
            "Slice (node 'node0'): on computed",
        ),
        (
            onnx_file(MAPS, ("Pad", ["x", "p"], {"mode": "reflect"}), p=[0, 0, 1, 1] * 2),
            "'reflect'",
        ),
        (onnx_file(MAPS, ("Conv", ["x", "x"], {})), "must be fixed"),
        (onnx_file(MAPS, ("Conv", ["x", "w"], {}), w=FILTERS * np.nan), "finite"),
        (onnx_file([1, 2, "H", "W"], ("Relu", ["x"], {})), "fixed size"),
        (onnx_file([1, 3, 10**5, 10**5], ("Relu", ["x"], {})), "over the limit"),
        (
            onnx_file(MAPS, ("Conv", ["x", "w"], {"pads": [90_000] * 4}), w=FILTERS),
            "over the limit",
        ),
        (
            onnx_file(
                MAPS, ("ConstantOfShape", ["s"], {}), ("Add", ["x", "y0"], {}), s=[10**6] * 2
            ),
            "over the limit",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_no_layer_does_is_named(api, file, message):
    assert message in refusal(api, file)


def test_weights_in_another_file_are_never_read(api, tmp_path):
    (tmp_path / "weights.bin").write_bytes(FILTERS.tobytes())
    model = onnx.load_from_string(onnx_file(MAPS, ("Conv", ["x", "w"], {}), w=FILTERS))
    (tensor,) = model.graph.initializer
    onnx.external_data_helper.set_external_data(tensor, "weights.bin")
    tensor.ClearField("raw_data")
    assert "external_data=False" in refusal(api, model.SerializeToString())

    # Even where the file lies beside the model, in the server's working folder.
    (tmp_path / "model.onnx").write_bytes(model.SerializeToString())
    command = [sys.executable, "-m", "convscope", "serve", "--port", "0", "--data-dir", "store"]
    result = subprocess.run(
        [*command, "--model", "model.onnx"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "model.onnx: the model keeps its weights in a separate file" in result.stderr


def test_damage_anywhere_is_refused_or_harmless():
    rng, refusals = np.random.default_rng(0), 0
    for _ in range(400):
        file = bytearray(WHOLE)
        file[rng.integers(len(file))] = rng.integers(256)
        try:
            import_model(bytes(file), None)
        except InputError:
            refusals += 1
    assert refusals > 100


def test_the_manual_lists_every_supported_operator():
    manual = (Path(__file__).parents[2] / "docs" / "onnx.md").read_text(encoding="utf-8")
    assert [name for name in SUPPORTED if f"`{name}`" not in manual] == []

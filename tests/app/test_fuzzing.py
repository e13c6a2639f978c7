"""Nothing that a client sends causes a 500. FUZZ_ROUNDS makes the runs longer."""

import os
import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import onnx
import pytest
import soundfile
from PIL import Image

from cnncore import InputError
from convscope.api.answers import dump
from convscope.exchange.importing import import_model
from convscope.exchange.translation import SUPPORTED
from convscope.model import Model
from tests.app.calls import Mine, ok, saved
from tests.app.test_openapi import examples_of
from tests.app.test_uploads import NPZS, packed, two_classes, zipped
from tests.live_server import LiveServer

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1))
PICTURE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (12, 9, 3), np.uint8))
EXPORTS = sorted((Path(__file__).parents[1] / "exports").glob("*.onnx"))
TONES = np.sin(np.outer(np.arange(1, 21) / 8, np.arange(600))) / 2
ROWS = {
    "speech": {"x_train": TONES, "y_train": np.arange(20) // 2, "sample_rate": 16_000},
    "sentences": {
        "x_train": ["so bad", "so good"] * 2,
        "y_train": [0, 1] * 2,
        "class_names": ["bad", "good"],
    },
}


def recording(kind):
    file = BytesIO()
    soundfile.write(file, TONES[0], 8000, format=kind)
    return file.getvalue()


def recordings():
    return zipped({f"{n // 2}/{n}.wav": recording("WAV") for n in range(20)})


SEEDS = {
    **{
        kind: ("/models/digits/trace", lambda kind=kind: saved(PICTURE, kind))
        for kind in ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "PPM")
    },
    "zip": ("/datasets/import", lambda: zipped(two_classes())),
    "npz": ("/datasets/import", lambda: packed(**NPZS["Keras"])),
    **{
        kind: ("/models/speech/trace", lambda kind=kind: recording(kind))
        for kind in ("WAV", "FLAC", "OGG", "MP3")
    },
    "zip of recordings": ("/models/speech/datasets/import", recordings),
    "ONNX": ("/models/import", EXPORTS[0].read_bytes),
}


def mutations(file, count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        damaged = bytearray(file)
        # Headers and directories, where a change matters most, lie at the two ends.
        for place in (rng.beta(0.35, 0.35, rng.integers(1, 5)) * (len(file) - 1)).astype(int):
            damaged[place] = rng.choice([0, 1, 127, 255, rng.integers(256)])
        yield bytes(damaged[: rng.integers(len(file))] if rng.random() < 0.1 else damaged)


@pytest.mark.parametrize("kind", SEEDS)
def test_damaged_files_are_read_or_refused(api, kind):
    path, make = SEEDS[kind]
    ok(api.post(path, content=make()))
    for number, file in enumerate(mutations(make(), 40 * ROUNDS)):
        assert api.post(path, content=file).status_code < 500, f"mutation {number}"


ODD_ARRAYS = [
    np.array(0),
    np.zeros(0),
    np.zeros(4, "V3"),
    np.zeros(4, [("a", "i1"), ("b", "U2")]),
    np.zeros(4, "M8[s]"),
    np.full(4, 2**31, np.uint32).view("U1"),
    np.array(["\ud800", "\0<é>"]),
    np.array([b"\xff", b"b"] * 2),
    np.array(["a", "b"] * 10),
    *(np.full(shape, value) for shape in [4, (20, 9)] for value in (np.nan, 1e38, 1j, -1)),
]


@pytest.mark.parametrize("model", [*ROWS, "digits"])
def test_odd_and_damaged_arrays_are_read_or_refused(api, model):
    """The zip stays whole here, since its checksums would hide damage from the arrays' reader."""
    pictures = {"x_train": np.zeros((20, 28, 28), np.uint8), "y_train": np.arange(20) // 2}
    arrays = ROWS.get(model, pictures | {"class_names": list("0123456789")})
    arrays = arrays | {"x_test": arrays["x_train"], "y_test": arrays["y_train"]}
    path, archive = f"/models/{model}/datasets/import", ZipFile(BytesIO(packed(**arrays)))
    entries = {name: archive.read(name) for name in archive.namelist()}
    ok(api.post(path, content=zipped(entries)))
    for key in arrays:
        files = [packed(**arrays | {key: odd}) for odd in ODD_ARRAYS]
        for damaged in mutations(entries[f"{key}.npy"], 5 * ROUNDS):
            files.append(zipped(entries | {f"{key}.npy": damaged}))
        for number, file in enumerate(files):
            assert api.post(path, content=file).status_code < 500, (key, number)


ODD_SIZES = [-(2**63), -2, -1, 0, 1, 2, 3, 7, 100_001, 2**31, 2**63 - 1]
ODD_ATTRIBUTES = [*ODD_SIZES, 0.5, np.nan, np.inf, "", b"\xff", [0.5], ["a"], [1] * 9, [-1, 0]]
ATTRIBUTES = ["axis", "axes", "pads", "strides", "dilations", "group", "alpha", "to", "auto_pad"]


def restructure(graph, rng):
    """Change one thing, so that the file still parses but may mean something absurd."""

    def any_of(choices):
        return choices[rng.integers(len(choices))]

    node, other, tensor = any_of(graph.node), any_of(graph.node), any_of(graph.initializer)
    lists = [each.ints for each in node.attribute if each.ints] + [tensor.dims] * bool(tensor.dims)
    match rng.integers(9):
        case 0:
            name = any_of([each.name for each in node.attribute] * 4 + ATTRIBUTES)
            node.attribute.append(onnx.helper.make_attribute(name, any_of(ODD_ATTRIBUTES)))
        case 1 if lists:
            sizes = any_of(lists)
            sizes[rng.integers(len(sizes))] = any_of(ODD_SIZES)
        case 2:
            any_of(graph.input[0].type.tensor_type.shape.dim).dim_value = any_of(ODD_SIZES)
        case 3:
            odd = np.full(any_of([(), 0, 1, 4, tuple(np.clip(tensor.dims, 0, 9))]), 1)
            values = odd * any_of([*ODD_SIZES, 0.5, np.nan])
            tensor.CopyFrom(onnx.numpy_helper.from_array(np.asarray(values), tensor.name))
        case 4:
            tensor.data_type = rng.integers(28)
        case 5:
            node.op_type = any_of(sorted(SUPPORTED))
        case 6 if node.input:
            node.input[rng.integers(len(node.input))] = any_of([*other.output, tensor.name, ""])
        case 7:
            graph.node.insert(rng.integers(len(graph.node)), other)
        case _:
            del any_of([node.input, node.output, node.attribute])[-1:]


def damaged_models(file, rng):
    for _ in range(12 * ROUNDS):
        model = onnx.load_from_string(file)
        for _ in range(rng.integers(1, 3)):
            restructure(model.graph, rng)
        yield model.SerializeToString()
    yield from mutations(file, 4 * ROUNDS)


def test_a_damaged_onnx_model_is_refused_or_runs():
    rng, ran = np.random.default_rng(0), 0
    for export in EXPORTS:
        for file in damaged_models(export.read_bytes(), rng):
            with suppress(InputError):
                card, network = import_model(file, None)
                dump(Model("id", card, network).describe())
                network.trace(np.ones(network.graph.input_shape, np.float32))
                ran += 1
    assert ran > len(EXPORTS), "too little got past the importer to test what follows"


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    0.5,
    1e38,
    10**30,
    "",
    "input",
    "\0<é>",
    [],
    [[]],
    [0] * 5,
    {},
    {"type": 1},
]


def variations(value):
    """The value with one part at a time replaced by something odd."""
    yield from ODD_VALUES
    parts = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, part in parts:
        for changed in variations(part):
            copy = value.copy()
            copy[key] = changed
            yield copy


def test_nearly_valid_requests_are_answered_or_refused(api, server):
    """Random bodies rarely get past validation, so these start from the examples in /docs."""
    description, rng = ok(api.get(f"{server.url}/openapi.json")), np.random.default_rng(0)
    mine = Mine(api, {"from": "digits"})
    for path, operations in description["paths"].items():
        values, _, bodies = examples_of(operations.get("post", {}))
        if "/models/{id}" in path:
            values["id"] = mine.id
        for body in filter(None, bodies):
            schema = operations["post"]["requestBody"]["content"]["application/json"]["schema"]
            fields = description["components"]["schemas"][schema["$ref"].rpartition("/")[2]][
                "properties"
            ]
            cases = [
                *variations(body),
                *({**body, name: odd} for name in fields for odd in ODD_VALUES),
            ]
            for case in (cases[i] for i in rng.permutation(len(cases))[: 25 * ROUNDS]):
                answer = api.post(
                    server.url + path.format(**values), json=case, headers=mine.headers
                )
                assert answer.status_code < 500, (path, case)


def test_schemathesis_finds_no_server_error(tmp_path):
    with LiveServer(tmp_path, env={"HF_HUB_OFFLINE": "1"}) as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        command += ["--checks", "not_a_server_error", "--phases", "examples,fuzzing", "--seed", "1"]
        command += [
            "--max-examples",
            str(8 * ROUNDS),
            "--header",
            f"Authorization: Bearer {Mine(server.api).token}",
        ]
        (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.id" = "digits"\n')
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr[-2000:]

"""Nothing that a client sends causes a 500. FUZZ_ROUNDS makes the runs longer."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.app.calls import Mine, ok, saved
from tests.app.test_openapi import examples_of
from tests.app.test_uploads import NPZS, packed, two_classes, zipped
from tests.live_server import LiveServer

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1))
PICTURE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (12, 9, 3), np.uint8))
SEEDS = {
    **{
        kind: ("/models/digits/trace", lambda kind=kind: saved(PICTURE, kind))
        for kind in ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "PPM")
    },
    "zip": ("/datasets/import", lambda: zipped(two_classes())),
    "npz": ("/datasets/import", lambda: packed(**NPZS["Keras"])),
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
    for number, file in enumerate(mutations(make(), 40 * ROUNDS)):
        assert api.post(path, content=file).status_code < 500, f"mutation {number}"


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

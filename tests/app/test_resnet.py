"""Fetching ResNet-18, and asking about a network of that size."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from convscope.gallery import resnet
from tests import hub
from tests.app.calls import array, by_name, lines, ok, refused, trace
from tests.live_server import LiveServer


def bytes_to_fetch(api):
    return {each["id"]: each["bytes_to_fetch"] for each in ok(api.get("/gallery"))}[resnet.ID]


def fetch(api):
    return lines(api.post(f"/gallery/{resnet.ID}/fetch"))


def test_it_is_fetched_once_with_progress_and_then_works_offline(tmp_path):
    with hub.serving(hub.random_weights(), tmp_path) as (server, mock):
        api = server.api
        photo = ok(api.get("/samples/photos"))["samples"][0]["source"]
        assert bytes_to_fetch(api) > 40e6
        *reports, last = fetch(api)
        assert last == {"done": True, "progress": 1}
        assert any(0 < report["progress"] < 1 for report in reports)
        assert (fetch(api), mock.downloads) == ([last], 1)
        answer = trace(api, resnet.ID, **photo, layers=["scores"], encoding="float32")
    expected = hub.random_resnet().trace(array(answer["input"]).astype(np.float32))
    assert_allclose(
        array(answer["layers"][0]["activation"]), expected.activations["scores"], atol=1e-5
    )
    with LiveServer(tmp_path, env=hub.offline(tmp_path)) as server:
        assert bytes_to_fetch(server.api) is None
        assert ok(server.api.get(f"/models/{resnet.ID}"))["parameter_count"] == 11_689_512


def test_being_offline_is_explained(tmp_path):
    with LiveServer(tmp_path, env=hub.offline(tmp_path)) as server:
        assert "may be offline" in fetch(server.api)[-1]["error"]
        refused(server.api.get(f"/models/{resnet.ID}"), 404)


def test_a_damaged_download_is_not_kept(tmp_path):
    with hub.serving(b"not weights", tmp_path) as (server, _):
        assert "damaged" in fetch(server.api)[-1]["error"]
        assert bytes_to_fetch(server.api)
    assert not (tmp_path / resnet.ID / resnet.FILE).exists()


@pytest.fixture(scope="module")
def scene(api):
    return ok(api.get("/samples/flowers"))["samples"][0]["source"]


def test_a_narrowed_trace_is_a_slice_of_the_whole(api, scene):
    include = ["activations", "parameters"]
    whole = by_name(trace(api, "flowers", **scene, include=include))
    narrowing = {"channels": {"conv2": [5, 3], "scores": [4]}, "max_side": 10, "max_inputs": 2}
    answer = trace(api, "flowers", **scene, include=include, with_input=False, **narrowing)
    part = by_name(answer)
    assert "input" not in answer
    assert_array_equal(
        array(part["conv2"]["activation"]), array(whole["conv2"]["activation"])[[5, 3], ::3, ::3]
    )
    weights = [array(each["conv2"]["parameters"]["weight"]) for each in (part, whole)]
    assert_array_equal(weights[0], weights[1][[5, 3], :2])
    assert_array_equal(
        array(part["scores"]["activation"]), array(whole["scores"]["activation"])[4:]
    )


def test_a_thinned_field_loses_no_cell(api):
    body = {
        "layer": "relu2",
        "unit": [0, 4, 7],
        "layers": ["conv2"],
        "channels": [0],
        "max_side": 10,
    }
    answer = ok(api.post("/models/flowers/reach", json=body))
    assert np.argwhere(array(answer["layers"]["conv2"])).tolist() == [[0, 1, 2]]
    assert answer["counts"]["conv1"] == 12 * 9


def test_a_map_opens_one_run_of_input_channels_at_a_time(api, scene):
    body = {**scene, "layer": "conv3", "channel": 1}
    whole = ok(api.post("/models/flowers/explain/map", json=body))
    part = ok(api.post("/models/flowers/explain/map", json=body | {"max_inputs": 6, "around": 13}))
    assert part["input_channels"] == [12, 13, 14, 15]
    assert_array_equal(array(part["partial_maps"]), array(whole["partial_maps"])[12:])

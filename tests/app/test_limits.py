"""Small requests that describe a great deal of work are refused, or kept from the web process."""

from base64 import b64encode
from io import BytesIO
from itertools import product

import anyio
import numpy as np
import pytest
import soundfile
from fastapi.testclient import TestClient
from PIL import Image
from pydantic import ValidationError

from cnncore import Graph, InputError
from cnncore.window import PADDING, Window
from convscope import limits
from convscope.api.activations import ActivationsRequest
from convscope.api.answers import Lines
from convscope.api.models import Architecture
from convscope.api.trace import TraceRequest
from convscope.built_in import built_in_models
from convscope.server import create_app
from convscope.settings import Settings
from tests.app.calls import array, create, lines, ok, refused, saved
from tests.app.onnx_calls import onnx_file
from tests.app.test_uploads import packed, picture, two_classes, upload, zipped

LABELS = [0, 1, 0, 1]


def silence(samples):
    file = BytesIO()
    soundfile.write(file, np.zeros(samples), 48_000, format="FLAC")
    return file.getvalue()


@pytest.fixture
def moved(tmp_path, monkeypatch):
    """A client whose answer is 418 wherever the heavy queue's process would have been asked."""

    async def teapot(*arguments):
        return 418, {}, b""

    monkeypatch.setattr("convscope.workers.Workers.lane", object())
    monkeypatch.setattr("convscope.api.triage.in_process", teapot)
    return TestClient(create_app(Settings(data_dir=tmp_path)), "http://localhost/api/v1")


def test_what_turns_out_heavy_leaves_the_web_process(moved):
    def statuses(side):
        padded = ok(create(moved, [1, 1, 1], {"type": "pad", "padding": side}))["id"]
        wide = ok(create(moved, [1, 2 * side, 2 * side], {"type": "relu"}))["id"]
        answers = [
            moved.post("/ops/conv", json={"input": [[1]], "kernel": [[1]], "padding": side}),
            moved.post(f"/models/{padded}/trace", json={"input": [[1]]}),
            moved.get(f"/models/{wide}/receptive-field?layer=relu1&unit=0,0,0"),
            moved.post("/models/digits/trace", content=saved(Image.new("1", (6 * side,) * 2))),
            moved.post("/models/speech/trace", content=silence(2000 * side)),
            moved.post("/models/digits/next-step", json={"batch_size": 2 * side}),
        ]
        return [answer.status_code for answer in answers]

    assert statuses(4) == [200] * 6
    assert statuses(400) == [418] * 6


def test_a_request_that_is_moved_gets_its_answer(api):
    body = {"input": [[3]], "kernel": [[2]], "padding": 300}
    assert array(ok(api.post("/ops/conv", json=body))["output"])[300, 300] == 6


def test_a_large_line_of_a_stream_is_whole(api):
    model = ok(create(api, [1, 720, 720], {"type": "flatten"}, {"type": "dense", "units": 1}))
    body = {"layer": "dense1", "channel": 0, "steps": 1}
    (line,) = lines(api.post(f"/models/{model['id']}/synthesise", json=body))
    assert array(line["patch"]).shape == (1, 720, 720)


def test_a_lack_of_memory_is_no_server_error(moved, monkeypatch):
    def exhaust(*arguments, **options):
        raise MemoryError

    async def reports():
        yield exhaust()

    monkeypatch.setattr(Image, "open", exhaust)
    assert "memory" in refused(moved.post("/models/digits/trace", content=b"P1 9 1"), 503)
    assert b"short of memory" in anyio.run(Lines(reports()).body_iterator.__anext__)


def test_only_the_first_wrong_item_of_a_list_is_described():
    for schema, body in [
        (TraceRequest, {"include": [1] * 9}),
        (Architecture, {"input_shape": [1], "layers": [1] * 9}),
    ]:
        with pytest.raises(ValidationError) as caught:
            schema.model_validate(body)
        assert caught.value.error_count() == 1


def test_intricate_bodies_are_refused_before_they_are_parsed(api):
    fields = dict.fromkeys(range(limits.FIELDS.most + 1), 0)
    assert "fields" in refused(api.post("/models/digits/trace", json=fields), 413)
    values = {"input": [0] * (limits.STREAM_VALUES.most + 2)}
    assert "values" in refused(api.post("/models/digits/attribution/occlusion", json=values), 413)
    fields = dict.fromkeys(range(limits.STREAM_FIELDS.most + 1), 0)
    assert "fields" in refused(api.post("/models/digits/evaluate", json=fields), 413)


def test_pixels_that_spell_brackets_are_not_counted_as_lists(api):
    grey = Image.new("L", (1100, 1000), ord("["))
    ok(api.post("/models/digits/trace", content=saved(grey, "BMP")))


def test_a_thread_of_a_picture_is_refused(api):
    file = saved(Image.new("1", (1, 70_000)))
    assert "pixels a side" in refused(api.post("/models/digits/trace", content=file))


def test_a_bulk_call_stops_reading_images_when_its_time_is_up(moved, monkeypatch):
    monkeypatch.setattr("convscope.api.activations.monotonic", iter(range(0, 99, 15)).__next__)
    request = ActivationsRequest(images=[b64encode(picture("red")).decode()] * 2)
    with pytest.raises(InputError, match="reading images took 30 seconds"):
        request.batch(moved.app.state.library, built_in_models()["digits"])


def test_a_field_too_large_for_json_is_null(api):
    striding = {"type": "conv", "filters": 1, "kernel": 1, "stride": 100_000}
    layers = ok(create(api, [1, 1], *[striding] * 5))["layers"]
    assert layers[2]["receptive_field"]["jump"] == [10**15]
    assert layers[4]["receptive_field"] is None


def test_the_largest_layer_has_its_weights_counted(api):
    size = {"side": 4096, "channels": 4096, "filters": 4096, "kernel": 1}
    assert ok(api.post("/lessons/weight-counts", json=size))["dense"] == 4096**6


def test_a_join_is_bounded_and_each_input_counts_as_work():
    def joining(count):
        return Graph({"input_shape": [7], "layers": [{"type": "add", "inputs": ["input"] * count}]})

    assert joining(100).work - joining(2).work == 98 * 7
    with pytest.raises(InputError, match="up to 100"):
        joining(101)


def test_empty_stops_are_found_without_visiting_every_stop():
    assert not Window.over((10**15,), 2).has_empty_stop()
    for size, kernel, stride, dilation, before, after in product(
        *[range(1, 5)] * 4, *[(0, 3, 7)] * 2
    ):
        window = Window((size,), (kernel,), (stride,), (dilation,), ((before, after),))
        if window.output[0] > 0:
            assert window.has_empty_stop() == (window.sources == PADDING).all(axis=0).any(), window


def with_constant(*nodes, **constants):
    return onnx_file([1, 4], *nodes, ("Add", ["x", f"y{len(nodes) - 1}"], {}), **constants)


FILLED = ("ConstantOfShape", ["s"], {})
ONNX_FILES = {
    "fields": lambda: onnx_file([1, 4], ("Relu", ["x"], {"ints": [0] * 1_000_000})),
    "101 inputs": lambda: onnx_file([1, 4], ("Sum", ["x", *"c" * 100], {}), c=np.float32(1)),
    "up to here read": lambda: with_constant(FILLED, ("Max", ["y0"] * 99, {}), s=[16_000_000]),
    "Concat (node 'node0'): one example needs": lambda: onnx_file(
        [1, 1, 1000, 1000], ("Concat", ["x"] * 65, {"axis": 1})
    ),
    "Expand (node 'node0'): one example needs": lambda: onnx_file(
        [1, 1], ("Expand", ["x", "s"], {}), s=[1, 10**8]
    ),
    "must be numbers": lambda: with_constant(("Constant", [], {"value_string": "ab"})),
    "shape has 999 values": lambda: with_constant(FILLED, s=[2**62] * 999),
}


@pytest.mark.parametrize("message", ONNX_FILES)
def test_a_small_onnx_file_cannot_ask_for_endless_work(api, message):
    assert message in refused(api.post("/models/import", content=ONNX_FILES[message]()))


def test_a_file_in_endless_folders_is_skipped(api):
    dataset = ok(upload(api, zipped(two_classes() | {"cat/" * 40 + "x.png": picture("red")})))
    assert "folders deep" in dataset["skipped"][0]["reason"]


def test_text_in_an_npz_counts_by_its_characters(api):
    labels = np.array(["a", "b"] * 2, "U3000000")
    file = packed(x_train=np.zeros((4, 2, 2), np.uint8), y_train=labels)
    assert "12,000,000 values" in refused(upload(api, file))
    file = packed(x_train=["!" * 10_001] * 4, y_train=LABELS)
    assert "10,001 characters" in refused(
        api.post("/models/sentences/datasets/import", content=file)
    )


def test_a_run_of_examples_has_the_limit_of_any_answer(api):
    file = packed(x_train=np.zeros((30, 1000, 1000), np.uint8), y_train=[0, 1] * 15)
    examples = f"/datasets/{ok(upload(api, file))['id']}/train"
    assert "lower count" in refused(api.get(examples, params={"count": 21}))

"""Loading a data set for one of the gallery's models."""

import numpy as np
import pytest

from convscope.gallery.samples import FOLDER
from tests.app.calls import Mine, ok, refused
from tests.app.data_for_models import SENTENCES, as_class_folders, as_npz

TONES = np.sin(np.outer(np.arange(1, 11).repeat(2) / 4, np.arange(4000)))
DATA = {
    "doodles": as_class_folders(FOLDER / "doodles"),
    "speech": as_class_folders(FOLDER / "spoken-digits"),
    "speech as rows": as_npz(x_train=TONES, y_train=np.arange(10).repeat(2), sample_rate=16_000),
    "sentences": SENTENCES,
}


@pytest.mark.parametrize("case", DATA)
def test_a_model_is_retrained_on_a_loaded_data_set(api, case):
    model_id = case.split()[0]
    dataset = ok(api.post(f"/models/{model_id}/datasets/import", content=DATA[case]))
    mine = Mine(api, {"from": model_id, "dataset": dataset["id"], "reset": True}, dataset["token"])
    assert mine.train(steps=60)[-1]["test_accuracy"] == 1


@pytest.mark.parametrize(
    ("model", "file", "message"),
    [
        ("sentences", DATA["speech as rows"], "one string for each"),
        ("speech", DATA["sentences"], "one row of samples"),
        ("speech", as_npz(x_train=TONES), "y_train"),
        ("flowers", DATA["doodles"], "has 10 classes"),
        ("catch", DATA["doodles"], "only models of pictures"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_data_that_does_not_suit_the_model_is_refused(api, model, file, message):
    assert message in refused(api.post(f"/models/{model}/datasets/import", content=file))


def test_numbered_labels_take_the_names_of_the_models_classes(api):
    file = as_npz(x_train=np.zeros((4, 28, 28), np.uint8), y_train=np.array([1, 0, 1, 0]))
    dataset = ok(api.post("/models/chest-xrays/datasets/import", content=file))
    assert dataset["classes"] == ["normal", "pneumonia"]

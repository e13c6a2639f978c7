"""Data sets as people really pack them."""

from io import BytesIO
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from tests.app.calls import Mine, array, encoded, ok, refused, saved


def picture(colour, size=(40, 30), file_format="PNG"):
    return saved(Image.new("RGB", size, colour), file_format)


def zipped(files):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def packed(**arrays):
    file = BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def upload(api, file, **options):
    return api.post("/datasets/import", content=file, params=options)


def two_classes(prefix="", first="cat", second="dog", separator="/"):
    files = {}
    for name, colour in [(first, "red"), (second, "blue")]:
        for i, (size, kind) in enumerate(
            [((40, 30), "PNG"), ((9, 200), "JPEG"), ((64, 64), "BMP")]
        ):
            files[f"{prefix}{name}/{i}.{kind}".replace("/", separator)] = picture(
                colour, size, kind
            )
    return files


def as_macos_writes(files):
    """Decomposed UTF-8 names, without the flag that says they are UTF-8."""
    names = {normalize("NFD", name).encode(): content for name, content in files.items()}
    stand_ins = {name: f"{place:#>{len(name)}}" for place, name in enumerate(names)}
    file = zipped({stand_ins[name]: content for name, content in names.items()})
    for name, stand_in in sorted(stand_ins.items(), key=lambda pair: -len(pair[0])):
        file = file.replace(stand_in.encode(), name)
    return file


LITTER = {"__MACOSX/pets/cat/._0.PNG": b"x", "pets/.DS_Store": b"x", "pets/dog/Thumbs.db": b"x"}
ZIPS = {
    "plain": (lambda: zipped(two_classes()), ["cat", "dog"]),
    "wrapped twice": (lambda: zipped(two_classes("a/b/") | {"a/": b""}), ["cat", "dog"]),
    "PowerShell": (lambda: zipped(two_classes("pets/", separator="\\")), ["cat", "dog"]),
    "a class called train": (lambda: zipped(two_classes("", "car", "train")), ["car", "train"]),
    "only train/": (lambda: zipped(two_classes("train/")), ["cat", "dog"]),
    "macOS": (lambda: as_macos_writes(two_classes("pets/", "café", "犬") | LITTER), ["café", "犬"]),
    "Windows code page": (
        lambda: zipped(two_classes("", "caf_", "dog")).replace(b"caf_/", b"caf\x82/"),
        ["café", "dog"],
    ),
}


@pytest.mark.parametrize("kind", ZIPS)
def test_class_folders_are_found(api, kind):
    make, classes = ZIPS[kind]
    dataset = ok(upload(api, make()))
    assert (dataset["classes"], dataset["shape"]) == (classes, [3, 32, 32])
    assert dataset["splits"] == {"train": 4, "test": 2}
    example = ok(api.get(f"/datasets/{dataset['id']}/test/0"))
    colour = [1, 0, 0] if example["label"] == classes[0] else [0, 0, 1]
    assert_allclose(array(example["input"]).mean(axis=(1, 2)), colour, atol=0.02)


def test_given_splits_are_kept_and_skips_are_explained(api):
    files = two_classes("d/Train/") | {"d/test/Cat/0.png": picture("red"), "d/README.txt": b"hello"}
    files |= {"d/Train/cat/notes.txt": b"hello", "d/val/cat/0.png": picture("red")}
    dataset = ok(upload(api, zipped(files), size=16))
    assert (dataset["splits"], dataset["classes"]) == ({"train": 6, "test": 1}, ["cat", "dog"])
    reasons = {each["names"][0]: each["reason"] for each in dataset["skipped"]}
    assert "not in a class's folder" in reasons["README.txt"]
    assert "not one of PNG" in reasons["Train/cat/notes.txt"]
    assert "validation" in reasons["val/cat/0.png"]


X = np.random.default_rng(0).integers(0, 256, (12, 6, 5, 3), np.uint8)
Y = np.arange(12) % 2
NPZS = {
    "Keras": {"x_train": X, "y_train": Y, "x_test": X[:3], "y_test": Y[:3]},
    "MedMNIST": {
        "train_images": X,
        "train_labels": Y[:, None],
        "test_images": X[:3],
        "test_labels": Y[:3, None],
        "val_images": X,
    },
    "floats, one-hot": {
        "x_train": X / 255,
        "y_train": np.eye(2)[Y],
        "x_test": X[:3] / 255,
        "y_test": np.eye(2)[Y[:3]],
    },
    "channels first": {
        "X_train": X.transpose(0, 3, 1, 2),
        "y_train": Y.astype(str),
        "X_test": X[:3].transpose(0, 3, 1, 2),
        "y_test": Y[:3].astype("S"),
    },
}


@pytest.mark.parametrize("kind", NPZS)
def test_npz_layouts_give_the_same_data(api, kind):
    dataset = ok(upload(api, packed(**NPZS[kind])))
    assert (dataset["splits"], dataset["classes"]) == ({"train": 12, "test": 3}, ["0", "1"])
    example = ok(api.get(f"/datasets/{dataset['id']}/train/5"))
    assert example["label"] == "1"
    assert_allclose(array(example["input"]), X[5].transpose(2, 0, 1) / 255, atol=1e-6)


def declaring_a_huge_size(file):
    place = file.index(b"PK\x01\x02") + 24
    return file[:place] + (4_000_000_000).to_bytes(4, "little") + file[place + 4 :]


def claiming_a_huge_array():
    header = BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "|u1", "fortran_order": False, "shape": (10**6,) * 3}
    )
    return zipped({"x_train.npy": header.getvalue(), "y_train.npy": b""})


REFUSED = {
    "is neither": lambda: b"not a zip",
    "at least 2 classes": lambda: zipped(
        {"cat/0.png": picture("red"), "cat/1.png": picture("red")}
    ),
    "unzipped, the file would be 4,000,0": lambda: declaring_a_huge_size(zipped(two_classes())),
    "x_train: it is pickled": lambda: packed(x_train=np.array([{}, {}]), y_train=Y[:2]),
    "over the limit of 160,000,000 values": claiming_a_huge_array,
    "it has images": lambda: packed(images=X),
    "a label for each of 12": lambda: packed(x_train=X, y_train=Y[:5]),
    "run from -1": lambda: packed(x_train=X / 127.5 - 1, y_train=Y),
    "several labels": lambda: packed(x_train=X, y_train=np.ones((12, 3))),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_used_is_explained(api, message):
    assert message in refused(upload(api, REFUSED[message]()))


def test_my_examples_train_a_model_and_are_kept_while_it_needs_them(api):
    examples = [
        {"label": colour, "image": encoded(picture(colour))} for colour in ["red", "blue"] * 3
    ]
    dataset = ok(api.post("/datasets", json={"examples": examples, "size": 8}))
    layers = [{"type": "flatten"}, {"type": "dense", "units": 2}]
    body = {"architecture": {"input_shape": [3, 8, 8], "layers": layers}, "dataset": dataset["id"]}
    model, path = Mine(api, body, dataset["token"]), f"/datasets/{dataset['id']}"
    assert model.train(steps=30)[-1]["test_accuracy"] == 1
    assert dataset["id"] not in [each["id"] for each in ok(api.get("/datasets"))]
    refused(api.delete(path, headers=Mine(api).headers), 403)
    assert "first delete" in refused(api.delete(path, headers=model.headers), 409)
    for each in (model.path, path):
        assert api.delete(each, headers=model.headers).status_code == 204
    refused(api.get(path), 404)

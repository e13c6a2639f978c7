"""Shorthand for talking to the API."""

import json
from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np

SEVEN = {"sample": {"dataset": "mnist", "split": "test", "index": 0}}
EVERYTHING = ["activations", "selections", "parameters", "gradients", "parameter_gradients"]


def ok(response):
    assert response.is_success, response.text
    return response.json()


def refused(response, status=422):
    assert response.status_code == status, response.text[:500]
    return response.json()["detail"]


def lines(response):
    assert response.is_success, response.text
    return [json.loads(line) for line in response.text.splitlines()]


def array(tensor):
    if "values" in tensor:
        values = np.array(tensor["values"])
        assert list(values.shape) == tensor["shape"]
        return values
    values = np.frombuffer(b64decode(tensor["base64"]), tensor["dtype"]).reshape(tensor["shape"])
    return values * tensor.get("scale", 1)


def by_name(trace):
    return {layer["name"]: layer for layer in trace["layers"]}


def trace(api, model="digits", **body):
    return ok(api.post(f"/models/{model}/trace", json=body))


def create(api, shape, *layers, **fields):
    architecture = {"input_shape": shape, "layers": list(layers)}
    return api.post("/models", json={"architecture": architecture, **fields})


def saved(picture, file_format="PNG", **options):
    file = BytesIO()
    picture.save(file, file_format, **options)
    return file.getvalue()


def encoded(file):
    return b64encode(file).decode()

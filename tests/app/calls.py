"""Shorthand for talking to the API."""

import json
import time
from base64 import b64decode, b64encode
from contextlib import contextmanager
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


class Mine:
    """A new model and its owner's token. By default: the digits network with random weights."""

    def __init__(self, api, body=None, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        made = ok(
            api.post("/models", json=body or {"from": "digits", "reset": True}, headers=headers)
        )
        self.api, self.id, self.token = api, made["id"], made["token"]
        self.path, self.headers = f"/models/{self.id}", {"Authorization": f"Bearer {self.token}"}

    def post(self, route, **body):
        return self.api.post(f"{self.path}/{route}", json=body, headers=self.headers)

    def when_free(self, route, **body):
        """The server needs a moment to notice that a trainer has hung up."""
        for _ in range(100):
            if (answer := self.post(route, **body)).status_code != 409:
                break
            time.sleep(0.1)
        return answer

    def train(self, **body):
        return lines(self.post("train", **body))

    @contextmanager
    def endless_training(self):
        body = {"steps": 1_000_000, "report_every": 5}
        with self.api.stream(
            "POST", f"{self.path}/train", json=body, headers=self.headers
        ) as answer:
            yield answer.iter_lines()

    def weights(self, **body):
        layers = trace(
            self.api, self.id, **SEVEN, include=["parameters"], encoding="float32", **body
        )["layers"]
        return np.concatenate(
            [array(t).ravel() for each in layers for t in each.get("parameters", {}).values()]
        )

"""Finds models and data sets by id, whether built in or stored."""

import secrets
from hashlib import sha256
from threading import Lock
from typing import Annotated

from cachetools import LRUCache, cachedmethod
from fastapi import Depends, HTTPException, Request

from cnncore import Network

from .built_in import built_in_models
from .datasets import Dataset, built_in_datasets
from .model import Card, Model
from .store.database import Database
from .weights import dump_arrays

CACHED_PARAMETERS = 32_000_000


class Library:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._lock = Lock()
        self._loaded: LRUCache[object, Model] = LRUCache(
            CACHED_PARAMETERS, getsizeof=lambda model: model.network.graph.parameter_count + 50_000
        )

    def model(self, model_id: str, step: int | None = None) -> Model:
        model = built_in_models().get(model_id) or self._stored(model_id)
        if step not in (None, model.step):
            raise HTTPException(422, f"step: this model has only step {model.step}, not {step}")
        return model

    @cachedmethod(lambda self: self._loaded, lock=lambda self: self._lock)
    def _stored(self, model_id: str) -> Model:
        with self.database.transaction() as sql:
            row = sql.execute(
                "SELECT card, weights FROM models WHERE id = ?", [model_id]
            ).fetchone()
        if row is None:
            known = ", ".join(built_in_models())
            raise HTTPException(404, f"there is no model {model_id[:100]!r}; built in are: {known}")
        card = Card.model_validate_json(row[0])
        return Model(model_id, card, card.network(row[1]))

    def add_model(self, card: Card, network: Network) -> tuple[Model, str]:
        """Store a model. Return it, and the token that proves ownership."""
        model, token = Model(secrets.token_hex(12), card, network), secrets.token_urlsafe(24)
        owner, weights = sha256(token.encode()).hexdigest(), dump_arrays(network.parameters)
        with self.database.transaction() as sql:
            sql.execute(
                "INSERT INTO models (id, owner, card, weights) VALUES (?, ?, ?, ?)",
                [model.id, owner, card.model_dump_json(), weights],
            )
        return model, token

    def dataset(self, dataset_id: str) -> Dataset:
        if dataset_id not in built_in_datasets():
            known = ", ".join(built_in_datasets())
            raise HTTPException(
                404, f"there is no data set {dataset_id[:100]!r}; built in are: {known}"
            )
        return built_in_datasets()[dataset_id]


async def _library(request: Request) -> Library:
    return request.app.state.library


TheLibrary = Annotated[Library, Depends(_library)]

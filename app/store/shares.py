"""Shared snapshots. One never changes; its owner can only delete it."""

import json
import secrets
from dataclasses import dataclass
from typing import Any

from cnncore import Checkpoint

from ..model import Model
from ..training.plan import Plan
from .database import Database
from .models import Models, StoredModel, new_model_id
from .owners import Owners


@dataclass(frozen=True)
class StoredShare:
    id: str
    owner: str
    changed: str
    bytes: int
    name: str


@dataclass(frozen=True)
class Shares:
    database: Database
    owners: Owners
    models: Models

    def find(self, share_id: str) -> tuple[str, dict[str, Any]] | None:
        """Its owner and its content."""
        rows = self.database.read("SELECT owner, content FROM shares WHERE id = ?", share_id)
        return (rows[0]["owner"], json.loads(rows[0]["content"])) if rows else None

    def of_owner(self, owner: str | None = None) -> list[StoredShare]:
        """Newest first: one owner's, or everybody's."""
        query = (
            "SELECT id, owner, changed, bytes, name FROM shares WHERE owner = coalesce(?, owner)"
        )
        return [
            StoredShare(*row) for row in self.database.read(f"{query} ORDER BY rowid DESC", owner)
        ]

    def add(
        self, owner: str, name: str, content: dict[str, Any], model: Model | None = None
    ) -> str:
        """A user's model is frozen along with it, so that later training or deleting changes nothing."""
        share_id = secrets.token_urlsafe(12)
        with self.database.transaction() as sql:
            model_id = model and (model.id if model.built_in else new_model_id())
            text = json.dumps(content | {"model": model_id})
            sql.execute(
                "INSERT INTO shares (id, owner, bytes, name, content) VALUES (?, ?, ?, ?, ?)",
                [share_id, owner, len(text), name, text],
            )
            if model and model_id and not model.built_in:
                card = model.card.model_copy(update={"name": name})
                frozen = StoredModel(model_id, owner, "", 0, 0, card, {}, Plan(), share_id)
                self.models.insert(sql, frozen, Checkpoint(model.network))
            self.owners.check_quota(sql, owner)
        return share_id

    def delete(self, share_id: str) -> None:
        with self.database.transaction() as sql:
            sql.execute("DELETE FROM shares WHERE id = ?", [share_id])

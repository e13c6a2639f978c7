"""Users' models."""

import json
import secrets
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cnncore import Checkpoint

from ..model import Card
from ..training.plan import Plan
from .database import NOW, Connection, Database
from .owners import Owners
from .timeline import CURVES, Stretch, Timeline


@dataclass(frozen=True)
class StoredModel:
    id: str
    owner: str
    changed: str
    bytes: int
    step: int
    card: Card
    origin: dict[str, Any]
    """Its seed and initialisation, and the model and step that it was copied from."""
    plan: Plan
    share: str | None

    @classmethod
    def from_row(cls, row: Any) -> "StoredModel":
        readers: dict[str, Any] = {
            "card": _card,
            "origin": json.loads,
            "plan": Plan.model_validate_json,
        }
        return cls(**{**row, **{column: read(row[column]) for column, read in readers.items()}})


def new_model_id() -> str:
    return secrets.token_hex(12)


@lru_cache(maxsize=256)
def _card(text: str) -> Card:
    return Card.model_validate_json(text)


@dataclass(frozen=True)
class Models:
    database: Database
    owners: Owners

    def find(self, model_id: str) -> StoredModel | None:
        rows = self.database.read("SELECT * FROM models WHERE id = ?", model_id)
        return StoredModel.from_row(rows[0]) if rows else None

    def of_owner(self, owner: str | None = None) -> list[StoredModel]:
        """Newest first: one owner's, or everybody's."""
        query = (
            "SELECT * FROM models WHERE owner = coalesce(?, owner) AND share IS NULL "
            "ORDER BY changed DESC, rowid DESC"
        )
        return [StoredModel.from_row(row) for row in self.database.read(query, owner)]

    def add(
        self,
        owner: str,
        card: Card,
        checkpoint: Checkpoint,
        origin: dict[str, Any],
        plan: Plan,
        past_of: str | None = None,
    ) -> str:
        model = StoredModel(new_model_id(), owner, "", 0, checkpoint.step, card, origin, plan, None)
        with self.database.transaction() as sql:
            self.insert(sql, model, checkpoint, past_of)
        return model.id

    def insert(
        self,
        sql: Connection,
        model: StoredModel,
        checkpoint: Checkpoint,
        past_of: str | None = None,
    ) -> None:
        texts = model.card.model_dump_json(), json.dumps(model.origin), model.plan.model_dump_json()
        sql.execute(
            "INSERT INTO models (id, owner, step, card, origin, plan, share) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [model.id, model.owner, model.step, *texts, model.share],
        )
        timeline = Timeline(self.database, model.id)
        if past_of:
            timeline.copy_from(sql, past_of, checkpoint.step)
        timeline.add_checkpoint(sql, checkpoint)
        self._account(sql, model.id, model.owner)

    def advance(
        self,
        model: StoredModel,
        start: int,
        checkpoint: Checkpoint,
        plan: Plan,
        stretch: Stretch,
        reports: list[dict[str, Any]],
    ) -> bool:
        """Record the steps from `start` to a checkpoint, unless the model has moved on or gone."""
        timeline = Timeline(self.database, model.id)
        with self.database.transaction() as sql:
            moved = sql.execute(
                f"UPDATE models SET step = ?, plan = ?, changed = {NOW} WHERE id = ? AND step = ?",
                [checkpoint.step, plan.model_dump_json(), model.id, start],
            )
            if not moved.rowcount or checkpoint.step == start:
                return bool(moved.rowcount)
            timeline.add_stretch(sql, start, stretch)
            timeline.add_checkpoint(sql, checkpoint)
            training = [{k: v for k, v in each.items() if k != "held_out"} for each in reports]
            held_out = [
                {"step": each["step"], **each["held_out"]} for each in reports if "held_out" in each
            ]
            for curve, points in zip(CURVES, (training, held_out), strict=True):
                timeline.add_points(sql, curve, points)
            self._account(sql, model.id, model.owner)
        return True

    def change_card(self, model: StoredModel, card: Card) -> None:
        with self.database.transaction() as sql:
            query = f"UPDATE models SET card = ?, changed = {NOW} WHERE id = ?"
            sql.execute(query, [card.model_dump_json(), model.id])
            self._account(sql, model.id, model.owner)

    def delete(self, model_id: str) -> None:
        with self.database.transaction() as sql:
            sql.execute("DELETE FROM models WHERE id = ?", [model_id])

    def _account(self, sql: Connection, model_id: str, owner: str) -> None:
        sql.execute(
            """UPDATE models SET bytes = length(card)
                + (SELECT total(length(arrays)) FROM checkpoints WHERE model = ?1)
                + (SELECT total(length(method)) + total(length(taught)) FROM stretches WHERE model = ?1)
                + (SELECT total(length(report)) FROM points WHERE model = ?1)
            WHERE id = ?1""",
            [model_id],
        )
        self.owners.check_quota(sql, owner)

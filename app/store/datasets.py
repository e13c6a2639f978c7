"""Users' data sets: a row in the database, and a file of examples that never changes."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cnncore import Examples

from ..datasets import Dataset, DatasetCard, Split
from .database import Database, StoreError
from .owners import Owners


@dataclass(frozen=True)
class StoredDataset:
    dataset: Dataset
    owner: str
    changed: str
    bytes: int


@dataclass(frozen=True)
class Datasets:
    database: Database
    owners: Owners

    def find(self, dataset_id: str) -> StoredDataset | None:
        rows = self.database.read("SELECT * FROM datasets WHERE id = ?", dataset_id)
        return self._from_row(rows[0]) if rows else None

    def of_owner(self, owner: str | None = None) -> list[StoredDataset]:
        """Newest first: one owner's, or everybody's."""
        query = "SELECT * FROM datasets WHERE owner = coalesce(?, owner) ORDER BY rowid DESC"
        return [self._from_row(row) for row in self.database.read(query, owner)]

    def add(self, owner: str, card: DatasetCard, splits: dict[Split, Examples]) -> Dataset:
        """The file is whole and on the disk before any row speaks of it."""
        dataset_id = secrets.token_hex(12)
        file, arrays = self._file(dataset_id), dict[str, Any]()
        for split, examples in splits.items():
            arrays |= {f"x_{split}": examples.inputs, f"y_{split}": examples.labels}
        try:
            _write(file, arrays)
            with self.database.transaction() as sql:
                sql.execute(
                    "INSERT INTO datasets (id, owner, bytes, card) VALUES (?, ?, ?, ?)",
                    [dataset_id, owner, file.stat().st_size, card.model_dump_json()],
                )
                self.owners.check_quota(sql, owner)
        except BaseException:
            file.unlink(missing_ok=True)
            raise
        return Dataset(dataset_id, card, file)

    def delete(self, dataset_id: str) -> None:
        with self.database.transaction() as sql:
            sql.execute("DELETE FROM datasets WHERE id = ?", [dataset_id])
        self._file(dataset_id).unlink(missing_ok=True)

    def _file(self, dataset_id: str) -> Path:
        return self.database.folder / "datasets" / f"{dataset_id}.npz"

    def _from_row(self, row: Any) -> StoredDataset:
        card = DatasetCard.model_validate_json(row["card"])
        dataset = Dataset(row["id"], card, self._file(row["id"]))
        return StoredDataset(dataset, row["owner"], row["changed"], row["bytes"])


def _write(file: Path, arrays: dict[str, Any]) -> None:
    try:
        file.parent.mkdir(exist_ok=True)
        with file.open("wb") as stream:
            np.savez(stream, **arrays)
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        raise StoreError.cannot_write(error) from error

"""The SQLite file: its tables, its format version, and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

FORMAT_VERSION = 1
TABLES = """
CREATE TABLE models (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    card TEXT NOT NULL,
    weights BLOB NOT NULL
);
"""


class StoreError(Exception):
    """The store cannot be used. The message says why."""


class Database:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "convscope.sqlite"
        self._lock = RLock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self.file, check_same_thread=False)
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f"cannot use {self.file} ({error}); choose another --data-dir"
            ) from error

    def _prepare(self) -> None:
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise StoreError(f"{self.file} was written by a newer convscope; upgrade to open it")
        self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")
        if version == 0:
            self._connection.executescript(
                f"BEGIN; {TABLES} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes reach the disk, or none do."""
        with self._lock, self._connection:
            yield self._connection

    def close(self) -> None:
        self._connection.close()

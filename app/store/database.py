"""The SQLite file: its format version, reading, and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

FORMAT_VERSION = 1
NOW = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"

Connection = sqlite3.Connection


class StoreError(Exception):
    """The store cannot be used. The message says why."""

    @classmethod
    def cannot_write(cls, cause: Exception) -> "StoreError":
        reason = getattr(cause, "strerror", None) or cause
        return cls(f"the server cannot save ({reason}); its disk may be full. Earlier work is safe")


class Database:
    """Reads have a connection of their own, so a drawing never waits for a trainer's disk."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / "convscope.sqlite"
        self._reading, self._writing = Lock(), Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._writer, self._reader = self._connect(), self._connect()
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f"cannot use {self.file} ({error}); choose another --data-dir"
            ) from error

    def _connect(self) -> Connection:
        connection = sqlite3.connect(self.file, check_same_thread=False, isolation_level=None)
        connection.row_factory = sqlite3.Row
        return connection

    def _prepare(self) -> None:
        (version,) = self._writer.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise StoreError(f"{self.file} was written by a newer convscope; upgrade to open it")
        self._writer.executescript(
            "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        )
        if version == 0:
            tables = Path(__file__).with_name("tables.sql").read_text(encoding="utf-8")
            self._writer.executescript(
                f"BEGIN; {tables} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )

    def read(self, query: str, *values: Any) -> list[sqlite3.Row]:
        with self._reading:
            return self._reader.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All of the block's changes reach the disk, or none do."""
        try:
            with self._writing, self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                yield self._writer
        except sqlite3.OperationalError as error:
            raise StoreError.cannot_write(error) from error

    def release_space(self) -> None:
        with self._writing:
            self._writer.executescript(
                "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE);"
            )

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

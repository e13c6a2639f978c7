"""Who owns what. There are no accounts: a secret key is the owner, and only its hash is stored."""

import secrets
from dataclasses import dataclass
from hashlib import sha256

from fastapi import HTTPException

from .database import Connection, Database

SHORTEST_KEY = 32
MEGABYTE = 1_000_000


def new_key() -> str:
    return secrets.token_hex(SHORTEST_KEY // 2)


def _hash(key: str) -> str:
    return sha256(key.encode()).hexdigest()


@dataclass(frozen=True)
class Owners:
    database: Database
    owner_quota_mb: float
    total_quota_mb: float

    def of(self, key: str) -> str:
        rows = self.database.read("SELECT owner FROM aliases WHERE key_hash = ?", _hash(key))
        return rows[0]["owner"] if rows else _hash(key)

    def reissue(self, owner: str) -> str:
        """A further key to all that an owner has. Their other keys keep working."""
        key = new_key()
        with self.database.transaction() as sql:
            sql.execute("INSERT INTO aliases VALUES (?, ?)", [_hash(key), owner])
        return key

    def merge(self, key: str, other_key: str) -> None:
        """From now on, both keys open all that either did."""
        owner, other = self.of(key), self.of(other_key)
        with self.database.transaction() as sql:
            for table in ("models", "datasets", "shares", "aliases"):
                sql.execute(f"UPDATE {table} SET owner = ? WHERE owner = ?", [owner, other])
            sql.execute("REPLACE INTO aliases VALUES (?, ?)", [other, owner])

    def check_quota(self, sql: Connection, owner: str) -> None:
        """Call this last in a transaction that stores more: a refusal undoes the transaction."""
        own, total = sql.execute(
            "SELECT total(iif(owner = ?, bytes, 0)), total(bytes) FROM "
            "(SELECT owner, bytes FROM models UNION ALL SELECT owner, bytes FROM datasets "
            "UNION ALL SELECT owner, bytes FROM shares)",
            [owner],
        ).fetchone()
        if own > self.owner_quota_mb * MEGABYTE:
            raise HTTPException(
                413,
                f"your models and data sets would pass your quota of {self.owner_quota_mb:g} MB; "
                "delete some to make room. Nothing has been lost",
            )
        if total > self.total_quota_mb * MEGABYTE:
            raise HTTPException(
                413,
                f"the server's store would pass its quota of {self.total_quota_mb:g} MB; its "
                "operator can raise CONVSCOPE_TOTAL_QUOTA_MB or remove old models. Nothing has been lost",
            )

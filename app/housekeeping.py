"""The operator's commands. They are safe to run while the server does."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

from .library import Library
from .settings import Settings
from .store.database import Database
from .store.models import StoredModel
from .store.owners import MEGABYTE

OWNERS_LISTED = 10


def models(library: Library, reissue: str | None) -> None:
    if reissue is None:
        _list(library.models.of_owner())
    elif model := library.models.find(reissue):
        print(library.owners.reissue(model.owner))
        print("Its owner can enter this key under Model, My models, Key.", file=sys.stderr)
    else:
        sys.exit(f"convscope: there is no model {reissue!r}; `convscope models` lists them")


def disk(library: Library) -> None:
    folder = library.database.folder
    stored, datasets = library.models.of_owner(), library.datasets.of_owner()
    on_disk = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    by_owner: Counter[str] = Counter()
    for things in (stored, datasets, library.shares.of_owner()):
        for each in things:
            by_owner[each.owner] += each.bytes
    print(f"{folder}: {_size(on_disk)} on disk")
    print(f"{len(stored):,} models and {len(datasets):,} data sets, of {len(by_owner):,} owners")
    print(f"{_size(by_owner.total())} of the quota's {library.owners.total_quota_mb:,g} MB used")
    for owner, size in by_owner.most_common(OWNERS_LISTED):
        print(f"  owner {owner[:8]}  {_size(size):>10}")


def prune(library: Library, days: int, delete: bool) -> None:
    def is_old(changed: str) -> bool:
        return (datetime.now(UTC) - datetime.fromisoformat(changed)).days >= days

    if days < 0:
        sys.exit("convscope: --days must be 0 or more")
    stored = library.models.of_owner()
    old = [model for model in stored if is_old(model.changed)]
    shares = [share.id for share in library.shares.of_owner() if is_old(share.changed)]
    in_use = {model.card.dataset for model in stored if not is_old(model.changed)}
    unused = [each.dataset.id for each in library.datasets.of_owner() if is_old(each.changed)]
    unused = [dataset_id for dataset_id in unused if dataset_id not in in_use]
    _list(old)
    summary = f"{len(old):,} models, {len(shares):,} shared links and {len(unused):,} data sets"
    if not delete:
        print(f"{summary} would be deleted. Add --delete to do it.")
        return
    for model in old:
        library.models.delete(model.id)
    for share_id in shares:
        library.shares.delete(share_id)
    for dataset_id in unused:
        library.datasets.delete(dataset_id)
    library.database.release_space()
    print(f"Deleted {summary}.")


def _list(stored: list[StoredModel]) -> None:
    print(f"{'id':24}  {'owner':8}  {'changed':20}  {'step':>9}  {'size':>10}  name")
    for model in stored:
        # The name goes through repr, so that a user's text cannot steer the terminal.
        columns = f"{model.owner[:8]}  {model.changed}  {model.step:>9,}  {_size(model.bytes):>10}"
        print(f"{model.id}  {columns}  {model.card.name!r}")


def _size(size: int) -> str:
    return f"{size / MEGABYTE:,.2f} MB"


COMMANDS: dict[str, Callable[..., None]] = {"models": models, "disk": disk, "prune": prune}


def run(command: str, settings: Settings, **options: Any) -> None:
    if not settings.data_dir.is_dir():
        sys.exit(f"convscope: there is no store in {settings.data_dir}; name one with --data-dir")
    with closing(Database(settings.data_dir)) as database:
        COMMANDS[command](Library(database, settings), **options)

"""The operator's own model, from `--model FILE`. It may be far larger than an upload."""

from pathlib import Path

from pydantic import ValidationError

from cnncore import Graph, InputError, Network

from ..limits import Limit
from ..model import Card
from .importing import import_model
from .notes import Notes

FILE = Limit(2**30, "bytes")
MEMORY = Limit(256_000_000, "values in memory")


def import_local_model(file: Path) -> tuple[Card, Network]:
    """A .json of the same name may give its `name`, `classes` and `preparation`."""
    beside = file.with_suffix(".json")
    try:
        FILE.check(file.stat().st_size, "the file has", "use a smaller model")
        notes = Notes.model_validate_json(beside.read_bytes()) if beside.exists() else None
        return import_model(file.read_bytes(), file.stem[:200], _check, notes)
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InputError(f"{beside.name} is wrong at '{place}': {problem['msg']}") from None


def _check(graph: Graph) -> None:
    MEMORY.check(graph.footprint, "one example needs", "use a smaller input")

"""A model's past: thinned checkpoints and curves, and the log that replays any step between."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from cnncore import Checkpoint, Graph, Network

from ..weights import dump_arrays, load_arrays
from .database import Connection, Database

MOST_CHECKPOINTS, MOST_CHECKPOINT_BYTES = 64, 48_000_000
MOST_POINTS = 400
TRAINER = "input"
"""The group of arrays that belongs to no layer. No layer can have this name."""
COUNTERS = ("seed", "step", "examples_seen")
CURVES = ("training", "held_out")


def dump_checkpoint(checkpoint: Checkpoint) -> bytes:
    counters = {name: np.array(getattr(checkpoint, name)) for name in COUNTERS}
    return dump_arrays({**checkpoint.network.parameters, TRAINER: checkpoint.memory | counters})


def load_checkpoint(graph: Graph, file: bytes) -> Checkpoint:
    groups = load_arrays(file)
    memory = groups[TRAINER]
    seed, step, examples_seen = (int(memory.pop(name)) for name in COUNTERS)
    network = Network(graph, {name: groups[name] for name in graph.nodes if name in groups})
    return Checkpoint(network, seed, step, examples_seen, memory)


@dataclass(frozen=True)
class Stretch:
    """How some steps were taken: `method` is JSON, and `taught` one example in place of the data."""

    method: str
    taught: bytes | None


@dataclass(frozen=True)
class Timeline:
    database: Database
    model: str

    def checkpoint_by(self, step: int, graph: Graph) -> Checkpoint | None:
        """The latest stored checkpoint that is not after `step`."""
        query = "SELECT arrays FROM checkpoints WHERE model = ? AND step <= ? ORDER BY step DESC LIMIT 1"
        rows = self.database.read(query, self.model, step)
        return load_checkpoint(graph, rows[0]["arrays"]) if rows else None

    def stored_steps(self) -> list[int]:
        query = "SELECT step FROM checkpoints WHERE model = ? ORDER BY step"
        return [row["step"] for row in self.database.read(query, self.model)]

    def stretch_from(self, step: int) -> tuple[Stretch, int | None]:
        """How the step after `step` was taken, and the step at which that changed."""
        (row,) = self.database.read(
            "SELECT method, taught, (SELECT min(step) FROM stretches WHERE model = ?1 AND step > ?2) "
            "FROM stretches WHERE model = ?1 AND step <= ?2 ORDER BY step DESC LIMIT 1",
            self.model,
            step,
        )
        return Stretch(row["method"], row["taught"]), row[2]

    def curves(self) -> dict[str, list[Any]]:
        query = "SELECT report FROM points WHERE model = ? AND curve = ? ORDER BY step"
        return {
            curve: [
                json.loads(row["report"]) for row in self.database.read(query, self.model, curve)
            ]
            for curve in CURVES
        }

    def add_checkpoint(self, sql: Connection, checkpoint: Checkpoint) -> None:
        file = dump_checkpoint(checkpoint)
        sql.execute(
            "REPLACE INTO checkpoints VALUES (?, ?, ?)", [self.model, checkpoint.step, file]
        )
        most = max(3, min(MOST_CHECKPOINTS, MOST_CHECKPOINT_BYTES // len(file)))
        _thin(sql, "checkpoints WHERE model = ?", [self.model], most)

    def add_stretch(self, sql: Connection, step: int, stretch: Stretch) -> None:
        query = "SELECT method, taught FROM stretches WHERE model = ? ORDER BY step DESC LIMIT 1"
        last = sql.execute(query, [self.model]).fetchone()
        if last is None or Stretch(*last) != stretch:
            row = [self.model, step, stretch.method, stretch.taught]
            sql.execute("INSERT INTO stretches VALUES (?, ?, ?, ?)", row)

    def add_points(self, sql: Connection, curve: str, reports: list[dict[str, Any]]) -> None:
        rows = [(self.model, curve, each["step"], json.dumps(each)) for each in reports]
        if rows:
            sql.executemany("INSERT INTO points VALUES (?, ?, ?, ?)", rows)
            _thin(sql, "points WHERE model = ? AND curve = ?", [self.model, curve], MOST_POINTS)

    def copy_from(self, sql: Connection, source: str, step: int) -> None:
        """Take over another model's past, up to a step."""
        for table, columns, comparison in [
            ("checkpoints", "step, arrays", "<"),
            ("stretches", "step, method, taught", "<"),
            ("points", "curve, step, report", "<="),
        ]:
            sql.execute(
                f"INSERT INTO {table} SELECT ?, {columns} FROM {table} "
                f"WHERE model = ? AND step {comparison} ?",
                [self.model, source, step],
            )


def _thin(sql: Connection, rows: str, values: list[Any], most: int) -> None:
    """Keep the first row, the last, and others evenly spaced in √step: early steps change most."""
    (count,) = sql.execute(f"SELECT count(*) FROM {rows}", values).fetchone()
    if count <= most:
        return
    steps = np.array(
        [row[0] for row in sql.execute(f"SELECT step FROM {rows} ORDER BY step", values)]
    )
    places = np.sqrt(steps)
    wanted = np.linspace(places[0], places[-1], most * 3 // 4)
    kept = steps[np.abs(places - wanted[:, None]).argmin(axis=1)]
    dropped = np.setdiff1d(steps, kept).tolist()
    sql.executemany(f"DELETE FROM {rows} AND step = ?", [[*values, step] for step in dropped])

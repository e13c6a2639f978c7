"""A class of 100 drawing five frames a second while 20 of them train. Linux only.

CLASS_SECONDS sets how long each run lasts.
"""

import asyncio
import gzip
import json
import os
from base64 import b64encode
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

import numpy as np
import uvloop
from PIL import Image, ImageDraw

from tests.app.calls import SEVEN, Mine, create, ok, saved
from tests.live_server import LiveServer

from .harness import Row, running_server

STUDENTS, TRAINERS, FRAMES_A_SECOND = 100, 20, 5
DIFFERENT_FRAMES = 4000
"""More than the server keeps prepared, so that every frame is new to it."""
SECONDS = float(os.environ.get("CLASS_SECONDS", 30))


def scribbles() -> list[bytes]:
    """Bodies as the page sends them while the pen moves."""
    rng, bodies = np.random.default_rng(0), []
    for _ in range(DIFFERENT_FRAMES):
        ink = Image.new("L", (224, 224))
        ImageDraw.Draw(ink).line(rng.uniform(30, 194, 10).tolist(), 255, 14, "curve")
        pad = Image.merge("RGBA", [Image.new("L", (112, 112), 255)] * 3 + [ink.reduce(2)])
        image = "data:image/png;base64," + b64encode(saved(pad, compress_level=1)).decode()
        bodies.append(
            json.dumps({"encoding": "int8", "include": ["activations"], "image": image}).encode()
        )
    return bodies


class Connection:
    """Bare HTTP/1.1. The generator shares the two cores, and a full client would take most of one."""

    def __init__(self, port: int, visitor: str, token: str = "") -> None:
        self.port, self.streams = port, None
        self.headers = (
            f"Host: 127.0.0.1\r\nAccept-Encoding: gzip\r\nCookie: convscope_visitor={visitor}\r\n"
            f"Authorization: Bearer {token or 'none'}\r\n"
        )

    async def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        self.streams = reader, writer = self.streams or await asyncio.open_connection(
            "127.0.0.1", self.port
        )
        head = f"POST /api/v1{path} HTTP/1.1\r\n{self.headers}Content-Length: {len(body)}\r\n\r\n"
        writer.write(head.encode() + body)
        answer = await reader.readuntil(b"\r\n\r\n")
        status, length = (
            int(answer[9:12]),
            answer.partition(b"content-length: ")[2].partition(b"\r")[0],
        )
        if length:
            return status, await reader.readexactly(int(length))
        chunks = []
        while size := int(await reader.readline(), 16):
            chunks.append((await reader.readexactly(size + 2))[:-2])
        await reader.readline()
        return status, b"".join(chunks)


@dataclass
class Lecture:
    server: LiveServer
    frames: list[bytes]
    end: float = 0
    sent: int = 0
    errors: int = 0
    latencies: list[float] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)

    async def draw(self, student: int, path: str) -> None:
        connection = Connection(self.server.port, str(student))
        due = monotonic() + student / STUDENTS / FRAMES_A_SECOND
        while due < self.end:
            await asyncio.sleep(max(0, due - monotonic()))
            self.sent += 1
            status, _ = await connection.post(
                f"{path}/trace", self.frames[self.sent % len(self.frames)]
            )
            self.errors += status != 200
            self.latencies.append(monotonic() - due)  # from when it was due, so that delays add up
            due += 1 / FRAMES_A_SECOND

    async def train(self, student: int, model: Mine) -> float:
        connection, step, started = (
            Connection(self.server.port, str(student), model.token),
            0,
            monotonic(),
        )
        body = json.dumps({"steps": 100_000, "seconds": 0.5, "report_every": 20, "evaluate": False})
        while monotonic() < self.end:
            status, answer = await connection.post(f"{model.path}/train", body.encode())
            last = (
                json.loads(gzip.decompress(answer).splitlines()[-1])
                if status == 200
                else {"error": ""}
            )
            self.errors += "error" in last
            step = last.get("step", step)
        return step / (monotonic() - started)

    async def repeat(self, path: str, body: dict) -> None:
        connection = Connection(self.server.port, "greedy")
        while monotonic() < self.end:
            status, _ = await connection.post(path, json.dumps(body).encode())
            self.errors += status not in (200, 503)

    async def watch_memory(self) -> None:
        while monotonic() < self.end:
            pages = 0
            for pid in [self.server.process.pid, *self.server.workers()]:
                with suppress(OSError):
                    pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
            self.memory.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
            await asyncio.sleep(1)

    async def hold(
        self, seconds: float, mischief: Callable[["Lecture"], list[Awaitable[None]]]
    ) -> list[float]:
        """Return each trainer's steps a second."""
        models = [Mine(self.server.api) for _ in range(TRAINERS)]
        paths = [model.path for model in models] + ["/models/digits"] * (STUDENTS - TRAINERS)
        others = mischief(self)
        self.end = monotonic() + seconds
        results = await asyncio.gather(
            *(self.train(student, model) for student, model in enumerate(models)),
            *(self.draw(student, path) for student, path in enumerate(paths)),
            self.watch_memory(),
            *others,
        )
        return results[:TRAINERS]


def huge_network(lecture: Lecture) -> list[Awaitable[None]]:
    layers = [{"type": "conv", "filters": 256, "kernel": 3, "padding": 1}, {"type": "relu"}] * 8
    model = ok(create(lecture.server.api, [1, 28, 28], *layers))
    return [lecture.repeat(f"/models/{model['id']}/trace", SEVEN) for _ in range(4)]


def flood(lecture: Lecture) -> list[Awaitable[None]]:
    return [lecture.repeat("/models/digits/trace", SEVEN) for _ in range(200)]


def rows() -> Iterator[Row]:
    frames = scribbles()
    with running_server() as server:
        uvloop.run(Lecture(server, frames).hold(4, lambda _: []))  # workers start and read MNIST
        lecture = Lecture(server, frames)
        speeds = uvloop.run(lecture.hold(SECONDS, lambda _: []))
        median, p95 = 1000 * np.percentile(lecture.latencies, [50, 95])
        parts = np.array_split(lecture.latencies, 10)
        tenths = ", ".join(f"{1000 * np.percentile(part, 95):.0f}" for part in parts)
        detail = (
            f"median {median:.1f} ms, {lecture.sent:,} frames in {SECONDS:g} s; by tenths: {tenths}"
        )
        yield Row("Class: frame latency, p95", p95, "ms", at_most=100, detail=detail)
        yield Row("Class: errors", lecture.errors, "", at_most=0)
        yield Row("Class: slowest trainer", min(speeds), "steps/s", at_least=10)
        yield Row(
            "Class: slowest trainer over fastest", min(speeds) / max(speeds), "", at_least=0.5
        )
        thirds = ", ".join(f"{part.mean():.0f}" for part in np.array_split(lecture.memory, 3))
        yield Row(
            "Class: peak memory",
            max(lecture.memory),
            "MB",
            at_most=1000,
            detail=f"by thirds: {thirds}",
        )
        for name, mischief in [
            ("a huge network", huge_network),
            ("a flood of 200 connections", flood),
        ]:
            lecture = Lecture(server, frames)
            speeds = uvloop.run(lecture.hold(min(SECONDS, 15), mischief))
            detail = f"{lecture.errors} errors; slowest trainer {min(speeds):.0f} steps/s"
            p95 = 1000 * np.percentile(lecture.latencies, 95)
            yield Row(f"Class: p95 beside {name}", p95, "ms", at_most=100, detail=detail)

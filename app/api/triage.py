"""Small requests are answered here and now. Heavy ones go whole to another process.

Parsing or writing megabytes of JSON holds Python's lock, and a large network can take a great deal
of memory. In a process of its own, neither can stall or kill the server that everyone is drawing on.
"""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

import anyio
from cachetools import LRUCache
from fastapi import FastAPI, HTTPException, Request, Response
from starlette.types import Message

from cnncore import InputError

from ..apart import while_light
from ..fairness import Lane
from ..settings import Settings
from ..workers import Workers, in_process

LARGEST_LIGHT_BODY = 400_000
LARGEST_LIGHT_WORK = 40_000_000
HEAVY_ROUTES = ("/activations",)
SCOPE_KEYS = (
    "type",
    "http_version",
    "method",
    "scheme",
    "path",
    "root_path",
    "query_string",
    "headers",
)

Handler = Callable[[Request], Awaitable[Response]]


class Triage:
    def __init__(self, build_app: Callable[[Settings], FastAPI], settings: Settings) -> None:
        self.build_app, self.settings = build_app, settings.model_dump_json()
        # Threads that compute side by side only fight over Python's lock, which halves their speed.
        self.light = Lane(places=1, per_visitor=2, most_waiting=300, patience=2, longest_turn=0.015)
        self.heavy = Lane(places=1, per_visitor=1, most_waiting=32, patience=30)
        # A small .npz can unpack to a gigabyte.
        self.unpacking = Lane(places=1, per_visitor=1, most_waiting=32, patience=30)
        self._work: LRUCache[str, int] = LRUCache(10_000)

    async def answer(self, request: Request, handle: Handler) -> Response:
        if Workers.lane is None:
            return await handle(request)
        if not await self._is_heavy(request):
            await request.body()  # a slow sender must not hold a place
            async with self.light.turn():
                with while_light():
                    return await handle(request)
        scope = {key: request.scope[key] for key in SCOPE_KEYS}
        async with self.heavy.turn():
            with anyio.move_on_after(self.heavy.patience):
                body = await request.body()
                with anyio.CancelScope(shield=True):
                    status, headers, content = await in_process(
                        _answer_apart, self.build_app, self.settings, scope, body
                    )
                return Response(content, status, headers)
        raise HTTPException(408, "the request's body arrived too slowly; send less, or try again")

    async def _is_heavy(self, request: Request) -> bool:
        size, path = request.headers.get("content-length"), request.scope["path"]
        if "transfer-encoding" in request.headers or int(size or 0) > LARGEST_LIGHT_BODY:
            return True
        if request.method != "POST" or "/models/" not in path or "id" not in request.path_params:
            return False
        model_id = request.path_params["id"]
        if model_id not in self._work:
            try:
                model = await anyio.to_thread.run_sync(request.app.state.library.model, model_id)
            except (HTTPException, InputError):
                return False  # the route will say what is wrong
            self._work[model_id] = model.network.graph.work
        return path.endswith(HEAVY_ROUTES) or self._work[model_id] > LARGEST_LIGHT_WORK


@cache
def _own_app(build_app: Callable[[Settings], FastAPI], settings: str) -> FastAPI:
    return build_app(Settings.model_validate_json(settings))


def _answer_apart(
    build_app: Callable[[Settings], FastAPI], settings: str, scope: dict[str, Any], body: bytes
) -> tuple[int, dict[str, str], bytes]:
    """In a worker: put the request to its own copy of the application."""
    messages: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    async def send(message: Message) -> None:
        messages.append(message)

    anyio.run(_own_app(build_app, settings), scope, receive, send)
    start, *parts = messages
    headers = {name.decode(): value.decode("latin-1") for name, value in start["headers"]}
    return start["status"], headers, b"".join(part["body"] for part in parts)

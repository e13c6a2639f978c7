"""Every refusal is JSON with one `detail` sentence: the field or layer, the cause, and a remedy."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from cnncore import InputError

from .store.database import StoreError

MOST_PROBLEMS_LISTED = 5
OUT_OF_MEMORY = "the server is short of memory; send less, or try again in a moment"


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    # Escaping to ASCII survives anything that a request may have put into the message.
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")


def install_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def impossible_input(request: Request, error: InputError) -> Response:
        return refusal(422, str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid_request(request: Request, error: RequestValidationError) -> Response:
        return refusal(422, "; ".join(map(_describe, error.errors()[:MOST_PROBLEMS_LISTED])))

    @app.exception_handler(StoreError)
    async def cannot_store(request: Request, error: StoreError) -> Response:
        return refusal(503, str(error), {"Retry-After": "60"})

    @app.exception_handler(MemoryError)
    async def out_of_memory(request: Request, error: MemoryError) -> Response:
        return refusal(503, OUT_OF_MEMORY, {"Retry-After": "10"})

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail, error.headers)


def _describe(problem: Mapping[str, Any]) -> str:
    place, *path = problem["loc"]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:100]}" for part in path)
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        cause = "there is no such field; /docs lists the fields"
    return f"{field.removeprefix('.') or place}: {cause}"

"""Routers whose routes read bodies the way people send them."""

import json
from collections.abc import Callable, Coroutine
from inspect import iscoroutinefunction, unwrap
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Request, Response
from fastapi.openapi.models import Example
from fastapi.routing import APIRoute
from starlette.datastructures import QueryParams

from .. import limits
from ..schema import Schema
from .answers import Answer, Lines

ANY_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Refusal(Schema):
    detail: str
    """The field or layer, the cause, and what would work."""


def example(value: object) -> dict[str, Example]:
    """For a parameter, in the form that /docs fills in."""
    return {str(value): Example(value=value)}


ModelId = Annotated[
    str, Path(description="A built-in model's id, or your own", openapi_examples=example("digits"))
]

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

LIST_OPTIONS = ("include", "layers", "channels", "unit")
TEXT_OPTIONS = ("layer", "layers")


class ReadRequest(Request):
    """A request whose body has been read already, presented to FastAPI as JSON."""

    def __init__(self, request: Request, content: Any) -> None:
        headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        headers.append((b"content-type", b"application/json"))
        super().__init__({**request.scope, "headers": headers}, request.receive)
        self.content = content

    async def body(self) -> bytes:
        return b"read already"

    async def json(self) -> Any:
        return self.content


class ForgivingRoute(APIRoute):
    """JSON needs no Content-Type (`curl -d` sends a wrong one), and an image may be the whole body."""

    def get_route_handler(self) -> Handler:
        # Streams and coroutines do their slow work in slices, and take turns there.
        in_slices = self.response_class is Lines or iscoroutinefunction(unwrap(self.endpoint))
        handle = self._reading_bodies(super().get_route_handler(), in_slices)
        if in_slices:
            return handle

        async def in_turn(request: Request) -> Response:
            return await request.app.state.triage.answer(request, handle)

        return in_turn

    def _refusing_unknown_options(self, handle: Handler) -> Handler:
        known: list[str] = []
        for option in self.dependant.query_params:
            known += getattr(option.field_info.annotation, "model_fields", [option.alias])

        async def check_then_handle(request: Request) -> Response:
            if unknown := request.query_params.keys() - known:
                remedy = f"this route takes {', '.join(known) or 'none'}"
                raise HTTPException(422, f"{min(unknown)[:100]}: there is no such option; {remedy}")
            return await handle(request)

        return check_then_handle

    def _reading_bodies(self, handle: Handler, in_slices: bool) -> Handler:
        if self.body_field is None:
            return self._refusing_unknown_options(handle)
        takes_file = "image" in getattr(self.body_field.field_info.annotation, "model_fields", ())

        async def read_then_handle(request: Request) -> Response:
            body, query = await request.body(), request.query_params
            try:
                content = _parse(body or b"{}", in_slices)
            except ValueError as error:
                says_json = "json" in request.headers.get("content-type", "")
                if not takes_file or says_json or body.lstrip().startswith(b"{"):
                    raise HTTPException(422, f"the body must be JSON: {error}") from None
                content = {**_options(query), "image": body}
            else:
                if query:
                    names = ", ".join(query)[:200]
                    raise HTTPException(422, f"{names}: with a JSON body, options go in the body")
            return await handle(ReadRequest(request, content))

        return read_then_handle


def _parse(body: bytes, in_slices: bool) -> Any:
    text = body.decode(json.detect_encoding(body), "surrogatepass")
    marks = {limits.CONTAINERS: "[{", limits.FIELDS: ":"}
    if in_slices:
        marks |= {limits.STREAM_VALUES: ",", limits.STREAM_FIELDS: ":"}
    # A picture's pixels may happen to spell brackets, but it does not start with one.
    for limit, signs in marks.items() if text.lstrip().startswith(("[", "{")) else ():
        if len(text) > limit.most and sum(map(text.count, signs)) > limit.most:
            raise HTTPException(413, limit.refusal("the body is too intricate", "send less"))
    try:
        return json.loads(text)
    except RecursionError:
        raise HTTPException(
            422, "the body is nested too deeply; arrays have at most 5 axes"
        ) from None


def _options(query: QueryParams) -> dict[str, Any]:
    """Read `?include=activations,gradients&target=3&centre=false` as the body's fields."""
    options: dict[str, Any] = {}
    for name in query:
        read = str if name in TEXT_OPTIONS else _literal
        if name in LIST_OPTIONS:
            options[name] = [read(part) for text in query.getlist(name) for part in text.split(",")]
        else:
            options[name] = read(query[name])
    return options


def _literal(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def api_router(tag: str) -> APIRouter:
    return APIRouter(
        tags=[tag],
        route_class=ForgivingRoute,
        default_response_class=Answer,
        responses={"4XX": {"model": Refusal, "description": "Refused"}},
    )

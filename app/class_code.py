"""An optional code that keeps the rest of a campus network out."""

from hashlib import sha256
from hmac import compare_digest
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .errors import refusal
from .pages import render, set_cookie
from .settings import Settings

COOKIE, HEADER = "convscope_class", "X-Class-Code"
OPEN_PATHS = ("/static/", "/healthz", "/join")

router = APIRouter(include_in_schema=False)


def _proof(code: str) -> str:
    """People type the code from a projector, so case and stray spaces do not matter."""
    return sha256(code.strip().casefold().encode(errors="replace")).hexdigest()


def require_class_code(app: ASGIApp, settings: Settings) -> ASGIApp:
    if settings.class_code is None:
        return app
    proof = _proof(settings.class_code).encode()

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(settings.path_prefix)
        handler = app
        if scope["type"] == "http" and not path.startswith(OPEN_PATHS):
            request = Request(scope)
            offered = (request.cookies.get(COOKIE, ""), _proof(request.headers.get(HEADER, "")))
            if not any(compare_digest(each.encode(), proof) for each in offered):
                handler = _ask_for_code(request, path)
        await handler(scope, receive, send)

    return guarded


def _ask_for_code(request: Request, path: str) -> Response:
    if request.method == "GET" and not path.startswith(("/api/", "/openapi")):
        return render(request, "join.html")
    return refusal(
        401, f"this server is for one class; reload the page, or send its code as {HEADER}"
    )


@router.post("/join", status_code=204)
async def join(
    code: Annotated[str, Body(embed=True, max_length=200)], request: Request
) -> Response:
    settings: Settings = request.app.state.settings
    if settings.class_code and not compare_digest(_proof(code), _proof(settings.class_code)):
        raise HTTPException(403, "That is not the class code. Check it, or scan the QR code again.")
    return set_cookie(request, Response(status_code=204), COOKIE, _proof(code))

"""The HTML pages and their static files."""

import secrets
from functools import cache
from pathlib import Path
from urllib.parse import quote

import fastapi_offline
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

from .fairness import VISITOR_COOKIE

COOKIE_SECONDS = 180 * 24 * 3600

router = APIRouter(include_in_schema=False)


def _assets(name: str) -> Path:
    """A wheel holds the folder inside this package; a checkout holds it beside."""
    inside = Path(__file__).parent / name
    return inside if inside.is_dir() else inside.parent.parent / name


STATIC = _assets("static")
templates = Jinja2Templates(_assets("templates"))


def render(request: Request, template: str, **context: object) -> Response:
    context["root"] = request.app.state.settings.path_prefix
    response = templates.TemplateResponse(request, template, context)
    if VISITOR_COOKIE in request.cookies:
        return response
    return set_cookie(request, response, VISITOR_COOKIE, secrets.token_hex(8))


def set_cookie(request: Request, response: Response, name: str, value: str) -> Response:
    """Inside another site's frame a browser keeps a cookie only over HTTPS, and only partitioned."""
    settings = request.app.state.settings
    public = settings.public_url
    is_https = public and public.scheme == "https" and public.host == request.url.hostname
    scope = "SameSite=None; Secure; Partitioned" if is_https else "SameSite=Lax"
    path = settings.path_prefix or "/"
    cookie = f"{name}={value}; Path={path}; Max-Age={COOKIE_SECONDS}; HttpOnly; {scope}"
    response.headers.append("Set-Cookie", cookie)
    return response


@cache
def _modules(*folders: str) -> list[str]:
    """Naming every module up front saves the browser a round trip for each level of imports."""
    files = (file for folder in folders for file in (STATIC / "js" / folder).rglob("*.js"))
    return sorted(file.relative_to(STATIC).as_posix() for file in files)


@router.get("/")
def workspace(request: Request) -> Response:
    return render(
        request, "workspace.html", modules=_modules("lib", "figures", "classroom", "workspace")
    )


@router.get("/s/{id}")
def shared(id: str, request: Request) -> Response:
    found = request.app.state.library.shares.find(id)
    page = found and found[1].get("page")
    return RedirectResponse(
        request.app.state.settings.path_prefix + (page or f"/?share={quote(id)}"), 303
    )


@router.get("/docs")
def api_docs(request: Request) -> Response:
    return render(request, "docs.html")


def install_pages(app: FastAPI) -> None:
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/swagger", StaticFiles(directory=Path(fastapi_offline.__file__).parent / "static"))
